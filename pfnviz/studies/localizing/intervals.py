"""Intervals for P(Y=1 | x), built from how a predictor's answer moved as the rows came in.

Write g_k for the prediction from the first k rows. If the predictor is Bayesian, the posterior of P(Y=1 | x) is
close to normal, with mean g_n and variance V / n. Here V is the mean of k² (g_k - g_(k-1))² over k (Fortini and
others, arXiv 2602.04596). All n prefixes would cost n passes, so V is estimated from a few *updates*.

An update goes from a rows to b rows. The steps of a Bayesian predictor are uncorrelated, so the update's variance
is the sum of V / k² over its steps, which is about V (1/a - 1/b). Each update therefore gives the estimate

    (g_b - g_a)² / (1/a - 1/b)

For a single row, that is k (k - 1) (g_k - g_(k-1))².
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Arrays, Floats, Integers
from pfnviz.engine.seeds import stream
from pfnviz.errors import one_of, whole_number
from pfnviz.predictors.base import Context, Predictor
from pfnviz.predictors.ppd import Ppd
from pfnviz.priors.base import Prior
from pfnviz.stats import estimates
from pfnviz.studies.tasks.predictions import as_array, count_of, drawing_seconds
from pfnviz.truths.base import TruthModel

SPANS = {"block": "A block of rows", "row": "A single row"}  # what one update adds
MOST_UPDATES = 10_000


@dataclass(frozen=True)
class Updates:
    """Which updates estimate V.

    The n rows are cut into `count` + 1 equal blocks, and an update ends with each block but the first. It adds
    the whole block if `span` is "block", and only the block's last row if `span` is "row".
    """

    count: int
    span: str

    stored_name = "studies.intervals.Updates"

    def __post_init__(self) -> None:
        whole_number("updates", self.count, 1, MOST_UPDATES)
        one_of("span", self.span, SPANS)

    def bounds(self, n: int) -> tuple[Integers, Integers]:
        """The numbers of rows before and after each update. There are at most n - 1 updates."""
        blocks = min(self.count + 1, n)
        block_ends = np.arange(1, blocks + 1) * n // blocks
        after = block_ends[1:]
        before = block_ends[:-1] if self.span == "block" else after - 1
        return before, after

    def prefixes(self, n: int) -> list[int]:
        """The rising numbers of rows at which the predictor is asked. The last is n."""
        return np.union1d(*self.bounds(n)).tolist()

    def measure(self, predictor: Predictor, context: Context, points: Floats) -> tuple[Floats, Floats]:
        """The prediction g_n and the variance V / n, each as [B, m], at `points` [m, d]."""
        before, after = self.bounds(context.n)
        prefixes = self.prefixes(context.n)
        p1 = predictor.p1_by_size(context, points, prefixes)  # [prefixes, B, m]
        moves = p1[np.searchsorted(prefixes, after)] - p1[np.searchsorted(prefixes, before)]  # [updates, B, m]
        scales = 1 / (1 / before - 1 / after)
        v = (scales[:, None, None] * moves**2).mean(axis=0)
        return p1[-1], v / context.n

    def interval(self, p1: Floats, variance: Floats, n: int) -> tuple[Floats, Floats]:
        """The ends of the 95% interval, within [0, 1].

        V is a mean of a few squares, so the quantile is Student's, with a degree of freedom for each update.
        """
        _, after = self.bounds(n)
        half_width = estimates.margin(np.sqrt(variance), len(after) + 1)
        return np.clip(p1 - half_width, 0, 1), np.clip(p1 + half_width, 0, 1)

    def seconds(self, predictor: Predictor, n: int, m: int, d: int) -> float:
        """A rough time of `measure` for one data set."""
        if predictor.sizes_share_work:
            return predictor.seconds(n, m, d) + 1e-5 * self.count
        return sum(predictor.seconds(prefix, m, d) for prefix in self.prefixes(n))


@dataclass(frozen=True)
class ErrorBars:
    """Index r gives the prediction and its claimed variance, from the first n rows of the truth's data set r.

    The arrays "p1" (g_n) and "variance" (V / n) are [indices, m].
    """

    predictor: Predictor
    truth: TruthModel
    n: int
    points: Floats | int  # [m, d], or how many of the truth's test points
    updates: Updates
    seed: int

    stored_name = "studies.intervals.ErrorBars"
    stored_version: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self.predictor.check(d=self.truth.d)

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, indices, self.n)
        points = as_array(self.points, self.truth, self.seed)
        p1, variance = self.updates.measure(self.predictor, context, points)
        return {"p1": p1.astype(np.float32), "variance": variance.astype(np.float32)}

    def seconds(self, count: int) -> float:
        d = self.truth.d
        measuring = self.updates.seconds(self.predictor, self.n, count_of(self.points), d)
        return count * (drawing_seconds(self.n, d) + measuring)


@dataclass(frozen=True)
class OwnErrorBars:
    """Index r gives the predictor's own 95% intervals, from the first n rows of the truth's data set r.

    The arrays "p1", "variance", "low" and "high" are [indices, m].
    """

    predictor: Predictor  # one that `has_error_bars`
    truth: TruthModel
    n: int
    points: Floats | int  # [m, d], or how many of the truth's test points
    seed: int

    stored_name = "studies.intervals.OwnErrorBars"
    stored_version: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self.predictor.check(d=self.truth.d)

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, indices, self.n)
        bars = self.predictor.error_bars(context, as_array(self.points, self.truth, self.seed))
        return {name: values.astype(np.float32) for name, values in bars._asdict().items()}

    def seconds(self, count: int) -> float:
        d = self.truth.d
        return count * (drawing_seconds(self.n, d) + self.predictor.seconds(self.n, count_of(self.points), d))


@dataclass(frozen=True)
class PosteriorCoverage:
    """Index r draws a truth from the prior and n rows from that truth, and gives them to the prior's own posterior.

    The array "covered" [indices] is the share of test points at which the interval holds the drawn truth.
    """

    prior: Prior
    n: int
    updates: Updates
    seed: int

    stored_name = "studies.intervals.PosteriorCoverage"
    stored_version: ClassVar[int] = 1
    points: ClassVar[int] = 32

    def __call__(self, indices: range) -> Arrays:
        return {"covered": np.array([self._covered(index) for index in indices], dtype=np.float32)}

    def _covered(self, index: int) -> float:
        truth = self.prior.draw(stream(self.seed, "prior", index), 1)
        context = Context.draw(truth, self.seed, [index], self.n)
        points = truth.draw_features(stream(self.seed, "test points", index), self.points)
        p1, variance = self.updates.measure(Ppd(self.prior), context, points)
        low, high = self.updates.interval(p1, variance, self.n)
        p0 = truth.p1(points)
        return float(np.mean((low <= p0) & (p0 <= high)))

    def seconds(self, count: int) -> float:
        measuring = self.updates.seconds(Ppd(self.prior), self.n, self.points, 1)
        return count * (4e-4 + drawing_seconds(self.n, 1) + measuring)
