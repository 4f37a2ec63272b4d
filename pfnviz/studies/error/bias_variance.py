"""Squared bias and variance against n: the protocol of Figure 1 (section 6.5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan
from pfnviz.errors import InputError, whole_number
from pfnviz.stats import estimates, floors, rules, trends
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE
from pfnviz.studies import wording
from pfnviz.studies.averaging.base import QUANTITIES, TOO_FEW, Averaging
from pfnviz.studies.base import MIN_DATASETS, Cell, StudyResult
from pfnviz.studies.fields import MAX_DATASETS
from pfnviz.studies.setting_types import PredictorsSetting, Setting, SizesSetting, TestPointsSetting, TruthSetting
from pfnviz.studies.settings import OnPredictors, OnSizes, OverTestPoints
from pfnviz.studies.tasks.predictions import Predictions

_DATASETS = 100
_PAPERS_DATASETS = 500
_MAX_PREDICTIONS = 200_000_000  # all are kept in memory
_SLOPE_SPAN = 8  # slopes are fitted over the sizes within this factor of the largest
_LEVELS_OFF = "levels off"
_SINGLE_FITS = 5  # data sets whose predictions are listed one by one


class DatasetsSetting(Setting[int | None, int]):
    """A number of data sets. None stands for the usual one, which on shared points is the paper's."""

    label = "Simulated data sets"
    takes = (
        f"a whole number from {MIN_DATASETS} to {MAX_DATASETS:,}; "
        f"`None` gives {_DATASETS}, or {_PAPERS_DATASETS} on shared test points"
    )

    def convert(self, given: int | None, study: OverTestPoints) -> int:
        if given is not None:
            return whole_number("datasets", given, MIN_DATASETS, MAX_DATASETS)
        return _PAPERS_DATASETS if study.has_shared_points else _DATASETS


@dataclass(frozen=True, kw_only=True)
class BiasVariance(OverTestPoints, OnSizes, OnPredictors):
    """How a predictor's error splits into bias and variance as n grows (sections 5.1 and 6.5).

    Write q for the predicted P(Y=1) at a point x, given a data set of n rows, and p0 for the true one. With
    expectations over data sets,

        E (q - p0)^2  =  (E q - p0)^2  +  E (q - E q)^2
        mean squared error = squared bias + variance

    Each term is estimated without bias, and averaged over x as `OverTestPoints` says. With more than two classes,
    each term is half the sum over the classes.
    """

    predictors: PredictorsSetting = PredictorsSetting(("pfn", "localized(pfn, k=script)", "focused(pfn)"))
    truth: TruthSetting = TruthSetting("sine(d=5)", shown_d=8)
    sizes: SizesSetting = SizesSetting((50, 100, 250, 500, 1000, 2000, 4000))
    datasets: DatasetsSetting = DatasetsSetting(None)
    test_points: TestPointsSetting = TestPointsSetting(100, steps=(1, 10, 25, 50, 100, 400, 1000, 4000))

    takes_own_features = True
    takes_many_classes = True

    @classmethod
    def presets(cls) -> Sequence[Self]:
        """The default and the printed rule. The paper's protocol has the scaled rule too."""
        printed = ("pfn", "localized(pfn, k=paper)")
        with_scaled = (*printed, "localized(pfn, k=scaled)")
        return [
            cls(),
            cls(predictors=printed),
            cls(shared_points=True),
            cls(predictors=with_scaled, shared_points=True),
        ]

    def plan(self) -> Plan:
        self._check_memory()
        return {
            Cell(name, n): self.averaging.work(Predictions(predictor, self.truth, n, self.test_points, self.seed))
            for name, predictor in self.predictors.items()
            for n in self.sizes
        }

    def summarize(self, done: Done) -> "BiasVarianceResult | None":
        ready = {cell: arrays["p1"] for cell, arrays in done.items() if length(arrays) >= MIN_DATASETS}
        if not ready:
            return None
        predictions = {cell: self.averaging.usable(p1) for cell, p1 in ready.items()}
        return BiasVarianceResult(self, self.averaging, predictions)

    def _check_memory(self) -> None:
        total = self.datasets * self.averaging.count * len(self.sizes) * len(self.predictors)
        if self.truth.class_count > 2:
            total *= self.truth.class_count
        if total > _MAX_PREDICTIONS:
            raise InputError(
                f"That is {total:,} predictions, and the limit is {_MAX_PREDICTIONS:,}. "
                "Use fewer data sets, test points, sizes or predictors."
            )


