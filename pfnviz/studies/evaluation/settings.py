"""The settings of an evaluation, and the classification problem and folds that follow from them."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any, TypeAlias, TypeGuard

import numpy as np
import pandas as pd

from pfnviz.errors import InputError, whole_number
from pfnviz.stats.copies import first_rows, has_copies
from pfnviz.studies import fields
from pfnviz.studies.base import Study
from pfnviz.studies.setting_types import PredictorSetting, Setting
from pfnviz.tables import examples, splits
from pfnviz.tables.frames import as_pandas
from pfnviz.tables.problem import Problem, find_column
from pfnviz.tables.reading import Table, read_table

MIN_TRAINING_ROWS = 10
_MIN_TEST_ROWS = 2 * splits.FOLDS
_MAX_TEST_ROWS = 10**12  # more than any table has
_MIN_SCORED_PER_CLASS = 20  # with fewer, a warning says that the intervals are not reliable
_MAX_ENCODED_NUMBERS = 30_000_000  # in the training rows, to bound the memory
_ALWAYS_ALLOWED_ROWS = 1000  # however wide the table is
_DEFAULT_SIZE_DIVISORS = (4, 16, 64)
_MIN_DEFAULT_SIZE = 15

SPLITS = dict(zip(splits.SPLITS, ("At random, class by class", "By group", "By time"), strict=True))

GivenTable: TypeAlias = str | os.PathLike[str] | IO[Any] | pd.DataFrame | Table
ColumnName = str | int


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ExampleTable(Table):
    """One of the bundled tables. Unlike a user's table, it has a default target, and its results are stored."""

    name: str


def is_example(table: object) -> TypeGuard[str]:
    """Whether `table` names a bundled table. A file of that name comes first."""
    return isinstance(table, str) and table in examples.EXAMPLES and not os.path.isfile(table)


class TableSetting(Setting[GivenTable, Table]):
    """An example's name, a path, an open file, a frame of pandas, polars or Arrow, or what `read_table` returned."""

    label = "Table"
    takes = "an example's name, a path, a data frame, or what `read_table` returned"

    def convert(self, given: GivenTable, study: "OnTable") -> Table:
        if isinstance(given, Table):
            return given
        frame = as_pandas(given)
        if isinstance(frame, pd.DataFrame):
            return _table_of_frame(frame)
        if is_example(given):
            return ExampleTable(examples.example(given), [], repr(given), name=given)
        return read_table(given)


def _table_of_frame(given: pd.DataFrame) -> Table:
    frame = given.rename(columns=str).reset_index(drop=True)
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()]
        raise InputError(f"The column name {repeated[0]!r} comes twice.")
    return Table(frame, [], "your_frame")


class TargetSetting(Setting[ColumnName | None, str]):
    """The column of labels. Only an example may leave it out."""

    label = "Target"
    takes = "the column of labels, which only an example may leave out"

    def convert(self, given: ColumnName | None, study: "OnTable") -> str:
        frame = study.table.frame
        if given is not None:
            return find_column(frame, given, "target")
        if isinstance(study.table, ExampleTable):
            return examples.TARGET
        raise InputError(f"Name the target column, such as {frame.columns[-1]!r}.")


class SplitColumnSetting(Setting[ColumnName | None, str | None]):
    """The column of groups or of times, for those splits. A stratified split has none."""

    label = "Column of groups or times"
    takes = "a column, for a grouped or a time split"

    def convert(self, given: ColumnName | None, study: "OnTable") -> str | None:
        needs_column = study.split != "stratified"
        has_column = given is not None
        if needs_column != has_column:
            raise InputError("A grouped or time split needs the column to split `by`, and a stratified one takes none.")
        if not has_column:
            return None
        return find_column(study.table.frame, given, "column to split by")


