from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, stats
from scipy.spatial.distance import cdist

from alstudy import StudyError, simulate
from alstudy.strategies import neighbourhood, pal


def gain(n, p, tau=0.5, m=1):
    return pal.gain(np.array([[n * (1 - p)], [n * p]], dtype=float), tau, m)[0]


@pytest.mark.parametrize(
    ("n", "p", "m", "expected"),
    [
        (0, 0.3, 1, 1 / 6),
        (1, 1, 2, 1 / 60),
        (2, 0.5, 1, 0.1),
        (0.7, 5 / 7, 1, 0.08408408),
        (1200, 0.5, 1, 0.00041563),
    ],
)
def test_known_gains(n, p, m, expected):
    assert gain(n, p, m=m) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(("n", "p"), [(1, 1), (3, 2 / 3), (5, 0.4), (40, 0.9)])
def test_a_gain_that_is_zero_in_theory_is_exactly_zero(n, p):
    assert gain(n, p) == 0


def test_three_classes():
    assert pal.gain(np.array([[2], [1.5], [0.3]]))[0] == pytest.approx(0.02356712, abs=1e-8)


def integrated(n, p_hat, tau, m):
    """The fall in cost per label, from its definition."""

    def cost(p, positives, labels):
        if abs(positives - tau * labels) < 1e-12:
            return tau * (1 - tau)
        return tau * (1 - p) if positives > tau * labels else (1 - tau) * p

    def fall(p):
        chances = [comb(m, k) * p**k * (1 - p) ** (m - k) for k in range(m + 1)]
        after = sum(chance * cost(p, n * p_hat + k, n + m) for k, chance in enumerate(chances))
        return (cost(p, n * p_hat, n) - after) * prior.pdf(p)

    prior = stats.beta(n * p_hat + 1, n * (1 - p_hat) + 1)
    return integrate.quad(fall, 0, 1)[0] / m


@given(
    n=st.sampled_from([0, 0.3, 1, 2, 4.5]),
    p=st.sampled_from([0, 0.2, 0.5, 0.75, 1]),
    tau=st.sampled_from([0.2, 0.5, 0.75]),
    m=st.integers(1, 4),
)
def test_the_gain_is_the_numeric_integral(n, p, tau, m):
    expected = 2 * max(integrated(n, p, tau, labels) for labels in range(1, m + 1))
    assert gain(n, p, tau, m) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("posterior", ["classifier", "kfe"])
def test_the_score_is_density_times_gain(blobs, posterior):
    def check(view):
        kernel = np.exp(-cdist(view.candidates, view.pool, "sqeuclidean") / (2 * 0.15**2))
        near = kernel[:, view.labelled_rows]
        n = near.sum(axis=1)
        p = near @ view.labels / np.maximum(n, 1e-300) if posterior == "kfe" else view.proba[:, 1]
        expected = kernel.sum(axis=1) * [gain(*pair) for pair in zip(n, p, strict=True)]
        scores = pal.score(view, bandwidth=0.15, posterior=posterior)
        assert_allclose(scores, expected, atol=1e-10)
        return scores

    simulate(**blobs(), classifier="naive_bayes", strategy=check, budget=8)


def test_the_default_neighbourhood_holds_a_fortieth_of_the_pool(blobs):
    def check(view):
        kernel = np.exp(-neighbourhood.pool_gamma(view, None) * cdist(view.pool, view.pool) ** 2)
        assert np.median((kernel.sum(axis=1) - 1) / (len(kernel) - 1)) == pytest.approx(1 / 40)
        return np.zeros(len(view))

    simulate(**blobs(features=30), strategy=check, budget=1)


def test_a_large_pools_density_is_estimated_without_bias(blobs):
    def check(view):
        exact = np.exp(-20 * cdist(view.pool[:300], view.pool) ** 2).sum(axis=1)
        ratios = neighbourhood.density(view, 20)[:300] / exact
        assert ratios.std() > 0
        assert ratios.mean() == pytest.approx(1, abs=0.02)
        return np.zeros(len(view))

    simulate(**blobs(rows=5000), strategy=check, budget=1)


def test_a_cost_needs_two_classes(blobs):
    with pytest.raises(StudyError, match="tau is a cost for two classes"):
        simulate(**blobs(3), strategy={"type": "pal", "tau": 0.3})
