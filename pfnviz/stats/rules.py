"""One rule for each question about a predictor. The audit and the claims both judge by these.

`floors` has the rule for whether a bias or a variance vanishes. Arrays hold the same R data sets at every size.
"""

from collections.abc import Sequence

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.stats import estimates, trends
from pfnviz.stats.estimates import Estimate, Interval
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE, Judgement, within

_SMALLEST_EXPONENT = 0.5
_CLEAR_DROP = 0.05  # of the exponent, from one stretch of sizes to the next
_SHRINKING_RADIUS = -0.05  # a slope on log-log axes; a tuned window has −1 / (4 + d)
_SHRINKING_SHARE = -0.1  # a tuned window has −d / (4 + d)
_CLEARLY_SMALLER = 0.95  # a ratio of errors


def exponent(sizes: Sequence[int], changes: Floats) -> Estimate | None:
    """α in L n^(−α), from the largest change [R, sizes] that one row makes (section 5.3).

    It is minus the log-log slope of the mean change over the last stretch of sizes. Smaller sizes would hide
    that k neighbours have α = 0 once n passes k. It is None if the mean change may be zero.
    """
    slope = trends.last_slope(sizes, changes)
    return None if slope is None else estimates.combine(np.negative, slope)


def exponent_drops(sizes: Sequence[int], changes: Floats) -> bool:
    """Whether the `exponent` is clearly lower than in the step before the last stretch.

    That is so for k neighbours if n passes k within the stretch, where α is on its way from 1 to 0.
    """
    start = len(sizes) - len(trends.last_stretch(sizes))
    if start == 0:
        return False
    step_before = slice(start - 1, start + 1)
    earlier = exponent(sizes[step_before], changes[:, step_before])
    later = exponent(sizes, changes)
    if earlier is None or later is None:
        return False
    return bool(estimates.combine(np.subtract, earlier, later).low > _CLEAR_DROP)


def exponent_within(
    sizes: Sequence[int], alpha: Estimate | None, low: float = _SMALLEST_EXPONENT, high: float = np.inf
) -> Judgement:
    """Judge an `exponent`. By default it must be above 1/2, so that the variance vanishes (Theorem 5.2)."""
    return within(f"α {trends.in_words(sizes)}", alpha, low, high)


def is_local(sizes: Sequence[int], radii: Floats | None, shares: Floats | None, y: str = "labels") -> Judgement:
    """Whether the reach shrinks as n grows (Theorem 5.4). It disagrees if the reach stays fixed.

    `radii` [R, sizes] holds the reach, and `shares` the share of the rows within it. One tends to zero if and only
    if the other does. But a window's radius is free of noise and so is the share of a neighbour rule, so both count.
    `y` is what the sentences call the values of Y.
    """
    stretch = trends.in_words(sizes)
    radius_slope = None if radii is None else trends.last_slope(sizes, radii)
    share_slope = None if shares is None else trends.last_slope(sizes, shares)
    by_radius = within(f"the slope of the reach {stretch}", radius_slope, high=_SHRINKING_RADIUS)
    by_share = within("that of the share of rows within reach", share_slope, high=_SHRINKING_SHARE)
    criterion = f"{by_radius.criterion}, or {by_share.criterion}"
    if radii is None:
        return Judgement(INCONCLUSIVE, "the reach could not be estimated", criterion)
    if not radii[:, -1].any():
        return Judgement(INCONCLUSIVE, f"at n = {sizes[-1]:,} the {y} hardly move it, so it has no reach", criterion)

    verdicts = (by_radius.verdict, by_share.verdict)
    verdict = INCONCLUSIVE
    if AGREES in verdicts:
        verdict = AGREES
    elif DISAGREES in verdicts:
        verdict = DISAGREES
    level = f"the reach at n = {sizes[-1]:,} is {estimates.mean(radii[:, -1]):.3g}"
    return Judgement(verdict, f"{level}; {by_radius.measured}; {by_share.measured}", criterion)


def is_clearly_smaller(what: str, ratio: Estimate | Interval | float | None) -> Judgement:
    """Whether a change, such as localizing, helps: `ratio` is the error with it over the error without it."""
    return within(what, ratio, high=_CLEARLY_SMALLER)
