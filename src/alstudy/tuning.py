"""A cross-validated grid search on the tuning set, and the choice of a grid point."""

from itertools import product
from typing import Any

import numpy as np

from alstudy import catalogue
from alstudy.arrays import Indices
from alstudy.classifiers.interface import Rows
from alstudy.data.dataset import Dataset
from alstudy.data.folds import deal
from alstudy.data.scaling import Scale, prepared
from alstudy.measures import measure
from alstudy.pool import Pool
from alstudy.randomness import Purpose, stream

FOLDS = 5
MAX_ROWS = 2_000  # of a larger tuning set a sample is searched: kernel methods are quadratic
# For every other option, the smaller value gives the smoother model.
SMOOTHER_WHEN_LARGER = {
    *("bandwidth", "k", "ridge", "variance_floor", "grace_period"),
    *("alpha", "n_neighbors", "min_samples_leaf", "min_samples_split", "var_smoothing"),
}

Point = dict[str, Any]


def grid_points(grid: dict[str, list[Any]]) -> list[Point]:
    """Smoothest first, in whatever order the config lists keys and values."""
    axes = {}
    for key in sorted(grid):
        sign = -1 if key.rpartition("__")[2] in SMOOTHER_WHEN_LARGER else 1
        numbers = sorted(sign * v for v in set(filter(_is_number, grid[key])))
        others = sorted((v for v in grid[key] if not _is_number(v)), key=repr)
        axes[key] = [sign * number for number in numbers] + others
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def search(
    dataset: Dataset, rows: Indices, scale: Scale, source: str, options: Point, points: list[Point]
) -> list[dict[str, Any]]:
    """Each point with its accuracy on `rows`, and how many of its fits hit the solver's cap."""
    rng = stream(1, Purpose.TUNING)
    if len(rows) > MAX_ROWS:
        rows = np.sort(rng.choice(rows, MAX_ROWS, replace=False))
    fold_of = deal(dataset, rows, FOLDS, True, rng)
    hits, capped, measures = np.zeros(len(points)), [0] * len(points), np.empty(3)
    for fold in np.unique(fold_of).tolist():
        train, test = rows[fold_of != fold], rows[fold_of == fold]
        X = prepared(dataset, train, scale)[np.concatenate([train, test])]
        pool = Pool(X[: len(train)], fold, {})
        for index, point in enumerate(points):
            with catalogue.isolation(fold, classifier=source):
                factory = catalogue.classifier(source, options | point)
                model = factory(Rows(X, len(dataset.classes), pool))
                for row, label in enumerate(dataset.y[train].tolist()):
                    model.learn(row, label)
                measure(model.posterior(np.arange(len(train), len(X))), dataset.y[test], measures)
            hits[index] += measures[0] * len(test)
            capped[index] += model.troubled_fits
    return [
        {"point": point, "accuracy": round(hit / len(rows), 12), "troubled_fits": count}
        for point, hit, count in zip(points, hits.tolist(), capped, strict=True)
    ]


def chosen(scores: list[dict[str, Any]], pick: str) -> dict[str, Any]:
    """The `best` point, or the `mediocre` one, midway to the worst. Ties go to the smoother."""
    accuracies = [score["accuracy"] for score in scores]
    aim = max(accuracies) if pick == "best" else (max(accuracies) + min(accuracies)) / 2
    return min(scores, key=lambda score: round(abs(score["accuracy"] - aim), 9))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
