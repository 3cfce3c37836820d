"""Friedman's test over the datasets, and Nemenyi's critical difference (Demšar, 2006)."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from alstudy.analysis.vectors import DECIMALS

COLUMNS = ["classifier", "strategy", "mean_rank", "datasets", "p_value", "critical_difference"]


def ranks(summary: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """For each classifier, the strategies' mean rank by area; 1 is best."""
    datasets, count = summary.dataset.nunique(), summary.strategy.nunique()
    testable, critical, rows = datasets > 1 and count > 1, np.nan, []
    if testable:
        from scipy.stats import studentized_range  # slow to import, and needed only here

        q = studentized_range.ppf(1 - alpha, count, np.inf) / np.sqrt(2)
        critical = q * np.sqrt(count * (count + 1) / (6 * datasets))
    for classifier, cells in summary.groupby("classifier", sort=False):
        areas = cells.pivot_table("area", "dataset", "strategy", sort=False)
        table = areas.round(DECIMALS).rank(axis=1, ascending=False).to_numpy()
        p = _friedman(table) if testable else np.nan
        for strategy, rank in zip(areas.columns, table.mean(axis=0), strict=True):
            rows.append((classifier, strategy, rank, datasets, p, critical))
    return pd.DataFrame(rows, columns=COLUMNS)


def _friedman(table: np.ndarray) -> float:
    """With the correction for ties. SciPy's refuses two strategies."""
    count = table.shape[1]
    centred = table - (count + 1) / 2
    if not centred.any():
        return 1.0
    statistic = (count - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return float(chdtrc(count - 1, statistic))
