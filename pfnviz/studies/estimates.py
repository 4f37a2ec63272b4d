"""Estimates with their errors over data sets, by the jackknife.

Leaving out one whole data set at a time respects that test points, sizes and predictors share
their data sets, so differences come out paired and slopes get honest intervals. It draws nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit

from pfnviz.arrays import Floats

LEVEL = 0.95


@dataclass(frozen=True)
class Estimate:
    """A statistic (a number or an array) on all R data sets, and on each R - 1 of them."""

    value: Any
    replicates: Floats  # [R, ...]

    @property
    def se(self) -> Any:
        return np.sqrt((len(self.replicates) - 1) * (self.replicates - self.replicates[0]).var(axis=0))

    @property
    def margin(self) -> Any:
        """Half the width of the 95% interval."""
        return margin(self.se, len(self.replicates))

    @property
    def low(self) -> Any:
        return self.value - self.margin

    @property
    def high(self) -> Any:
        return self.value + self.margin

    def averaged(self) -> "Estimate":
        """The mean over the last axis, such as the test points."""
        return Estimate(self.value.mean(-1), self.replicates.mean(-1))

    def __format__(self, style: str) -> str:
        return f"{self.value:{style}} (95% interval {self.low:{style}} to {self.high:{style}})"


def margin(se: Any, datasets: Any) -> Any:
    """Half the width of Student's 95% interval."""
    return stdtrit(datasets - 1, (1 + LEVEL) / 2) * se


def combine(function: Callable[..., Any], *estimates: Estimate) -> Estimate:
    """An elementwise function of estimates made on the same data sets."""
    return Estimate(function(*(e.value for e in estimates)), function(*(e.replicates for e in estimates)))


def mean(values: Floats) -> Estimate:
    """The mean of `values` [R, ...] over data sets."""
    centre = values[0] + (values - values[0]).mean(0)  # exact when all are equal
    return Estimate(centre, centre - (values - centre) / (len(values) - 1))


def variance(values: Floats) -> Estimate:
    """The unbiased variance of `values` [R, ...] over data sets."""
    count, squares = len(values), (values - mean(values).value) ** 2
    total = squares.sum(0)
    return Estimate(total / (count - 1), (total - squares * count / (count - 1)) / (count - 2))


def decompose(predictions: Floats, p0: Floats) -> dict[str, Estimate]:
    """Squared bias, variance and their sum at each test point, from `predictions` [R, m].

    The squared mean error is too high by variance / R, which falls with n just as a vanishing bias
    would. It is subtracted, so the estimate is unbiased and may be negative.
    """
    errors, count = predictions.astype(float) - p0, len(predictions)
    bias, spread = mean(errors), variance(errors)
    bias2 = Estimate(bias.value**2 - spread.value / count, bias.replicates**2 - spread.replicates / (count - 1))
    return {"bias2": bias2, "variance": spread, "mse": mean(errors**2)}


def is_positive(estimate: Estimate) -> bool:
    """Whether the interval lies above zero, so that a logarithm or a ratio makes sense."""
    return bool(estimate.low > 0 and estimate.replicates.min() > 0)


def slope(sizes: Sequence[float], estimates: Sequence[Estimate]) -> Estimate | None:
    """The least-squares slope of log estimate on log size; None if an estimate may be zero."""
    if len(sizes) < 2 or not all(map(is_positive, estimates)):
        return None
    centred = np.log(sizes) - np.log(sizes).mean()
    return combine(lambda *values: centred @ np.log(values) / (centred @ centred), *estimates)


def plus_minus(value: float, half_width: float) -> str:
    """`value ± half_width`, with as many decimals as the half-width supports."""
    if half_width < 1e-12:
        return f"{value:.3g}"
    decimals = max(0, -int(np.floor(np.log10(half_width / 3))))
    return f"{value:.{decimals}f} ± {half_width:.{decimals}f}"
