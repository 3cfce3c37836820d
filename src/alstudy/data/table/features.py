"""Deciding what each column holds, and building X from them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from alstudy.arrays import Floats
from alstudy.data.table import identifiers
from alstudy.data.table.cells import Column, check_size, fold, listing
from alstudy.data.table.dates import DATE, read_dates
from alstudy.data.table.spelling import TRUTH, Spelling
from alstudy.errors import StudyError

# Numbers in a form that is not read, such as 12 kg, (3.5) or 14:30.
QUANTITY = r"[^\pL\d]*\d[\d.,: ]*[\pL°/²³%) ]*-?|(?:usd|eur|gbp|chf) ?[-\d.,]+"
FEW = 10  # more distinct quantities than this are no list of categories
NOT_A_NUMBER = (
    "is not a plain number, though the column looks numeric; correct it, list it in `missing`,"
    " or list the column in `categorical` or `drop`"
)


@dataclass(frozen=True)
class Feature:
    name: str
    kind: str  # as the notes put it
    values: Floats  # (rows,); of a categorical column, indices into `levels`
    levels: Sequence[str] = ()
    useless: str | None = None  # why it should be left out

    @property
    def names(self) -> list[str]:
        return [f"{self.name}={level}" for level in self.levels] or [self.name]

    def encoded(self) -> Floats:
        """(rows, len(names)). A missing category is missing in each of its columns."""
        values = self.values[:, None]
        if not self.levels:
            return values
        return np.where(np.isnan(values), np.nan, values == np.arange(len(self.levels)))


def read_features(
    columns: Sequence[Column],
    spelling: Spelling,
    categorical: Sequence[str],
    keep: Sequence[str],
    day_first: bool | None,
) -> tuple[list[Feature], list[str]]:
    """The features worth using, and notes on them and on the others."""
    declared = {spelling.table.find(name, "categorical").name for name in categorical}
    wanted = declared | {spelling.table.find(name, "keep").name for name in keep}
    features, left_out = [], defaultdict(list)
    for column in columns:
        feature = _read_feature(column, spelling, column.name in declared, day_first)
        if feature.useless and column.name not in wanted:
            left_out[feature.useless].append(column.name)
        else:
            features.append(feature)
    notes = [
        f"Left out as {why} (see `keep`): {listing(names)}." for why, names in left_out.items()
    ]
    if not features:
        raise StudyError(" ".join(["has no column left to use as a feature.", *notes]))
    return features, _describe(features) + notes


def _read_feature(
    column: Column, spelling: Spelling, categorical: bool, day_first: bool | None
) -> Feature:
    """Read a column as what most of its cells are. The cells that are not are then mistakes."""
    name, present = column.name, ~spelling.absent(column)
    if not present.any():
        return Feature(name, "numbers", np.full(len(column), np.nan), useless="empty")
    declared = categorical or column.nominal
    if not declared:
        values = np.where(present, spelling.numbers(column), np.nan)
        if 2 * (~np.isnan(values)).sum() >= present.sum():
            column.refuse(present & np.isnan(values), NOT_A_NUMBER)
            column.refuse(np.isinf(values), "is infinite; correct it, or list it in `missing`")
            return Feature(name, "numbers", values, useless=identifiers.in_numbers(name, values))
        if 2 * column.matches(DATE).sum() >= present.sum():
            days = read_dates(column, present, day_first)
            return Feature(name, "dates, in days since 1970", days)

    levels = spelling.levels(column)
    truth = np.array([TRUTH.get(fold(level), np.nan) for level in levels.names])[levels.codes]
    if not categorical and not np.isnan(truth[present]).any():
        return Feature(name, "yes or no, as 1 or 0", np.where(present, truth, np.nan))
    if not declared and len(levels.names) > FEW and not identifiers.ID_NAME.fullmatch(name):
        quantities = column.matches(QUANTITY)
        if 2 * quantities.sum() >= present.sum():
            column.refuse(present & np.isnan(values), NOT_A_NUMBER)
    codes = np.where(levels.codes < 0, np.nan, levels.codes)
    useless = identifiers.in_text(len(levels.names), len(column))
    return Feature(name, "categories, one feature each", codes, levels.names, useless)


def build_matrix(features: Sequence[Feature]) -> Floats:
    widest = max(features, key=lambda feature: len(feature.levels))
    advice = f"; column {widest.name!r} has {len(widest.levels):,} categories: list it in `drop`"
    width = sum(len(feature.levels) or 1 for feature in features)
    check_size(len(widest.values), width, advice if widest.levels else "")
    return np.hstack([feature.encoded() for feature in features])


def _describe(features: Sequence[Feature]) -> list[str]:
    """One line for each kind of column, and for the first few categorical ones."""
    by_kind = defaultdict(list)
    for feature in features:
        by_kind[feature.kind].append(feature.name)
    notes = [f"Read as {kind}: {listing(names, 12)}." for kind, names in by_kind.items()]
    categorical = [feature for feature in features if feature.levels]
    notes += [f"Categories of {f.name!r}: {listing(f.levels)}." for f in categorical[:8]]
    gaps = {f.name: count for f in features if (count := np.isnan(f.values).sum())}
    if gaps:
        notes.append(f"Missing values: {sum(gaps.values()):,}, in {listing(gaps)}.")
    if doubtful := [f.name for f in features if identifiers.suspect(f.name, f.values)]:
        notes.append(f"Kept, but may identify rows (see `drop` and `groups`): {listing(doubtful)}.")
    return notes
