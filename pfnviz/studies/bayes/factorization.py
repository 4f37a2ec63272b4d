"""A prior that does not factorize: where x falls says which P(Y | x) holds (Remark 2.1).

The prior has two equally likely members, with the sign w = -1 or w = +1:

    X ~ N(w * shift, 1),    P(Y=1 | x) = 1/2 + w/4.

The features and the labels depend on the same w, so the query's own x is evidence about its label.
Formula (1) of the paper leaves that evidence out, and the PPD uses it.
"""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.seeds import stream
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.losses import divergence
from pfnviz.studies import fields, wording
from pfnviz.studies.base import StudyResult, common_datasets
from pfnviz.studies.grids import feature_frame, grid
from pfnviz.studies.setting_types import SizesSetting
from pfnviz.studies.settings import OnSizes
from pfnviz.studies.tasks.predictions import drawing_seconds

_SIGNAL = 0.25  # P(Y=1) is 1/2 + w * _SIGNAL
_NEGLIGIBLE = 0.001  # nats of log loss
_QUERIES = 32  # for each data set


def predictive(shift: float, x: Floats, y: Floats, query: Floats) -> dict[str, Floats]:
    """P(Y=1) [m] at `query` [m] given `x` [n] and `y` [n], by the PPD and by formula (1).

    By Bayes' rule, each feature adds 2 * shift * x to the log odds of w = +1. Each label
    adds log 3 if it is a one, and subtracts log 3 if it is a zero.
    """
    feature_evidence = 2 * shift * x.sum()
    ones_minus_zeros = (2 * y - 1).sum()
    label_evidence = np.log((0.5 + _SIGNAL) / (0.5 - _SIGNAL)) * ones_minus_zeros
    log_odds = feature_evidence + label_evidence
    query_evidence = 2 * shift * query
    return {
        "ppd": _p1_given(log_odds + query_evidence),
        "formula_1": _p1_given(np.full(query.shape, log_odds)),
    }


def _p1_given(log_odds: Floats) -> Floats:
    """P(Y=1) when w = +1 has these log odds."""
    mean_sign = 2 * expit(log_odds) - 1
    return 0.5 + _SIGNAL * mean_sign


class SignedDataset(NamedTuple):
    """A data set, with the sign w of the prior's member that it came from."""

    sign: int
    x: Floats  # [n]
    y: Floats  # [n]


@dataclass(frozen=True)
class ExcessLoss:
    """The task whose index r is data set r, from its own draw of the prior.

    For each index it returns one number, `excess`. That is KL(PPD || formula (1)) averaged over
    random queries, which is how much more log loss the formula has than the PPD.
    """

    shift: float
    n: int
    seed: int

    stored_name = "studies.factorization.Excess"
    stored_version: ClassVar[int] = 1

    def dataset(self, index: int) -> SignedDataset:
        sign = int(stream(self.seed, "prior", index).choice([-1, 1]))
        x = stream(self.seed, "features", index).normal(sign * self.shift, 1, self.n)
        uniforms = stream(self.seed, "labels", index).random(self.n)
        is_one = uniforms < 0.5 + sign * _SIGNAL
        return SignedDataset(sign, x, is_one.astype(float))

    def __call__(self, indices: range) -> Arrays:
        excess = []
        for index in indices:
            sign, x, y = self.dataset(index)
            query = stream(self.seed, "test points", index).normal(sign * self.shift, 1, _QUERIES)
            p1 = predictive(self.shift, x, y, query)
            excess.append(divergence(p1["ppd"], p1["formula_1"]).mean())
        return {"excess": np.array(excess)}

    def seconds(self, count: int) -> float:
        return count * (2e-4 + drawing_seconds(self.n, 1))


@dataclass(frozen=True)
class ExcessAt:
    """The label of the excess log loss on data sets of n rows."""

    n: int


