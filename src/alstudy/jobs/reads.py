"""Which files a user's code reads while it runs: weights, say, or a module imported by name."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path

from alstudy.plugins import LIBRARIES

NOT_THE_USERS = (*LIBRARIES, "results", "/proc", "/sys", "/dev")
NUMBA_CACHE = (".nbi", ".nbc")

_watchers: list[dict[str, bool]] = []  # each maps a path to whether it was only read


@contextmanager
def watched(known: list[str]) -> Iterator[list[str]]:
    """On exit the list holds the files that were read and not written, but for the `known`.

    Those are the user's files that the job is planned with. Without code among them, none runs.
    """
    if not any(name.endswith(".py") for name in known):
        yield []
        return
    _listen()
    opened: dict[str, bool] = {}
    files: list[str] = []
    _watchers.append(opened)
    try:
        yield files
    finally:
        _watchers.pop()
    ignored = [Path(path).resolve() for path in (*NOT_THE_USERS, *known)]
    for name in sorted(name for name, only_read in opened.items() if only_read):
        with suppress(ValueError):
            name = source_from_cache(name) if name.endswith(".pyc") else name
        path = Path(name).resolve()
        if (
            path.is_file()
            and path.suffix not in NUMBA_CACHE
            and not any(map(path.is_relative_to, ignored))
        ):
            files.append(os.path.relpath(name))


@cache
def _listen() -> None:
    """An audit hook cannot be removed, so there is one, and only where users' code runs."""

    def hook(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and _watchers and isinstance(arguments[0], str | os.PathLike):
            name, _, flags = arguments
            reading = isinstance(flags, int) and not flags & (os.O_WRONLY | os.O_RDWR)
            _watchers[-1][str(name)] = _watchers[-1].get(str(name), True) and reading

    sys.addaudithook(hook)
