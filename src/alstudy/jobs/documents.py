"""The jobs that write the paper and the report."""

import shutil
from pathlib import Path
from typing import Any

from alstudy.jobs.stored import read_results
from alstudy.report import documents, latex
from alstudy.report.documents import Chapter


def write_paper(tex: Path, folder: Path, outlines: list[dict[str, Any]]) -> None:
    """Times go into files of their own, so that `paper.tex` is the same in every build."""
    chapters = [Chapter.of(read_results(outline)) for outline in outlines]
    folder.mkdir()
    for chapter in chapters:
        for figure in chapter.paper_figures:
            drawn = Path(chapter.results.folder, "figures", f"{figure.name}.pdf")
            shutil.copyfile(drawn, folder / f"{chapter.key}-{figure.name}.pdf")
        timings = latex.render(chapter.tables["timings"], f"tab:{chapter.key}-timings")
        (folder / f"{chapter.key}-timings.tex").write_text(timings, encoding="utf-8")
    tex.write_text(documents.paper(chapters), encoding="utf-8")


def write_report(out: Path, outlines: list[dict[str, Any]], **provenance: Any) -> None:
    chapters = [Chapter.of(read_results(outline)) for outline in outlines]
    out.write_text(documents.report(chapters, **provenance), encoding="utf-8")
