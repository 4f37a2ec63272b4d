"""How often a predictor's own error bars hold the truth. `intervals.py` builds them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Booleans, Floats
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.predictors.base import Predictor
from pfnviz.priors.histogram import Histogram
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import LEVEL, Estimate, Interval
from pfnviz.studies import fields, wording
from pfnviz.studies.averaging.base import TOO_FEW
from pfnviz.studies.base import MIN_DATASETS, Cell, StudyResult
from pfnviz.studies.fields import MAX_DATASETS
from pfnviz.studies.localizing.intervals import (
    MOST_UPDATES,
    SPANS,
    ErrorBars,
    OwnErrorBars,
    PosteriorCoverage,
    Updates,
)
from pfnviz.studies.setting_types import PredictorsSetting, SizesSetting, TestPointsSetting, TruthSetting
from pfnviz.studies.settings import OnPredictors, OnSizes, OverTestPoints

CONTROL = "Exact posterior on its own prior"
TOLERANCE = 0.03  # coverage that falls short of the level by no more than this keeps the promise
_TOO_WIDE = 0.2  # bars overstate the error if they claim more than this share on top of it
_LEAST_CONTROL = 0.9  # if the control covers less, the method itself fails at that size


class Promise(Enum):
    """Whether a predictor's error bars hold the truth as often as they say."""

    BROKEN = "broken"
    KEPT = "kept"
    KEPT_BY_WIDTH = "kept, by bars that overstate the error"
    UNCLEAR = "unclear"


_ON_OTHER_BARS = {
    Promise.BROKEN: "the bars {also}miss too often for {names}",
    Promise.KEPT: "the bars {also}keep their promise for {names}",
    Promise.KEPT_BY_WIDTH: "the bars are {also}safe but too wide for {names}",
    Promise.UNCLEAR: "this run cannot tell for {names}",
}


@dataclass(frozen=True)
class Control:
    """The label of the control at one size."""

    n: int


@dataclass(frozen=True, kw_only=True)
class Coverage(OverTestPoints, OnSizes, OnPredictors):
    """The share of test points at which a predictor's 95% interval holds the true P(Y=1 | x), against n.

    The interval is g_n ± t √(V / n), around the prediction g_n. V comes from a number of `updates` of the
    prediction, which each `span` a "block" of rows or a single "row", and t is Student's quantile. This is not
    part of the paper. It shows what the bias of section 6.5 does to an error bar. A predictor that has error bars
    of its own, such as `corrected(pfn)`, is judged by those.

    The control is the exact posterior of the prior `histogram`, with a new truth from that prior for each of its
    `control_datasets`. `OverTestPoints` says how the predictors' shares are averaged over x.
    """

    predictors: PredictorsSetting = PredictorsSetting(("pfn", "focused(pfn)", "corrected(pfn)"))
    truth: TruthSetting = TruthSetting("sine(d=5)", shown_d=8)
    sizes: SizesSetting = SizesSetting((250, 1000, 4000))
    updates: int = fields.whole(12, "Updates behind each interval", 1, MOST_UPDATES, steps=(4, 8, 12, 24, 48))
    span: str = fields.choice("block", "Each update adds", SPANS)
    datasets: int = 20
    control_datasets: int = fields.whole(1000, "Data sets for the control", MIN_DATASETS, MAX_DATASETS)
    test_points: TestPointsSetting = TestPointsSetting(200, steps=(10, 50, 200, 1000))

    takes_own_features = True

    smallest_size: ClassVar[int] = 2

    @classmethod
    def presets(cls) -> Sequence[Self]:
        return [cls(), cls.with_little_bias()]

    @classmethod
    def with_little_bias(cls) -> Self:
        return cls(predictors=("pfn",), truth="linear(d=5)", sizes=(250, 1000))

    @cached_property
    def chosen_updates(self) -> Updates:
        return Updates(self.updates, self.span)

    def plan(self) -> Plan:
        plan: dict[Cell | Control, Work] = {}
        for n in self.sizes:
            control = PosteriorCoverage(Histogram(), n, self.chosen_updates, self.seed)
            plan[Control(n)] = Work(control, self.control_datasets)
            for name, predictor in self.predictors.items():
                plan[Cell(name, n)] = self.averaging.work(self._task(predictor, n))
        return plan

    def _task(self, predictor: Predictor, n: int) -> ErrorBars | OwnErrorBars:
        if predictor.has_error_bars:
            return OwnErrorBars(predictor, self.truth, n, self.test_points, self.seed)
        return ErrorBars(predictor, self.truth, n, self.test_points, self.chosen_updates, self.seed)

    def summarize(self, done: Done) -> "CoverageResult | None":
        """The result covers the sizes at which the control and every predictor have enough data sets."""
        waiting = {label.n for label, arrays in done.items() if length(arrays) < MIN_DATASETS}
        ready = {label: arrays for label, arrays in done.items() if label.n not in waiting}
        return CoverageResult(self, ready) if ready else self._first_glimpse(done)

    def _first_glimpse(self, done: Done) -> "CoverageResult | None":
        """Before any size is complete, the quicker predictors at the smallest size."""
        n = self.sizes[0]
        ready = {label: arrays for label, arrays in done.items() if label.n == n and length(arrays) >= MIN_DATASETS}
        pairs = tuple((name, predictor) for name, predictor in self.predictors.items() if Cell(name, n) in ready)
        if not pairs or Control(n) not in ready:
            return None
        quicker = replace(self.predictors, pairs=pairs)
        return CoverageResult(self.with_settings(predictors=quicker), ready)


