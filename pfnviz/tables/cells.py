"""From a file's cells to typed columns.

A column arrives in one of three states, which its dtype tells. Cells of `TEXT` have no declared type, so it is
inferred. Categories are text that the file declares to be text. Any other type is declared too, and is kept.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from pfnviz.tables import choices, dates, plain
from pfnviz.tables.frames import with_plain_type
from pfnviz.tables.numerals import DECIMAL_MARKS, Numerals, is_number

TEXT = "string[pyarrow]"
MISSING = ("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "?")
_EXCEL_ERRORS = ("#div/0!", "#value!", "#num!", "#null!", "#ref!", "#name?", "#spill!", "#calc!")
GAPS = ("na", "null", "none", ".", "-", "–", *_EXCEL_ERRORS)  # missing among numbers only

_MOST_CLASSES = 10  # with no more numbers than this beside it, "none" may be a class
_ROWS_PER_CLASS = 3
_LISTED_TEXTS = 10  # in one note
_COMPARED_TEXTS = 1000  # the first distinct ones, among which near copies are sought
LARGEST_EXACT = 2**53  # a float holds every whole number up to this


@dataclass(frozen=True)
class Dialect:
    """What is known beforehand about how a file writes its values."""

    delimiter: str | None  # None for a format that has numbers of its own
    decimal: str | None  # the mark that the user set, if any
    missing: Collection[str]  # texts that are missing beside those in MISSING
    not_missing: Collection[str]  # texts that are never missing


@dataclass(eq=False)
class _Column:
    """A column while it is typed. It has its `values` at once, unless those depend on the file's other columns."""

    name: str
    values: "pd.Series | _Inferred"
    notes: list[str]
    marks: list[str] = field(default_factory=list)  # the decimal marks under which it is numbers
    missing_texts: set[str] = field(default_factory=set)
    is_inferred: bool = False


def typed(cells: Iterable[pd.Series], dialect: Dialect, notes: list[str]) -> pd.DataFrame:
    """A frame of the named columns, each as numbers, booleans, dates, durations or text.

    They are typed one by one, so that no more than one is ever held in all its forms.
    """
    columns = [_typed_alone(column, dialect) for column in cells]
    pa.default_memory_pool().release_unused()  # or the cells' memory stays with Arrow, where NumPy cannot use it

    waiting = {column: column.values for column in columns if isinstance(column.values, _Inferred)}
    like_lists = {column for column, inferred in waiting.items() if inferred.like_lists}
    clear_marks = _needed_marks(column for column in columns if column not in like_lists)
    for inferred in waiting.values():
        inferred.settle_lists(clear_marks)
    lists = {column for column, inferred in waiting.items() if inferred.holds_lists}
    needed_marks = _needed_marks(column for column in columns if column not in lists)
    for column, inferred in waiting.items():
        column.values = inferred.read(needed_marks, column.notes)
    notes += [note for column in columns for note in column.notes]

    marks = [DECIMAL_MARKS[mark] for mark in sorted({dialect.decimal} if dialect.decimal else needed_marks)]
    if marks:
        notes.append(f"Decimal mark: {' or '.join(marks)}{', by column' if len(marks) > 1 else ''}.")
    missing_texts = {text for column in columns for text in column.missing_texts}
    if missing_texts or (dialect.missing and any(column.is_inferred for column in columns)):
        notes.append(f"Taken as missing, beside blanks: {_listed(missing_texts) or 'nothing'}.")
    if missing_texts:
        names = [column.name for column in columns if column.missing_texts]
        notes[-1] += f" Columns with these: {_listed(names)}."
    return pd.DataFrame({column.name: column.values for column in columns})


def _typed_alone(cells: pd.Series, dialect: Dialect) -> _Column:
    """The column, typed as far as that can be done without the others."""
    name = str(cells.name)
    notes: list[str] = []
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return _Column(name, _declared_text(cells, dialect, notes), notes)
    if cells.dtype != TEXT:
        return _Column(name, _declared_values(cells, dialect, notes), notes)

    usual_missing = set(MISSING) - set(dialect.not_missing)
    numbers = None if dialect.missing else plain.read(cells, usual_missing, dialect.decimal, notes)
    if numbers:
        return _Column(name, numbers.values, notes, numbers.marks, numbers.missing_texts, is_inferred=True)
    if not dialect.missing and _holds_only_words(cells):
        texts = _Texts(cells, dialect)
        return _Column(name, texts.as_text(notes), notes, [], texts.missing_texts, is_inferred=True)
    inferred = _Inferred(cells, dialect)
    values = inferred if inferred.depends_on_others else inferred.read(set(), notes)
    return _Column(name, values, notes, inferred.marks, inferred.missing_texts, is_inferred=True)


def _holds_only_words(cells: pd.Series) -> bool:
    """Whether the column has few texts, and none could be read as anything else. Then nothing is to be inferred."""
    distinct = cells.unique()
    if len(distinct) > _COMPARED_TEXTS:
        return False
    texts = {text.strip() for text in distinct.dropna().tolist()} - set(MISSING)
    return bool(texts) and all(_is_only_a_word(text) for text in texts)