@dataclass(frozen=True, kw_only=True)
class Factorization(OnSizes):
    """What formula (1) loses under a prior that does not factorize (Remark 2.1).

    At each size it estimates E KL(PPD || formula (1)), over the prior, the data set and the query.
    With `shift` = 0 the prior factorizes, and the two predictions are equal.
    """

    shift: float = fields.real(0.6, "Shift s of the features", 0, 3, slider=(0, 3, 0.1))
    sizes: SizesSetting = SizesSetting((0, 1, 2, 4, 8, 16))
    datasets: int = 500

    smallest_size = 0

    def task(self, n: int) -> ExcessLoss:
        return ExcessLoss(float(self.shift), n, self.seed)

    def plan(self) -> Plan:
        return {ExcessAt(n): Work(self.task(n), self.datasets) for n in self.sizes}

    def summarize(self, done: Done) -> "FactorizationResult | None":
        ready = common_datasets(done)
        if not ready:
            return None
        return FactorizationResult(self, ready)


class Cost(Enum):
    """What it costs to ignore the query's position, at the smallest size."""

    NONE = "none, as the prior factorizes"
    NEGLIGIBLE = "negligible"
    CLEAR = "clear"
    FADING = "clear, and lower at the largest size"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class FactorizationResult(StudyResult):
    """The excess log loss of formula (1) at each size."""

    study: Factorization
    done: Done

    tables = ("table", "curves")

    def excess(self, n: int) -> Estimate:
        """The log loss of formula (1) minus that of the PPD, in nats."""
        return estimates.mean(self.done[ExcessAt(n)]["excess"])

    @cached_property
    def table(self) -> pd.DataFrame:
        """The excess log loss of formula (1) at each size."""
        rows = [(n, self.excess(n)) for n in self.study.sizes]
        return estimates.table(rows, "n")

    @property
    def curves(self) -> pd.DataFrame:
        """Both predictions on the first data set, at the smallest size."""
        study = self.study
        dataset = study.task(study.sizes[0]).dataset(0)
        points = grid()
        p1 = predictive(study.shift, dataset.x, dataset.y, points[:, 0])
        return feature_frame(points).assign(**p1)

    @property
    def conclusion(self) -> Cost:
        if self.study.shift == 0:
            return Cost.NONE
        first = self.excess(self.study.sizes[0])
        last = self.excess(self.study.sizes[-1])
        match decisions.against_zero(first, negligible=_NEGLIGIBLE, exact=True):
            case Comparison.HIGHER if decisions.by_ratio(last, first) is Comparison.LOWER:
                return Cost.FADING
            case Comparison.HIGHER:
                return Cost.CLEAR
            case Comparison.ABOUT_EQUAL:
                return Cost.NEGLIGIBLE
        return Cost.UNCLEAR

    @property
    def answer(self) -> str:
        n = self.study.sizes[0]
        rows = wording.counted(n, "row") if n else "no rows"
        cost = (
            f"Yes, because this prior's truths put their rows in different places. With {rows}, ignoring where the "
            f"query lies adds {wording.number(self.excess(n).value)} to the log loss of Bayes"
        )
        match self.conclusion:
            case Cost.NONE:
                return "Not under this prior. Both of its truths have the same features, so a position tells nothing."
            case Cost.NEGLIGIBLE:
                return (
                    f"It can, but on these data sets it hardly matters. With {rows}, ignoring where the query lies "
                    f"adds less than {_NEGLIGIBLE} to the log loss of Bayes."
                )
            case Cost.CLEAR:
                return f"{cost}."
            case Cost.FADING:
                return f"{cost}, and that cost fades as rows bring the same evidence."
            case Cost.UNCLEAR:
                return f"{wording.CANNOT_TELL} whether, with {rows}, it costs much to ignore where the query lies."

    @property
    def numbers(self) -> pd.DataFrame:
        return wording.readable(self.table, "extra log loss from ignoring the position")

    @property
    def findings(self) -> list[str]:
        sizes = self.study.sizes
        end_sizes = sorted({sizes[0], sizes[-1]})
        return [f"At n = {n:,}, formula (1) loses {self.excess(n):.2g} nats to the PPD." for n in end_sizes]


STUDY = Factorization
