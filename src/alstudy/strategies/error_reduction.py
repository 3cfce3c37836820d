"""Expected error reduction (Roy and McCallum, 2001), with the 0/1 loss."""

from copy import deepcopy

import numpy as np

from alstudy.options import Count
from alstudy.strategies.view import Scores, View

BLOCK = 256  # candidates that one learner is given, so that a refit's cost stays bounded


def score(view: View, *, sample: Count = 500) -> Scores:
    """Prefer the label after which the classifier expects the fewest errors on the pool.

    This refits for each candidate and class: on a large pool, set `max_candidates`.
    """
    judged, labelled = view.pool[view.sample(sample)], view.labelled
    judged_rows, first_candidate = np.arange(len(judged)), len(judged) + len(labelled)
    candidates, proba, errors = view.candidates, view.proba, np.zeros(len(view))
    for start in range(0, len(view), BLOCK):
        learner = view.new_learner(np.vstack([judged, labelled, candidates[start : start + BLOCK]]))
        for row, label in enumerate(view.labels.tolist(), start=len(judged)):
            learner.learn(row, label)
        learner.posterior(judged_rows[:1])  # fitted once here, each copy starts warm
        for i, label in np.argwhere(proba[start : start + BLOCK] > 0).tolist():
            ahead = deepcopy(learner)
            ahead.learn(first_candidate + i, label)
            error = 1 - ahead.posterior(judged_rows).max(axis=0).sum() / len(judged)
            errors[start + i] += proba[start + i, label] * error
    return -errors
