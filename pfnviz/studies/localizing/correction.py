"""The steps of the corrected predictor, on one data set with one feature."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.predictors.base import Context
from pfnviz.predictors.corrected import LEAST_ROWS, Corrected
from pfnviz.stats.decisions import Comparison
from pfnviz.studies import fields, wording
from pfnviz.studies.base import StudyResult
from pfnviz.studies.grids import feature_frame, grid
from pfnviz.studies.localizing.surface import Surface, compare_errors, squared_error
from pfnviz.studies.setting_types import PredictorSetting, TruthSetting
from pfnviz.studies.settings import OnTruth
from pfnviz.truths.base import TruthModel

_MAX_ROWS = 10_000  # each is drawn in a figure
_PLAIN = "plain"  # the two labels in the plan
_STEPS = "steps"


@dataclass(frozen=True)
class CorrectionSteps:
    """What `Corrected` does with the first n rows of data set 0. There is one index, as it learns only once.

    The arrays are the fields of `Steps` on the truth's grid. If nothing is corrected, there is only "corrected".
    """

    predictor: Corrected
    truth: TruthModel
    n: int
    seed: int

    stored_name = "studies.correction.CorrectionSteps"
    stored_version: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self.predictor.check(d=self.truth.d)

    def __call__(self, indices: range) -> Arrays:
        correction = self.predictor.correct(Context.draw(self.truth, self.seed, [0], self.n))
        points = grid(self.truth)
        if correction.members:
            arrays = correction.steps(points)._asdict()
        else:
            arrays = {"corrected": correction.predict(points)[:, 1]}
        return {name: np.stack([array] * len(indices)) for name, array in arrays.items()}

    def seconds(self, count: int) -> float:
        return self.predictor.seconds(self.n, len(grid(self.truth)), self.truth.d)


@dataclass(frozen=True, kw_only=True)
class Correcting(OnTruth):
    """How `corrected(predictor)` arrives at its curve, on one data set of `n` rows with one feature.

        1. base       the predictor's curve, from a part of the rows
        2. member     that curve, corrected by what a flexible model learns from the residuals on the other rows
        3. corrected  the average of several such members

    The curve `plain` is the predictor's own, from all the rows. The method is pfnviz's, and not the paper's.
    """

    predictor: PredictorSetting = PredictorSetting("pfn")
    truth: TruthSetting = TruthSetting("sine(d=1, frequency=8)")
    n: int = fields.whole(1000, "Rows, n", 1, _MAX_ROWS)

    max_d = 1

    @cached_property
    def corrected(self) -> Corrected:
        return Corrected(self.predictor)

    @cached_property
    def points(self) -> Floats:
        return grid(self.truth)

    def plan(self) -> Plan:
        return {
            _PLAIN: Work(Surface(self.predictor, self.truth, self.n, self.seed), len(self.points)),
            _STEPS: Work(CorrectionSteps(self.corrected, self.truth, self.n, self.seed)),
        }

    def summarize(self, done: Done) -> "CorrectingResult | None":
        if not done[_STEPS]:
            return None
        plain = np.full(len(self.points), np.nan)
        if computed := length(done[_PLAIN]):
            plain[:computed] = done[_PLAIN]["p1"]
        return CorrectingResult(self, plain, {name: array[0] for name, array in done[_STEPS].items()})


@dataclass(frozen=True)
class CorrectingResult(StudyResult):
    """The curves on the grid, and the residuals from which the first member learns."""

    study: Correcting
    plain: Floats  # [points]; NaN where it is not computed yet
    steps: Arrays  # of `CorrectionSteps`, without their first axis

    tables = ("table", "residuals")

    @property
    def is_corrected(self) -> bool:
        """It is not if the rows are too few, or all of one class."""
        return "member" in self.steps

    @cached_property
    def table(self) -> pd.DataFrame:
        """The truth and each curve. Those of the first two steps are NaN if nothing is corrected."""
        points = self.study.points
        curves = {name: self.steps.get(name, np.nan) for name in ("base", "member", "corrected")}
        return feature_frame(points).assign(p0=self.study.truth.p1(points), plain=self.plain, **curves)

    @cached_property
    def residuals(self) -> pd.DataFrame:
        """The rows that the predictor has not read, each with its label less the prediction there."""
        study = self.study
        (x,), (y,) = study.truth.datasets(study.seed, [0], study.n)
        unread = self.steps.get("unread", np.empty(0, dtype=int))
        return feature_frame(x[unread]).assign(y=y[unread], residual=self.steps.get("residuals", np.nan))

    def squared_error(self, curve: str) -> float:
        return squared_error(self.study.truth, self.study.points, self.table[curve].to_numpy())

    @property
    def conclusion(self) -> Comparison:
        """The corrected curve's squared error against the plain one's, on this data set."""
        if not self.is_corrected:
            return Comparison.UNCLEAR
        return compare_errors(self.squared_error("corrected"), self.squared_error("plain"))

    @property
    def answer(self) -> str:
        def error(curve: str) -> str:
            return wording.number(self.squared_error(curve))

        subject = f"the mean squared error of {self.study.predictor.phrase}"
        match self.conclusion:
            case Comparison.LOWER:
                return (
                    f"Yes. On this data set, the correction lowers {subject} from {error('plain')} to "
                    f"{error('corrected')}."
                )
            case Comparison.HIGHER:
                return (
                    f"Not here. On this data set, the correction raises {subject} from {error('plain')} to "
                    f"{error('corrected')}."
                )
            case Comparison.ABOUT_EQUAL:
                return f"Not here. On this data set, the correction leaves {subject} at about {error('plain')}."
            case Comparison.UNCLEAR if not self.is_corrected:
                return f"{wording.CANNOT_TELL}, as a correction takes at least {LEAST_ROWS} rows and both labels."
            case Comparison.UNCLEAR:
                return f"{wording.CANNOT_TELL} yet, as some predictions are still to be computed."

    @property
    def numbers(self) -> pd.DataFrame:
        titles = {
            "plain": "Plain, from all rows",
            "base": "Step 1: from a part of the rows",
            "member": "Step 2: corrected once",
            "corrected": "Step 3: the final answer",
        }
        rows = [(title, self.squared_error(curve)) for curve, title in titles.items()]
        return wording.readable(pd.DataFrame(rows, columns=["curve", "mean squared error, on this one data set"]))

    @property
    def findings(self) -> list[str]:
        if not self.is_corrected:
            return ["Nothing is corrected, so the answer is the plain one."]
        return [
            f"The predictor reads {len(self.steps['context']):,} rows, and its curve has a mean squared error of "
            f"{self.squared_error('base'):.2g}.",
            f"A correction from the other {len(self.residuals):,} rows makes that {self.squared_error('member'):.2g}, "
            f"and the final answer has {self.squared_error('corrected'):.2g}.",
            "This is one data set, so it cannot tell bias from variance.",
        ]


STUDY = Correcting
