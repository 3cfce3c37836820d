"""Text formats: CSV and its relatives, and ARFF."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from chardet import detect

from alstudy.data.table.cells import Table
from alstudy.data.table.layout import HEAD, NUMERIC, Row, collect, tabulate
from alstudy.errors import StudyError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
SEPARATORS = "\t;,|"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.+?)'|"(.+?)"|([^\s{]+))\s*(\S)""", re.IGNORECASE)


def read_delimited(
    file: Path, encoding: str | None, separator: str | None, header: int | None
) -> Table:
    lines = _lines(file, encoding)
    if declared := re.fullmatch(r'"?sep=(.)\W*', lines[0], re.IGNORECASE):  # Excel's hint
        lines[0], separator = "\n", separator or declared[1]
    separator = separator or _find_separator(lines[max((header or 0) - 1, 0) :])
    separator = SEPARATOR_NAMES.get(separator, separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise StudyError(f"`separator` must be one character, tab or space, not {separator!r}")
    if separator == " ":
        lines = [line.replace("\t", " ") for line in lines]
    return Table(*tabulate(_rows(lines, separator), header, "line"), separator)


def read_arff(file: Path, encoding: str | None) -> Table:
    lines = ["\n" if line.lstrip().startswith("%") else line for line in _lines(file, encoding)]
    start = next((i for i, line in enumerate(lines, 1) if line.strip().lower() == "@data"), 0)
    attributes = [found for line in lines[:start] if (found := ATTRIBUTE.match(line))]
    if not attributes:
        raise StudyError("is not ARFF: it needs @attribute lines and then a @data line")
    lines[:start] = ["\n"] * start
    if any(line.lstrip().startswith("{") for line in lines):
        raise StudyError("is sparse ARFF, which is not supported; save it as dense ARFF or CSV")
    # Weka quotes with ', and other writers with ".
    quotes = (re.search(r"""(?:^|,)\s*(['"])""", line) for line in lines if '"' in line)
    quote = next((found[1] for found in quotes if found), "'")
    rows = (row for row in _rows(lines, ",", quote, "\\") if any(row[1]))
    columns = collect([found[1] or found[2] or found[3] for found in attributes], rows, "line")
    kinds = [found[4] for found in attributes]
    return Table([replace(c, nominal=kind == "{") for c, kind in zip(columns, kinds, strict=True)])


def _lines(file: Path, encoding: str | None) -> list[str]:
    data = file.read_bytes()
    # Not charset-normalizer, which takes some short UTF-8 files for Windows-1252.
    name = encoding or detect(data, include_encodings=ENCODINGS, max_bytes=len(data))["encoding"]
    if name is None:
        raise StudyError("is not text; check the file's extension, or set `encoding`")
    try:
        text = data.decode(name).removeprefix("\ufeff")  # left by `encoding: utf-8`
    except (ValueError, LookupError) as error:
        raise StudyError(f"is not text in {name} ({error}); set `encoding`") from None
    # Not str.splitlines, which also cuts a cell at a form feed or a Unicode line separator.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return [line + "\n" for line in text.split("\n")]


def _find_separator(lines: Iterable[str]) -> str:
    """The one that leaves the most clean cells: splitting 1,5;2,5 at commas leaves 5;2."""
    head = [re.sub(r'"[^"]*"', "", line[:2000]) for line in islice(filter(str.strip, lines), HEAD)]
    mixed = re.compile(f"[{SEPARATORS}]")

    def clean_cells(separator: str) -> int:
        cells = (cell.strip() for line in head for cell in line.split(separator))
        return sum(not mixed.search(cell) or bool(NUMERIC.fullmatch(cell)) for cell in cells)

    common = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in head) >= len(head)]
    return max(common, key=clean_cells, default=" ")


def _rows(
    lines: Iterable[str], separator: str, quote: str = '"', escape: str | None = None
) -> Iterator[Row]:
    # Strict quoting keeps an unclosed quote from swallowing rows, but allows no padding after one.
    padding = re.compile(f"{quote} +(?={re.escape(separator)}|$)")
    reader = csv.reader(
        (padding.sub(quote, line) if quote in line else line for line in lines),
        delimiter=separator,
        quotechar=quote,
        escapechar=escape,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise StudyError(f"line {line} has a quote that does not end its cell ({error})") from None
