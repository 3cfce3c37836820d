"""Query by committee (Seung, Opper and Sompolinsky, 1992), with online bagging (Oza, 2005)."""

from copy import deepcopy
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import entr

from alstudy.options import Count
from alstudy.strategies.view import Scores, View


def score(view: View, *, members: Annotated[Count, Field(ge=2)] = 5) -> Scores:
    """Prefer the candidate on which bagged copies of the classifier vote most differently."""
    if "committee" not in view.state:
        learner = view.new_learner(view.pool)
        view.state.update(committee=[deepcopy(learner) for _ in range(members)], taught=0)
    committee = view.state["committee"]
    for row, label in view.labels_since(view.state["taught"]):
        view.state["taught"] += 1
        for member, copies in zip(committee, view.rng.poisson(1, members), strict=True):
            for _ in range(copies):
                member.learn(row, label)

    rows, votes = np.array(view.candidate_rows), np.zeros((view.classes, len(view)))
    for member in committee:
        posterior = member.posterior(rows)
        favoured = posterior >= posterior.max(axis=0) * (1 - 1e-9)
        votes += favoured / favoured.sum(axis=0)
    return entr(votes / members).sum(axis=0)
