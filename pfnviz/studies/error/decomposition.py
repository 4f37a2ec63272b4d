"""Bias and variance at one point (section 5.1)."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.work import Done, Plan
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import wording
from pfnviz.studies.averaging.base import FEWEST_DATASETS
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.error.sentences import TAKES_MORE_DATASETS
from pfnviz.studies.setting_types import PredictorSetting, QuerySetting, SizesSetting, TruthSetting, given_settings
from pfnviz.studies.settings import AtQuery, OnSizes
from pfnviz.truths.responses import Scale

_BOTH_MATTER = 0.5  # Neither part dominates unless it exceeds the other by this share.


class Split(Enum):
    """What the error at the largest size consists of."""

    MOSTLY_BIAS = "mostly bias"
    MOSTLY_VARIANCE = "mostly variance"
    BOTH = "both"
    NO_ERROR = "no error"
    UNCLEAR = "unclear"


_SPLITS = {
    Comparison.HIGHER: Split.MOSTLY_BIAS,
    Comparison.LOWER: Split.MOSTLY_VARIANCE,
    Comparison.ABOUT_EQUAL: Split.BOTH,
    Comparison.UNCLEAR: Split.UNCLEAR,
}


@dataclass(frozen=True, kw_only=True)
class Decomposition(AtQuery, OnSizes):
    """The error of one predictor at one point, split into bias and variance (section 5.1).

    Let q be the predicted P(Y=1) or mean of Y at the `query`, and p0 the true one. Over data sets of n rows,

        E (q - p0)^2  =  (E q - p0)^2  +  Var q.
    """

    predictor: PredictorSetting = PredictorSetting("pfn")
    truth: TruthSetting = TruthSetting("sine(d=1, frequency=4)", shown_d=2)
    query: QuerySetting = QuerySetting(0.9)
    sizes: SizesSetting = SizesSetting((32, 128, 512, 2048))
    datasets: int = 100

    takes_real = True

    @cached_property
    def bias_variance(self) -> BiasVariance:
        """The study that does the work, with the query as its only test point."""
        predictor = given_settings(self)["predictor"]  # tables name a predictor by its spec as it was typed
        return BiasVariance(
            predictors=[predictor],
            truth=self.truth,
            sizes=self.sizes,
            datasets=self.datasets,
            test_points=self.query_point,
            seed=self.seed,
        )

    def plan(self) -> Plan:
        return self.bias_variance.plan()

    def summarize(self, done: Done) -> "DecompositionResult | None":
        result = self.bias_variance.summarize(done)
        if result is None:
            return None
        return DecompositionResult(self, result)


@dataclass(frozen=True)
class DecompositionResult(StudyResult):
    """The single predictions at the query, with their bias and variance at each size."""

    study: Decomposition
    bias_variance: BiasVarianceResult

    tables = ("table", "predictions")

    @property
    def p0(self) -> float:
        """The true P(Y=1) at the query."""
        return self.table.p0[0]

    @property
    def _p1_by_size(self) -> dict[int, Floats]:
        """The predictions [data sets] at the query, for the sizes that have results."""
        return {n: p1[:, 0] for (_, n), p1 in self.bias_variance.predictions.items()}

    def estimate(self, quantity: str, n: int) -> Estimate:
        """The `quantity` at size n, which is "bias2", "variance" or "mse"."""
        (name,) = self.bias_variance.study.predictors
        (estimate,) = self.bias_variance.paired(quantity, [Cell(name, n)])
        return estimate

    @cached_property
    def table(self) -> pd.DataFrame:
        """The mean prediction, the squared bias, the variance and their sum, at each size."""
        at_query = self.bias_variance.points.drop(columns=["point", "index"])
        return at_query.assign(datasets=self.bias_variance.table.datasets)

    @property
    def predictions(self) -> pd.DataFrame:
        """The prediction from every data set, at each size."""
        frames = [pd.DataFrame({"n": n, "p1": p1}) for n, p1 in self._p1_by_size.items()]
        return pd.concat(frames).rename_axis("dataset").reset_index()

    @cached_property
    def conclusion(self) -> Split:
        n = max(self._p1_by_size)
        p1 = self._p1_by_size[n]
        if len(p1) < FEWEST_DATASETS:
            return Split.UNCLEAR
        if self.estimate("mse", n).value == 0:
            return Split.NO_ERROR
        if np.ptp(p1) == 0:
            is_biased = _is_biased_whatever_is_unseen(float(p1[0]), self.p0, len(p1), self.study.truth.scale)
            return Split.MOSTLY_BIAS if is_biased else Split.UNCLEAR
        return _SPLITS[decisions.by_ratio(self.estimate("bias2", n), self.estimate("variance", n), margin=_BOTH_MATTER)]

    @property
    def _style(self) -> str:
        """The format of a prediction."""
        return f".{self.study.truth.scale.decimals}f"

    @property
    def answer(self) -> str:
        n = max(self._p1_by_size)
        p1 = self._p1_by_size[n].astype(float)
        rows = wording.counted(n, "row")
        phrase = self.study.predictor.phrase
        parts = (
            "It is made of bias, which is how far the average prediction misses, and variance, which is how much "
            "predictions scatter."
        )
        opening = f"{parts} With {rows}, the error of {phrase}"
        match self.conclusion:
            case Split.MOSTLY_BIAS:
                miss = f"it predicts {p1.mean():{self._style}} on average, where the truth is {self.p0:{self._style}}"
                return f"{opening} is mostly bias: {miss}."
            case Split.MOSTLY_VARIANCE:
                scatter = f"its predictions have a standard deviation of {wording.number(p1.std(ddof=1))}"
                return f"{opening} is mostly variance: {scatter}."
            case Split.BOTH:
                return f"{opening} has about as much of one as of the other."
            case Split.NO_ERROR:
                return f"{opening} has neither: every prediction in this run is the truth."
            case Split.UNCLEAR:
                doubt = f"{wording.CANNOT_TELL} whether the error of {phrase} is mostly bias or mostly variance"
                if len(p1) < FEWEST_DATASETS:
                    return f"{doubt}, {TAKES_MORE_DATASETS}."
                if np.ptp(p1) == 0:
                    return f"{doubt}. Every data set gave the same prediction, but a rare one might give another."
                return f"{doubt} with {rows}."

    @property
    def numbers(self) -> pd.DataFrame:
        table = self.table.drop(columns=["predictor", "datasets"])
        if self.study.truth.is_real:  # three digits would not tell means apart that lie far from zero
            table["mean"] -= self.p0
            table["p0"] = format(self.p0, self._style)
            names = {"p0": "true mean", "mean": "bias", "mean_se": "bias_se"}
            return wording.readable(table.rename(columns=names))
        return wording.readable(table.rename(columns={"mean": "mean prediction", "mean_se": "mean prediction_se"}))

    @property
    def findings(self) -> list[str]:
        p1_by_size = self._p1_by_size
        end_sizes = sorted({min(p1_by_size), max(p1_by_size)})
        sentences = [f"The truth at the query is {self.p0:{self._style}}."]
        for n in end_sizes:
            p1 = p1_by_size[n].astype(float)
            bias = estimates.mean(p1 - self.p0)
            variance = estimates.variance(p1)
            sentences.append(f"At n = {n:,}, the bias is {bias:{self._style}} and the variance is {variance:.2g}.")
        return sentences


def _is_biased_whatever_is_unseen(p1: float, p0: float, datasets: int, scale: Scale) -> bool:
    """Whether the squared bias dominates, although all that was seen is the same prediction `p1` on every data set.

    Up to a share s of data sets could give another and have been missed, where (1 - s)^datasets = 0.05. The
    variance is largest if they give 0 or 1. A real prediction is taken to stay between the `scale`'s low and high.
    """
    share = 1 - (1 - estimates.LEVEL) ** (1 / datasets)
    jumps = np.array([scale.low, scale.high]) - p1
    bias2 = (p1 + share * jumps - p0) ** 2
    variance = share * (1 - share) * jumps**2
    return bool((bias2 > (1 + _BOTH_MATTER) * variance).all())


STUDY = Decomposition
