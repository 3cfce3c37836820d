"""The jobs that analyse a study's curves."""

from pathlib import Path

import pandas as pd

from alstudy.analysis import corrected, ranks, summary, vectors, wilcoxon
from alstudy.jobs.stored import read_csv, read_curves, read_vectors


def write_vectors(out: Path, folder: str, checkpoints: dict[str, list[int]], measure: str) -> None:
    table = vectors.vectors(
        read_curves(f"{folder}/curves.parquet", [measure]), checkpoints, measure
    )
    out.mkdir()
    for labels, part in table.rename(columns={"score": measure}).groupby("labels"):
        part.to_csv(out / f"{labels}.csv", index=False)


def write_wilcoxon(out: Path, folder: str, alpha: float) -> None:
    wilcoxon.wilcoxon(read_vectors(f"{folder}/vectors"), alpha).to_csv(out, index=False)


def write_corrected(out: Path, folder: str, alpha: float) -> None:
    overlap = summary.test_to_pool(read_csv(f"{folder}/runs.csv"))
    corrected.corrected(read_vectors(f"{folder}/vectors"), overlap, alpha).to_csv(out, index=False)


def write_summary(
    cells: Path, means: Path, mean_ranks: Path, folder: str, measure: str, alpha: float
) -> None:
    curves = read_curves(f"{folder}/curves.parquet", [measure, "min_distance"])
    averaged = vectors.mean_curves(curves, measure, alpha).astype(dict.fromkeys(vectors.CELL, str))
    table = summary.summary(averaged, read_csv(f"{folder}/runs.csv"))
    averaged.to_csv(means, index=False)
    table.to_csv(cells, index=False)
    ranks.ranks(table, alpha).to_csv(mean_ranks, index=False)


def write_discovery(out: Path, folder: str, datasets: list[str]) -> None:
    summary.discovery(read_csv(f"{folder}/runs.csv"), datasets).to_csv(out, index=False)


def write_sweep(scores: Path, verdicts: Path, folders: list[tuple[str, str]]) -> None:
    """`folders` has the study itself under the name "base", and then each variant."""
    summaries = {name: read_csv(f"{folder}/summary.csv") for name, folder in folders}
    summary.sweep(summaries).to_csv(scores, index=False)
    judged = {name: read_csv(f"{folder}/verdicts.csv") for name, folder in folders}
    pd.concat(judged, names=["variant"]).droplevel(1).to_csv(verdicts)
