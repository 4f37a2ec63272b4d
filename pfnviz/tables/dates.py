"""Dates that are written as text. pandas parses them; this decides whether there is only one way to do so.

Left to itself, pandas would read codes such as 1-2-3 as dates, and choose between day and month row by row. So the
patterns here say what may be handed to it.
"""

import re

import pandas as pd

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR_FIRST = r"\d{4}[-./ ]\d\d?[-./ ]\d\d?"
_NUMBERS = r"\d\d?[-./ ]\d\d?[-./ ]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d"
_WITH_MONTH = rf"\d{{4}}[- ]{_MONTH}[- ]{_DAY}|(?:{_DAY}[-/ ]?{_MONTH}[-/ ]?|{_MONTH}[-/ ]{_DAY},?[-/ ])(?:\d\d)?\d\d"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_TIME = r"\d\d?(?::\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?| ?[ap]m) ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?"
_DATE = rf"(?i)^(?:{_WEEKDAY})?(?P<day>{_YEAR_FIRST}|{_NUMBERS}|{_WITH_MONTH})(?:[T,: ]+(?P<time>{_TIME}))?$"
_ISO = r"\d{4}-\d\d-\d\d(?:[T ][-+:.\dZ]+)?"
_THREE_PARTS = r"\d+[-./ ]+(?:\d\d?|[^\d\s]{3,10})[-./ ]+\d{2,4}(?:$|[T,: ])"
_LIKE_A_DATE = rf"(?i)(?:{_WEEKDAY})?(?:{_THREE_PARTS}|{_MONTH}[- ]\d|\d{{4}}-\d\d$)"
_OFFSET = r"(?i)(?::\d\d(?:\.\d+)?|[ap]m) ?[-+][0:]*[1-9][\d:]*$"  # from UTC, other than zero
_ADVICE = "Write dates as in 2024-01-31."
_MONTHS = 12
_EPOCH = "1970-01-01"


def read(texts: pd.Series, name: str, notes: list[str]) -> pd.Series | None:
    """The distinct `texts` of the column `name` as dates, or None. Times with a zone are converted to UTC."""
    dates = _inferred(texts, name, notes)
    if dates is not None:
        note_zones(texts, name, notes)
    return dates


def may_be_date(text: str) -> bool:
    return bool(re.match(_LIKE_A_DATE, text) or re.match(_DATE, text))


def note_zones(texts: pd.Series, name: str, notes: list[str]) -> None:
    """Say so if converting these times to UTC moves any of them."""
    for text in texts[texts.str.contains(_OFFSET, na=False)][:1]:
        notes.append(f"In column {name!r}, times with a zone, such as {text!r}, were converted to UTC.")


def _inferred(texts: pd.Series, name: str, notes: list[str]) -> pd.Series | None:
    dates = _parsed(texts, "ISO8601") if texts.str.fullmatch(_ISO).all() else None
    if dates is not None and dates.notna().all():
        return dates
    looks_like_dates = texts.str.match(_LIKE_A_DATE).mean() > 0.5
    if not looks_like_dates and not texts[:1].str.match(_DATE).all():
        return None

    parts = texts.str.extract(_DATE).replace("", None)
    day_first = _day_comes_first(parts.day.dropna())
    dates = _combined(parts, day_first=bool(day_first))
    if dates.isna().any():
        unread = texts[dates.isna()].iloc[0]
        notes.append(f"Column {name!r} looks like dates, but is text because of {unread!r}. {_ADVICE}")
        return None
    if day_first is None:
        notes.append(
            f"Column {name!r} was read as text: in dates such as {texts.iloc[0]!r}, either the day or "
            f"the month may come first. {_ADVICE}"
        )
        return None
    has_short_year = ~parts.day.str.contains(r"\d{4}")
    if has_short_year.any():
        notes.append(
            f"Column {name!r} has years of two digits: {texts[has_short_year].iloc[0]!r} was read as "
            f"{dates[has_short_year].iloc[0]:%Y-%m-%d}, and the years as {dates.min().year} to {dates.max().year}."
        )
    return dates


def _day_comes_first(days: pd.Series) -> bool | None:
    """Whether dates such as 03/04/2024 begin with the day. It is None if none of them tells, or if they disagree."""
    pairs = days.drop_duplicates().str.extract(r"^(\d\d?)[-./ ](\d\d?)[-./ ]").dropna().astype(int)
    if (pairs[0] == pairs[1]).all():  # the order does not matter
        return False
    first_is_day, second_is_day = (pairs > _MONTHS).any()
    return None if first_is_day == second_is_day else bool(first_is_day)


def _combined(parts: pd.DataFrame, *, day_first: bool) -> pd.Series:
    """Each day plus its time. They are parsed apart, because few of either are distinct."""
    year_first = parts.day.str.match(_YEAR_FIRST, na=False)
    iso_days = _parsed(parts.day.where(year_first).str.replace("[./ ]", "-", regex=True), "%Y-%m-%d")
    other_days = _parsed(parts.day.mask(year_first), "mixed", day_first=day_first)
    times = _parsed(f"{_EPOCH} " + parts.time.fillna("00:00"), "mixed") - pd.Timestamp(_EPOCH)
    return other_days.mask(year_first, iso_days) + times


def _parsed(texts: pd.Series, date_format: str, *, day_first: bool = False) -> pd.Series:
    """The texts as dates without a zone. What cannot be read is missing."""
    codes, distinct = pd.factorize(texts, use_na_sentinel=False)
    dates = pd.to_datetime(distinct, format=date_format, dayfirst=day_first, utc=True, errors="coerce")
    return pd.Series(dates.tz_localize(None)[codes], index=texts.index)
