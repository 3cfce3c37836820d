"""Finding the table among the rows of a text file or a sheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_low

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alstudy.data.table.cells import Column, check_size, fold, listing
from alstudy.data.table.spelling import MISSING
from alstudy.errors import StudyError

Row = tuple[int, list[str]]  # the line where it starts, and its cells

HEAD = 100  # rows that are enough to tell the layout
BATCH = 200_000  # cells held as Python strings at one time
ROLES = 3  # target, groups and split are columns but not features
NUMERIC = re.compile(r"[-+−$€£]*[.,]?\d[-+\d.,:/'\seE%€]*")  # numbers and dates, loosely
TOTAL = re.compile(r"(?i)(grand |sub)?totals?(:| .*)?|sum:?|summe|gesamt")


def tabulate(rows: Iterable[Row], header: int | None, unit: str) -> tuple[list[Column], list[str]]:
    """The columns under the header, and a note on what stood above it."""
    filled = (row for row in rows if row[0] >= (header or 0) and any(map(str.strip, row[1])))
    head = [(line, [cell.strip() for cell in cells]) for line, cells in islice(filled, HEAD)]
    if not head:
        raise StudyError("has no rows of data")
    if header == 0:
        names = [f"column{j + 1}" for j in range(max(_extent(cells) for _, cells in head))]
        return collect(names, chain(head, filled), unit), []
    start = 0 if header else _find_header(head, unit)
    line, names = head[start]
    columns = collect(names[: _extent(names)], chain(head[start + 1 :], filled), unit)
    return columns, [f"The header is on {unit} {line}; the text above it is skipped."] * (start > 0)


def collect(names: Sequence[str], rows: Iterator[Row], unit: str) -> list[Column]:
    """Turn rows into columns. One without a name is called what pandas calls it, unless empty."""
    width = len(names)
    lines: list[int] = []
    batches = []
    while batch := list(islice(rows, BATCH // width + 1)):
        for line, cells in batch:
            if len(cells) < width or any(map(str.strip, cells[width:])):
                found = listing(cells[: max(_extent(cells), min(len(cells), width))], 3)
                raise StudyError(f"{unit} {line} does not have the table's {width} cells: {found}")
            lines.append(line)
        check_size(len(lines), width - ROLES)
        flat = list(chain.from_iterable(cells[:width] for _, cells in batch))
        batches.append(pc.utf8_trim_whitespace(pa.array(flat, pa.large_string())))
    grid = pa.concat_arrays(batches or [pa.array([], pa.large_string())])
    places = np.array(lines, dtype=np.int64)
    columns = []
    for j, name in enumerate(names):
        cells = grid.take(np.arange(j, len(grid), width))
        if name or pc.any(pc.not_equal(cells, "")).as_py():
            columns.append(Column(" ".join(name.split()) or f"Unnamed: {j}", cells, places, unit))
    _refuse_totals(columns)
    return columns


def _refuse_totals(columns: Sequence[Column]) -> None:
    """A last row that calls itself a total, where no other row does."""
    for column in columns:
        if len(column) and TOTAL.fullmatch(column.cells[-1].as_py()):
            totals = column.matches(TOTAL.pattern)
            column.refuse(totals & (totals.sum() == 1), "marks a row of totals; remove that row")


def _extent(cells: Sequence[str]) -> int:
    """The number of cells, without the empty ones at the end."""
    return max((j for j, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _find_header(head: Sequence[Row], unit: str) -> int:
    """The first row that is as wide as the table: those above it are titles."""
    width = median_low(_extent(cells) for _, cells in head[len(head) // 2 :])
    wide = (
        i
        for i, (_, cells) in enumerate(head)
        if _extent(cells) >= width and sum(map(bool, cells)) >= 2
    )
    start = next(wide, 0)
    line, names = head[start]
    if _is_data(names, [cells for _, cells in head[start + 1 :]]):
        raise StudyError(
            f"{unit} {line} looks like data, not like a header of {width} column names; set"
            f" `header` to 0 if there is no header, or else to the header's {unit} number"
        )
    return start


def _is_data(names: Sequence[str], rows: Sequence[list[str]]) -> bool:
    """Whether the row that should name the columns is like the rows under it."""
    numbers = [name for name in names if NUMERIC.fullmatch(name)]
    words = [(j, fold(name)) for j, name in enumerate(names) if not NUMERIC.fullmatch(name)]
    recurs = False
    for j, word in words:
        if word and names[j].lower() not in MISSING:
            below = [fold(cells[j]) for cells in rows if j < len(cells) and cells[j]]
            if 2 * sum(bool(NUMERIC.fullmatch(cell)) for cell in below) > len(below):
                return False  # a word above numbers is a name
            recurs |= word in below
    # pandas calls the columns of a bare array 0, 1, 2, ...
    counted = len(numbers) > 2 and numbers == [str(j) for j in range(len(numbers))]
    return recurs or (bool(numbers) and not counted)
