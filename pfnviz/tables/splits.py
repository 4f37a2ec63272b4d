"""Folds for cross-validation. Rows are named by their place among a problem's rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pfnviz.arrays import Integers
from pfnviz.engine.seeds import stream
from pfnviz.errors import InputError
from pfnviz.tables.encoding import as_numbers
from pfnviz.tables.problem import Problem, folded

SPLITS = ("stratified", "grouped", "time")
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Fold:
    train: Integers  # the first n are the training set of size n
    test: Integers
    units: Integers  # for every row: rows of one unit stay on one side of any split

    def inner(self, n: int, most: int) -> tuple[Integers, Integers]:
        """The first n training rows, split again: the rest, and up to `most` rows to validate on."""
        rows = self.train[:n]
        units = pd.factorize(self.units[rows])[0]
        wanted = min(most, n // 4)
        held = units <= min(np.searchsorted(np.bincount(units).cumsum(), wanted), units.max() - 1)
        return rows[~held], rows[held][:most]


def _interleaved(y: Integers, rng: np.random.Generator) -> Integers:
    """A random order in which every stretch has the classes in their shares."""
    order = rng.permutation(len(y))
    ranks = pd.Series(y[order]).groupby(y[order]).cumcount().to_numpy()
    return order[np.argsort((ranks + 0.5) / np.bincount(y)[y[order]], kind="stable")]


def _by_time(column: pd.Series) -> tuple[Integers, Integers]:
    """The later half of the rows in consecutive blocks, numbered from 0; the earlier half is negative."""
    if (times := as_numbers(column)) is None:
        raise InputError(f"Column {column.name!r} holds no times. Write them as numbers, or as in 2024-01-31.")
    earlier = times.rank(method="min").to_numpy(int) - 1
    return (2 * FOLDS * earlier) // len(column) - FOLDS, earlier


def folds(problem: Problem, split: str, by: pd.Series | None, test_rows: int, seed: int) -> list[Fold]:
    y, counts = problem.y, np.bincount(problem.y)
    if counts.min() < FOLDS:
        rare = problem.classes[counts.argmin()]
        raise InputError(
            f"The class {rare!r} is too rare to split: it has {counts.min()} rows, and {FOLDS} folds need {FOLDS}. "
            "Merge it with another, or leave its rows out."
        )
    order = _interleaved(y, stream(seed, "folds"))
    units: Integers = np.arange(len(y))
    places: Integers
    if by is None:
        places = np.empty(len(y), dtype=int)
        places[order[np.argsort(y[order], kind="stable")]] = np.arange(len(y)) % FOLDS
    elif by.isna().any():
        raise InputError(f"Column {by.name!r} is missing in {by.isna().sum():,} rows, which then fit no fold.")
    elif split == "time":
        places, units = _by_time(by)
    else:
        from sklearn.model_selection import GroupKFold

        units, places = pd.factorize(by.map({group: folded(group) for group in by.unique()}))[0], np.full(len(y), -1)
        for index, (_, test) in enumerate(GroupKFold(FOLDS).split(y, groups=units) if units.max() + 1 >= FOLDS else ()):
            places[test] = index
    if len(set(places[places >= 0])) < FOLDS:
        raise InputError(f"Column {getattr(by, 'name', '')!r} has too few different values for {FOLDS} folds.")
    result = []
    for index in range(FOLDS):
        train = order[places[order] < index] if split == "time" else order[places[order] != index]
        train = train[np.argsort(-units[train], kind="stable")] if split == "time" else train  # the latest first
        result.append(Fold(train, order[places[order] == index][: -(-test_rows // FOLDS)], units))
    return result
