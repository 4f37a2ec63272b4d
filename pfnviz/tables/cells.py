"""From cells of text to typed columns. Each distinct text is looked at once."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pfnviz.errors import InputError

MISSING = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "?")
GAPS = ("na", "null", "none", ".", "-", "–", "#div/0!", "#value!", "#num!")  # missing among numbers only
_SPACES = " \u00a0\u202f'’"
_UNIT = r"^[$€£]\s*|\s*[%$€£]$"
_DATE = r"\d{1,4}[-./ ]\w{1,3}[-./ ]\d{1,4}(?:[T ][-+:.\dZ]+)?"
_DAYS = ("%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y")
_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Dialect:
    delimiter: str | None  # None for a format that has numbers of its own
    decimal: str | None
    missing: Collection[str]
    not_missing: Collection[str]
    categories: Collection[str]  # the columns that the file declares to be so


def _pattern(decimal: str) -> str:
    """More than 15 digits are an identifier, which a float would round."""
    grouping = "," if decimal == "." else "."
    whole = rf"(?:[0-9]{{1,15}}|[1-9][0-9]{{0,2}}(?:[{grouping}{_SPACES}][0-9]{{3}})+)"
    plain = rf"(?:{whole}|(?:[0-9]+|{whole})[{decimal}][0-9]*|[{decimal}][0-9]+)"
    return rf"[-+−]?(?:{plain}(?:[eE][-+]?[0-9]+)?|[Ii]nf)"


def is_number(cell: str) -> bool:
    return any(re.fullmatch(_pattern(decimal), cell.strip()) for decimal in _NAMES)


class _Column:
    def __init__(self, name: str, cells: pd.Series, dialect: Dialect) -> None:
        self.name, (self.codes, distinct) = name, pd.factorize(cells, use_na_sentinel=False)
        self.all = pd.Series(distinct, dtype="string[pyarrow]").fillna("").str.strip()
        kept, own = self.all.isin(dialect.not_missing), "|".join(re.escape(text) for text in dialect.missing)
        absent = self.all.isin(MISSING) | (bool(own) and self.all.str.fullmatch(rf"(?:{own})(?:[.,]0*)?"))
        self.texts = self.all[~absent | kept]
        digits = self.texts[~self.texts.str.lower().isin(GAPS) | kept[self.texts.index]]
        units = digits.str.replace(r"[^%$€£]", "", regex=True).unique() if digits[:1].str.contains(_UNIT).any() else []
        self.unit = units[0] if len(units) == 1 else ""
        digits = digits.str.replace(_UNIT, "", regex=True) if self.unit else digits
        self.digits = digits.str.replace(r"^\(([0-9.,]+)\)$|^([0-9.,]+)-$", r"-\1\2", regex=True)
        self.fits = {decimal: self.digits.str.fullmatch(_pattern(decimal)) for decimal in _NAMES}
        numeric = name not in dialect.categories and (len(self.digits) > 0 or self.texts.empty)
        self.marks = [decimal for decimal, fits in self.fits.items() if numeric and fits.all()]  # that read every cell

    def spread(self, values: pd.Series) -> pd.Series:
        return values.reindex(self.all.index).iloc[self.codes].reset_index(drop=True)

    def numbers(self, decimal: str, notes: list[str]) -> pd.Series:
        if self.unit:
            notes.append(f"Column {self.name!r} was read as numbers, without its sign {self.unit}.")
        self.texts = self.texts[self.digits.index]
        plain = self.digits.str.replace(rf"[{',' if decimal == '.' else '.'}{_SPACES}+]", "", regex=True)
        plain = plain.str.replace(decimal, ".").str.replace("−", "-")
        return self.spread(plain.astype("float64[pyarrow]").astype(float))

    def _dates(self, notes: list[str]) -> pd.Series | None:
        if not self.texts.str.fullmatch(_DATE).all():
            return None
        days = self.texts.str.replace(r"^(\w+)[./ ](\w+)[./ ](\d+)", r"\1-\2-\3", regex=True)
        forms = ["ISO8601", *(day + time for day in _DAYS for time in ("", " %H:%M", " %H:%M:%S"))]
        readings = [pd.to_datetime(days, format=form, utc=True, errors="coerce") for form in forms]
        whole = [dates.dt.tz_localize(None) for dates in readings if dates.notna().all()]
        if whole and not whole[0].equals(whole[-1]):
            notes.append(
                f"Column {self.name!r} was read as text: in dates such as {self.texts.iloc[0]!r}, either the day or "
                "the month may come first. Write them as in 2024-01-31."
            )
            return None
        return next(iter(whole), None)

    def other(self, notes: list[str]) -> pd.Series:
        """Booleans, dates, or else text."""
        if (lower := self.texts.str.lower()).isin(("true", "false")).all():
            return self.spread(lower == "true").astype("boolean")
        if (dates := self._dates(notes)) is not None:
            return self.spread(dates)
        best = max(self.fits.values(), key=lambda fits: fits.sum())
        if not best.all() and self.spread(best).astype(float).mean() > 0.5:
            notes.append(
                f"Column {self.name!r} is mostly numbers, but is text because of {self.digits[~best].iloc[0]!r}. "
                "If that means missing, name it as a missing value."
            )
        return self.spread(self.texts.astype("str"))


def _doubtful_mark(column: _Column, known: set[str], delimiter: str | None, notes: list[str]) -> str:
    """For a column that reads either way, as 1,234 does. `known` holds the marks that other columns need."""
    marked = column.digits[column.digits.str.contains("[.,]")]
    if marked.empty or known == {"."} or (known == {","} and delimiter not in (",", None)):
        return next(iter(known), ".")
    example = marked.iloc[0]
    if delimiter in (",", None) or (delimiter != ";" and "." in example):
        if delimiter not in (",", None) or "," in example or (known and delimiter):
            notes.append(
                f"In column {column.name!r}, {example!r} could be read two ways. The point was taken as decimal."
            )
        return "."
    raise InputError(
        f"In column {column.name!r}, {example!r} is ambiguous: it may be {example.replace(',', '.')} or "
        f"{re.sub('[.,]', '', example)}, and no other number in the file decides it. Set the decimal mark."
    )


def typed(frame: pd.DataFrame, dialect: Dialect, notes: list[str]) -> pd.DataFrame:
    """`frame`, whose cells are text, with each column as numbers, booleans, dates or text."""
    columns = [_Column(str(name), cells, dialect) for name, cells in frame.items()]
    known, result = {column.marks[0] for column in columns if len(column.marks) == 1}, {}
    for column in columns:
        marks = [mark for mark in column.marks if dialect.decimal in (None, mark)]
        mark = _doubtful_mark(column, known, dialect.delimiter, notes) if len(marks) == 2 else "".join(marks)
        result[column.name] = column.numbers(mark, notes) if mark else column.other(notes)
        if column.marks and not marks:
            notes.append(f"Column {column.name!r} was read as text, as its decimal mark is not the one that was set.")
    if used := sorted({dialect.decimal} if dialect.decimal else known):
        notes.append(f"Decimal mark: {' or '.join(map(_NAMES.__getitem__, used))}{', by column' * (len(used) - 1)}.")
    absent = sorted({text for column in columns for text in column.all.drop(column.texts.index)} - {""})
    if absent or dialect.missing:
        notes.append(f"Taken as missing, beside blanks: {', '.join(map(repr, absent[:10])) or 'nothing'}.")
    return pd.DataFrame(result, index=np.arange(len(frame)))
