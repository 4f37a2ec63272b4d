"""Folds for cross-validation. Rows are named by their place among a problem's rows.

No split, outer or inner, trains on a row that `stats.copies` counts as a copy of one that it holds out.
"""

import heapq
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pfnviz.arrays import Integers
from pfnviz.engine.seeds import stream
from pfnviz.errors import InputError
from pfnviz.stats.copies import first_rows, has_copies
from pfnviz.tables.encoding import as_numbers
from pfnviz.tables.problem import Problem, folded

SPLITS = ("stratified", "grouped", "time")
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Fold:
    """The training and test rows of one fold."""

    train: Integers  # the first n are the training set of size n
    test: Integers
    units: Integers  # every row's group, time or observation; rows of one unit stay on one side of any split
    observations: Integers  # every row's; copies share one
    turns: Integers | None  # every row's turn to be held back, if that is not its unit's place in `train`

    def inner(self, n: int, most: int) -> tuple[Integers, Integers]:
        """The first n training rows, split again into rows to learn from and up to `most` rows to validate on.

        Units are held back in turn, until they have `most` observations or about a quarter of the rows. The last
        unit never is. If nothing would be left to learn from, nothing is held back.
        """
        rows = self.train[:n]
        if self.turns is None:
            units, _ = pd.factorize(self.units[rows])  # numbered in their order of appearance
        else:
            units, _ = pd.factorize(self.turns[rows], sort=True)
        rows_up_to_unit = np.bincount(units).cumsum()
        observations_up_to_unit = np.bincount(units[first_rows(self.observations[rows])]).cumsum()
        last_held_unit = min(
            np.searchsorted(rows_up_to_unit, n // 4),
            np.searchsorted(observations_up_to_unit, most),
            units.max() - 1,
        )
        is_held = units <= last_held_unit
        validation = rows[is_held][:most]
        train = _without_copies_of(validation, rows[~is_held], self.observations)
        return (train, validation) if len(train) else (rows, validation[:0])


def folds(problem: Problem, split: str, by: pd.Series | None, test_rows: int, seed: int) -> list[Fold]:
    """The folds of one of the SPLITS, with about `test_rows` test rows at most in all.

    A stratified split gives each fold the classes in their shares. A grouped split keeps together the rows that
    agree in the column `by`. A time split tests on blocks of the later half, and trains on what came before each.

    A stratified split puts the copies of a row into one fold. In the others the column decides the fold, so a
    fold's training rows leave out the copies of its test rows.
    """
    _check_rarest_class(problem)
    order = _interleaved(problem.y, stream(seed, "folds"))
    fold_of_row, units = _assign_rows(problem, split, by, order)
    if len(set(fold_of_row[fold_of_row >= 0])) < FOLDS:
        raise InputError(f"Column {getattr(by, 'name', '')!r} has too few different values for {FOLDS} folds.")

    observations = problem.observations
    # A row with many copies appears early in any order. So its turn is the place of just one of them.
    turns = np.argsort(order)[first_rows(observations)][observations] if by is None else None
    fold_in_order = fold_of_row[order]
    test_rows_per_fold = (test_rows + FOLDS - 1) // FOLDS  # rounded up
    result = []
    for index in range(FOLDS):
        if split == "time":
            earlier = order[fold_in_order < index]
            train = earlier[np.argsort(-units[earlier], kind="stable")]  # the latest first
        else:
            train = order[fold_in_order != index]
        test = order[fold_in_order == index][:test_rows_per_fold]
        result.append(Fold(_without_copies_of(test, train, observations), test, units, observations, turns))
    return result


def _without_copies_of(held_out: Integers, rows: Integers, observations: Integers) -> Integers:
    return rows[~np.isin(observations[rows], observations[held_out])]


def _check_rarest_class(problem: Problem) -> None:
    per_class = pd.Series(problem.observations).groupby(problem.y).nunique().to_numpy()
    if per_class.min() < FOLDS:
        rarest = problem.classes[per_class.argmin()]
        rows = "rows apart from copies" if has_copies(problem.observations) else "rows"
        raise InputError(
            f"The class {rarest!r} is too rare to split: it has {per_class.min()} {rows}, and {FOLDS} folds need "
            f"{FOLDS}. Merge it with another, or leave its rows out."
        )


def _interleaved(y: Integers, rng: np.random.Generator) -> Integers:
    """A random order of the rows, in which every stretch has the classes in their shares."""
    order = rng.permutation(len(y))
    labels = y[order]
    rank_in_class = pd.Series(labels).groupby(labels).cumcount().to_numpy()
    quantile_in_class = (rank_in_class + 0.5) / np.bincount(y)[labels]
    return order[np.argsort(quantile_in_class, kind="stable")]


def _assign_rows(problem: Problem, split: str, by: pd.Series | None, order: Integers) -> tuple[Integers, Integers]:
    """For each row, the fold that tests it (negative if none does), and its unit."""
    if by is None:
        return _by_class(problem.y, problem.observations, order)
    if by.isna().any():
        raise InputError(f"Column {by.name!r} is missing in {by.isna().sum():,} rows, which then fit no fold.")
    if split == "time":
        return _by_time(by)
    return _by_group(by)


def _by_class(y: Integers, observations: Integers, order: Integers) -> tuple[Integers, Integers]:
    """Deal the observations out to the folds, class after class. Each is a unit, with all its copies.

    Those with most copies come first, and each goes to the fold that has fewest rows of its class, and then fewest
    rows in all. Without copies, the folds simply take turns.
    """
    copy_counts = np.bincount(observations)
    originals = order[np.isin(order, first_rows(observations))]
    originals = originals[np.argsort(-copy_counts[observations[originals]], kind="stable")]
    fold_of_observation = np.empty(len(copy_counts), dtype=int)
    loads = [(0, 0, fold) for fold in range(FOLDS)]  # rows of the class, rows in all, and the fold
    for label in np.unique(y):
        loads = sorted((0, in_all, fold) for _, in_all, fold in loads)
        dealt = observations[originals[y[originals] == label]]
        for observation, rows in zip(dealt.tolist(), copy_counts[dealt].tolist(), strict=True):
            of_class, in_all, fold = loads[0]
            fold_of_observation[observation] = fold
            heapq.heapreplace(loads, (of_class + rows, in_all + rows, fold))
    return fold_of_observation[observations], observations


def _by_time(column: pd.Series) -> tuple[Integers, Integers]:
    """Cut the later half of the rows into consecutive blocks, one for each fold. Rows of one time are a unit."""
    times = as_numbers(column)
    if times is None:
        raise InputError(f"Column {column.name!r} holds no times. Write them as numbers, or as in 2024-01-31.")
    earlier_rows = times.rank(method="min").to_numpy(int) - 1
    block = (2 * FOLDS * earlier_rows) // len(column)
    return block - FOLDS, earlier_rows


def _by_group(column: pd.Series) -> tuple[Integers, Integers]:
    """Give each group to one fold. With fewer groups than folds, no row gets one."""
    from sklearn.model_selection import GroupKFold

    groups, _ = pd.factorize(column.map({name: folded(name) for name in column.unique()}))
    fold_of_row = np.full(len(column), -1)
    if len(np.unique(groups)) >= FOLDS:
        for index, (_, test) in enumerate(GroupKFold(FOLDS).split(groups, groups=groups)):
            fold_of_row[test] = index
    return fold_of_row, groups
