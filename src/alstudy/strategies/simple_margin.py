"""Simple margin (Tong and Koller, 2001)."""

import numpy as np

from alstudy.strategies.view import Scores, View

needs_decision = True


def score(view: View) -> Scores:
    """Prefer the candidate nearest the boundary between its two best classes."""
    decision = view.decision
    if decision.ndim == 1:
        return -np.abs(decision)
    ranked = np.sort(decision, axis=1)
    return ranked[:, -2] - ranked[:, -1]
