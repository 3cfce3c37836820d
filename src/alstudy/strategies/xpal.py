"""xPAL (Kottke, Herde, Sandrock, Huseljic, Krempl and Sick, 2021)."""

import numpy as np
from numba import njit

from alstudy.arrays import Floats, Indices
from alstudy.geometry import gaussian_blocks
from alstudy.options import Positive
from alstudy.strategies.neighbourhood import Neighbourhood
from alstudy.strategies.view import Scores, View

EXACT_ROWS = 2_000
SAMPLE = 500  # in a larger pool: the kernel to these rows is kept for the whole run


def score(view: View, *, bandwidth: Positive | None = None, prior: Positive = 0.001) -> Scores:
    """Prefer the label that most raises a Parzen window's expected accuracy on the pool."""
    near = Neighbourhood.of(view, bandwidth)
    if ("xpal", bandwidth) not in view.state:
        sample = view.sample(EXACT_ROWS if len(view.pool) <= EXACT_ROWS else SAMPLE)
        kernel = np.empty((len(view.pool), len(sample)))
        for block, values in gaussian_blocks(view.pool, view.pool[sample], near.gamma):
            kernel[block] = values
        view.state["xpal", bandwidth] = sample, kernel
    sample, kernel = view.state["xpal", bandwidth]

    counts = near.counts.take(sample, axis=1)
    top = counts.max(axis=0)
    decided = counts >= top * (1 - 1e-12)
    behind = np.where(decided, 0, top - counts)
    totals = near.totals[sample] + view.classes * prior
    rows = np.array(view.candidate_rows)
    rises = _rises(kernel, rows, behind, decided / decided.sum(axis=0), totals)
    chances = (near.counts[:, rows] + prior) / (near.totals[rows] + view.classes * prior)
    return (chances * rises).sum(axis=0)


@njit(cache=True, error_model="numpy", fastmath={"reassoc"})
def _rises(
    kernel: Floats, candidates: Indices, behind: Floats, decided: Floats, totals: Floats
) -> Floats:
    """(classes, candidates): the mean over rows z of q(new decision) − q(old decision).

    A label of class c adds a weight w at z. The best count there rises by as much of w as c was
    not `behind`, and the old decision's count by w times the chance that it was c.
    """
    classes, rows = behind.shape
    result, scale = np.empty((classes, len(candidates))), np.empty(rows)
    for i in range(len(candidates)):
        weights = kernel[candidates[i]]
        for z in range(rows):
            scale[z] = 1 / (totals[z] + weights[z])
        for c in range(classes):
            total = 0.0
            for z in range(rows):
                lead = weights[z] - behind[c, z]
                total += ((lead if lead > 0 else 0.0) - weights[z] * decided[c, z]) * scale[z]
            result[c, i] = total / rows
    return result
