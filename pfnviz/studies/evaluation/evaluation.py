"""Whether localization helps on a table: learning curves of held-out losses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.stats.copies import has_copies
from pfnviz.studies.evaluation.corrected_method import FitCorrected, with_corrected
from pfnviz.studies.evaluation.focused_method import MAX_FOCUSED_WIDTH, FitFocused, with_focused
from pfnviz.studies.evaluation.methods import FitMethods
from pfnviz.studies.evaluation.network import on_table
from pfnviz.studies.evaluation.result import EvaluationResult
from pfnviz.studies.evaluation.settings import (
    DroppedColumnsSetting,
    ExampleTable,
    OnTable,
    SplitColumnSetting,
    TableSetting,
    TargetSetting,
    TrainingSizesSetting,
)
from pfnviz.studies.setting_types import PredictorSetting
from pfnviz.tables import examples, splits


@dataclass(frozen=True)
class TrainingSize:
    """The label of the work in which the `methods` learn from n rows of each fold."""

    n: int


@dataclass(frozen=True)
class FocusedSize:
    """The label of the work in which the focused network learns from the same rows."""

    n: int


@dataclass(frozen=True)
class CorrectedSize:
    """The label of the work in which the corrected network learns from the same rows."""

    n: int


@dataclass(frozen=True, kw_only=True)
class Evaluation(OnTable):
    """Compares the plain, localized (Section 6.4), focused and corrected network with four other methods on a table.

    A table has no known truth, so each method q is scored by its loss on held-out rows. The main measure is

        log loss = mean over test rows (x, y) of -log q(y | x, D),

    where D holds the first n training rows of the test row's fold. All methods get the same rows, so their
    differences are paired. D holds no row that equals the test row, except in well-filled categories. `methods`
    describes the methods, and `measures` the other measures.

    `table`       An example's name, a path, a DataFrame, or what `read_table` returned.
    `target`      The column of labels.
    `network`     The predictor that is run plain, localized, focused and corrected.
    `split`       "stratified", "grouped" or "time".
    `by`          The column of groups or of times, for those splits.
    `drop`        Columns that are not used as features.
    `sizes`       The numbers n of training rows. By default they rise fourfold to all rows.
    `test_rows`   About how many rows are scored at most, over all folds together.
    """

    table: TableSetting = TableSetting("breast_cancer")
    target: TargetSetting = TargetSetting(None)
    network: PredictorSetting = PredictorSetting("pfn", "Network")
    by: SplitColumnSetting = SplitColumnSetting(None)
    drop: DroppedColumnsSetting = DroppedColumnsSetting(())
    sizes: TrainingSizesSetting = TrainingSizesSetting(None)

    @classmethod
    def presets(cls) -> Sequence[Self]:
        return [cls(table=name) for name in examples.EXAMPLES]

    @classmethod
    def prepared(cls, *, sizes: Sequence[int], **settings: Any) -> Self:
        """The study for a page, with all that the page says about its table already worked out.

        A size beyond the table's training rows stands for all of them, and no size at all for the defaults.
        """
        study = cls(**settings)
        if sizes:
            study = study.with_settings(sizes=[min(n, study.sizes[-1]) for n in sizes])
        _ = study.warnings, study.problem.notes_on_equal_rows
        return study

    def plan(self) -> Plan:
        return self._plan

    @cached_property
    def _plan(self) -> Plan:
        """The tasks are made once, because those on a user's table have no key and are known only as objects."""
        network = on_table(self.network, self.problem.labels)
        network.check(d=self.problem.width)
        plan: dict[TrainingSize | FocusedSize | CorrectedSize, Work] = {}
        for n in self.sizes:
            task = FitMethods(network, self.problem, self.folds, n, self.seed, self._example_identity)
            plan[TrainingSize(n)] = Work(task, splits.FOLDS)
            if self.problem.width <= MAX_FOCUSED_WIDTH:
                plan[FocusedSize(n)] = Work(FitFocused(task), splits.FOLDS)
                plan[CorrectedSize(n)] = Work(FitCorrected(task), splits.FOLDS)
        return plan

    @property
    def _example_identity(self) -> tuple[object, ...] | None:
        """What decides an example's problem and folds, beside the seed. It is None for a user's table."""
        if not isinstance(self.table, ExampleTable):
            return None
        features = list(self.problem.rows.columns)
        identity = (self.table.name, features, self.problem.classes, self.split, self.by, self.test_rows)
        observations = self.problem.observations
        return (*identity, observations) if has_copies(observations) else identity

    def summarize(self, done: Done) -> EvaluationResult | None:
        by_size = {}
        for n in self.sizes:
            arrays = done[TrainingSize(n)]
            if FocusedSize(n) in done:
                arrays = with_focused(arrays, done[FocusedSize(n)])
                arrays = with_corrected(arrays, done[CorrectedSize(n)])
            if length(arrays):
                by_size[n] = arrays
        if not by_size:
            return None
        return EvaluationResult(self, by_size)


STUDY = Evaluation
