"""The posterior predictive on one data set, which the user may edit (section 2.2)."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats, Integers
from pfnviz.engine.seeds import stream
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.predictors.ppd import Ppd, tractable
from pfnviz.priors.base import TractablePrior
from pfnviz.studies import fields, wording
from pfnviz.studies.base import StudyResult
from pfnviz.studies.bayes.row_edits import AddedRowsSetting, Edits, MovedRowsSetting, RowNumbersSetting
from pfnviz.studies.grids import feature_frame, grid
from pfnviz.studies.setting_types import PriorSetting, TruthSetting
from pfnviz.studies.settings import OnTruth

SAMPLES = 20
SIZES = (0, 1, 2, 3, 5, 8, 12, 20, 30, 50, 100, 200, 500)  # that the play button goes through
_MAX_ROWS = 10_000
_KEY_DECIMALS = 10  # the features enter a store key, which must not depend on a platform's last digit
_SAME_DISTANCE = 0.01  # in probability
_OVERCONFIDENT = 2  # an error of more posterior standard deviations than this is one that it does not expect


@dataclass(frozen=True)
class PosteriorUpdate:
    """The task that conditions the prior on the rows `x` [n, 1] and `y` [n]. It has one index.

    It returns the PPD `p1` [1, grid points], and P(Y=1 | x) under draws from the posterior
    as `samples` [1, SAMPLES, grid points].
    """

    prior: TractablePrior
    x: Floats
    y: Integers
    seed: int

    stored_name = "studies.posterior.Update"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        posterior = self.prior.posterior(self.x, self.y)
        samples = posterior.sample(stream(self.seed, "posterior"), SAMPLES, grid())
        p1 = posterior.predict(grid())
        return {"p1": p1[None], "samples": samples[None].astype(np.float32)}

    def seconds(self, count: int) -> float:
        return Ppd(self.prior).seconds(len(self.x), len(grid()), 1)


@dataclass(frozen=True)
class GivenRows:
    """The label of the study's only piece of work."""