def _is_only_a_word(text: str) -> bool:
    may_have_unit_or_sign = re.search(r"[%$€£()]|-$", text)
    is_truth_value = text.lower() in ("true", "false")
    return is_word(text) and not (may_have_unit_or_sign or is_truth_value or dates.may_be_date(text))


def _needed_marks(columns: Iterable[_Column]) -> set[str]:
    """The decimal marks of those columns that are numbers under only one."""
    return {column.marks[0] for column in columns if len(column.marks) == 1}


def _declared_values(cells: pd.Series, dialect: Dialect, notes: list[str]) -> pd.Series:
    """Numbers as floats, unless that would round them, and without those that the user calls missing."""
    if cells.isna().all():
        return pd.Series(np.nan, index=cells.index)
    cells = with_plain_type(cells)
    if cells.dtype.kind == "b":
        return cells.astype("boolean")
    if dialect.missing and (is_missing := _named_as_missing(cells, dialect.missing) & cells.notna()).any():
        notes.append(f"In column {cells.name!r}, {is_missing.sum():,} values were taken as missing.")
        cells = cells.convert_dtypes() if cells.dtype.kind in "iu" else cells  # a gap must not turn them into floats
        cells = cells.mask(is_missing)
    if cells.dtype.kind == "M" and not cells.dt.nanosecond.any():
        return cells.dt.as_unit("us")
    if cells.dtype.kind not in "iuf":
        return cells
    is_too_long = cells.dtype.kind != "f" and cells.abs().max() > LARGEST_EXACT
    return cells if is_too_long else cells.astype(float)


def _named_as_missing(cells: pd.Series, missing: Collection[str]) -> pd.Series:
    """Which of the numbers or dates the user calls missing, such as -999 or 9999-12-31."""
    if cells.dtype.kind == "M":
        days = [text for text in missing if re.match(r"\d{4}-\d\d-\d\d", text)]
        named = pd.to_datetime(days, format="ISO8601", utc=True, errors="coerce").tz_localize(None)
        return cells.dt.tz_localize(None).isin(named)
    if cells.dtype.kind in "iuf":
        return cells.isin(pd.to_numeric(list(missing), errors="coerce"))
    return pd.Series(False, index=cells.index)


def _declared_text(cells: pd.Series, dialect: Dialect, notes: list[str]) -> pd.Series:
    """Text as it is, but for stray spaces and what the user calls missing. Ordered categories keep their order."""
    if cells.cat.ordered:
        return cells.cat.remove_categories(cells.cat.categories.intersection(dialect.missing))
    texts = _Texts(cells, dialect, usual_missing=("",))
    kept = texts.present[texts.present.isin(MISSING) & ~texts.present.isin(dialect.not_missing)]
    if not kept.empty:
        notes.append(f"Column {cells.name!r} is declared as text, so {_listed(kept)} was not taken as missing.")
    return texts.as_text(notes)


class _Texts:
    """A column's distinct texts, each of which is looked at once.

    `codes`      For each row, the place of its text in `distinct`.
    `distinct`   The distinct texts, stripped and with their accents composed.
    `present`    Those that are not missing. This and the other parts of `distinct` keep its index.
    """

    def __init__(self, cells: pd.Series, dialect: Dialect, usual_missing: Collection[str] = MISSING) -> None:
        self.name = str(cells.name)
        self.dialect = dialect
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        self.codes = codes.astype(np.min_scalar_type(len(distinct)))
        self.distinct = _composed(pd.Series(distinct).astype(TEXT).fillna("").str.strip())
        is_missing = self.distinct.isin(usual_missing)
        if dialect.missing:  # if -999 is missing, then so is -999.0
            alternatives = "|".join(re.escape(text) for text in dialect.missing)
            is_missing |= self.distinct.str.fullmatch(rf"(?:{alternatives})(?:[.,]0*)?")
        self.present = self.distinct[~is_missing | self.distinct.isin(dialect.not_missing)]

    @cached_property
    def missing_texts(self) -> set[str]:
        return set(self.distinct.drop(self.present.index)) - {""}

    def by_row(self, values: pd.Series) -> pd.Series:
        """From a value for some of the distinct texts to one for each row. The other rows are missing."""
        return pd.Series(values.reindex(self.distinct.index).array.take(self.codes))

    def as_text(self, notes: list[str]) -> pd.Series:
        if self.missing_texts:
            notes.append(f"In column {self.name!r}, which is text, {_listed(self.missing_texts)} was taken as missing.")
        if not self.present.is_unique:
            text = self.present[self.present.duplicated()].iloc[0]
            notes.append(f"In column {self.name!r}, spellings of {text!r} that look alike were merged.")
        self._note_near_copies(notes)
        return self.by_row(self.present.astype("str"))

    def _note_near_copies(self, notes: list[str]) -> None:
        """Name two texts that differ only in letter case, in the width of letters, or in their spaces."""
        seen: dict[str, str] = {}
        for text in self.present.array[:_COMPARED_TEXTS].tolist():
            first = seen.setdefault(unicodedata.normalize("NFKC", text).lower().replace(" ", ""), text)
            if first != text:
                notes.append(f"In column {self.name!r}, {first!r} and {text!r} were kept as different values.")
                return


