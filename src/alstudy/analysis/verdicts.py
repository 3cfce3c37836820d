"""Whether a published claim replicates: the same rule on their numbers and on ours."""

from collections.abc import Iterable

import pandas as pd

COLUMNS = ["claim", "classifier", "statement", "rule", "published", "ours", "evidence", "verdict"]
OUTCOMES = {True: "holds", False: "fails", None: "untested"}

Judgement = tuple[str, str, str, str, bool | None, bool | None, str]


def verdicts(judgements: Iterable[Judgement], as_published: bool) -> pd.DataFrame:
    """Under other settings than the published ones a study may agree, but replicates nothing."""
    words = ("replicates", "does not replicate") if as_published else ("agrees", "differs")
    rows = []
    for *claim, theirs, ours, evidence in judgements:
        verdict = "no verdict" if None in (theirs, ours) else words[theirs != ours]
        rows.append((*claim, OUTCOMES[theirs], OUTCOMES[ours], evidence, verdict))
    return pd.DataFrame(rows, columns=COLUMNS)
