"""scikit-learn's generators, with two features and two classes.

Each is imported when called, so that reading a config need not wait for scikit-learn.
"""

import numpy as np

from alstudy.data.dataset import Dataset
from alstudy.options import Count, Natural, NonNegative


def classification(*, rows: Count = 400, seed: Natural = 0) -> Dataset:
    """Two Gaussian clusters for each class, from `make_classification`."""
    from sklearn.datasets import make_classification

    drawn = make_classification(rows, n_features=2, n_redundant=0, random_state=seed)
    return _dataset(*drawn)


def quantiles(*, rows: Count = 400, seed: Natural = 0) -> Dataset:
    """A disc inside a ring, from `make_gaussian_quantiles`."""
    from sklearn.datasets import make_gaussian_quantiles

    drawn = make_gaussian_quantiles(n_samples=rows, n_classes=2, random_state=seed)
    return _dataset(*drawn)


def moons(*, rows: Count = 400, noise: NonNegative = 0.2, seed: Natural = 0) -> Dataset:
    """Two interleaved half circles, from `make_moons`."""
    from sklearn.datasets import make_moons

    return _dataset(*make_moons(rows, noise=noise, random_state=seed))


def _dataset(X: np.ndarray, y: np.ndarray) -> Dataset:
    return Dataset(X, y.astype(np.int64), ("negative", "positive"), ("x1", "x2"))
