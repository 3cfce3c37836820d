"""From votes to a posterior. With no votes at all it is uniform. Arrays are (classes, rows)."""

import numpy as np
from numba import njit

from alstudy.arrays import Floats, Indices


@njit(cache=True, error_model="numpy")
def shares(votes: Floats, rows: Indices) -> Floats:
    """Each class's share of the votes at the given rows."""
    classes = len(votes)
    result, totals = np.empty((classes, len(rows))), np.zeros(len(rows))
    for c in range(classes):
        given, out = votes[c], result[c]
        for i in range(len(rows)):
            out[i] = given[rows[i]]
            totals[i] += out[i]
    for c in range(classes):
        out = result[c]
        for i in range(len(rows)):
            out[i] = out[i] / totals[i] if totals[i] > 0 else 1 / classes
    return result


@njit(cache=True, error_model="numpy")
def softmax(logits: Floats) -> Floats:
    """In place. A logit of −∞ is no vote."""
    classes, rows = logits.shape
    for row in range(rows):
        best = -np.inf
        for c in range(classes):
            best = max(best, logits[c, row])
        total = 0.0
        for c in range(classes):
            logits[c, row] = 1.0 if logits[c, row] == best else np.exp(logits[c, row] - best)
            total += logits[c, row]
        for c in range(classes):
            logits[c, row] /= total
    return logits
