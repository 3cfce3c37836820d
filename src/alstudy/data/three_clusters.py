"""The datasets with a hidden cluster of Lang et al. (2016), whose geometry is ours."""

import numpy as np

from alstudy.data.dataset import Dataset
from alstudy.options import Natural, Number

SIZES = (150, 200, 50)  # known A, B, hidden A
SPREAD = 0.15  # of each cluster; their centres are 1 apart


def three_clusters(*, angle: Number = 0, seed: Natural = 0) -> Dataset:
    """A known cluster of class A, one of B, and beyond B a hidden one of A: 400 rows.

    The hidden cluster lies `angle` degrees off the line through the other two.
    """
    turn = np.radians(angle)
    centres = np.array([[-1, 0], [0, 0], [np.cos(turn), np.sin(turn)]])
    cluster = np.arange(3).repeat(SIZES)
    X = centres[cluster] + np.random.default_rng(seed).normal(0, SPREAD, (len(cluster), 2))
    return Dataset(X, cluster % 2, ("A", "B"), ("x1", "x2"), hidden=cluster == 2)
