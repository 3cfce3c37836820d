"""How names and numbers read in tables, figures and prose."""

import math
from collections.abc import Iterable

MEASURES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
}
PUBLICATIONS = {"beyer2015": "Beyer et al. (2015)", "lang2016": "Lang et al. (2016)"}
MARKS = {"better": "*", "worse": "-", "none": ""}
MISSING = "–"


def listing(items: Iterable[object]) -> str:
    *rest, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(rest)} and {last}" if rest else last


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def number(value: float, decimals: int = 1, unit: str = "") -> str:
    return MISSING if math.isnan(value) else f"{value:.{decimals}f}{unit}"


def points(share: float, signed: bool = True) -> str:
    """A gap in a measure from 0 to 1, in percentage points."""
    text = f"{100 * share:{'+' if signed else ''}.2f}"
    return MISSING if math.isnan(share) else text.replace("-", "−")


def confidence(alpha: float) -> str:
    return f"{100 * (1 - alpha):g} %"


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}"