@dataclass(frozen=True)
class BiasVarianceResult(StudyResult):
    """The predictions made so far, and the errors that follow from them.

    A cell is a predictor's name with a size n. During a run, some cells are missing, and some have more data sets
    than others. Wherever a method takes a `quantity`, that is a key of `QUANTITIES`.
    """

    study: BiasVariance
    averaging: Averaging  # the study's own, unless the predictions were made elsewhere
    predictions: dict[tuple[str, int], Floats]  # by cell, as `Predictions` gives them

    tables = ("table", "slopes", "differences", "test_point_spread", "points", "fits")

    # Estimates

    def sizes(self, name: str) -> list[int]:
        """The sizes at which predictor `name` has results."""
        return [n for other, n in self.predictions if other == name]

    def average(self, quantity: str, name: str, n: int) -> Estimate:
        """`quantity` for one cell, averaged over x."""
        datasets = len(self.predictions[name, n])
        return self._averages(name, n, datasets)[quantity]

    def has_intervals(self, name: str, n: int) -> bool:
        """Whether that cell has enough data sets for them."""
        return Cell(name, n) in self.predictions and not np.isnan(self.average("mse", name, n).se)

    def paired(self, quantity: str, cells: Sequence[tuple[str, int]]) -> list[Estimate]:
        """The average for each of `cells`, on the data sets that all of them have, so that they can be combined."""
        datasets = min(len(self.predictions[cell]) for cell in cells)
        return [self._averages(name, n, datasets)[quantity] for name, n in cells]

    def difference(self, quantity: str, name: str, baseline: str, n: int) -> Estimate:
        """The average of predictor `name` minus that of predictor `baseline`, paired over data sets."""
        pair = self.paired(quantity, [Cell(name, n), Cell(baseline, n)])
        return estimates.combine(np.subtract, *pair)

    def ratio(self, quantity: str, name: str, baseline: str, n: int) -> Estimate | None:
        """The average of predictor `name` over that of `baseline`, paired. It is None if the latter may be zero."""
        return estimates.ratio(*self.paired(quantity, [Cell(name, n), Cell(baseline, n)]))

    def floor(self, quantity: str, name: str) -> floors.Floor:
        """Whether the squared bias ("bias2") or the "variance" of predictor `name` levels off, by the audit's rule."""
        sizes = self.sizes(name)
        margins = floors.SQUARED_BIAS if quantity == "bias2" else floors.VARIANCE
        datasets = min(len(self.predictions[name, n]) for n in sizes)
        predictions = [self.predictions[name, n][:datasets] for n in sizes]
        errors = self.averaging.errors(quantity, predictions) if len(sizes) > 1 else None
        return floors.vanishes(sizes, errors, margins)

    def tail(self, name: str) -> list[int]:
        """The sizes over which slopes are fitted: the largest ones, and at least two if there are two."""
        sizes = self.sizes(name)
        return [n for n in sizes if n * _SLOPE_SPAN >= sizes[-1] or n in sizes[-2:]]

    def slope(self, name: str, quantity: str) -> Estimate | None:
        """The slope of log `quantity` on log n over the `tail`. It is None if the quantity may be zero there."""
        sizes = self.tail(name)
        if not sizes:
            return None
        averages = self.paired(quantity, [Cell(name, n) for n in sizes])
        return estimates.slope(sizes, averages)

    @cached_property
    def _known_averages(self) -> dict[tuple[str, int, int], dict[str, Estimate]]:
        """What `_averages` has answered, by its arguments. Tables, findings and figures all ask for the same."""
        return {}

    def _averages(self, name: str, n: int, datasets: int) -> dict[str, Estimate]:
        """Every quantity on a cell's first `datasets` data sets, averaged over x."""
        key = (name, n, datasets)
        if key not in self._known_averages:
            self._known_averages[key] = self.averaging.averages(self.predictions[name, n][:datasets])
        return self._known_averages[key]

    # Tables

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each cell, with every quantity and its standard error."""
        rows = []
        for (name, n), p1 in self.predictions.items():
            averages = {quantity: self.average(quantity, name, n) for quantity in QUANTITIES}
            rows.append({"predictor": name, "n": n, **estimates.columns(averages), "datasets": len(p1)})
        return pd.DataFrame(rows)

    @cached_property
    def slopes(self) -> pd.DataFrame:
        """Log-log slopes. A quantity that may be zero at one of the sizes has no row."""
        rows = []
        for name in self.study.predictors:
            sizes = self.tail(name)
            for quantity in QUANTITIES:
                slope = self.slope(name, quantity)
                if slope is not None:
                    rows.append((name, quantity, sizes[0], sizes[-1], *slope.interval))
        return pd.DataFrame(rows, columns=["predictor", "quantity", "n_from", "n_to", "slope", "se", "low", "high"])

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each predictor minus the first, paired over data sets."""
        baseline = next(iter(self.study.predictors))
        rows = []
        for name, n in self.predictions:
            if name == baseline or Cell(baseline, n) not in self.predictions:
                continue
            for quantity in QUANTITIES:
                difference = self.difference(quantity, name, baseline, n)
                rows.append((name, baseline, n, quantity, *difference.interval))
        columns = ["predictor", "baseline", "n", "quantity", "difference", "se", "low", "high"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def test_point_spread(self) -> pd.DataFrame:
        """How much each cell's squared bias depends on which test points were drawn."""
        ranges = np.array([self.averaging.spread(p1) for p1 in self.predictions.values()])  # [cells, 2]
        return self.table[["predictor", "n", "bias2"]].assign(low=ranges[:, 0], high=ranges[:, 1])

    @property
    def points(self) -> pd.DataFrame:
        """`by_point` for every cell."""
        return pd.concat([self.by_point(name, n) for name, n in self.predictions], ignore_index=True)

    @property
    def fits(self) -> pd.DataFrame:
        """`single_fits` for every cell."""
        return pd.concat([self.single_fits(name, n) for name, n in self.predictions], ignore_index=True)

    def by_point(self, name: str, n: int) -> pd.DataFrame:
        """The mean prediction and every quantity, at each shared test point or in each group of fresh ones."""
        return _with_labels(self.averaging.by_point(self.predictions[name, n]), name, n)

    def single_fits(self, name: str, n: int) -> pd.DataFrame:
        """The predictions from each of the first few data sets, at each of its test points."""
        truth = self.study.truth
        frames = []
        for dataset, p1 in enumerate(self.predictions[name, n][:_SINGLE_FITS]):
            points = self.averaging.points_of(dataset)
            rows = pd.DataFrame({"index": truth.index(points), "p0": truth.p1(points)})
            frames.append(_with_labels(rows, name, n).assign(dataset=dataset, p1=self.averaging.of_class_1(p1)))
        return pd.concat(frames)

    # Sentences

    @property
    def answer(self) -> str:
        """What becomes of the first predictor's bias and variance, and whether another predictor does better."""
        first, *others = [name for name in self.study.predictors if self.sizes(name)]
        title = self.study.title(first)
        n = self.sizes(first)[-1]
        bias = self._fate("bias2", first)
        variance = self._fate("variance", first)
        where = " at the shared test points" if self.study.has_shared_points else ""
        if not self.has_intervals(first, n):
            return f"{wording.CANNOT_TELL} whether the bias of {title} levels off, as {TOO_FEW}."
        if bias is None:
            opening = f"{wording.CANNOT_TELL} from sizes up to {n:,} whether the bias of {title} levels off{where}."
        elif variance is None:
            opening = f"Up to n = {n:,}{where}, the bias of {title} {bias}."
        else:
            opening = f"Up to n = {n:,}{where}, the variance of {title} {variance}, and its bias {bias}."
        rivals = [name for name in others if self.has_intervals(name, n)]
        if not rivals:
            return opening
        falling = [f"“{self.study.title(name)}”" for name in rivals if self._still_loses_bias(name)]
        best = self._best_rival(rivals, first, n)
        if bias == _LEVELS_OFF and falling:
            return f"{opening} The bias keeps falling for {wording.listed(falling)}; {best[0].lower()}{best[1:]}"
        return f"{opening} {best}"

    def _still_loses_bias(self, name: str) -> bool:
        """Whether the squared bias clearly falls over the last stretch of sizes."""
        sizes = trends.last_stretch(self.sizes(name))
        slope = estimates.slope(sizes, self.paired("bias2", [Cell(name, n) for n in sizes]))
        return slope is not None and slope.high < 0

    def _fate(self, quantity: str, name: str) -> str | None:
        """The verdict of `floor` as a verb. It is None if that is inconclusive."""
        verdict = self.floor(quantity, name).verdict
        if verdict == INCONCLUSIVE:
            return None
        if verdict == DISAGREES:
            return _LEVELS_OFF
        slope = self.slope(name, quantity)
        return "keeps falling" if slope is not None and slope.high < 0 else "becomes negligible"

    def _best_rival(self, rivals: Sequence[str], baseline: str, n: int) -> str:
        """A sentence on the one of the `rivals` that has the least error at size n."""
        best = min(rivals, key=lambda name: self.average("mse", name, n).value)
        ratio = self.ratio("mse", best, baseline, n)
        if ratio is None or rules.is_clearly_smaller("the error", ratio).verdict != AGREES:
            return "No other predictor here has a clearly smaller error at that size."
        share = wording.percent(ratio.value)
        return f"With “{self.study.title(best)}”, the squared error falls to {share} of the first predictor's."

    @property
    def numbers(self) -> pd.DataFrame:
        """Each predictor at its largest size."""
        last = self.table.groupby("predictor", sort=False).tail(1)
        return wording.readable(last, titles=self.study.titles)

    @property
    def findings(self) -> list[str]:
        names = [name for name in self.study.predictors if self.sizes(name)]
        baseline = names[0]
        sentences = []
        for name in names:
            text = f"{self.study.title(name)}: {self.trend(name)}"
            n = self.sizes(name)[-1]
            if name != baseline and self.has_intervals(name, n) and self.has_intervals(baseline, n):
                text += f" {self._comparison(name, baseline, n)}"
            sentences.append(text)
        return sentences + self.caveats

    def trend(self, name: str) -> str:
        """Where a predictor's squared bias and variance end, and their slopes. The text follows a colon."""
        sizes = self.tail(name)
        n = sizes[-1]
        bias2 = self.average("bias2", name, n)
        variance = self.average("variance", name, n)
        text = f"at n = {n:,}, squared bias is {wording.level(bias2)} and variance is {wording.level(variance)}."
        clauses = []
        for quantity in ("bias2", "variance"):
            slope = self.slope(name, quantity)
            if slope is not None:
                clauses.append(f"{QUANTITIES[quantity]} has slope {slope.value:z.2f} ± {slope.margin:.2f}")
        if clauses:
            text += f" From n = {sizes[0]:,}, {' and '.join(clauses)}."
        return text

    def _comparison(self, name: str, baseline: str, n: int) -> str:
        bias2, variance, mse = (
            f"{label} is {_higher_or_lower(self.difference(quantity, name, baseline, n))}"
            for quantity, label in QUANTITIES.items()
        )
        return f"Against {self.study.title(baseline)} at n = {n:,}, {bias2}, {variance} and {mse}."


def _with_labels(rows: pd.DataFrame, name: str, n: int) -> pd.DataFrame:
    """`rows`, one for each point, behind the columns predictor, n and point."""
    labels = pd.DataFrame({"predictor": name, "n": n, "point": range(len(rows))})
    return labels.join(rows)


def _higher_or_lower(difference: Estimate) -> str:
    if difference.low <= 0 <= difference.high:
        return "not clearly different"
    direction = "higher" if difference.value > 0 else "lower"
    return f"{direction} by {estimates.plus_minus(abs(difference.value), difference.margin)}"


STUDY = BiasVariance
