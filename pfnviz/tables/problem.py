"""A table as a classification problem: its target, and what may mislead in it."""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats, Integers
from pfnviz.errors import InputError
from pfnviz.stats import copies, oversampling
from pfnviz.tables.encoding import MAX_LEVELS, as_numbers
from pfnviz.tables.levels import as_levels, spelling

MAX_CLASSES = 10
_SUGGESTED_COLUMNS = 12  # the last ones, if none has a name like that asked for
_CHECKED_ROWS = 5000
_IDENTIFIER_NAME = re.compile(r"(?i:(?<![a-z])(id|no|nr|key)(?![a-z]))|[a-z](ID|Id|No|Nr)$")
_IDENTIFIER_SHARE = 0.95  # an identifier has more values than this share of the rows
_SERIAL_RANGE = 3  # serial numbers span less than this many times the number of rows
_LEAK_SHARE = 0.12  # under a leak, rows with like values differ in their labels at most this often, relative to chance
_MIN_EXPECTED_CHANGES = 10  # of label by chance, for a leak to be told from luck


def folded(text: object) -> str:
    """The text in lower case and with single spaces, so that different spellings compare equal."""
    return unicodedata.normalize("NFC", " ".join(str(text).split()).casefold())


def find_column(frame: pd.DataFrame, name: object, role: str) -> str:
    """The column of that name; failing that, the one that differs from it in spaces and letter case alone.

    `role`, such as "target", is what the error message calls the column.
    """
    columns = list(frame.columns)
    if name in columns:
        return str(name)
    matches = [column for column in columns if folded(column) == folded(name)]
    if len(matches) == 1:
        return str(matches[0])
    suggestions = matches or difflib.get_close_matches(str(name), columns) or columns[-_SUGGESTED_COLUMNS:]
    fault = "could be several columns" if matches else "is not a column"
    raise InputError(f"The {role} {name!r} {fault}. Did you mean one of {', '.join(map(repr, suggestions))}?")


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows of a table that have a label, as features and classes."""

    rows: pd.DataFrame  # the features; the index is each row's place in the table
    y: Integers  # numbered in the order of first appearance, so that a label's spelling changes nothing
    classes: list[str]
    notes: list[str]  # what was left out or merged
    labels: list[object]  # each class as the table has it: a number or a truth value, or else its text

    @classmethod
    def of(cls, frame: pd.DataFrame, target: str, unused: Sequence[str]) -> "Problem":
        """The problem of predicting the column `target` from all others but the `unused`."""
        notes = []
        labels = frame[target].dropna()
        labels = labels[labels.astype(str).str.strip() != ""]
        unlabelled = len(frame) - len(labels)
        if unlabelled:
            notes.append(f"Left out: {unlabelled:,} {'row' if unlabelled == 1 else 'rows'} without a label.")

        texts = _labels_as_text(labels, target)
        y, _ = pd.factorize(texts.map({text: folded(text) for text in texts.unique()}))
        classes = list(texts.groupby(y).first())
        _check_classes(classes, target)
        merged = texts.nunique() - len(classes)
        if merged:
            notes.append(f"Merged: {merged} spellings of labels in {target!r} that differ only in spaces or case.")

        rows = frame.loc[labels.index].drop(columns=[target, *unused])
        if rows.empty:
            raise InputError("The table has no column left to predict from.")
        firsts = labels.groupby(y).first().tolist()
        are_numbers = all(isinstance(label, Real) for label in firsts)
        return cls(rows, y, classes, notes, firsts if are_numbers else list(classes))

    @cached_property
    def width(self) -> int:
        """About how many features the encoding makes."""
        width = 0
        for _, column in self.rows[:_CHECKED_ROWS].items():
            is_numeric = as_numbers(column) is not None
            width += 1 if is_numeric else min(MAX_LEVELS, column.nunique())
        return width

    @cached_property
    def observations(self) -> Integers:
        """For each row, the number of the observation that it shows. Copies share one; see `stats.copies`.

        If oversampling has appended rows, the table is judged as it was before.
        """
        x = _as_comparable(self.rows)
        originals = oversampling.originals(copies.equal_rows(x), self.y)
        own_rows, place_of_original = np.unique(originals, return_inverse=True)
        if len(own_rows) == len(x):  # so that the usual table is not copied
            return copies.observations(x, self.y)
        return copies.observations(x[own_rows], self.y[own_rows])[place_of_original]

    @cached_property
    def notes_on_equal_rows(self) -> list[str]:
        """Sentences that say how many equal rows were taken for copies, and how many for different people."""
        different_rows = copies.equal_rows(_as_comparable(self.rows)).max() + 1
        observations = self.observations.max() + 1
        copied = len(self.y) - observations
        alike = observations - different_rows
        notes = []
        if copied:
            rows = "1 row repeats another" if copied == 1 else f"{copied:,} rows repeat others"
            notes.append(
                f"{rows} in every feature. Such rows count as copies: no method learns from one and is scored "
                "on the other, and errors count them once."
            )
        if alike:
            rows = "1 row is" if alike == 1 else f"{alike:,} rows are"
            notes.append(
                f"{rows} equal to others within a well-filled category. Such rows are taken for different people, "
                "and are split like any others. If they were oversampled, the scores can be too good, so evaluate "
                "the table as it was before."
            )
        return notes

    @cached_property
    def warnings(self) -> list[str]:
        """Sentences about columns that give the target away, and then about identifiers. Copies count once."""
        shuffled = np.random.default_rng(0).permutation(len(self.y))
        sample = shuffled[np.isin(shuffled, copies.first_rows(self.observations))][:_CHECKED_ROWS]
        leaks = []
        identifiers = []
        for name, column in self.rows.items():
            numbers = as_numbers(column)
            nearly_all_differ = column.iloc[sample].nunique() > _IDENTIFIER_SHARE * len(sample)
            if nearly_all_differ and _may_name_rows(str(name), numbers):
                identifiers.append(f"Column {name!r} looks like an identifier: nearly every row has its own value.")
            if self._gives_target_away(column, numbers, sample):
                leaks.append(f"Column {name!r} alone nearly decides the target, and may give it away.")
        return [*leaks, *identifiers]

    def _gives_target_away(self, column: pd.Series, numbers: pd.Series | None, sample: Integers) -> bool:
        """Whether the label changes far less often than by chance, once the sampled rows are sorted by the column.

        `numbers` is the column as numbers, or None if it holds levels.
        """
        y = self.y[sample]
        if numbers is None:
            levels, _ = pd.factorize(column.iloc[sample])
            order = np.argsort(levels, kind="stable")
            within_a_level = np.diff(levels[order]) == 0  # the order of the levels means nothing
            label_changes = np.diff(y[order])[within_a_level] != 0
        else:
            ranks = numbers.iloc[sample].rank(na_option="top").to_numpy()
            label_changes = np.diff(y[np.argsort(ranks, kind="stable")]) != 0

        shares = np.bincount(y) / len(y)
        chance_of_change = 1 - (shares**2).sum()
        pairs = len(label_changes)
        if pairs * chance_of_change < _MIN_EXPECTED_CHANGES:
            return False
        unavoidable_changes = len(self.classes) - 1
        return label_changes.sum() <= max(unavoidable_changes, _LEAK_SHARE * chance_of_change * pairs)


def _as_comparable(rows: pd.DataFrame) -> Floats:
    """The rows as numbers [rows, columns] that are equal where the cells are. Text is numbered by level."""
    comparable = np.empty(rows.shape, order="F")
    for place, (_, column) in enumerate(rows.items()):
        numbers = as_numbers(column)
        comparable[:, place] = pd.factorize(as_levels(column))[0] if numbers is None else numbers
    return comparable


def _may_name_rows(name: str, numbers: pd.Series | None) -> bool:
    """Whether a column is text, serial numbers or named like an identifier. Measurements also differ in every row."""
    if numbers is None or _IDENTIFIER_NAME.search(name):
        return True
    are_whole = (numbers % 1 == 0).all()
    return are_whole and np.ptp(numbers) < _SERIAL_RANGE * len(numbers)


def _labels_as_text(labels: pd.Series, target: str) -> pd.Series:
    """The labels as text, with 2.0 written as 2. A continuous target is refused."""
    if labels.dtype == object:  # equal labels, such as 1, 1.0 and True, are all spelled like the first
        codes, distinct = pd.factorize(labels)
        return pd.Series([spelling(label).strip() for label in distinct], dtype=str).iloc[codes].set_axis(labels.index)
    numbers = as_numbers(labels) if labels.dtype.kind == "f" else None
    if numbers is None:
        return labels.astype(str).str.strip()
    if numbers.nunique() > MAX_CLASSES and (numbers % 1 != 0).any():
        raise InputError(
            f"The target {target!r} is continuous, with {numbers.nunique():,} values. pfnviz studies "
            "classification: cut it into classes, or choose another column."
        )
    return numbers.map("{:.15g}".format)


def _check_classes(classes: list[str], target: str) -> None:
    if len(classes) < 2:
        found = f"only one class, {classes[0]!r}" if classes else "no values"
        raise InputError(f"The target {target!r} has {found}. Choose a column with at least two.")
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"The target {target!r} has {len(classes):,} different values, so it may be continuous or an "
            f"identifier. Choose a column with at most {MAX_CLASSES} classes, or merge some."
        )
