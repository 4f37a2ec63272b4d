"""Where a predictor's error lies, from the central test points to the remote ones (section 6.5)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from pfnviz.arrays import Integers
from pfnviz.engine.work import Done, Plan
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import fields
from pfnviz.studies.averaging.base import TOO_FEW
from pfnviz.studies.averaging.fresh import FreshPoints
from pfnviz.studies.base import Cell, StudyResult, common_datasets
from pfnviz.studies.setting_types import PredictorsSetting, SizesSetting, TruthSetting
from pfnviz.studies.settings import OnPredictors, OnSizes, OnTruth
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.studies.wording import CANNOT_TELL, counted, number, percent, readable

BANDS = {"nearest 60%": 0.6, "next 30%": 0.3, "next 9%": 0.09, "farthest 1%": 0.01}  # with their shares of x
EVERYWHERE = "all points"
SHARES = BANDS | {EVERYWHERE: 1.0}
QUANTITIES = {"bias2": "squared bias", "variance": "variance"}

_POOL = 20_000  # points whose quantiles are the bands' edges
_FEWEST_IN_A_BAND = 25  # over all pairs; an interval from fewer points would miss too often
_REMOTE_BAND = "farthest 1%"
_FAIR_SHARE = 0.5  # The remote band has about its share if its average is within this share of that over all x.


class Conclusion(NamedTuple):
    """Two comparisons of squared biases at the largest size."""

    remote: Comparison  # for the first predictor, that in the remote band against that over all x
    rival: Comparison | None  # that of the last predictor against that of the first, if there are several


@dataclass(frozen=True, kw_only=True)
class RemotePoints(OnTruth, OnSizes, OnPredictors):
    """Figure 1's averages over all x, split into the parts that come from central and from remote points.

    The points are sorted into `BANDS` by how far the truth's index, such as the sum of the features, lies from its
    median. For a squared bias or a variance v,

        E v(X) = the sum over the bands of E[v(X) 1{X is in the band}].

    Each pair of data sets gets 4 * `points_per_band` fresh test points, which fall into the bands by their shares.
    """

    predictors: PredictorsSetting = PredictorsSetting(("pfn", "localized(pfn, k=script)"))
    truth: TruthSetting = TruthSetting("sine(d=5)")
    sizes: SizesSetting = SizesSetting((1000, 4000))
    datasets: int = 100
    points_per_band: int = fields.whole(25, "Test points of a pair, divided by the four bands", 2, 200)

    takes_own_features = True

    @cached_property
    def averaging(self) -> FreshPoints:
        return FreshPoints(self.truth, self.datasets, self.seed, len(BANDS) * self.points_per_band)

    @cached_property
    def bands(self) -> Integers:
        """The place [pairs, m] of each test point's band among the `BANDS`."""
        pool = self.truth.index(self.truth.test_points(self.seed, _POOL))
        centre = np.median(pool)
        edges = np.quantile(np.abs(pool - centre), np.cumsum(list(BANDS.values()))[:-1])
        return np.searchsorted(edges, np.abs(self.averaging.index - centre))

    def plan(self) -> Plan:
        return {
            Cell(name, n): self.averaging.work(Predictions(predictor, self.truth, n, self.averaging.count, self.seed))
            for name, predictor in self.predictors.items()
            for n in self.sizes
        }

    def summarize(self, done: Done) -> "RemotePointsResult | None":
        ready = common_datasets(done)
        return RemotePointsResult(self, ready) if ready else None


