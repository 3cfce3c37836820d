"""Row identifiers. In a file sorted by class, one would give the class away."""

import re

import numpy as np

from alstudy.arrays import Floats

UNNAMED = re.compile(r"unnamed: \d+(\.\d+)?|__index_level_\d+__|", re.IGNORECASE)
THING = "row|record|sample|case|serial|subject|patient|customer|user|account|order|passenger"
ID_NAME = re.compile(
    rf"(?i:(.*[\W_])?(id|uuid|guid|identifier)|id[\W_].*|index|idx|key|no\.|nr\.?|#"
    rf"|({THING})[\W_]*(id|no\.?|nr\.?|num|number|code|code number|key|index)?)"
    r"|.*[a-z]I[dD]"
)
MOSTLY = 0.9  # a few repeated rows do not make an identifier a measurement
SHUFFLED = 30  # with fewer rows, a measurement may take each whole number once by chance


def in_numbers(name: str, values: Floats) -> str | None:
    """Why these numbers identify the rows, if they do. Being distinct is not enough."""
    known = values[~np.isnan(values)]
    if (known != known.round()).any():
        return None
    if UNNAMED.fullmatch(name):
        return "an unnamed index"
    ordered = np.sort(values) if len(values) >= SHUFFLED else values
    if len(values) > 3 and set(np.diff(ordered)) in ({1}, {-1}):
        return "a running index"
    if ID_NAME.fullmatch(name) and len(np.unique(known)) >= MOSTLY * len(values):
        return "a row identifier"
    return None


def in_text(levels: int, rows: int) -> str | None:
    return "text that differs from row to row" if levels >= MOSTLY * rows else None


def suspect(name: str, values: Floats) -> bool:
    """Whether a column that stays a feature is worth the user's second look."""
    rising = len(values) >= SHUFFLED and (np.diff(values) > 0).all()
    return bool(rising or ID_NAME.fullmatch(name))
