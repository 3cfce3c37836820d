"""The pool of one run, and what can be worked out from it without any label."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from alstudy.arrays import Floats, Indices
from alstudy.randomness import Purpose, Seed, stream

T = TypeVar("T")


class Pool:
    def __init__(self, features: Floats, seed: Seed, shared: dict[Hashable, Any]) -> None:
        self.features = features.view()  # (rows, features)
        self.features.setflags(write=False)
        self.seed = seed
        self._shared = shared

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute a value once for all the runs on this pool."""
        if key not in self._shared:
            self._shared[key] = compute()
        return self._shared[key]

    @property
    def variance(self) -> Floats:
        """Of each feature; exactly 0 for a constant one."""
        return self.shared("variance", lambda: (self.features - self.features[0]).var(axis=0))

    def sample(self, size: int) -> Indices:
        """At most `size` rows, drawn from the seed."""
        rows = len(self.features)
        if rows <= size:
            return np.arange(rows)
        return np.sort(stream(self.seed, Purpose.SAMPLE).choice(rows, size, replace=False))
