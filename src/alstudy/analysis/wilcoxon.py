"""The test of Beyer et al. (2015): win shares, and the two-sided Wilcoxon signed-rank test."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.special import ndtr

from alstudy.analysis.vectors import AREA, differences, outcome, pairs
from alstudy.arrays import Floats

COLUMNS = [
    *("dataset", "classifier", "labels", "strategy", "opponent"),
    *("wins", "losses", "ties", "win_percent", "p_value", "significant"),
]
ALWAYS_EXACT, EXACT_WITHOUT_TIES = 13, 50  # lengths of a vector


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
    """For each row of differences, the sum of the signed ranks and its p-value.

    Zeros are dropped. The p-value is exact or approximate where SciPy's is; that takes a thousand
    times as long on short vectors with ties.
    """
    sizes = pd.DataFrame(np.where(gaps == 0, np.nan, np.abs(gaps)))
    ranks = sizes.rank(axis=1).fillna(0).to_numpy()
    lead, length = (np.sign(gaps) * ranks).sum(axis=1), gaps.shape[1]
    p = 2 * ndtr(-np.abs(lead) / np.sqrt(np.maximum((ranks**2).sum(axis=1), 1)))
    for row in range(len(gaps)) if length <= EXACT_WITHOUT_TIES else []:
        if length <= ALWAYS_EXACT or len(set(ranks[row]) - {0}) == length:
            p[row] = _exact(ranks[row], lead[row])
    return lead, p


def _exact(ranks: Floats, lead: float) -> float:
    """The chance that random signs give a sum at least as far from 0."""
    halves = (2 * ranks).astype(int)  # a tied rank may end in .5
    chances = np.zeros(halves.sum() + 1)  # of each sum of the positive ones
    chances[0] = 1
    for half in halves:
        chances = (chances + np.roll(chances, half)) / 2
    return float(chances[np.abs(np.arange(len(chances)) - ranks.sum()) >= abs(lead)].sum())
