"""Density-weighted uncertainty (Settles and Craven, 2008), with a Gaussian similarity."""

from alstudy.options import NonNegative, Positive
from alstudy.strategies import uncertainty
from alstudy.strategies.neighbourhood import density, pool_gamma
from alstudy.strategies.view import Scores, View


def score(view: View, *, bandwidth: Positive | None = None, beta: NonNegative = 1.0) -> Scores:
    """Prefer uncertain candidates that resemble much of the pool."""
    similarity = density(view, pool_gamma(view, bandwidth))[view.candidate_rows] / len(view.pool)
    return uncertainty.score(view) * similarity**beta
