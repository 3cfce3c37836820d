"""The paper and the report. Their templates say what goes where."""

import base64
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import yaml

from alstudy.analysis.results import Results
from alstudy.names import slug
from alstudy.report import latex, prose, words
from alstudy.report.figures import Figure, all_figures
from alstudy.report.table import Heading, Table
from alstudy.report.tables import all_tables
from alstudy.shipped_files import ROOT


@dataclass(frozen=True)
class Chapter:
    """One study, as the templates are given it."""

    results: Results
    key: str  # safe in a label, an anchor or a file name
    tables: dict[str, Table]
    figures: list[Figure]

    @classmethod
    def of(cls, results: Results) -> "Chapter":
        return cls(results, slug(results.name), all_tables(results), all_figures(results))

    def figures_of(self, *kinds: str, dataset: str | None = None) -> list[Figure]:
        wanted = [f for f in self.figures if dataset in (None, *f.datasets)]
        return [figure for kind in kinds for figure in wanted if figure.kind == kind]

    @property
    def paper_figures(self) -> list[Figure]:
        """Those that sum up, the first curves, and pictures of a hidden cluster if there is one."""
        pictures, found = self.figures_of("exploration"), self.results.discovery
        if len(found):  # the classifiers that find it least and most often
            rates = found[found.dataset == found.dataset.iloc[0]].groupby("classifier", sort=False)
            means = rates.discovery_percent.mean()
            wanted = [
                ((found.dataset.iloc[0],), (name,)) for name in (means.idxmin(), means.idxmax())
            ]
            pictures = [f for f in pictures if (f.datasets, f.classifiers) in wanted]
        shown = pictures[: 2 if len(found) else 1]
        shown = [*self.figures_of("overview")[:2], *shown, *self.figures_of("ranks")]
        return [*self.figures_of("replication", "sweep"), *shown]

    @property
    def notes(self) -> dict[str, list[str]]:
        """How each dataset was read."""
        return {d.dataset: json.loads(d.notes) for d in self.results.datasets.itertuples()}


def paper(chapters: list[Chapter]) -> str:
    return latex.template("paper.tex").render(
        render=latex.render, raw=latex.Latex, **_context(chapters)
    )


def report(chapters: list[Chapter], config: dict[str, Any], versions: dict[str, str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ROOT / "workflow/templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.tests["heading"] = lambda cell: isinstance(cell, Heading)
    return environment.get_template("report.html").render(
        embedded=_embedded,
        config=yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None),
        versions=versions,
        **_context(chapters),
    )


def _context(chapters: list[Chapter]) -> dict[str, Any]:
    sources = tomllib.loads((ROOT / "resources/data/sources.toml").read_text(encoding="utf-8"))
    used = {source for chapter in chapters for source in chapter.results.sources.values()}
    publications = {c.results.settings["replicates"] for c in chapters} - {None}
    replicated = {c.results.settings["replicates"] for c in chapters if not c.results.departures}
    names = [name for key, name in words.PUBLICATIONS.items() if key in replicated]
    title = (
        f"A replication of {words.listing(names)}"
        if names
        else "A comparison of active-learning strategies"
    )
    return {
        "title": title,
        "chapters": chapters,
        "publications": publications,
        "credits": [source for name, source in sources.items() if name in used],
        "prose": prose,
        "words": words,
    }


def _embedded(results: Results, figure: Figure) -> str:
    picture = Path(results.folder, "figures", f"{figure.name}.png").read_bytes()
    return f"data:image/png;base64,{base64.b64encode(picture).decode()}"
