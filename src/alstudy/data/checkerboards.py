"""4 × 4 boards of uniform clusters, of the sizes that Beyer et al. (2015) give."""

import numpy as np

from alstudy.data.dataset import Dataset
from alstudy.options import Natural

LARGEST_CLUSTER = 40


def checkerboard1(*, seed: Natural = 0) -> Dataset:
    """Clusters with gaps between them: 308 rows, 44 % positive."""
    return _board(negatives=172, positives=136, width=0.6, seed=seed)


def checkerboard2(*, seed: Natural = 0) -> Dataset:
    """Clusters that touch: 392 rows, 49 % positive."""
    return _board(negatives=200, positives=192, width=1.0, seed=seed)


def _board(negatives: int, positives: int, width: float, seed: int) -> Dataset:
    """`width` is the share of a square's side that its cluster covers."""
    rng = np.random.default_rng([seed, negatives])
    squares = np.indices((4, 4)).reshape(2, -1).T
    colours = squares.sum(axis=1) % 2
    sizes = np.empty(16, dtype=np.int64)
    for colour, total in enumerate((negatives, positives)):
        while (drawn := rng.integers(1, LARGEST_CLUSTER + 1, 8)).sum() != total:
            pass
        sizes[colours == colour] = drawn
    offsets = 0.5 + width * rng.uniform(-0.5, 0.5, (sizes.sum(), 2))
    X = (squares.repeat(sizes, axis=0) + offsets) / 4
    return Dataset(X, colours.repeat(sizes), ("negative", "positive"), ("x1", "x2"))
