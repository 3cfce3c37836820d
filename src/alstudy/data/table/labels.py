"""The columns that are not features: the target, the groups and the split."""

import numpy as np

from alstudy import limits
from alstudy.arrays import Indices, Mask
from alstudy.data.table.cells import Column, fold, listing, position_of
from alstudy.data.table.spelling import NUMBER, TRUTH, Levels, Spelling
from alstudy.errors import StudyError

MANY = 20  # more distinct numbers than this may be a measurement


def read_target(column: Column, spelling: Spelling, positive: object) -> Levels:
    target = _complete(column, spelling, "class")
    count, subject = len(target.names), f"the target {column.name!r}"
    if count == 1:
        raise StudyError(f"{subject} has a single class, {listing(target.names)}")
    if _continuous(column, target):
        raise StudyError(
            f"{subject} is continuous, with {count:,} different numbers;"
            " set `target` to a column of classes"
        )
    if count > limits.CLASSES:
        raise StudyError(f"{subject} has {count:,} classes, past the limit of {limits.CLASSES:,}")
    if positive is None:
        return target
    index = _find_class(str(positive), target.names)
    name = target.names[index]
    rest = target.names[1 - index] if count == 2 else f"not {name}"
    return Levels([rest, name], (target.codes == index).astype(np.int64))


def read_groups(column: Column, spelling: Spelling) -> Indices:
    return _complete(column, spelling, "group").codes


def read_split(column: Column) -> Mask:
    """Which rows are test rows."""
    test = column.matches("test(ing)?")
    column.refuse(~test & ~column.matches("train(ing)?"), "is neither train nor test")
    if test.all() or not test.any():
        raise StudyError(f"the split {column.name!r} needs both train and test rows")
    return test


def check_sides(column: Column, groups: Indices, test: Mask) -> None:
    column.refuse(test & np.isin(groups, groups[~test]), "is a group with train and test rows")


def _complete(column: Column, spelling: Spelling, what: str) -> Levels:
    levels = spelling.levels(column)
    # Leaving the row out would shift the row numbers in the results.
    column.refuse(
        levels.codes < 0,
        f"means a missing {what}; fill it in or remove the row (`missing` lists such spellings)",
    )
    return levels


def _continuous(column: Column, target: Levels) -> bool:
    if column.nominal or column.matches("|".join(NUMBER.values())).mean() < 0.9:
        return False
    count, rows = len(target.names), len(column)
    if any("." in name for name in target.names):
        return count > min(MANY, rows / 2)
    return count > max(MANY, rows / 5)


def _find_class(positive: str, names: list[str]) -> int:
    # YAML turns `positive: yes` into True.
    if fold(positive) in ("true", "false"):
        same = [name for name in names if TRUTH.get(fold(name)) == TRUTH[fold(positive)]]
        positive = same[0] if len(same) == 1 else positive
    return position_of(positive, names, "positive", "class")
