"""Margin sampling (Scheffer, Decomain and Wrobel, 2001)."""

import numpy as np

from alstudy.strategies.view import Scores, View


def score(view: View) -> Scores:
    """Prefer the candidate whose two likeliest classes are closest."""
    ranked = np.sort(view.proba, axis=1)
    return 1 - (ranked[:, -1] - ranked[:, -2])
