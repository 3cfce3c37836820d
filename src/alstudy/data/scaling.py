"""Imputing and scaling features."""

from typing import Literal

import numpy as np

from alstudy.arrays import Floats, Indices
from alstudy.data.dataset import Dataset

Scale = Literal["pool", "dataset", "none"]


def prepared(dataset: Dataset, pool: Indices, scale: Scale) -> Floats:
    """All rows, with gaps filled by the pool's mean and each feature mapped to [0, 1].

    A feature that is constant, or always missing, where the map is fitted becomes 0.
    """
    X = dataset.X
    if (missing := np.isnan(X)).any():
        known = X[pool]
        mean = np.nansum(known, axis=0) / np.maximum((~missing[pool]).sum(axis=0), 1)
        # The mean of equal values can differ from them by rounding, which scaling would magnify.
        mean = np.fmax(np.fmin(mean, np.fmax.reduce(known)), np.fmin.reduce(known))
        X = np.where(missing, mean, X)
    if scale == "none" or not dataset.scalable:
        return X
    fitted = X[pool] if scale == "pool" else X
    low, high = fitted.min(axis=0), fitted.max(axis=0)
    return (X - low) / np.where(high > low, high - low, np.inf)
