"""Binary formats: workbooks, Parquet, and NumPy archives of embeddings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.lib.npyio import NpzFile
from python_calamine import CalamineWorkbook

from alstudy.arrays import Floats
from alstudy.data.table.cells import Column, Table, as_text, check_size, fold, listing, position_of
from alstudy.data.table.layout import ROLES, tabulate
from alstudy.errors import StudyError


def read_workbook(file: Path, sheet: str | None, header: int | None) -> Table:
    with _reading("a workbook"), CalamineWorkbook.from_path(file) as book:
        names = book.sheet_names
        if sheet is not None:
            names = [names[position_of(sheet, names, "sheet", "sheet")]]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        tables = [found for found in sheets if found.height > 1 and found.width > 1]
        if not tables:
            raise StudyError("has no rows of data")
        if len(tables) > 1:
            choices = listing(found.name for found in tables)
            raise StudyError(f"has tables on several sheets; set `sheet` to one of {choices}")
        values = tables[0].to_python(skip_empty_area=False)
    rows = ([_cell(value) for value in row] for row in values)
    columns, notes = tabulate(enumerate(rows, 1), header, "row")
    return Table(columns, [f"The table is on sheet {tables[0].name!r}.", *notes])


def read_parquet(file: Path, drop: Sequence[str]) -> Table:
    with _reading("Parquet"), pq.ParquetFile(file) as source:
        check_size(source.metadata.num_rows, len(source.schema_arrow) - ROLES)
        stored = source.read()
        stored.validate(full=True)
        index = (stored.schema.pandas_metadata or {}).get("index_columns", [])
    rows = np.arange(1, len(stored) + 1)
    dropped = {fold(name) for name in drop}
    columns = []
    for name, values in zip(stored.column_names, stored.columns, strict=True):
        # A column of lists or images has no text, so `drop` must get past it.
        values = pa.nulls(len(rows)) if fold(name) in dropped else values.combine_chunks()
        nominal = pa.types.is_dictionary(values.type)
        columns.append(Column(name.strip(), as_text(values, name), rows, "row", nominal))
    # pandas stores its index last, where it would be taken for the target.
    return Table(sorted(columns, key=lambda column: column.name not in index))


def read_embeddings(file: Path, wanted: dict[str, str]) -> tuple[Floats, Table]:
    """The array X, and as a table the arrays that `wanted` names, by option. No pickles."""
    with file.open("rb") as stream, _reading("a NumPy archive"), NpzFile(stream) as archive:
        names = archive.files
        X = archive[names[position_of("X", names, "path", "array")]]
        keys = [names[position_of(name, names, option, "array")] for option, name in wanted.items()]
        if X.ndim != 2 or X.dtype.kind not in "biuf" or not X.size:
            raise StudyError(f"X must be numbers of shape (rows, features), not {X.dtype}{X.shape}")
        check_size(*X.shape)
        columns = []
        for name in dict.fromkeys(keys):
            values = archive[name]
            if values.shape not in ((len(X),), (len(X), 1)):
                raise StudyError(f"array {name!r} has shape {values.shape}, not ({len(X)},)")
            cells = as_text(pa.array(values.ravel().astype(str)), name)
            columns.append(Column(name, cells, np.arange(len(X)), "index"))
    if np.isinf(X).any():
        raise StudyError(f"X{np.argwhere(np.isinf(X))[0].tolist()} is infinite")
    return X.astype(np.float64), Table(columns)


def _cell(value: object) -> str:
    # A workbook has no integers: the header 2024 arrives as 2024.0.
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    """A damaged file fails in zip, XML or Thrift code, with no common type of exception."""
    try:
        yield
    except StudyError:
        raise
    except Exception as error:
        raise StudyError(f"cannot be read as {kind} ({error})") from None
