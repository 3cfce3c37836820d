"""What estimating PAL's density and xPAL's expectation from a sample does to the curves.

python -m benchmarks.sampling
"""

from unittest.mock import patch

import numpy as np
from scipy import stats
from sklearn.datasets import make_classification

from alstudy import simulate
from alstudy.strategies import neighbourhood, xpal
from benchmarks.references import fold

RUNS = 30
SAMPLES = [  # each at its smallest
    ("pal", neighbourhood, "DENSITY_SAMPLE", neighbourhood.DENSITY_SAMPLE),
    ("xpal", xpal, "KERNEL_VALUES", 0),
]


def synthetic(seed: int) -> dict[str, np.ndarray]:
    X, y = make_classification(7_000, 10, n_informative=6, n_classes=4, random_state=seed)
    return {"X": X, "y": y, "pool": np.arange(6_000), "test": np.arange(6_000, 7_000)}


def area(data: dict[str, np.ndarray], strategy: str, seed: int) -> float:
    return 100 * simulate(**data, strategy=strategy, seed=seed).accuracy[1:].mean()


print("| data | strategy | exact area | sampled − exact, with its 95 % interval | random's area |")
print("|---|---|---|---|---|")
for name, source in (("abalone", lambda seed: fold("abalone", seed)), ("synthetic", synthetic)):
    baseline = np.mean([area(source(seed), "random", seed) for seed in range(RUNS)])
    for strategy, module, limit, small in SAMPLES:
        areas = []
        for value in (small, 10**9):
            with patch.object(module, limit, value):
                areas.append([area(source(seed), strategy, seed) for seed in range(RUNS)])
        sampled, exact = areas
        low, high = stats.ttest_rel(sampled, exact).confidence_interval()
        gap = f"{(low + high) / 2:+.2f} ({low:+.2f} to {high:+.2f})"
        print(f"| {name} | {strategy} | {np.mean(exact):.1f} | {gap} | {baseline:.1f} |")
