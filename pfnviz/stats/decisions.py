"""What a sentence may say, decided before it is worded.

A margin, fixed beforehand, cuts the line into three ranges: below it, within it and above it. A finding names the
range that holds the whole 95% interval, and anything else is unclear. So a finding is wrong in about 2.5% of runs
if the truth lies at the edge of a range, and in fewer elsewhere. With a margin of 0 both edges meet, which makes 5%.

Two options recur:

- `among` counts the comparisons that one sentence makes, or picks from. Each interval is then widened to the level
  1 - 0.05 / among (Bonferroni), so that the sentence as a whole is as safe as a single comparison.
- `exact` says that a standard error of zero is to be believed, as for a window's radius. Otherwise it only shows
  that every data set gave the same outcome, which a rare event does too, and the decision is unclear.
"""

import math
from collections.abc import Sequence
from enum import Enum

import numpy as np
from scipy.special import stdtridf, stdtrit

from pfnviz.stats import estimates
from pfnviz.stats.estimates import LEVEL, Estimate, Interval

RATIO_MARGIN = 0.05  # Two errors within 5% of each other are about equal.
SLOPE_MARGIN = 0.1  # On log-log axes. A level quantity changes by less than 15% while n grows fourfold.

_ROUNDING = 1e-12
_NORMAL_QUANTILE = 1.96  # Rounded up, so that Student's quantile equals it at some degrees of freedom.

# A plain number has no error, and None could not be estimated.
Measured = Estimate | Interval | float | None


class Comparison(Enum):
    LOWER = "lower"
    HIGHER = "higher"
    ABOUT_EQUAL = "about equal"
    UNCLEAR = "unclear"


class Trend(Enum):
    FALLS = "falls"
    LEVEL = "level"
    RISES = "rises"
    UNCLEAR = "unclear"


_TREND_OF = {
    Comparison.LOWER: Trend.FALLS,
    Comparison.HIGHER: Trend.RISES,
    Comparison.ABOUT_EQUAL: Trend.LEVEL,
    Comparison.UNCLEAR: Trend.UNCLEAR,
}


def against(measured: Measured, threshold: float, *, margin: float, among: int = 1, exact: bool = False) -> Comparison:
    """Compare a quantity with a fixed number. It is about equal if it is within `margin` of that number."""
    low, high = _bounds(measured, among, exact)
    if high < threshold - margin:
        return Comparison.LOWER
    if low > threshold + margin:
        return Comparison.HIGHER
    if threshold - margin <= low and high <= threshold + margin:
        return Comparison.ABOUT_EQUAL
    return Comparison.UNCLEAR


def against_zero(measured: Measured, *, negligible: float, among: int = 1, exact: bool = False) -> Comparison:
    """Compare with zero a quantity that cannot be negative, although its estimate can, such as a squared bias.

    It is about equal to zero if it is at most `negligible`, and it is never lower.
    """
    low, high = _bounds(measured, among, exact)
    if low > negligible:
        return Comparison.HIGHER
    if high <= negligible:
        return Comparison.ABOUT_EQUAL
    return Comparison.UNCLEAR


def by_difference(first: Estimate, second: Estimate, *, margin: float, among: int = 1) -> Comparison:
    """Compare `first` with `second`, both from the same data sets, by their paired difference."""
    return against(estimates.combine(np.subtract, first, second), 0, margin=margin, among=among)


def by_ratio(
    first: Estimate, second: Estimate, *, margin: float = RATIO_MARGIN, among: int = 1, exact: bool = False
) -> Comparison:
    """Compare two quantities that cannot be negative, both from the same data sets, by their ratio.

    They are about equal if neither exceeds 1 + `margin` times the other. Nothing is divided: first / second is below
    c if first - c second is below zero (Fieller). So either quantity may be indistinguishable from zero.
    """

    def bounds_of_excess(factor: float) -> tuple[float, float]:
        excess = estimates.combine(lambda top, bottom: top - factor * bottom, first, second)
        return _bounds(excess, among, exact)

    low_at_least, high_at_least = bounds_of_excess(1 / (1 + margin))
    low_at_most, high_at_most = bounds_of_excess(1 + margin)
    if high_at_least < 0 < second.value:
        return Comparison.LOWER
    if low_at_most > 0 and first.value > 0:
        return Comparison.HIGHER
    if high_at_most <= 0 <= low_at_least:
        return Comparison.ABOUT_EQUAL
    return Comparison.UNCLEAR


def trend_of_slope(slope: Measured, *, margin: float = SLOPE_MARGIN, among: int = 1, exact: bool = False) -> Trend:
    """The trend that a slope shows. It is level if the slope is within `margin` of zero."""
    return _TREND_OF[against(slope, 0, margin=margin, among=among, exact=exact)]


def trend(
    sizes: Sequence[float],
    by_size: Sequence[Estimate],
    *,
    margin: float = SLOPE_MARGIN,
    among: int = 1,
    exact: bool = False,
) -> Trend:
    """The trend, on log-log axes, of a quantity that cannot be negative, from its estimates at rising `sizes`.

    If one of them may be zero there is no logarithm, and the slope from the first to the last decides. A quantity
    that clearly rises in one step and clearly falls in another has no single trend, and is unclear.
    """
    if len(sizes) < 2:
        return Trend.UNCLEAR

    def between(start: int, end: int) -> Trend:
        change = (sizes[end] / sizes[start]) ** margin - 1
        return _TREND_OF[by_ratio(by_size[end], by_size[start], margin=change, among=among, exact=exact)]

    steps = {between(start, start + 1) for start in range(len(sizes) - 1)}
    if {Trend.FALLS, Trend.RISES} <= steps:
        return Trend.UNCLEAR
    slope = estimates.slope(sizes, by_size)
    if slope is None:
        return between(0, -1)
    return trend_of_slope(slope, margin=margin, among=among, exact=exact)


def _bounds(measured: Measured, among: int, exact: bool) -> tuple[float, float]:
    """The ends of the interval that decides. Without one they are NaN, which fails every comparison."""
    if measured is None:
        return math.nan, math.nan
    if not isinstance(measured, Estimate | Interval):
        return measured, measured
    value, se, low, high = measured.interval if isinstance(measured, Estimate) else measured
    if se <= _ROUNDING * abs(value):
        return (value, value) if exact else (math.nan, math.nan)
    if among <= 1:
        return low, high

    # Estimates differ in their degrees of freedom, which the width of their interval gives away.
    quantile = max((high - low) / (2 * se), _NORMAL_QUANTILE)
    freedom = stdtridf((1 + LEVEL) / 2, quantile)
    widening = stdtrit(freedom, 1 - (1 - LEVEL) / (2 * among)) / quantile
    return value - widening * (value - low), value + widening * (high - value)
