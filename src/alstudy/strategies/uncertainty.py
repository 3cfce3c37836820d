"""Uncertainty sampling (Lewis and Gale, 1994)."""

from alstudy.strategies.view import Scores, View


def score(view: View) -> Scores:
    """Prefer the candidate whose likeliest class is least likely."""
    return 1 - view.proba.max(axis=1)