class _Inferred(_Texts):
    """A column whose type is not declared. `marks` are the decimal marks under which it is numbers."""

    def __init__(self, cells: pd.Series, dialect: Dialect) -> None:
        super().__init__(cells, dialect)
        is_gap = self.present.str.lower().isin(GAPS) & ~self.present.isin(dialect.not_missing)
        self.gaps = self.present[is_gap]
        self.numerals = Numerals(self.name, self.present[~is_gap])
        has_only_gaps = self.numerals.texts.empty and not self.gaps.empty
        self.marks = [] if has_only_gaps else self.numerals.marks
        may_be_lists = self.marks == [","] and not dialect.decimal
        self.like_lists = choices.likeness(self.numerals.texts) if may_be_lists else choices.Likeness.NONE
        self.holds_lists = False

    @property
    def depends_on_others(self) -> bool:
        """Whether the file's other columns decide what a point or comma in this one means."""
        reads_two_ways = len(self.marks) > 1 and self.numerals.plain.str.contains("[.,]").any()
        return bool(self.like_lists or reads_two_ways)

    def settle_lists(self, other_marks: set[str]) -> None:
        """Decide whether texts such as 1,2 are ticked choices. The file's other numbers need `other_marks`."""
        self.holds_lists = choices.are_lists(self.like_lists, other_marks, self.dialect.delimiter)

    @property
    def _text_with_comma(self) -> str:
        return next(text for text in self.numerals.texts if "," in text)

    def read(self, needed_marks: set[str], notes: list[str]) -> pd.Series:
        """The column as numbers, booleans, dates, or else text. Other columns of the file need `needed_marks`."""
        if self.marks:
            reason = self._reason_for_text()
            if reason is None:
                return self._as_numbers(needed_marks, notes)
            notes.append(f"Column {self.name!r} was read as text, as {reason}.")
            return self.as_text(notes)

        lower_case = self.present.str.lower()
        if lower_case.isin(("true", "false")).all():
            return self.by_row(lower_case == "true").astype("boolean")
        days = dates.read(self.present, self.name, notes)
        if days is not None:
            return self.by_row(days)
        self._note_if_mostly_numbers(notes)
        return self.as_text(notes)

    def _reason_for_text(self) -> str | None:
        if self.dialect.decimal not in (None, *self.marks):
            return "its decimal mark is not the one that was set"
        if self.holds_lists:
            return f"{self._text_with_comma!r} may be a list of ticked choices. If it is a number, set the decimal mark"
        nones = self.gaps[self.gaps.str.lower() == "none"]
        numerals = self.numerals.texts
        if not nones.empty and len(numerals) <= _MOST_CLASSES:
            repeat = self.by_row(numerals).count() >= _ROWS_PER_CLASS * len(numerals)
            if repeat or numerals.str.fullmatch("[0-9]").all():
                return f"{nones.iloc[0]!r} may be a class. If it means missing, name it as a missing value"
        return self.numerals.reason_for_text()

    def _as_numbers(self, needed_marks: set[str], notes: list[str]) -> pd.Series:
        if self.dialect.decimal or len(self.marks) == 1:
            mark = self.dialect.decimal or self.marks[0]
        else:
            mark = self.numerals.settle_mark(needed_marks, self.dialect.delimiter, notes)
        if self.like_lists >= choices.Likeness.LIKELY:
            notes.append(
                f"In column {self.name!r}, {self._text_with_comma!r} was read as a number, but may be a list of ticked "
                "choices. To keep such lists, write them with a space after each comma."
            )
        if not self.gaps.empty:
            notes.append(f"In column {self.name!r}, {_listed(self.gaps)} among the numbers was taken as missing.")
        return self.by_row(self.numerals.read(mark, notes))

    def _note_if_mostly_numbers(self, notes: list[str]) -> None:
        is_numeric = max(self.numerals.fits.values(), key=lambda fits: fits.sum())  # under the mark that reads the most
        if not is_numeric.all() and self.by_row(is_numeric).astype(float).mean() > 0.5:
            word = self.numerals.texts[~is_numeric].iloc[0]
            notes.append(
                f"Column {self.name!r} is mostly numbers, but is text because of {word!r}. "
                "If that means missing, name it as a missing value."
            )


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor missing."""
    text = cell.strip()
    return text not in MISSING and text.lower() not in GAPS and not is_number(text)


def _composed(texts: pd.Series) -> pd.Series:
    """The texts with each letter and its accent as one character, however they were typed."""
    if compute.all(compute.string_is_ascii(pa.array(texts))).as_py():
        return texts
    return texts.str.normalize("NFC")


def _listed(texts: Collection[str]) -> str:
    distinct = sorted(set(texts))
    listed = ", ".join(repr(text) for text in distinct[:_LISTED_TEXTS])
    others = len(distinct) - _LISTED_TEXTS
    return f"{listed} and {others:,} more" if others > 0 else listed
