"""Entropy sampling (Settles, 2009)."""

from scipy.special import entr

from alstudy.strategies.view import Scores, View


def score(view: View) -> Scores:
    """Prefer the candidate whose posterior has the highest entropy."""
    return entr(view.proba).sum(axis=1)
