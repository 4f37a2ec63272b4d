"""Where a predictor's error lies, from the central test points to the remote ones (section 6.5)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Integers
from pfnviz.engine.work import Done, Plan
from pfnviz.stats import estimates, rules
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import AGREES
from pfnviz.studies import fields
from pfnviz.studies.averaging.base import TOO_FEW
from pfnviz.studies.averaging.fresh import FreshPoints
from pfnviz.studies.base import Cell, StudyResult, common_datasets
from pfnviz.studies.setting_types import PredictorsSetting, SizesSetting, TruthSetting
from pfnviz.studies.settings import OnPredictors, OnSizes, OnTruth
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.studies.wording import CANNOT_TELL, number, percent, readable

BANDS = {"nearest 60%": 0.6, "next 30%": 0.3, "next 9%": 0.09, "farthest 1%": 0.01}  # with their shares of x
EVERYWHERE = "all points"
SHARES = BANDS | {EVERYWHERE: 1.0}
QUANTITIES = {"bias2": "squared bias", "variance": "variance"}

_POOL = 20_000  # points whose quantiles are the bands' edges
_FEWEST_IN_A_BAND = 25  # over all pairs; an interval from fewer points would miss too often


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
        """`last_over_first` for each quantity and band, where it can be estimated."""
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

    @property
    def answer(self) -> str:
        """Whether the last predictor has less bias than the first. For one alone, where its bias lies."""
        names = list(self.study.predictors)
        first = self.study.title(names[0])
        last = self.study.title(names[-1])
        n = self.study.sizes[-1]
        if np.isnan(self.average("bias2", Cell(names[0], n)).se):
            return f"{CANNOT_TELL} where the bias lies, as {TOO_FEW}."
        if len(names) == 1:
            return self._remote_share(names[0])
        ratio = self.last_over_first("bias2")
        has_less = rules.is_clearly_smaller("the ratio", ratio).verdict == AGREES
        if ratio is None or not (has_less or ratio.low > 1):
            return f"{CANNOT_TELL} whether {last} has less bias than {first} with {n:,} rows."
        return (
            f"Over all points, “{last}” has {'less' if has_less else 'more'} bias than “{first}”. "
            f"With {n:,} rows, its squared bias is {number(ratio.value)} times as large."
        )

    @property
    def findings(self) -> list[str]:
        names = list(self.study.predictors)
        sentences = [self._remote_share(name) for name in names]
        if len(names) > 1:
            for quantity, label in QUANTITIES.items():
                if ratio := self.last_over_first(quantity):
                    sentences.append(
                        f"Over all points, the {label} of {self.study.title(names[-1])} is {ratio:.2f} times that of "
                        f"{self.study.title(names[0])}."
                    )
        return sentences + self.caveats

    def _remote_share(self, name: str) -> str:
        """How much of the squared bias at the largest size lies in the last band."""
        cell = Cell(name, self.study.sizes[-1])
        title = self.study.title(name)
        band, share = list(BANDS.items())[-1]
        remote = self.average("bias2", cell, band)
        whole = self.average("bias2", cell)
        if np.isnan(remote.se):
            return f"{CANNOT_TELL} where the bias of {title} lies, as too few of its test points are remote."
        if not estimates.is_positive(whole):
            return f"{CANNOT_TELL} where the bias of {title} lies, as it may be zero."
        carried = percent(float(np.clip(share * remote.value / whole.value, 0, 1)))
        return f"With {cell.n:,} rows, the {band} of points carry about {carried} of the squared bias of {title}."


STUDY = RemotePoints