@dataclass(frozen=True)
class CoverageResult(StudyResult):
    """The intervals made so far. During a run, some sizes are missing, and cells differ in their data sets."""

    study: Coverage
    done: Done

    tables = ("table", "widths", "intervals")

    # Estimates

    @property
    def sizes(self) -> list[int]:
        """The sizes that have results."""
        return [n for n in self.study.sizes if Control(n) in self.done]

    @property
    def cells(self) -> list[Cell]:
        return [Cell(name, n) for name in self.study.predictors for n in self.sizes]

    def has_own_bars(self, name: str) -> bool:
        return self.study.predictors[name].has_error_bars

    def _values(self, cell: Cell, field: str) -> Floats:
        """One of the cell's arrays, [data sets, m]."""
        return self.study.averaging.usable(self.done[cell][field])

    def _ends(self, cell: Cell) -> tuple[Floats, Floats]:
        """The lower and the upper ends of the intervals, each as [data sets, m]."""
        if self.has_own_bars(cell.name):
            return self._values(cell, "low"), self._values(cell, "high")
        return self.study.chosen_updates.interval(self._values(cell, "p1"), self._values(cell, "variance"), cell.n)

    def _covered(self, cell: Cell) -> Booleans:
        """Whether each interval holds the truth, as [data sets, m]."""
        low, high = self._ends(cell)
        p0 = self.study.averaging.p0(len(low))
        return (low <= p0) & (p0 <= high)

    def coverage(self, cell: Cell | Control) -> Interval:
        """The share of test points whose interval holds the truth."""
        if isinstance(cell, Control):
            return _as_share(estimates.mean(self.done[cell]["covered"]))
        return _as_share(self.study.averaging.mean(self._covered(cell).mean(axis=1)))

    def spreads(self, cell: Cell) -> dict[str, Estimate]:
        """Three roots of a mean over the test points, which would be equal for an honest and unbiased predictor.

        "claimed" is that of the claimed variance, "spread" that of the variance over data sets, and "error" that of
        the squared error.
        """
        averaging = self.study.averaging
        actual = averaging.averages(self._values(cell, "p1"))
        squares = {
            "claimed": averaging.mean(self._values(cell, "variance").mean(axis=1, dtype=float)),
            "spread": actual["variance"],
            "error": actual["mse"],
        }
        return {quantity: estimates.combine(_root, square) for quantity, square in squares.items()}

    # Tables

    @cached_property
    def table(self) -> pd.DataFrame:
        """The coverage of each predictor and of the control: predictor, n and datasets; value, se, low and high."""
        rows = [(cell.name, cell.n, len(self._values(cell, "p1")), self.coverage(cell)) for cell in self.cells]
        rows += [(CONTROL, n, length(self.done[Control(n)]), self.coverage(Control(n))) for n in self.sizes]
        return estimates.table(rows, "predictor", "n", "datasets")

    @cached_property
    def widths(self) -> pd.DataFrame:
        """The claimed standard deviation, the true one and the actual error, for each predictor and size."""
        rows = []
        for cell in self.cells:
            for quantity, estimate in self.spreads(cell).items():
                rows.append((cell.name, cell.n, quantity, estimate))
        return estimates.table(rows, "predictor", "n", "quantity")

    @cached_property
    def intervals(self) -> pd.DataFrame:
        """The interval at each test point, on the first data set. `index` is what figures draw the point against."""
        truth = self.study.truth
        points = self.study.averaging.points_of(0)
        frames = []
        for cell in self.cells:
            low, high = self._ends(cell)
            columns = {
                "predictor": cell.name,
                "n": cell.n,
                "index": truth.index(points),
                "p0": truth.p1(points),
                "p1": self.done[cell]["p1"][0],
                "low": low[0],
                "high": high[0],
                "covered": self._covered(cell)[0],
            }
            frames.append(pd.DataFrame(columns))
        return pd.concat(frames, ignore_index=True)

    @property
    def numbers(self) -> pd.DataFrame:
        rows = []
        for cell in self.cells:
            spreads = self.spreads(cell)
            row = self._row_of_numbers(self.study.title(cell.name), cell)
            row["claimed error"] = _with_margin(spreads["claimed"])
            row["actual error"] = _with_margin(spreads["error"])
            rows.append(row)
        rows += [self._row_of_numbers(CONTROL, Control(n)) for n in self.sizes]
        return pd.DataFrame(rows).fillna("")

    def _row_of_numbers(self, title: str, cell: Cell | Control) -> dict[str, str]:
        coverage = self.coverage(cell)
        interval = "too few data sets" if np.isnan(coverage.se) else f"{coverage.low:.1%} to {coverage.high:.1%}"
        return {
            "predictor": title,
            "n": f"{cell.n:,}",
            "coverage": f"{coverage.value:.1%}",
            "95% interval": interval,
        }

    # Sentences

    @cached_property
    def conclusion(self) -> dict[str, Promise]:
        """What becomes of each predictor's promise at the largest size, by its name."""
        return {name: self._promise(Cell(name, self.sizes[-1])) for name in self.study.predictors}

    def _promise(self, cell: Cell) -> Promise:
        """The ends of the coverage's interval decide, as they hold an exact bound where its standard error is zero."""
        if self._updates_fail(cell):
            return Promise.UNCLEAR
        coverage = self.coverage(cell)
        if coverage.high < LEVEL - TOLERANCE:
            return Promise.BROKEN
        if coverage.low >= LEVEL - TOLERANCE:
            spreads = self.spreads(cell)
            width = decisions.by_ratio(spreads["claimed"], spreads["error"], margin=_TOO_WIDE)
            return Promise.KEPT_BY_WIDTH if width is Comparison.HIGHER else Promise.KEPT
        return Promise.UNCLEAR

    def _updates_fail(self, cell: Cell) -> bool:
        """Whether the cell's bars come from updates, and those fail even the control at that size."""
        return not self.has_own_bars(cell.name) and self.coverage(Control(cell.n)).high < _LEAST_CONTROL

    @property
    def answer(self) -> str:
        """The first predictor on which the run decides leads, and the others follow without numbers."""
        decided = [name for name, promise in self.conclusion.items() if promise is not Promise.UNCLEAR]
        leader = next(iter(decided or self.conclusion))
        opening = self._answer_on(Cell(leader, self.sizes[-1]))
        clauses = []
        for promise, clause in _ON_OTHER_BARS.items():
            names = [name for name in self.conclusion if name != leader and self.conclusion[name] is promise]
            if names:
                also = "also " if promise is self.conclusion[leader] else ""
                phrases = wording.listed([self.study.phrase(name) for name in names])
                clauses.append(clause.format(also=also, names=phrases))
        if not decided or not clauses:
            return opening
        others = ", and ".join(clauses)
        return f"{opening} {others[0].upper()}{others[1:]}."

    def _answer_on(self, cell: Cell) -> str:
        phrase = self.study.phrase(cell.name)
        coverage = self.coverage(cell)
        measured = (
            f"with {cell.n:,} rows, its {LEVEL:.0%} error bars hold the truth at {wording.percent(coverage.value)} of "
            "the test points"
        )
        match self.conclusion[cell.name]:
            case Promise.BROKEN:
                return f"No, not for {phrase}: {measured}."
            case Promise.KEPT:
                return f"Yes, for {phrase}: {measured}."
            case Promise.KEPT_BY_WIDTH:
                return f"For {phrase} it is safe but too wide: {measured}."
            case Promise.UNCLEAR if self._updates_fail(cell):
                return f"{wording.CANNOT_TELL} with {cell.n:,} rows, as even an exact posterior's bars miss too often."
            case Promise.UNCLEAR if np.isnan(coverage.se):
                return f"{wording.CANNOT_TELL} whether the error bars keep their promise, as {TOO_FEW}."
            case Promise.UNCLEAR:
                return f"{wording.CANNOT_TELL} for {phrase}: {measured}, an uncertain estimate."

    @property
    def findings(self) -> list[str]:
        sentences = []
        for name in self.study.predictors:
            by_size = self._by_size([Cell(name, n) for n in self.sizes])
            bars = "own bars" if self.has_own_bars(name) else "bars"
            sentences.append(f"The {bars} of {self.study.phrase(name)} hold the truth at {by_size}.")
            sentences.append(self._finding_on_width(name))
        by_size = self._by_size([Control(n) for n in self.sizes])
        sentences.append(
            f"The control is an exact posterior, on truths drawn from its own prior. Its bars hold them at {by_size}."
        )
        return sentences + self.caveats

    def _by_size(self, cells: list[Cell | Control]) -> str:
        return wording.listed([f"{wording.percent(self.coverage(cell).value)} for n = {cell.n:,}" for cell in cells])

    def _finding_on_width(self, name: str) -> str:
        n = self.sizes[-1]
        spreads = self.spreads(Cell(name, n))
        claimed = wording.number(spreads["claimed"].value)
        spread = wording.number(spreads["spread"].value)
        error = wording.number(spreads["error"].value)
        return (
            f"With {n:,} rows it claims a standard deviation of {claimed}. Over data sets, its predictions have a "
            f"standard deviation of {spread} and a root mean squared error of {error}."
        )


def _as_share(estimate: Estimate) -> Interval:
    """A mean of R independent shares, with an interval that stays within [0, 1].

    Where every share is 1, Student's interval has no width, although R of them prove little. The exact binomial
    bound then takes its place, and likewise where every share is 0.
    """
    mean = estimate.interval
    if np.isnan(mean.se):
        return mean
    bound = ((1 - LEVEL) / 2) ** (1 / len(estimate.replicates))
    if mean.value == 1:
        return mean._replace(low=bound)
    if mean.value == 0:
        return mean._replace(high=1 - bound)
    return mean._replace(low=max(mean.low, 0), high=min(mean.high, 1))


def _root(square: Floats) -> Floats:
    return np.sqrt(np.maximum(square, 0))  # rounding can take a variance of zero below it


def _with_margin(estimate: Estimate) -> str:
    return estimates.plus_minus(estimate.value, estimate.margin)


STUDY = Coverage
