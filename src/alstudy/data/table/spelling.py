"""How a file spells missing values, numbers and categories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alstudy.arrays import Floats, Indices, Mask
from alstudy.data.table.cells import Column, Table, fold

MISSING = ("?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", *".-–—")
TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), 1.0),
    **dict.fromkeys(("false", "f", "no", "n", "0"), 0.0),
}
GAPS = " '’\u00a0\u202f\u2009"  # between thousands, whatever the decimal mark
CURRENCY = "$€£¥"
OTHER_MARK = {".": ",", ",": "."}


def _number(mark: str) -> str:
    gap = f"[{GAPS}{OTHER_MARK[mark]}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{gap}\d\d\d)+|[1-9]\d?(?:{gap}\d\d)+{gap}\d\d\d)"
    digits = rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)"
    sign = rf"(?:[-+−]?(?:[{CURRENCY}][{GAPS}]?)?|[{CURRENCY}][-−])"
    return rf"{sign}(?:{digits}(?:e[-+]?\d+|[{GAPS}]?[%{CURRENCY}])?|inf|infinity)"


NUMBER = {mark: _number(mark) for mark in OTHER_MARK}


@dataclass(frozen=True)
class Levels:
    """A column's distinct values, in an order that spelling does not change."""

    names: list[str]
    codes: Indices  # (rows,), into `names`; -1 is missing


@dataclass(frozen=True)
class Spelling:
    table: Table
    decimal: str | None
    missing: Sequence[str] | None

    def absent(self, column: Column) -> Mask:
        """The cells that stand for no value, in a column that is not made of words."""
        words = MISSING if self.missing is None else [word.strip() for word in self.missing]
        codes = (_literal(word) + "(?:[.,]0+)?" * word[-1:].isdigit() for word in words)  # -999.0
        return column.matches("|".join(["", *codes]))

    def numbers(self, column: Column) -> Floats:
        """Each cell's number, or NaN if it is none."""
        fits = {mark: column.matches(pattern) for mark, pattern in NUMBER.items()}
        mark = max(fits, key=lambda mark: fits[mark].sum())
        if fits["."].sum() == fits[","].sum():
            mark = self._settle(column, fits["."] & fits[","] & column.matches(".*[.,].*"))
        text = column.cells.filter(fits[mark])
        noise = f"[{GAPS}{CURRENCY}{OTHER_MARK[mark]}+]"
        text = pc.replace_substring_regex(text, noise, "")
        for old, new in ((",", "."), ("−", "-"), ("%", "e-2")):
            text = pc.replace_substring(text, old, new)
        values = np.full(len(column), np.nan)
        values[fits[mark]] = text.cast(pa.float64())
        return values

    def levels(self, column: Column) -> Levels:
        """Numbers in numeric order, or else text in the order of its folded form."""
        absent = self.absent(column)
        if (column.matches("|".join(NUMBER.values())) | absent).all():
            values = np.where(absent, np.nan, self.numbers(column))
            column.refuse(np.isinf(values), "is infinite")
            # Longer identifiers than a float can tell apart are compared as text.
            if not np.isnan(values[~absent]).any() and (np.abs(values[~absent]) < 2**53).all():
                distinct = np.unique(values[~absent]) + 0.0  # -0.0 becomes 0.0
                names = [str(value).removesuffix(".0") for value in distinct.tolist()]
                return Levels(names, np.where(absent, -1, np.searchsorted(distinct, values)))
        elif self.missing is None:
            # None is a word like any other. So is NA among two-letter codes, and - beside +.
            coded = (column.matches(r"\pL\pL") | absent).all()
            signs = column.matches(r"\+").any()
            absent &= ~column.matches("none" + ("|na" if coded else "") + ("|-" if signs else ""))
        encoded = column.cells.filter(~absent).dictionary_encode()
        spellings = encoded.dictionary.to_pylist()
        keys = np.array([fold(text) for text in spellings], dtype=object)
        _, first, level = np.unique(keys, return_index=True, return_inverse=True)
        codes = np.full(len(column), -1)
        codes[~absent] = level[np.asarray(encoded.indices)]
        return Levels([spellings[i] for i in first], codes)

    def _settle(self, column: Column, ambiguous: Mask) -> str:
        """The decimal mark of a column that reads either way, such as 1,234."""
        if self.decimal or not ambiguous.any():
            return self.decimal or "."
        pointed = column.matches(r"[^,]*")[ambiguous].all()
        typed = self.table.separator is None  # then points are ours, and say nothing of the locale
        if pointed and typed:
            return "."
        if self._marks == [","] or (self._marks == ["."] and not typed):
            return self._marks[0]
        # With no sign of decimal commas, not even semicolons, 1.234 is what it seems.
        if not pointed or self._marks or self.table.separator == ";":
            column.refuse(ambiguous, "may have decimals or thousands; set `decimal` to '.' or ','")
        return "."

    @cached_property
    def _marks(self) -> list[str]:
        """The decimal marks that the file's unambiguous columns use."""
        marks = set()
        for column in self.table.columns:
            fits = {mark: column.matches(pattern).sum() for mark, pattern in NUMBER.items()}
            if fits["."] != fits[","] and 2 * max(fits.values()) > (~self.absent(column)).sum():
                marks.add(max(fits, key=fits.__getitem__))
        return list(marks)


def _literal(word: str) -> str:
    """A pattern for just this word. Arrow's regular expressions reject re.escape's "\\ "."""
    return re.sub(r"[\\.^$|?*+()\[\]{}]", r"\\\g<0>", word)
