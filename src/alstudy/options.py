"""A built-in's options are its keyword-only parameters. This checks values against them."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from alstudy.errors import StudyError, suggest


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def listed(value: object) -> object:
    """One value may stand for a list of one."""
    return [value] if isinstance(value, str | int | float) else value


Number = Annotated[float, BeforeValidator(_not_a_flag), Field(allow_inf_nan=False)]
Positive = Annotated[Number, Field(gt=0)]
NonNegative = Annotated[Number, Field(ge=0)]
Share = Annotated[Number, Field(ge=0, lt=1)]
Natural = Annotated[int, BeforeValidator(_not_a_flag), Field(ge=0)]
Count = Annotated[Natural, Field(ge=1)]


class OptionError(StudyError):
    """Keeps the option's name, so that the config can point at its line."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


@cache
def parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    everything = inspect.signature(function).parameters
    return {name: p for name, p in everything.items() if p.kind is p.KEYWORD_ONLY}


@cache
def _adapter(function: Callable[..., Any], name: str) -> TypeAdapter[Any]:
    kind = parameters(function)[name].annotation
    if any(get_origin(part) is Sequence for part in (kind, *get_args(kind))):
        kind = Annotated[kind, BeforeValidator(listed)]
    return TypeAdapter(kind, config=ConfigDict(coerce_numbers_to_str=True))


def checked(function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as their declared types, with the defaults filled in."""
    known = parameters(function)
    for name in options:
        if name not in known:
            raise OptionError(f"unknown option {name!r}; {suggest(name, known)}", name)
    values = {}
    for name, parameter in known.items():
        if name in options:
            try:
                values[name] = _adapter(function, name).validate_python(options[name])
            except ValidationError as error:
                raise OptionError(f"{name} {complaint(error)}", name) from None
        elif parameter.default is parameter.empty:
            raise OptionError(f"the option {name!r} is missing")
        else:
            values[name] = parameter.default
    return values


def complaint(error: ValidationError) -> str:
    """Pydantic's first objection, as the rest of a sentence."""
    first = error.errors()[0]
    reason = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{reason[0].lower()}{reason[1:]}, not {first['input']!r}"
