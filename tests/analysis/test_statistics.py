from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from alstudy.analysis import summary, vectors
from alstudy.analysis.corrected import corrected, holm
from alstudy.analysis.ranks import ranks
from alstudy.analysis.wilcoxon import wilcoxon


def table(folds=1, dataset="d", **scores):
    return pd.DataFrame(
        (dataset, "c", strategy, *divmod(run, folds), "10", score)
        for strategy, values in scores.items()
        for run, score in enumerate(values)
    ).set_axis([*vectors.RUN, "labels", "score"], axis=1)


@pytest.mark.parametrize("runs", [6, 30, 100])
@pytest.mark.parametrize("steps", [10, 10**6])
def test_wilcoxon_is_scipys_with_and_without_ties(runs, steps):
    a, b = np.random.default_rng(runs).integers(steps, size=(2, runs))
    ours, mirrored = wilcoxon(table(a=a / steps, b=b / steps), 0.05).iloc[:2].itertuples()
    assert ours.p_value == mirrored.p_value == pytest.approx(stats.wilcoxon(a - b).pvalue)
    assert (ours.wins, ours.losses, ours.ties) == ((a > b).sum(), (a < b).sum(), (a == b).sum())
    assert ours.win_percent == pytest.approx(100 - mirrored.win_percent)
    assert ours.win_percent == pytest.approx(100 * (a > b).sum() / (a != b).sum())


@pytest.mark.parametrize("runs", [4, 30, 100])
def test_equal_vectors_give_p_1_and_no_share(runs):
    same = table(a=[0.1 + 0.2] * runs, b=[0.3] * runs)
    result = wilcoxon(same, 0.05)
    assert set(result.p_value) == set(corrected(same, {"d": 0.1}, 0.05).p_value) == {1}
    assert result.win_percent.isna().all()


def test_the_verdict_follows_the_signed_ranks_and_not_the_wins():
    result = wilcoxon(table(a=[0.01] * 110 + [-0.5] * 90, b=[0] * 200), 0.05).iloc[0]
    assert (result.win_percent, result.significant) == (55, "worse")


def test_all_pools_the_datasets_vectors():
    both = pd.concat([table(a=[1, 1], b=[0, 1]), table(dataset="e", a=[0, 1], b=[1, 0])])
    pooled = wilcoxon(both, 0.05).query("dataset == 'all'").iloc[0]
    assert (pooled.wins, pooled.losses, pooled.ties) == (2, 1, 1)


def test_both_scopes_against_their_formulas():
    a, b = np.random.default_rng(0).random((2, 50))
    result = (
        corrected(table(5, a=a, b=b), {"d": 0.25}, 0.05).query("strategy == 'a'").set_index("scope")
    )
    paired = stats.ttest_rel(a.reshape(10, 5).mean(axis=1), b.reshape(10, 5).mean(axis=1))
    columns = ["p_value", "ci_low", "ci_high"]
    assert result.loc["these_rows", columns].tolist() == pytest.approx(
        [paired.pvalue, *paired.confidence_interval()]
    )
    t = stats.t(49, (a - b).mean(), np.sqrt((a - b).var(ddof=1) * (1 / 50 + 0.25)))
    expected = [2 * min(t.cdf(0), t.sf(0)), *t.interval(0.95)]
    assert result.loc["new_data", columns].tolist() == pytest.approx(expected)


def test_a_fixed_split_cannot_speak_of_new_data_nor_one_seed_of_these_rows():
    scores = {"a": [0.5, 0.7, 0.6], "b": [0.1, 0.2, 0.1]}
    assert set(corrected(table(1, **scores), {"d": 1}, 0.05).scope) == {"these_rows"}
    one_seed = corrected(table(3, **scores), {"d": 1}, 0.05).query("scope == 'these_rows'")
    assert one_seed.p_holm.isna().all()
    assert set(one_seed.significant) == {"none"}


@pytest.mark.parametrize("count", [2, 3])
def test_all_is_a_t_test_on_three_datasets_or_more(count):
    gaps = {"d": 0.1, "e": 0.3, "f": 0.25}
    names = list(gaps)[:count]
    tables = pd.concat(table(2, name, a=[gaps[name]] * 4, b=[0] * 4) for name in names)
    pooled = corrected(tables, dict.fromkeys(names, 1), 0.05).query("dataset == 'all'")
    expected = [stats.ttest_1samp(list(gaps.values()), 0).pvalue] * 2 if count == 3 else []
    assert pooled.p_value.tolist() == pytest.approx(expected)


def test_holm_by_hand():
    assert_allclose(holm(np.array([0.01, 0.04, 0.03, 0.005])), [0.03, 0.06, 0.06, 0.02])


@given(st.lists(st.floats(0, 1), min_size=1, max_size=9))
def test_holm_lies_between_no_correction_and_bonferronis(p):
    p = np.array(p)
    assert ((p <= holm(p)) & (holm(p) <= len(p) * p)).all()


def test_friedman_is_scipys_and_the_critical_difference_is_demsars():
    areas = np.random.default_rng(0).integers(5, size=(14, 4))
    cells = [(f"d{d}", "c", f"s{s}", areas[d, s]) for d, s in product(range(14), range(4))]
    result = ranks(pd.DataFrame(cells, columns=[*vectors.CELL, "area"]), 0.05)
    assert result.p_value[0] == pytest.approx(stats.friedmanchisquare(*areas.T).pvalue)
    assert result.critical_difference[0] == pytest.approx(2.569 * np.sqrt(20 / 84), abs=1e-3)
    assert_allclose(result.mean_rank, pd.DataFrame(areas).rank(axis=1, ascending=False).mean())


def test_area_labels_needed_and_missed_classes_by_hand():
    shapes = {"random": [0.5, 0.5, 0.6, 0.7], "fast": [0.5, 0.6, 0.8, 1], "slow": [0.5] * 4}
    curves = pd.DataFrame(
        ("d", "c", name, 0, fold, labels, score, 1)
        for (name, scores), fold in product(shapes.items(), range(2))
        for labels, score in enumerate(scores)
    ).set_axis([*vectors.RUN, "labels", "accuracy", "min_distance"], axis=1)
    runs = curves.query("labels == 0").assign(missed_class=[1, 0, 0, 0, 1, 1], troubled_fits=0)
    result = summary.summary(vectors.mean_curves(curves, "accuracy", 0.05), runs)
    assert_allclose(result.area, [0.6, 0.8, 0.5])
    assert result.labels_to_match_random.tolist() == [3, 2, pd.NA]
    assert result.missed_class_percent.tolist() == [50, 0, 100]
    scores = vectors.vectors(curves, {"d": [2]}, "accuracy").query(
        "strategy == 'fast' and fold == 0"
    )
    assert dict(zip(scores.labels, scores.score, strict=True)) == pytest.approx(
        {"2": 0.8, "area": 0.8}
    )
