"""`alstudy.simulate` beside scikit-activeml and plain loops."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from statistics import geometric_mean
from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.svm import SVC

from alstudy import simulate
from benchmarks.references import BANDWIDTH, fold, plain_loop, scikit_activeml
from benchmarks.timing import faster, line, side_by_side

DATASETS = ("haberman", "seeds", "vertebral")


def measure() -> Iterator[str]:
    ratios = []
    for pair in product(("parzen", "naive_bayes", "knn", "logistic"), ("uncertainty", "pal")):
        times = [_beside_scikit_activeml(name, *pair) for name in DATASETS]
        ratios += [theirs / ours for ours, theirs in times]
        ours, theirs = map(geometric_mean, zip(*times, strict=True))
        yield faster(f"`simulate`, {pair[0]} with {pair[1]}", ours, theirs, 100)
    for what, ratio, target in (
        ("geometric mean", geometric_mean(ratios), 200),
        ("least", min(ratios), 100),
    ):
        yield line(
            f"{what} of those {len(ratios)}",
            "",
            "",
            f"{ratio:.0f}× faster",
            f"{target}×",
            ratio >= target,
        )

    for kernel in ("poly", "rbf", "sigmoid", "laplacian"):
        options = {"C": 10, "gamma": 1.0}
        theirs = partial(laplacian_kernel, gamma=1.0) if kernel == "laplacian" else kernel
        spec, model = {"type": "svm", "kernel": kernel} | options, SVC(kernel=theirs, **options)
        yield faster(
            f"`simulate`, {kernel} SVM",
            *_beside_plain_loop(spec, model, "simple_margin", 50, 5),
            20,
        )
    for model in (LogisticRegression(), RandomForestClassifier(10)):
        times = _beside_plain_loop(model, model, "uncertainty", 40, 1)
        yield faster(f"`simulate`, {type(model).__name__} as a plug-in", *times, 1)


def _beside_scikit_activeml(dataset: str, classifier: str, strategy: str) -> tuple[float, float]:
    specs = [
        {"type": name, "bandwidth": BANDWIDTH} if name in ("parzen", "pal") else name
        for name in (classifier, strategy)
    ]
    return side_by_side(
        lambda seed: simulate(
            **fold(dataset, seed), classifier=specs[0], strategy=specs[1], seed=seed
        ),
        lambda seed: scikit_activeml(
            **fold(dataset, seed), classifier=classifier, strategy=strategy
        ),
        repeats=5,
        each=10,
    )


def _beside_plain_loop(
    spec: Any, model: Any, strategy: str, budget: int, each: int
) -> tuple[float, float]:
    def start(name: str, seed: int) -> dict[str, Any]:
        data = fold(name, seed)
        labels = data["y"][data["pool"]]
        return data | {"initial": [data["pool"][labels == c][0] for c in (0, 1)], "budget": budget}

    times = [
        side_by_side(
            lambda seed, name=name: simulate(
                **start(name, seed), classifier=spec, strategy=strategy
            ),
            lambda seed, name=name: plain_loop(**start(name, seed), model=model),
            repeats=5,
            each=each,
        )
        for name in DATASETS
    ]
    ours, theirs = map(geometric_mean, zip(*times, strict=True))
    return ours, theirs
