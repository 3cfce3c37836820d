"""The Hoeffding tree (Domingos and Hulten, 2000), with MOA's defaults and split points."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from alstudy.arrays import Floats, Indices
from alstudy.classifiers.interface import Classifier, Rows
from alstudy.classifiers.naive_bayes import NaiveBayes
from alstudy.classifiers.posterior import shares
from alstudy.options import Count, NonNegative, Positive

SMALLEST_BRANCH = 0.01  # of a leaf's weight


class Leaf:
    """Answers for the rows that reach it, which it numbers from 0."""

    def __init__(self, rows: Rows, members: Indices, inherited: Floats, floor: float) -> None:
        self.members = members
        self.bayes = NaiveBayes(rows, variance_floor=floor)
        self.weights = inherited.copy()  # by class: the parent's estimate, plus the labels since
        self.weight_at_last_try = inherited.sum()
        self.labelled: list[tuple[int, int]] = []
        self.majority_lead = 0.0  # how many more labels it predicted than naive Bayes did

    def majority(self, rows: Indices) -> Floats:
        return shares(self.weights[:, None], np.zeros(len(rows), dtype=np.int64))

    def naive_bayes(self, rows: Indices) -> Floats:
        if not self.labelled:
            return self.majority(rows)
        return self.bayes.posterior_with(self.weights, rows)

    def best_splits(self, points: int) -> list[tuple[float, int, float, Floats]]:
        """For each feature that varies: gain, feature, threshold, (2, classes) branch weights."""
        from scipy.special import ndtr

        bayes = self.bayes
        rows, labels = np.array(self.labelled).T
        seen = np.flatnonzero(bayes.counts)
        by_class = [bayes.rows.X[rows[labels == c]] for c in seen]
        lows = np.array([X.min(axis=0) for X in by_class])
        highs = np.array([X.max(axis=0) for X in by_class])
        counts = bayes.counts[seen]
        spreads = np.sqrt(bayes.squares[seen] / np.maximum(counts - 1, 1)[:, None])

        splits = []
        for feature in np.flatnonzero(lows.min(axis=0) < highs.max(axis=0)):
            low, high = lows[:, feature], highs[:, feature]
            step = (high.max() - low.min()) / (points + 1)
            thresholds = step * np.arange(1, points + 1)[:, None] + low.min()
            spread = np.where(low < high, spreads[:, feature], 1)
            below = ndtr((thresholds - bayes.means[seen, feature]) / spread)
            below = np.where(thresholds < low, 0, np.where(thresholds >= high, 1, below))
            branches = np.zeros((points, 2, len(self.weights)))
            branches[:, 0, seen], branches[:, 1, seen] = below * counts, (1 - below) * counts
            sizes = branches.sum(axis=2) / counts.sum()
            gains = _entropy(self.weights) - (sizes * _entropy(branches)).sum(axis=1)
            gains[sizes.min(axis=1) <= SMALLEST_BRANCH] = -np.inf
            best = gains.argmax()
            splits.append((gains[best], int(feature), thresholds[best, 0], branches[best]))
        return splits


class HoeffdingTree(Classifier):
    """A leaf splits once the Hoeffding bound shows its best split to beat the second best.

    An `adaptive` leaf answers by naive Bayes unless its majority class has been right more often.
    In that tally MOA gives a tie to the `first` class; by default the tied classes `share` it.
    """

    def __init__(
        self,
        rows: Rows,
        *,
        grace_period: Count = 200,
        delta: Annotated[Positive, Field(lt=1)] = 1e-7,
        tie_threshold: NonNegative = 0.05,
        split_points: Count = 10,
        leaves: Literal["adaptive", "majority", "naive_bayes"] = "adaptive",
        leaf_ties: Literal["share", "first"] = "share",
        variance_floor: NonNegative = 1e-3,
    ) -> None:
        self.rows = rows
        self.grace_period, self.delta, self.tie_threshold = grace_period, delta, tie_threshold
        self.split_points, self.floor = split_points, variance_floor
        self.leaf_kind, self.leaf_ties = leaves, leaf_ties
        self.leaves = [Leaf(rows, np.arange(len(rows)), np.zeros(rows.classes), variance_floor)]
        self.leaf_of = np.zeros(len(rows), dtype=np.int64)
        self.place_in_leaf = np.arange(len(rows))

    def learn(self, row: int, label: int) -> None:
        leaf, place = self.leaves[self.leaf_of[row]], self.place_in_leaf[row : row + 1]
        if leaf.labelled or leaf.weights.any():  # MOA's empty majority predicts no class
            leaf.majority_lead += self._credit(leaf.weights.tolist(), label)
        elif self.leaf_ties == "share":
            leaf.majority_lead += 1 / self.rows.classes
        leaf.majority_lead -= self._credit(leaf.naive_bayes(place)[:, 0].tolist(), label)

        leaf.labelled.append((place.item(), label))
        leaf.bayes.learn(place.item(), label)
        leaf.weights[label] += 1
        weight = sum(leaf.weights.tolist())
        if weight - leaf.weight_at_last_try >= self.grace_period:
            leaf.weight_at_last_try = weight
            self._try_to_split(int(self.leaf_of[row]))

    def posterior(self, rows: Indices) -> Floats:
        if len(self.leaves) == 1:
            return self._answer(self.leaves[0], rows)
        result = np.empty((self.rows.classes, len(rows)))
        reached = self.leaf_of[rows]
        for index, leaf in enumerate(self.leaves):
            here = np.flatnonzero(reached == index)
            result[:, here] = self._answer(leaf, self.place_in_leaf[rows[here]])
        return result

    def _answer(self, leaf: Leaf, places: Indices) -> Floats:
        ahead = self.leaf_kind == "adaptive" and leaf.majority_lead > 1e-9
        if ahead or self.leaf_kind == "majority":
            return leaf.majority(places)
        return leaf.naive_bayes(places)

    def _credit(self, votes: list[float], label: int) -> float:
        best = max(votes)
        if self.leaf_ties == "first":
            return votes.index(best) == label
        return (votes[label] == best) / votes.count(best)

    def _try_to_split(self, index: int) -> None:
        leaf = self.leaves[index]
        if np.count_nonzero(leaf.weights) < 2:
            return
        splits = sorted(leaf.best_splits(self.split_points), key=lambda split: split[:2])
        if not splits or splits[-1][0] == -np.inf:
            return
        gain, feature, threshold, branches = splits[-1]
        runner_up = splits[-2][0] if len(splits) > 1 else -np.inf
        gain_range = math.log2(self.rows.classes)
        bound = gain_range * math.sqrt(math.log(1 / self.delta) / (2 * leaf.weights.sum()))
        if gain - runner_up <= bound and bound >= self.tie_threshold:
            return

        left = self.rows.X[leaf.members, feature] <= threshold
        self.leaves[index] = self._grow(index, leaf.members[left], branches[0])
        self.leaves.append(self._grow(len(self.leaves), leaf.members[~left], branches[1]))

    def _grow(self, index: int, members: Indices, inherited: Floats) -> Leaf:
        self.leaf_of[members] = index
        self.place_in_leaf[members] = np.arange(len(members))
        rows = Rows(self.rows.X[members], self.rows.classes, self.rows.pool)
        return Leaf(rows, members, inherited, self.floor)


def _entropy(weights: Floats) -> Floats:
    """In bits, over the last axis."""
    p = weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-300)
    return -(p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1)