@dataclass(frozen=True, kw_only=True)
class PosteriorPredictive(OnTruth):
    """The posterior predictive distribution (PPD) given one data set D (section 2.2).

    The PPD is the mean of p(y | x) over the posterior, which is formula (1) of the paper:

        PPD(y | x, D) = integral of p(y | x) d Posterior(p | D).

    D holds the first `n` rows from the truth, numbered from 1, and then the pairs (x, y) in `add`,
    numbered from -1 down. The rows whose numbers are in `flip` get the other label, and those
    in `remove` are left out. `move` holds pairs of a row's number and its new x.
    """

    truth: TruthSetting = TruthSetting("sine(d=1)")
    prior: PriorSetting = PriorSetting("gp", offered=("gp", "histogram", "logistic"))
    n: int = fields.whole(15, "Rows that have arrived, n", 0, _MAX_ROWS, steps=sorted({*range(21), *SIZES}))
    add: AddedRowsSetting = AddedRowsSetting((), "Added rows")
    flip: RowNumbersSetting = RowNumbersSetting((), "Rows whose label is flipped")
    remove: RowNumbersSetting = RowNumbersSetting((), "Removed rows")
    move: MovedRowsSetting = MovedRowsSetting((), "Moved rows")

    max_d = 1

    @cached_property
    def ppd(self) -> Ppd:
        return Ppd(self.prior)

    @property
    def edits(self) -> Edits:
        return Edits(self.add, self.flip, self.remove, self.move)

    @cached_property
    def all_rows(self) -> pd.DataFrame:
        """The edited data set, in which the removed rows are only marked."""
        x, y = self.truth.datasets(self.seed, [0], self.n)  # [1, n, 1] and [1, n]
        return self.edits.applied(x[0, :, 0], y[0])

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The edited data set. The plan needs it, because the rows themselves are part of the store key."""
        return self.all_rows[~self.all_rows.removed].drop(columns="removed")

    @property
    def idle_edits(self) -> str | None:
        """A sentence on the edits that name a row which is not there, or None if there are none."""
        absent = self.edits.absent(self.n)
        if not absent:
            return None
        return (
            f"There is no row {', '.join(map(str, absent))}, so editing it has no effect. The data set has "
            f"{self.n:,} drawn rows, numbered from 1, and {len(self.add)} added rows, numbered from -1 down."
        )

    def plan(self) -> Plan:
        x = self.rows[["x1"]].to_numpy().round(_KEY_DECIMALS)
        y = self.rows.y.to_numpy(np.int64)
        task = PosteriorUpdate(tractable(self.prior), x, y, self.seed)
        return {GivenRows(): Work(task)}

    def summarize(self, done: Done) -> "PosteriorPredictiveResult | None":
        arrays = done[GivenRows()]
        if not arrays:
            return None
        return PosteriorPredictiveResult(self, p1=arrays["p1"][0], samples=arrays["samples"][0])


class Update(Enum):
    """What the rows of this one data set did to the prediction. It is computed exactly, and is no inference."""

    NO_ROWS = "no rows"
    NEARER = "nearer to the truth"
    AS_FAR = "as far from the truth"
    FARTHER = "farther from the truth"
    TOO_SURE = "sure of a wrong curve"


@dataclass(frozen=True)
class PosteriorPredictiveResult(StudyResult):
    """The PPD on the grid, and the posterior draws that scatter around it."""

    study: PosteriorPredictive
    p1: Floats  # [grid points]
    samples: Floats  # [SAMPLES, grid points]

    tables = ("table", "rows")

    @cached_property
    def table(self) -> pd.DataFrame:
        """P(Y=1 | x) on the grid, under the truth, the PPD and each posterior draw."""
        points = grid()
        draws = {f"draw_{number}": sample for number, sample in enumerate(self.samples, start=1)}
        return feature_frame(points).assign(p0=self.study.truth.p1(points), ppd=self.p1, **draws)

    @property
    def rows(self) -> pd.DataFrame:
        """The data set, after its edits."""
        return self.study.rows

    def _root_mean(self, squares: Floats) -> float:
        """The root of the mean over the features, for `squares` [grid points]."""
        density = np.exp(self.study.truth.log_density(grid()))
        return float(np.average(squares, weights=density) ** 0.5)

    def _distance_of(self, p1: Floats) -> float:
        return self._root_mean((p1 - self.study.truth.p1(grid())) ** 2)

    @property
    def distance(self) -> float:
        """How far the PPD is from the truth, as a root mean square."""
        return self._distance_of(self.p1)

    @cached_property
    def prior_distance(self) -> float:
        """How far the PPD was from the truth before any row arrived."""
        before = tractable(self.study.prior).posterior(np.empty((0, 1)), np.empty(0, dtype=int))
        return self._distance_of(before.predict(grid()))

    @property
    def spread(self) -> float:
        """The standard deviation of the posterior draws, as a root mean square."""
        return self._root_mean(self.samples.var(axis=0, ddof=1))

    @property
    def conclusion(self) -> Update:
        if self.rows.empty:
            return Update.NO_ROWS
        if self.distance > _OVERCONFIDENT * self.spread:
            return Update.TOO_SURE
        gain = self.prior_distance - self.distance
        if abs(gain) <= _SAME_DISTANCE:
            return Update.AS_FAR
        return Update.NEARER if gain > 0 else Update.FARTHER

    @property
    def answer(self) -> str:
        miss = f"typically misses the true probability by {wording.number(self.distance)}"
        now = f"With {wording.counted(len(self.rows), 'row')} it {miss}"
        change = f"{now}, against {wording.number(self.prior_distance)} with no rows."
        match self.conclusion:
            case Update.NO_ROWS:
                return f"It starts as the average of all the curves that the prior allows. With no rows it {miss}."
            case Update.NEARER:
                return f"It bends towards the rows, and so comes nearer to the truth. {change}"
            case Update.AS_FAR:
                return (
                    f"It bends towards the rows, but these have hardly changed how far it is from the truth. {change}"
                )
            case Update.FARTHER:
                return f"It bends towards the rows, and these have led it away from the truth. {change}"
            case Update.TOO_SURE:
                return (
                    f"Here it has become too sure of a wrong curve. {now}, although the curves that it finds "
                    f"plausible scatter by only {wording.number(self.spread)}."
                )

    @property
    def numbers(self) -> pd.DataFrame:
        columns = {
            "rows": [len(self.rows)],
            "distance from the truth (root mean square)": [self.distance],
            "the same with no rows": [self.prior_distance],
            f"scatter of {SAMPLES} posterior draws": [self.spread],
        }
        return wording.readable(pd.DataFrame(columns))

    @property
    def findings(self) -> list[str]:
        method = tractable(self.study.prior).method
        noun = "row" if len(self.rows) == 1 else "rows"
        sentences = [
            f"Given {len(self.rows):,} {noun}, the PPD ({method}) is {self.distance:.2f} from "
            "the truth, as a root mean square over the features.",
            f"The {SAMPLES} posterior draws scatter around it by {self.spread:.2f}.",
        ]
        if self.study.idle_edits:
            sentences.append(self.study.idle_edits)
        return sentences


STUDY = PosteriorPredictive
