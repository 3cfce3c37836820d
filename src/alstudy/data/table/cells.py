"""A table as columns of text that know their place in the file."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alstudy import limits
from alstudy.arrays import Indices, Mask
from alstudy.errors import StudyError, suggest


def fold(text: str) -> str:
    """A name or label without its case, its padding, a final full stop or the ".0" of 1.0."""
    words = unicodedata.normalize("NFKC", text).casefold().split()
    return re.sub(r"^(-?\d+)\.0+$|(?<=\w)\.$", r"\1", " ".join(words))


def listing(names: Iterable[str], most: int = 6) -> str:
    quoted = [repr(name[:40]) for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" * (len(quoted) > most))


def check_size(rows: int, features: int, advice: str = "") -> None:
    for size, limit, what in (
        (rows, limits.ROWS, "rows"),
        (features, limits.FEATURES, "features"),
        (rows * features, limits.VALUES, "values (rows × features)"),
    ):
        if size > limit:
            raise StudyError(f"is past the limit of {limit:,} {what}{advice}")


@dataclass(frozen=True)
class Column:
    name: str
    cells: pa.Array  # trimmed text, never null
    lines: Indices  # each cell's place in the file
    unit: str = "line"  # what `lines` counts
    nominal: bool = False  # the file declares it categorical

    def __len__(self) -> int:
        return len(self.cells)

    def matches(self, pattern: str) -> Mask:
        found = pc.match_substring_regex(self.cells, f"^(?:{pattern})$", ignore_case=True)
        return np.asarray(found)

    def refuse(self, wrong: Mask, cause: str) -> None:
        """Stop at the first wrong cell, if there is one."""
        if wrong.any():
            row = int(wrong.argmax())
            text = self.cells[row].as_py()
            cell = listing([text]) if text else "the empty cell"
            raise StudyError(f"{self.unit} {self.lines[row]}, column {self.name!r}: {cell} {cause}")


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    notes: list[str] = field(default_factory=list)
    separator: str | None = None  # of delimited text; other formats store numbers as numbers

    def __post_init__(self) -> None:
        if not self.columns or not len(self.columns[0]):
            raise StudyError("has no rows of data")
        seen: dict[str, int] = {}
        for position, column in enumerate(self.columns, 1):
            first = seen.setdefault(fold(column.name), position)
            if first != position:
                raise StudyError(f"columns {first} and {position} are both named {column.name!r}")

    def find(self, name: str, option: str) -> Column:
        names = [column.name for column in self.columns]
        return self.columns[position_of(name, names, option, "column")]


def position_of(name: str, known: Sequence[str], option: str, kind: str) -> int:
    """Where `name`, the value of `option`, is among the known names."""
    folded = [fold(other) for other in known]
    if fold(name) not in folded:
        raise StudyError(f"`{option}`: there is no {kind} {name!r}; {suggest(name, known)}")
    return folded.index(fold(name))


def as_text(values: pa.Array, name: str) -> pa.Array:
    """Typed values as cells. Arrow prints a float with the digits that give it back exactly."""
    try:
        return pc.utf8_trim_whitespace(values.cast(pa.large_string()).fill_null(""))
    except pa.ArrowException:
        raise StudyError(f"column {name!r} holds {values.type}, not numbers or text") from None
