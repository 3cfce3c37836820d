"""An example strategy: uncertainty, weighted by the distance to the nearest label."""

import numpy as np
from scipy.spatial.distance import cdist


def score(view, weight=1.0):
    """One number per candidate; the highest is labelled next."""
    if not len(view.labels):
        return np.zeros(len(view.candidates))  # a tie is broken at random
    uncertainty = 1 - view.proba.max(axis=1)
    distance = cdist(view.candidates, view.labelled).min(axis=1)
    return (uncertainty + 0.01) * distance**weight
