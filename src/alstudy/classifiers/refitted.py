"""Classifiers that cannot learn one label at a time, and refit when next asked."""

import numpy as np

from alstudy.arrays import Floats, Indices
from alstudy.classifiers.interface import Classifier, Rows
from alstudy.classifiers.posterior import softmax


class Refitted(Classifier):
    """A subclass is fitted on two classes or more, and answers for the classes seen."""

    has_decision = True

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.seen: list[int] = []  # sorted
        self._bought = np.empty((2, 64), dtype=np.int64)  # rows and labels, with room to grow
        self._count = self._fitted_count = 0

    def fit(self, rows: Indices, labels: Indices) -> None:
        """`labels` are positions in `self.seen`."""
        raise NotImplementedError

    def seen_logits(self, rows: Indices) -> Floats:
        """(seen classes, rows)."""
        raise NotImplementedError

    def learn(self, row: int, label: int) -> None:
        if self._count == self._bought.shape[1]:
            self._bought = np.hstack([self._bought, self._bought])
        if label not in self.seen:
            self.seen = sorted([*self.seen, label])
        self._bought[0, self._count], self._bought[1, self._count] = row, label
        self._count += 1

    def posterior(self, rows: Indices) -> Floats:
        return softmax(self.logits(rows))

    def logits(self, rows: Indices) -> Floats:
        seen = self.seen_logits(rows) if self.refit() else np.zeros((len(self.seen), len(rows)))
        return self.for_all_classes(seen, -np.inf)

    def refit(self) -> bool:
        """Catch up with the labels. False while they hold fewer than two classes."""
        if self._fitted_count < self._count and len(self.seen) > 1:
            labels = self._bought[1, : self._count]
            if len(self.seen) < self.rows.classes:
                labels = np.searchsorted(self.seen, labels)
            self.fit(self._bought[0, : self._count], labels)
            self._fitted_count = self._count
        return len(self.seen) > 1

    def for_all_classes(self, values: Floats, unseen: float) -> Floats:
        if len(values) == self.rows.classes:
            return values
        result = np.full((self.rows.classes, values.shape[1]), unseen)
        result[self.seen] = values
        return result
