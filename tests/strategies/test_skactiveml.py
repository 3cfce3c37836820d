import numpy as np
import pytest
from numpy.testing import assert_array_equal
from skactiveml import pool

from alstudy import StudyError, simulate

NAMES = """RandomSampling UncertaintySampling ProbabilisticAL EpistemicUncertaintySampling
MonteCarloEER ValueOfInformationEER QueryByCommittee Quire FourDs GreedySamplingX DiscriminativeAL
BatchBALD Clue DropQuery CoreSet TypiClust Badge ProbCover ContrastiveAL GreedyBALD
Falcun MaxHerding"""


@pytest.mark.parametrize("name", NAMES.split())
def test_pool_strategies_run_from_no_labels_in_batches(blobs, name):
    data = blobs(rows=36)
    strategy = f"skactiveml.pool.{name}"
    runs = [simulate(**data, strategy=strategy, budget=5, batch_size=2) for _ in range(2)]
    assert len(set(runs[0].queried) & set(data["pool"])) == 5
    assert_array_equal(runs[0].queried, runs[1].queried)


def test_its_uncertainty_sampling_picks_what_ours_does(blobs):
    data = blobs(3)
    start = {"classifier": "logistic", "initial": np.arange(20, 30), "budget": 10}
    theirs = simulate(**data, strategy=pool.UncertaintySampling(), **start)
    assert_array_equal(theirs.queried, simulate(**data, strategy="uncertainty", **start).queried)


def test_a_strategy_for_regression_is_refused(blobs):
    with pytest.raises(StudyError, match="is for regression"):
        simulate(**blobs(), strategy=pool.GreedySamplingTarget())
