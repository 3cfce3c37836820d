"""The job that tunes a classifier on one dataset."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from alstudy import tuning
from alstudy.data.dataset import Dataset
from alstudy.data.folds import tuning_rows


def write_search(out: Path, dataset: str, tuning_share: float, **search: Any) -> None:
    data = Dataset.load(dataset)
    scores = tuning.search(data, np.flatnonzero(tuning_rows(data, tuning_share)), **search)
    out.write_text(json.dumps(scores, indent=1), encoding="utf-8")