class DroppedColumnsSetting(Setting[ColumnName | Iterable[ColumnName], tuple[str, ...]]):
    """One column or several, which are not used as features."""

    label = "Columns to leave out"
    takes = "one column or several"

    def convert(self, given: ColumnName | Iterable[ColumnName], study: "OnTable") -> tuple[str, ...]:
        names = [given] if isinstance(given, str | int) else list(given)
        return tuple(find_column(study.table.frame, name, "column to drop") for name in names)


class TrainingSizesSetting(Setting[int | Sequence[int] | None, tuple[int, ...]]):
    """Numbers of training rows, sorted and without repeats. By default they rise fourfold to all rows."""

    label = "Numbers of training rows"
    takes = "a whole number or several; with none, they rise fourfold to all rows"

    def convert(self, given: int | Sequence[int] | None, study: "OnTable") -> tuple[int, ...]:
        available = study.available_rows
        if available < MIN_TRAINING_ROWS:
            rows = "rows that repeat none of its test rows" if has_copies(study.problem.observations) else "rows"
            raise InputError(
                f"The table is too small: a fold has {available} {rows} to train on, and needs {MIN_TRAINING_ROWS}."
            )
        fit_in_memory = max(_ALWAYS_ALLOWED_ROWS, _MAX_ENCODED_NUMBERS // study.problem.width)
        largest = min(available, fit_in_memory)
        if given is None:
            smaller = [largest // divisor for divisor in _DEFAULT_SIZE_DIVISORS]
            sizes = {largest, *(size for size in smaller if size >= _MIN_DEFAULT_SIZE)}
        else:
            listed = np.ravel(np.array(given, dtype=object))
            sizes = {whole_number("Each size", size, MIN_TRAINING_ROWS, largest) for size in listed}
        return tuple(sorted(sizes or {largest}))


@dataclass(frozen=True, kw_only=True)
class OnTable(Study):
    """A study that cross-validates a `network` on a table. `Evaluation` says what each setting means."""

    table: TableSetting = TableSetting("breast_cancer")
    target: TargetSetting = TargetSetting(None)
    network: PredictorSetting = PredictorSetting("pfn", "Network")
    split: str = fields.choice("stratified", "Split", SPLITS)
    by: SplitColumnSetting = SplitColumnSetting(None)
    drop: DroppedColumnsSetting = DroppedColumnsSetting(())
    sizes: TrainingSizesSetting = TrainingSizesSetting(None)
    test_rows: int = fields.whole(
        1000, "Test rows, at most", _MIN_TEST_ROWS, _MAX_TEST_ROWS, steps=(100, 250, 1000, 5000, 20_000)
    )

    @cached_property
    def problem(self) -> Problem:
        """The features and labels of the rows that have a label."""
        unused = list(self.drop)
        if self.by:
            unused.append(self.by)
        if self.target in unused:
            raise InputError(f"The target {self.target!r} cannot also be dropped or split by.")
        return Problem.of(self.table.frame, self.target, unused)

    @cached_property
    def folds(self) -> list[splits.Fold]:
        """The training and test rows of each fold."""
        split_column = None
        if self.by:
            split_column = self.table.frame[self.by].loc[self.problem.rows.index]
        return splits.folds(self.problem, self.split, split_column, int(self.test_rows), self.seed)

    @cached_property
    def available_rows(self) -> int:
        """How many training rows every fold has."""
        return min(len(fold.train) for fold in self.folds)

    @cached_property
    def warnings(self) -> list[str]:
        """What may make the result misleading: a class with few scored rows, and the traps in the table."""
        classes = self.problem.classes
        scored = np.concatenate([fold.test for fold in self.folds])
        scored = scored[first_rows(self.problem.observations[scored])]  # copies count once
        per_class = np.bincount(self.problem.y[scored], minlength=len(classes))
        if per_class.min() >= _MIN_SCORED_PER_CLASS:
            return list(self.problem.warnings)
        rarest = classes[per_class.argmin()]
        too_few = (
            f"Only {per_class.min()} of the {len(scored):,} scored rows are of the class {rarest!r}, so "
            "the intervals, and the AUC above all, are not reliable. Score more test rows, if there are more."
        )
        return [too_few, *self.problem.warnings]
