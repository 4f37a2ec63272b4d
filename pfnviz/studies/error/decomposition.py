"""Bias and variance at one point (section 5.1)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.work import Done, Plan
from pfnviz.stats import estimates
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import wording
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.setting_types import PredictorSetting, QuerySetting, SizesSetting, TruthSetting, given_settings
from pfnviz.studies.settings import AtQuery, OnSizes


@dataclass(frozen=True, kw_only=True)
class Decomposition(AtQuery, OnSizes):
    """The error of one predictor at one point, split into bias and variance (section 5.1).

    Let q be the predicted P(Y=1) at the `query`, and p0 the true one. Over data sets of n rows,

        E (q - p0)^2  =  (E q - p0)^2  +  Var q.
    """

    predictor: PredictorSetting = PredictorSetting("pfn")
    truth: TruthSetting = TruthSetting("sine(d=1, frequency=4)", shown_d=2)
    query: QuerySetting = QuerySetting(1.2)
    sizes: SizesSetting = SizesSetting((32, 128, 512, 2048))
    datasets: int = 100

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

    @property
    def answer(self) -> str:
        n = max(self._p1_by_size)
        p1 = self._p1_by_size[n].astype(float)
        error = self.estimate("mse", n)
        lead = estimates.combine(np.subtract, self.estimate("bias2", n), self.estimate("variance", n))
        opening = "It is made of bias, by which the average prediction misses, and variance, the scatter around that."
        if error.value == 0:
            return f"{opening} At n = {n:,} there is neither: every prediction is the truth."
        if lead.low > 0:
            miss = f"the predictions average {p1.mean():.3f} where the truth is {self.p0:.3f}"
            return f"{opening} At n = {n:,} it is mostly bias: {miss}."
        if lead.high < 0:
            scatter = f"the predictions have a standard deviation of {wording.number(p1.std(ddof=1))}"
            return f"{opening} At n = {n:,} it is mostly variance: {scatter}."
        return f"{wording.CANNOT_TELL} whether bias or variance is the larger part of the error at n = {n:,}."

    @property
    def numbers(self) -> pd.DataFrame:
        table = self.table.drop(columns=["predictor", "datasets"])
        return wording.readable(table.rename(columns={"mean": "mean prediction", "mean_se": "mean prediction_se"}))

    @property
    def findings(self) -> list[str]:
        p1_by_size = self._p1_by_size
        end_sizes = sorted({min(p1_by_size), max(p1_by_size)})
        sentences = [f"The truth at the query is {self.p0:.3f}."]
        for n in end_sizes:
            p1 = p1_by_size[n].astype(float)
            bias = estimates.mean(p1 - self.p0)
            variance = estimates.variance(p1)
            sentences.append(f"At n = {n:,}, the bias is {bias:.3f} and the variance is {variance:.2g}.")
        return sentences


STUDY = Decomposition
