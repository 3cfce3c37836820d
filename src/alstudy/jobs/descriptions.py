"""The job that records what a study ran on: its datasets, and its tuned parameters."""

import hashlib
import json
from pathlib import Path

import pandas as pd

from alstudy import tuning
from alstudy.data.dataset import Dataset

PARAMETERS = ["dataset", "classifier", "parameters", "accuracy", "search_fits", "troubled_fits"]


def write_descriptions(
    data: Path, parameters: Path, datasets: list[tuple[str, str]], searches: list[list[str]]
) -> None:
    """`searches` holds (dataset, classifier, file, pick)."""
    described = [{"dataset": name} | _described(Dataset.load(file)) for name, file in datasets]
    pd.DataFrame(described).to_csv(data, index=False)
    rows = []
    for dataset, classifier, file, pick in searches:
        scores = json.loads(Path(file).read_bytes())
        choice, troubled = tuning.chosen(scores, pick), sum(s["troubled_fits"] for s in scores)
        point = ", ".join(f"{key} {_short(value)}" for key, value in choice["point"].items())
        rows.append(
            (dataset, classifier, point, choice["accuracy"], len(scores) * tuning.FOLDS, troubled)
        )
    pd.DataFrame(rows, columns=PARAMETERS).to_csv(parameters, index=False)


def _described(data: Dataset) -> dict[str, object]:
    return {
        "rows": len(data.y),
        "features": len(data.features),
        "classes": len(data.classes),
        "positive_percent": round(100 * data.y.mean(), 2) if len(data.classes) == 2 else None,
        "scalable": data.scalable,
        "own_split": data.test is not None,
        "checksum": hashlib.sha256(data.X.tobytes() + data.y.tobytes()).hexdigest(),
        "notes": json.dumps(data.notes, ensure_ascii=False),
    }


def _short(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
