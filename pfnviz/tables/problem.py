"""A table as a classification problem: its target, and what may mislead in it."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Integers
from pfnviz.errors import InputError
from pfnviz.tables.encoding import MAX_LEVELS, as_numbers

MAX_CLASSES = 10
_CHECKED_ROWS = 5000
_LEAK = 0.12  # the most that rows with like values then differ in their labels, relative to chance
_IDENTIFIER = re.compile(r"(?i:(?<![a-z])(id|no|nr|key)(?![a-z]))|[a-z](ID|Id|No|Nr)$")


def folded(text: object) -> str:
    return " ".join(str(text).split()).casefold()


def find_column(frame: pd.DataFrame, name: object, role: str) -> str:
    """The column of that name; failing that, the one that differs from it in spaces and letter case alone."""
    matches = [name] if name in list(frame) else [column for column in frame if folded(column) == folded(name)]
    if len(matches) == 1:
        return str(matches[0])
    close = matches or difflib.get_close_matches(str(name), list(frame)) or list(frame)[-12:]
    problem = "could be several columns" if matches else "is not a column"
    raise InputError(f"The {role} {name!r} {problem}. Did you mean one of {', '.join(map(repr, close))}?")


@dataclass(frozen=True, eq=False)
class Problem:
    rows: pd.DataFrame  # the features of the rows that have a label; the index is their place in the table
    y: Integers  # numbered in the order of first appearance, so that a label's spelling changes nothing
    classes: list[str]
    notes: list[str]

    @classmethod
    def of(cls, frame: pd.DataFrame, target: str, unused: Sequence[str]) -> "Problem":
        labels, notes = frame[target].dropna(), []
        labels = labels[labels.astype(str).str.strip() != ""]
        if left_out := len(frame) - len(labels):
            notes.append(f"Left out: {left_out:,} rows without a label.")
        numbers = as_numbers(labels) if labels.dtype.kind == "f" else None
        if numbers is not None and numbers.nunique() > MAX_CLASSES and (numbers % 1 != 0).any():
            raise InputError(
                f"The target {target!r} is continuous, with {numbers.nunique():,} values. pfnviz studies "
                "classification: cut it into classes, or choose another column."
            )
        texts = labels.astype(str).str.strip() if numbers is None else numbers.map("{:.15g}".format)
        y, _ = pd.factorize(texts.map({text: folded(text) for text in texts.unique()}))
        classes = list(texts.groupby(y).first())
        if len(classes) < 2:
            found = f"only one class, {classes[0]!r}" if classes else "no values"
            raise InputError(f"The target {target!r} has {found}. Choose a column with at least two.")
        if len(classes) > MAX_CLASSES:
            raise InputError(
                f"The target {target!r} has {len(classes):,} different values, so it may be continuous or an "
                f"identifier. Choose a column with at most {MAX_CLASSES} classes, or merge some."
            )
        if merged := texts.nunique() - len(classes):
            notes.append(f"Merged: {merged} spellings of labels that differ only in spaces or letter case.")
        if (rows := frame.loc[labels.index].drop(columns=[target, *unused])).empty:
            raise InputError("The table has no column left to predict from.")
        return cls(rows, y, classes, notes)

    @cached_property
    def width(self) -> int:
        """About how many features the encoding makes."""
        start = self.rows[:_CHECKED_ROWS]
        return sum(
            1 if as_numbers(cells) is not None else min(MAX_LEVELS, cells.nunique()) for _, cells in start.items()
        )

    @cached_property
    def warnings(self) -> list[str]:
        """Identifiers, columns that give the target away, and duplicate rows."""
        chosen = np.random.default_rng(0).permutation(len(self.y))[:_CHECKED_ROWS]
        y, found = self.y[chosen], []
        by_chance = 1 - ((np.bincount(y) / len(y)) ** 2).sum()  # that two rows differ in their labels
        for name, column in self.rows.items():
            numbers, cells = as_numbers(column), column.iloc[chosen]
            counts = numbers is not None and (numbers % 1 == 0).all() and np.ptp(numbers) < 3 * len(numbers)
            if (numbers is None or counts or _IDENTIFIER.search(str(name))) and cells.nunique() > 0.95 * len(y):
                found.append(f"Column {name!r} looks like an identifier: nearly every row has its own value.")
            values = np.asarray(
                pd.factorize(cells)[0] if numbers is None else numbers.iloc[chosen].rank(na_option="top")
            )
            order = np.argsort(values, kind="stable")
            alike = np.diff(values[order]) == 0 if numbers is None else slice(None)  # the order of levels means nothing
            differ = (np.diff(y[order]) != 0)[alike]
            if len(differ) * by_chance >= 10 and differ.sum() <= max(
                len(self.classes) - 1, _LEAK * by_chance * len(differ)
            ):
                found.append(f"Column {name!r} alone nearly decides the target, and may give it away.")
        if copies := self.rows.assign(**{"\0label": self.y}).duplicated().sum():
            found.append(f"{copies:,} rows are duplicates of others. Copies across a split flatter local methods.")
        return found