@dataclass(frozen=True)
class RemotePointsResult(StudyResult):
    """The predictions on the data sets that all cells have. A `quantity` is "bias2" or "variance"."""

    study: RemotePoints
    done: Done

    tables = ("table", "ratios")

    def average(self, quantity: str, cell: Cell, band: str = EVERYWHERE) -> Estimate:
        """The average of `quantity` over all x, or within one of the `BANDS`: the band's part over its share."""
        averaging = self.study.averaging
        p1 = averaging.usable(self.done[cell]["p1"])
        if band == EVERYWHERE:
            return averaging.averages(p1)[quantity]
        parts = averaging.parts(quantity, p1, self.study.bands, len(BANDS))
        place = list(BANDS).index(band)
        average = estimates.combine(lambda by_band: by_band[..., place] / BANDS[band], parts)
        if len(parts.replicates) * averaging.count * BANDS[band] < _FEWEST_IN_A_BAND:
            return replace(average, replicates=average.replicates * np.nan)
        return average

    def last_over_first(self, quantity: str, band: str = EVERYWHERE) -> Estimate | None:
        """At the largest size, the last predictor's average over the first one's. None if the latter may be zero."""
        names = list(self.study.predictors)
        n = self.study.sizes[-1]
        last = self.average(quantity, Cell(names[-1], n), band)
        first = self.average(quantity, Cell(names[0], n), band)
        return estimates.ratio(last, first)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each quantity for each predictor and size, in each band and over all points."""
        rows = []
        for cell in self.done:
            for quantity in QUANTITIES:
                for band in SHARES:
                    rows.append((*cell, quantity, band, self.average(quantity, cell, band)))
        return estimates.table(rows, "predictor", "n", "quantity", "band")

    @cached_property
    def ratios(self) -> pd.DataFrame:
        """The last predictor's errors over the first one's at the largest size, in each band."""
        rows = []
        for quantity in QUANTITIES:
            for band in SHARES:
                if ratio := self.last_over_first(quantity, band):
                    rows.append((quantity, band, ratio))
        return estimates.table(rows, "quantity", "band")

    @property
    def numbers(self) -> pd.DataFrame:
        largest = self.table[self.table.n == self.study.sizes[-1]].drop(columns="n")
        return readable(largest.replace({"quantity": QUANTITIES}), "average", self.study.titles)

    @cached_property
    def conclusion(self) -> Conclusion:
        first, *others = self.study.predictors
        if not others:
            return Conclusion(self._remote(first), None)
        rival = decisions.by_ratio(self._bias2(others[-1]), self._bias2(first))
        return Conclusion(self._remote(first), rival)

    def _bias2(self, name: str, band: str = EVERYWHERE) -> Estimate:
        return self.average("bias2", Cell(name, self.study.sizes[-1]), band)

    def _remote(self, name: str) -> Comparison:
        whole = self._bias2(name)
        if not estimates.is_positive(whole):
            return Comparison.UNCLEAR
        return decisions.by_ratio(self._bias2(name, _REMOTE_BAND), whole, margin=_FAIR_SHARE)

    @property
    def answer(self) -> str:
        """Where the first predictor's bias lies, and whether the last predictor has less."""
        first, *others = self.study.predictors
        if np.isnan(self._bias2(first).se):
            return f"{CANNOT_TELL} where the bias lies, as {TOO_FEW}."
        remote, rival = self.conclusion
        if rival is None:
            return self._remote_share(first)
        sentences = [self._remote_share(first), self._rival(rival, others[-1], first)]
        if remote is Comparison.UNCLEAR and rival is not Comparison.UNCLEAR:
            sentences.reverse()  # what was found comes first
        return " ".join(sentences)

    def _rival(self, comparison: Comparison, name: str, baseline: str) -> str:
        rival = self.study.phrase(name)
        first = self.study.phrase(baseline)
        ratio = self.last_over_first("bias2")
        match comparison:
            case Comparison.LOWER:
                share = f", about {percent(max(ratio.value, 0))} as much" if ratio else ""
                return f"Over all points, {rival} has less squared bias than {first}{share}."
            case Comparison.HIGHER:
                factor = f", about {number(ratio.value)} times as much" if ratio else ""
                return f"Over all points, {rival} has more squared bias than {first}{factor}."
            case Comparison.ABOUT_EQUAL:
                return f"Over all points, {rival} has about as much squared bias as {first}."
            case Comparison.UNCLEAR:
                return f"{CANNOT_TELL} whether {rival} has less squared bias than {first}."

    @property
    def findings(self) -> list[str]:
        names = list(self.study.predictors)
        sentences = [self._remote_share(name) for name in names]
        if len(names) > 1:
            for quantity, label in QUANTITIES.items():
                if ratio := self.last_over_first(quantity):
                    sentences.append(
                        f"Over all points, the {label} of {self.study.phrase(names[-1])} is {ratio:.2f} times that of "
                        f"{self.study.phrase(names[0])}."
                    )
        return sentences + self.caveats

    def _remote_share(self, name: str) -> str:
        """How much of the squared bias at the largest size lies in the remote band."""
        phrase = self.study.phrase(name)
        opening = f"With {counted(self.study.sizes[-1], 'row')}, the most remote hundredth of the points carries"
        match self._remote(name):
            case Comparison.HIGHER:
                share = BANDS[_REMOTE_BAND] * self._bias2(name, _REMOTE_BAND).value / self._bias2(name).value
                return f"{opening} about {percent(min(share, 1))} of the squared bias of {phrase}."
            case Comparison.ABOUT_EQUAL:
                return f"{opening} only about its share of the squared bias of {phrase}."
            case Comparison.LOWER:
                return f"{opening} less than its share of the squared bias of {phrase}."
            case Comparison.UNCLEAR:
                if np.isnan(self._bias2(name, _REMOTE_BAND).se):
                    return f"{CANNOT_TELL} where the bias of {phrase} lies, as too few of its test points are remote."
                return f"{CANNOT_TELL} whether remote points carry more than their share of the bias of {phrase}."


STUDY = RemotePoints
