"""One line for each dataset, classifier and strategy."""

import numpy as np
import pandas as pd

from alstudy.analysis.vectors import CELL


def summary(means: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """`labels_to_match_random` is where the mean curve first reaches random's last value."""
    by_cell = means[means.labels > 0].groupby(CELL, sort=False)
    table = by_cell.agg(
        area=("score", "mean"), final=("score", "last"), distance=("distance", "last")
    )

    finals = table.final.reset_index()
    targets = finals[finals.strategy == "random"].drop(columns="strategy")
    against = means.merge(targets, on=["dataset", "classifier"])
    reached = against[against.score >= against.final - 1e-12].groupby(CELL).labels.min()
    table["labels_to_match_random"] = reached.reindex(table.index).astype("Int64")

    by_cell = runs.groupby(CELL, sort=False)
    table["missed_class_percent"] = 100 * by_cell.missed_class.mean()
    table["troubled_fits"] = by_cell.troubled_fits.sum()
    return table.reset_index()


def discovery(runs: pd.DataFrame, datasets: list[str]) -> pd.DataFrame:
    """The share of runs that bought a label in the hidden cluster, on datasets that have one."""
    found = runs[runs.dataset.isin(datasets)].groupby(CELL, sort=False).found_hidden.mean()
    return (100 * found).round(10).rename("discovery_percent").reset_index()


def test_to_pool(runs: pd.DataFrame) -> dict[str, float]:
    rows = runs.groupby("dataset")[["test_rows", "pool_rows"]].sum()
    return (rows.test_rows / rows.pool_rows).to_dict()


def time_per_query(timings: pd.DataFrame, budgets: dict[str, int]) -> pd.DataFrame:
    """Median milliseconds to choose one label, as classifiers × strategies.

    The median, because a worker's first run also loads its compiled code.
    """
    each = 1000 * timings.choosing_seconds / timings.dataset.map(budgets)
    return timings.assign(ms=each).pivot_table("ms", "classifier", "strategy", "median", sort=False)


def leader(summary: pd.DataFrame) -> str:
    """The strategy with the largest area, over all datasets and classifiers."""
    return str(summary.groupby("strategy", sort=False).area.mean().idxmax())


def sweep(summaries: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each variant's area and final score, as means over the datasets."""
    means = {
        variant: table.groupby(["classifier", "strategy"], sort=False)[["area", "final"]].mean()
        for variant, table in summaries.items()
    }
    return pd.concat(means, names=["variant"]).reset_index()


def gaps(corrected: pd.DataFrame, focus: list[str]) -> pd.DataFrame:
    """The focus strategies' gaps in area to each other strategy, with one column set a scope."""
    keys = ["dataset", "classifier", "strategy", "opponent"]
    order = {name: place for place, name in enumerate(focus)}
    area = corrected[corrected.labels == "area"]
    area = area[area.strategy.map(order) < area.opponent.map(order).fillna(np.inf)]
    table = area.drop_duplicates(keys)[[*keys, "mean_difference"]]
    for scope in ("these_rows", "new_data"):
        part = area.loc[area.scope == scope, [*keys, "ci_low", "ci_high", "significant"]]
        table = table.merge(part.set_index(keys).add_prefix(f"{scope}_"), "left", on=keys)
    return table
