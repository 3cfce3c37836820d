"""The job that turns a source into a stored dataset."""

import json
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from alstudy.data.dataset import Dataset
from alstudy.data.uci import read_records
from alstudy.shipped_files import ROOT


def write_dataset(out: Path, **recipe: Any) -> None:
    with out.open("wb") as file:
        build(**recipe).save(file)


def build(code: str, options: dict[str, Any], records: str | None = None) -> Dataset:
    """Remembered, so that the check before the jobs and the job itself read a file once."""
    return _build(code, json.dumps(options, sort_keys=True), records)


@cache
def _build(code: str, options: str, records: str | None) -> Dataset:
    if records is None:
        return resolve_name(code)(**json.loads(options))
    return resolve_name(code)(*read_records(records.format(shipped=ROOT)))
