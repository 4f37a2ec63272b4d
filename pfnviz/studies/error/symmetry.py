"""Averaging over row orders keeps the mean and lowers the variance (Lemma 5.1)."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.order import Symmetrized
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import fields, wording
from pfnviz.studies.averaging.base import FEWEST_DATASETS
from pfnviz.studies.base import StudyResult, common_datasets
from pfnviz.studies.setting_types import MAX_SIZE, PredictorSetting, QuerySetting, TruthSetting
from pfnviz.studies.settings import AtQuery, Repeated
from pfnviz.studies.tasks.predictions import Predictions

_AS_GIVEN = 0  # the number of orders that stands for the predictor as it is
_ROUNDING = 1e-5  # sums in float32 move a prediction by less than this when rows are shuffled


class Averaged(Enum):
    """What averaging over the most orders does to the predictor."""

    UNCHANGED = "no prediction changes"
    LESS_VARIANCE = "less variance"
    SAME_VARIANCE = "about the same variance"
    UNCLEAR = "unclear"


_OUTCOMES = {
    Comparison.LOWER: Averaged.LESS_VARIANCE,
    Comparison.ABOUT_EQUAL: Averaged.SAME_VARIANCE,
    Comparison.HIGHER: Averaged.UNCLEAR,  # the lemma rules it out, so it is chance
    Comparison.UNCLEAR: Averaged.UNCLEAR,
}


@dataclass(frozen=True)
class AveragedOver:
    """The label of the predictions that are averaged over this many random orders."""

    orders: int


@dataclass(frozen=True, kw_only=True)
class Symmetry(AtQuery, Repeated):
    """A predictor that depends on the order of the rows, against its average over orders (Lemma 5.1).

    With K random orders s_1, ..., s_K of the data set D, the averaged predictor is

        (1 / K) * sum over k of  q(y | x, D in the order s_k).

    The rows are independent and have one law, so the average has the mean of q and no more variance.
    K runs through 1, 2, 4, ... up to `orders`. The table lists the predictor as it is under 0 orders.
    """

    truth: TruthSetting = TruthSetting("sine(d=1)")
    query: QuerySetting = QuerySetting(0.8)
    predictor: PredictorSetting = PredictorSetting("latest(window(bandwidth=0.5))")
    n: int = fields.whole(200, "Rows, n", 1, MAX_SIZE, steps=(10, 30, 100, 200, 500, 1000))
    orders: int = fields.whole(32, "Orders averaged, at most", 1, 1024, steps=(1, 2, 4, 8, 16, 32, 64, 128))
    datasets: int = 1000

    @property
    def numbers_of_orders(self) -> list[int]:
        """The powers of two below `orders`, and then `orders` itself."""
        numbers = []
        power = 1
        while power < self.orders:
            numbers.append(power)
            power *= 2
        return [*numbers, int(self.orders)]

    def plan(self) -> Plan:
        plan = {AveragedOver(_AS_GIVEN): self._predictions(self.predictor)}
        for orders in self.numbers_of_orders:
            plan[AveragedOver(orders)] = self._predictions(Symmetrized(self.predictor, orders))
        return plan

    def _predictions(self, predictor: Predictor) -> Work:
        return Work(Predictions(predictor, self.truth, self.n, self.query_point, self.seed), self.datasets)

    def summarize(self, done: Done) -> "SymmetryResult | None":
        ready = common_datasets(done)
        if not ready:
            return None
        predictions = {label.orders: arrays["p1"][:, 0].astype(float) for label, arrays in ready.items()}
        return SymmetryResult(self, predictions)


@dataclass(frozen=True)
class SymmetryResult(StudyResult):
    """The mean and the variance of the prediction at the query, for each number of orders."""

    study: Symmetry
    predictions: dict[int, Floats]  # by the number of orders, each [data sets]

    @property
    def shift(self) -> Estimate:
        """What averaging over the most orders adds to the mean."""
        return estimates.mean(self.predictions[self.study.orders] - self.predictions[_AS_GIVEN])

    @property
    def variance_ratio(self) -> Estimate | None:
        """The variance after averaging over the most orders, over that before. None if that may be zero."""
        after = estimates.variance(self.predictions[self.study.orders])
        before = estimates.variance(self.predictions[_AS_GIVEN])
        return estimates.ratio(after, before)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The mean and the variance for each number of orders. 0 stands for the predictor as it is."""
        rows = []
        for orders, p1 in self.predictions.items():
            rows.append((orders, "mean", estimates.mean(p1)))
            rows.append((orders, "variance", estimates.variance(p1)))
        return estimates.table(rows, "orders", "quantity")

    @cached_property
    def conclusion(self) -> Averaged:
        after = self.predictions[self.study.orders]
        before = self.predictions[_AS_GIVEN]
        if len(before) < FEWEST_DATASETS:
            return Averaged.UNCLEAR
        if np.abs(after - before).max() < _ROUNDING:
            return Averaged.UNCHANGED
        return _OUTCOMES[decisions.by_ratio(estimates.variance(after), estimates.variance(before))]

    @property
    def answer(self) -> str:
        orders = wording.counted(self.study.orders, "random order")
        phrase = self.study.predictor.phrase
        match self.conclusion:
            case Averaged.UNCHANGED:
                return f"No, and to {phrase} it did not. Shuffling the rows changed none of its predictions."
            case Averaged.LESS_VARIANCE:
                left = self.predictions[self.study.orders].var() / self.predictions[_AS_GIVEN].var()
                return (
                    "No, a predictor that heeds the order only adds noise. Averaging this one's predictions over "
                    f"{orders} of the rows cuts their variance to {wording.percent(left)} of what it was."
                )
            case Averaged.SAME_VARIANCE:
                return f"It matters to {phrase}, but averaging over {orders} leaves the variance about where it was."
            case Averaged.UNCLEAR:
                return f"{wording.CANNOT_TELL} whether averaging over {orders} lowers the variance of {phrase}."

    @property
    def numbers(self) -> pd.DataFrame:
        ends = self.table[self.table.orders.isin([_AS_GIVEN, self.study.orders])]
        labels = {_AS_GIVEN: "the order given", self.study.orders: wording.counted(self.study.orders, "random order")}
        return wording.readable(ends.assign(orders=ends.orders.map(labels)))

    @property
    def findings(self) -> list[str]:
        orders = wording.counted(self.study.orders, "order")
        sentences = [f"Averaging over {orders} moves the mean by {self.shift:.4f}."]
        ratio = self.variance_ratio
        if ratio is not None:
            sentences.append(f"It multiplies the variance by {ratio:.2f}.")
        return sentences


STUDY = Symmetry
