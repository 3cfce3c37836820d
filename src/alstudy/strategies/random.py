"""Random sampling."""

import numpy as np

from alstudy.strategies.view import Scores, View


def score(view: View) -> Scores:
    """Tie all candidates, so that the run's random order decides."""
    return np.zeros(len(view))
