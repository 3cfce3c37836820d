"""Tests that allow for the runs sharing their rows.

`these_rows` asks whether a gap is more than the luck of folds and ties, by a paired t-test on the
seeds' means. `new_data` asks whether it would hold on another sample from the same source, by the
corrected resampled t-test of Nadeau and Bengio (2003).
"""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from alstudy.analysis.vectors import DECIMALS, differences, outcome, pairs
from alstudy.arrays import Floats

COLUMNS = [
    *("dataset", "classifier", "labels", "strategy", "opponent", "scope"),
    *("mean_difference", "ci_low", "ci_high", "p_value", "p_holm", "significant"),
]
FEWEST_DATASETS = 3


def corrected(vectors: pd.DataFrame, test_to_pool: dict[str, float], alpha: float) -> pd.DataFrame:
    """Both orders of each pair. `test_to_pool` is each dataset's test rows over its pool rows."""
    names, tests, pooled = pairs(vectors), [], defaultdict(list)
    for dataset, classifier, labels, gaps in differences(vectors) if names else []:
        key = (dataset, classifier, labels)
        tests.append((key, "these_rows", gaps.mean(axis=2), 0.0))
        if gaps.shape[2] > 1:  # on one fixed split the correction falls far short
            tests.append((key, "new_data", gaps.reshape(len(names), -1), test_to_pool[dataset]))
        pooled[classifier, labels].append(gaps.mean(axis=(1, 2)))
    for shared, by_dataset in pooled.items():
        if len(by_dataset) == len(test_to_pool) >= FEWEST_DATASETS:
            tests.append((("all", *shared), "new_data", np.column_stack(by_dataset), 0.0))

    rows = []
    for key, scope, samples, overlap in tests:
        means, margins, p_values = t_test(samples, overlap, alpha)
        for (a, b), mean, margin, p, adjusted in zip(
            names, means, margins, p_values, holm(p_values), strict=True
        ):
            for pair, gap in (((a, b), mean + 0.0), ((b, a), 0.0 - mean)):
                verdict = outcome(gap, adjusted < alpha)
                rows.append(
                    (*key, *pair, scope, gap, gap - margin, gap + margin, p, adjusted, verdict)
                )
    return pd.DataFrame(rows, columns=COLUMNS)


def t_test(samples: Floats, overlap: float, alpha: float) -> tuple[Floats, Floats, Floats]:
    """Each row's mean, half-width and p-value, with the variance × (1/n + overlap)."""
    samples = np.round(samples, DECIMALS)
    count, mean = samples.shape[1], samples.mean(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):  # one sample, or no spread
        variance = ((samples - mean[:, None]) ** 2).sum(axis=1) / np.float64(count - 1)
        error = np.sqrt(variance * (1 / count + overlap))
        p = 2 * stdtr(count - 1, -np.abs(mean) / error)
    return mean, error * stdtrit(count - 1, 1 - alpha / 2), np.where(samples.any(axis=1), p, 1)


def holm(p: Floats) -> Floats:
    """Holm's (1979) step-down adjustment of one family. NaN, a test not made, stays NaN."""
    order = np.argsort(np.nan_to_num(p, nan=2), kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
