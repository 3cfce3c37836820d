import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from alstudy import StudyError, simulate


class OnlyPredicts:
    def fit(self, X, y):
        self.label = y[-1]

    def predict(self, X):
        return np.full(len(X), self.label)


def test_an_unseen_class_gets_a_column_of_zeros(taught, blobs):
    X = blobs()["X"]
    labels = np.array([0, 2] * 5)
    posterior = taught(GaussianNB(), X, labels, classes=3).posterior(np.arange(len(X))).T
    assert_allclose(posterior[:, [0, 2]], GaussianNB().fit(X[:10], labels).predict_proba(X))
    assert not posterior[:, 1].any()


def test_too_few_labels_give_their_class_shares(taught):
    model = taught(KNeighborsClassifier(5), np.eye(8), [0, 1, 1])
    assert_allclose(model.posterior(np.array([7])).ravel(), [1 / 3, 2 / 3])
    assert model.troubled_fits == 1


def test_a_bad_parameter_is_not_taken_for_too_few_labels(blobs):
    with pytest.raises(StudyError, match=r"classifier 'SVC'.*'C' parameter"):
        simulate(**blobs(), classifier=SVC(C=-1))


def test_without_predict_proba_the_decision_or_the_prediction_serves(taught, blobs):
    X, y = (blobs()[key] for key in "Xy")
    expected = 1 / (1 + np.exp(-SVC().fit(X[:20], y[:20]).decision_function(X)))
    assert_allclose(taught(SVC(), X, y[:20]).posterior(np.arange(len(X)))[1], expected)
    assert taught(OnlyPredicts(), X, [0, 1]).posterior(np.array([5])).tolist() == [[0], [1]]


@pytest.mark.parametrize(
    "estimator",
    [
        RandomForestClassifier(3),
        make_pipeline(StandardScaler(), SGDClassifier(warm_start=True)),
    ],
)
def test_a_random_estimator_is_seeded_by_the_run_and_left_untouched(blobs, estimator):
    def accuracy(seed):
        data = blobs(4)
        start = {"initial": data["pool"][:30], "budget": 8, "seed": seed}
        return simulate(**data, classifier=estimator, strategy="core_set", **start).accuracy

    assert_array_equal(accuracy(0), accuracy(0))
    assert (accuracy(0) != accuracy(1)).any()
    assert not hasattr(estimator, "classes_")


def test_a_pipeline_comes_from_a_mapping_or_a_file(blobs, tmp_path):
    steps = [
        ["scale", {"type": "sklearn.preprocessing.StandardScaler"}],
        ["svc", {"type": "sklearn.svm.SVC", "C": 3}],
    ]
    (file := tmp_path / "model.py").write_text(
        "from sklearn import pipeline, preprocessing, svm\n"
        "def classifier(C):\n"
        "    return pipeline.make_pipeline(preprocessing.StandardScaler(), svm.SVC(C=C))\n"
    )
    specs = [{"type": "sklearn.pipeline.Pipeline", "steps": steps}, {"type": file, "C": 3}]
    expected = simulate(**blobs(), classifier=make_pipeline(StandardScaler(), SVC(C=3)), budget=9)
    for spec in specs:
        assert_array_equal(simulate(**blobs(), classifier=spec, budget=9).queried, expected.queried)


def test_a_regressor_is_refused(blobs):
    with pytest.raises(StudyError, match="Ridge is no classifier"):
        simulate(**blobs(), classifier="sklearn.linear_model.Ridge")
