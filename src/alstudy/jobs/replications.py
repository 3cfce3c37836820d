"""The jobs that set a study beside its publication."""

from pathlib import Path

import pandas as pd

from alstudy.analysis import conclusions, hypotheses, replication
from alstudy.analysis.vectors import CELL
from alstudy.analysis.verdicts import verdicts
from alstudy.jobs.stored import read_csv


def write_verdicts(
    claims: Path, cells: Path, folder: str, replicates: str | None, as_published: bool, hidden: bool
) -> None:
    judged, compared = [], pd.DataFrame(columns=replication.COLUMNS)
    if replicates == "beyer2015":
        tests = read_csv(f"{folder}/wilcoxon.csv")
        judged, compared = list(hypotheses.judge(tests)), replication.beyer_cells(tests)
    elif replicates == "lang2016":
        found = pd.DataFrame(columns=[*CELL, "discovery_percent"])
        found = read_csv(f"{folder}/discovery.csv") if hidden else found
        means = read_csv(f"{folder}/mean_curves.csv", labels=int)
        judged = list(conclusions.judge(read_csv(f"{folder}/summary.csv"), means, found))
        compared = replication.lang_cells(found)
    verdicts(judged, as_published).to_csv(claims, index=False)
    compared.to_csv(cells, index=False)


def write_replication(out: Path, folders: list[str]) -> None:
    """Where two studies have a cell, the first one's."""
    tables = [read_csv(f"{folder}/replication.csv") for folder in folders]
    pd.concat(tables).drop_duplicates(["source", "cell"]).to_csv(out, index=False)
