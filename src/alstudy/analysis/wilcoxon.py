"""The test of Beyer et al. (2015): win shares, and the two-sided Wilcoxon signed-rank test."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy import stats

from alstudy.analysis.vectors import AREA, differences, outcome, pairs
from alstudy.arrays import Floats

COLUMNS = [
    *("dataset", "classifier", "labels", "strategy", "opponent"),
    *("wins", "losses", "ties", "win_percent", "p_value", "significant"),
]
ENUMERATED, APPROXIMATED = 13, 50  # SciPy's bounds on the length of a vector, for its methods


def wilcoxon(vectors: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Both orders of each pair, on each dataset and on `all`, at the checkpoints they share."""
    names, tests, pooled = pairs(vectors), [], defaultdict(list)
    for dataset, classifier, labels, gaps in differences(vectors[vectors.labels != AREA]):
        if names:
            tests.append(((dataset, classifier, labels), gaps.reshape(len(names), -1)))
            pooled[classifier, labels].append(tests[-1][1])
    datasets = vectors.dataset.nunique()
    tests += [
        (("all", *key), np.hstack(gaps)) for key, gaps in pooled.items() if len(gaps) == datasets
    ]

    rows = []
    for key, gaps in tests:
        counts = [(gaps > 0).sum(axis=1), (gaps < 0).sum(axis=1), (gaps == 0).sum(axis=1)]
        for (a, b), wins, losses, ties, lead, p in zip(
            names, *counts, *signed_rank(gaps), strict=True
        ):
            for pair, won, lost, sign in (((a, b), wins, losses, 1), ((b, a), losses, wins, -1)):
                share = 100 * won / (won + lost) if won + lost else np.nan
                rows.append(
                    (*key, *pair, won, lost, ties, share, p, outcome(sign * lead, p < alpha))
                )
    return pd.DataFrame(rows, columns=COLUMNS)


def signed_rank(gaps: Floats) -> tuple[Floats, Floats]:
    """For each row of differences, the sum of the signed ranks and its p-value. Zeros are dropped."""
    zeros = (gaps == 0).sum(axis=1, keepdims=True)
    ranks = np.sign(gaps) * (stats.rankdata(np.abs(gaps), axis=1) - zeros)
    lead, p, tested = ranks.sum(axis=1), np.ones(len(gaps)), gaps.any(axis=1)
    length = gaps.shape[1]
    if length <= ENUMERATED:  # what SciPy finds by permutation, a thousand times slower
        signs = 1 - 2 * (np.arange(2**length)[:, None] >> np.arange(length) & 1)
        p = (np.abs(signs @ ranks.T) >= np.abs(lead)).mean(axis=0)
    elif length <= APPROXIMATED:  # the method depends on each vector's ties
        p[tested] = [stats.wilcoxon(row).pvalue for row in gaps[tested]]
    elif tested.any():
        p[tested] = stats.wilcoxon(gaps[tested], axis=1).pvalue
    return lead, p
