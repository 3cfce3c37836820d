"""Semi-random sampling (Beyer, Krempl and Lemaire, 2015)."""

from alstudy.strategies import random, uncertainty
from alstudy.strategies.view import Scores, View


def score(view: View) -> Scores:
    """Alternate between random and uncertainty sampling, random first."""
    turn = view.state["turn"] = view.state.get("turn", -1) + 1
    return uncertainty.score(view) if turn % 2 else random.score(view)
