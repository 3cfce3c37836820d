"""The job that writes a study's LaTeX tables."""

from pathlib import Path
from typing import Any

from alstudy.jobs.stored import read_results
from alstudy.names import slug
from alstudy.report import latex
from alstudy.report.tables import all_tables


def write_tables(out: Path, outline: dict[str, Any]) -> None:
    results = read_results(outline)
    out.mkdir()
    for table in all_tables(results).values():
        text = latex.render(table, f"tab:{slug(results.name)}-{table.name}")
        (out / f"{table.name}.tex").write_text(text, encoding="utf-8")
