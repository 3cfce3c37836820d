"""Dates, as days since 1970."""

import numpy as np
import pandas as pd

from alstudy.arrays import Floats, Mask
from alstudy.data.table.cells import Column

MONTH = r"(?:\d\d?|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)"
DAY = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|{MONTH}[-/. ]+{MONTH}[-/., ]+(?:\d{{4}}|\d\d)"
TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s?(?:[ap]m)?\s?(?:z|utc|[-+]\d\d(?::?\d\d)?)?"
DATE = rf"({DAY})(?:[t, ]+({TIME}))?"
NAMED = ("%d %b", "%d %B", "%b %d", "%B %d")


def read_dates(column: Column, present: Mask, day_first: bool | None) -> Floats:
    """Each date's number. One order of day and month must fit the whole column."""
    parts = column.cells.to_pandas().str.upper().str.extract(f"(?i)^{DATE}$")
    days = parts[0].str.replace(r"[-/., ]+", " ", regex=True)
    times = "1970-01-01 " + parts[1].fillna("00:00")
    orders = {None: ("%d %m", "%m %d"), True: ("%d %m",), False: ("%m %d",)}[day_first]
    readings = [_days(days, order) + _since_1970(times, "mixed") for order in orders]
    readings.sort(key=lambda values: np.isnan(values).sum())
    best, other = readings[0], readings[-1]
    column.refuse(present & np.isnan(best), "is not a date like the others in its column")
    if not np.isnan(other[present]).any():
        column.refuse(present & (best != other), "may be day/month or month/day; set `day_first`")
    return np.where(present, best, np.nan)


def _days(days: pd.Series, order: str) -> Floats:
    codes, distinct = days.factorize(use_na_sentinel=False)
    layouts = [f"{start} {year}" for year in ("%Y", "%y") for start in (order, *NAMED)]
    values = _since_1970(distinct, "%Y %m %d")
    for layout in layouts:
        unread = np.isnan(values)
        values[unread] = _since_1970(distinct[unread], layout)
    return values[codes]


def _since_1970(text: pd.Series | pd.Index, layout: str) -> Floats:
    moments = pd.DatetimeIndex(pd.to_datetime(text, format=layout, errors="coerce", utc=True))
    return (
        moments.tz_convert(None).to_numpy("datetime64[us]") - np.datetime64(0, "us")
    ) / np.timedelta64(1, "D")
