"""From scores to picks."""

import numpy as np
from numba import njit

from alstudy.arrays import Floats, Indices

TIED = 1e-9  # relative to the best score


@njit(cache=True)
def best(scores: Floats, count: int) -> Indices:
    """Positions of the top scores, a tie going to the first; none if a score is NaN.

    The scores are overwritten.
    """
    picks = np.empty(count, dtype=np.int64)
    for i in range(len(scores)):
        if np.isnan(scores[i]):
            return picks[:0]
    for k in range(count):
        top = -np.inf
        for i in range(len(scores)):
            if scores[i] > top:
                top = scores[i]
        bar = top - TIED * abs(top) if np.isfinite(top) else top
        pick = 0
        while not scores[pick] >= bar:
            pick += 1
        picks[k], scores[pick] = pick, np.nan
    return picks


@njit(cache=True)
def move_to_front(rows: Indices, picks: Indices) -> None:
    """Put `rows[picks]` first, and keep the others in their order."""
    picked = np.empty(len(picks), dtype=np.int64)
    end = 0
    for k in range(len(picks)):
        picked[k], rows[picks[k]] = rows[picks[k]], -1
        end = max(end, picks[k])
    free = end
    for i in range(end, -1, -1):
        if rows[i] >= 0:
            rows[free] = rows[i]
            free -= 1
    for k in range(len(picks)):
        rows[k] = picked[k]
