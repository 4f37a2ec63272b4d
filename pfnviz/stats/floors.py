"""Whether a squared bias or a variance v(n) vanishes, or levels off at a floor.

Write v(n) = floor + rest(n). If the rest falls like n^(−b), then two sizes n < N give

    floor = (v(N) − s v(n)) / (1 − s),    with s = (N / n)^(−b).

A faster rest means a higher floor, so a small b gives a lower bound. If v does not rise again, v(N) is an upper one.

An average over all test points can hide a floor, because remote points go on improving long after the others have
stopped. So the rule also looks at the central points, and at the bulk of points where v is smallest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pfnviz.arrays import Floats
from pfnviz.stats import estimates, trends
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE, Judgement

_SLOWEST_REST = 0.15  # b in the lower bound. The paper's shrinking window loses its bias on a step at rate 0.2.
_FIXED_REACH_REST = 0.5  # averages over a fixed region settle at rate 1, and half of that is assumed
_SLOWEST_FALL = 0.1  # a slower fall is no evidence against a floor
_BULK_SHARE = 2 / 3
_HIGHEST_BULK = 0.015  # while most points are off by more than about 0.12, a floor could hide under that
_FEWEST_CARRIERS = 2.5  # one or two points beside a jump keep their bias for long, under any predictor
_FEWEST_TO_SPLIT = 20  # fewer test points are judged as a whole
_SPEEDING_UP = 0.02  # a smaller gain in the rate is put down to rounding
_STALLED_EXPONENT = 0.1


class Margins(NamedTuple):
    """What the rule must know of a quantity."""

    label: str
    least_floor: float  # a smaller floor does not count as one
    negligible: float  # below this bound, it need not be seen to fall
    is_bias: bool

    def bulk_rate(self, d: int) -> float:
        """The rate at which it must fall in the bulk of the points, away from a truth's jumps and tails.

        There the squared bias of a tuned smoother falls at the rate 4 / (4 + d), and half of that is asked.
        """
        return 2 / (4 + d) if self.is_bias else _SLOWEST_REST


SQUARED_BIAS = Margins("squared bias", least_floor=2e-4, negligible=1e-3, is_bias=True)
VARIANCE = Margins("variance", least_floor=1e-8, negligible=1e-8, is_bias=False)


def remoteness(points: Floats) -> Floats:
    """The distance [..., m] of each of the `points` [..., m, d] from their mean."""
    return np.linalg.norm(points - points.mean(axis=-2, keepdims=True), axis=-1)


class Errors(NamedTuple):
    """A quantity at m places, whose mean is its average over x. A place is one test point, or half of all x."""

    by_size: Sequence[Estimate]  # an estimate [m] for each of the rising sizes, all on the same data sets
    remoteness: Floats  # [m]
    d: int
    at_fixed_points: bool

    @classmethod
    def at(cls, points: Floats, by_size: Sequence[Estimate]) -> "Errors":
        """The errors at these `points` [m, d]."""
        return cls(by_size, remoteness(points), points.shape[1], at_fixed_points=True)

    @classmethod
    def in_halves(cls, d: int, by_size: Sequence[Estimate]) -> "Errors":
        """The errors [2] in the central half of x, and in the outer half."""
        return cls(by_size, np.array([0.0, 1.0]), d, at_fixed_points=False)


class Floor(NamedTuple):
    """Whether a quantity vanishes, and the bounds on its floor. NaN means that there is no bound."""

    verdict: str
    criterion: str
    low: float
    high: float
    level: str  # in words, where the quantity ends
    course: str = ""  # in words, how it gets there
    lowest_level: float = np.nan  # the lower end of the interval for where it ends

    @property
    def judgement(self) -> Judgement:
        bounds = "" if np.isnan(self.low) else _bounds_in_words(self.low, self.high)
        parts = [self.level, bounds, self.course]
        return Judgement(self.verdict, "; ".join(filter(None, parts)), self.criterion)


class _Region(NamedTuple):
    """Some of the test points."""

    name: str
    chosen: NDArray[np.bool_]  # [m]
    slowest_rest: float  # the rate b for its lower bound
    is_bulk: bool = False


@dataclass(frozen=True)
class _Fall:
    """The quantity at both ends of the last stretch of sizes, and `growth`, the ratio of those sizes."""

    first: Estimate
    last: Estimate
    growth: float

    def among(self, chosen: NDArray[np.bool_]) -> "_Fall":
        """From estimates [m] for each test point, the average over the `chosen` [m]."""

        def average(estimate: Estimate) -> Estimate:
            return replace(estimate, value=estimate.value[chosen], replicates=estimate.replicates[:, chosen]).averaged()

        return _Fall(average(self.first), average(self.last), self.growth)

    @property
    def rise(self) -> Estimate:
        return estimates.combine(np.subtract, self.last, self.first)

    def floor(self, rate: float) -> Estimate:
        """The floor, if the rest falls like n^(−rate). It is negative if the whole falls faster than that."""
        kept = self.growth**-rate
        return estimates.combine(lambda first, last: (last - kept * first) / (1 - kept), self.first, self.last)


def vanishes(
    sizes: Sequence[int],
    errors: Errors | None,
    margins: Margins,
    *,
    exponent: Estimate | None = None,
    exponent_drops: bool = False,
    is_insensitive: bool = False,
    locality: str | None = None,
) -> Floor:
    """Weigh the evidence for and against a floor.

    Evidence on both sides, or on neither, is inconclusive. Two other measurements count if they are given:

    - For a variance, the sensitivity's `exponent` α. A row that keeps its weight keeps its noise, so an α near zero
      is evidence for a floor. If the `exponent_drops`, a fall proves nothing: n may just have passed a fixed k.
      If the predictor `is_insensitive`, Theorem 5.2 foretells a fall, so it is enough that the estimates show one.
      That takes an α above 1/2, and no randomness of its own.
    - For a bias, the verdict on `locality`. Unless the reach is seen to shrink, a fall proves nothing: a fixed window
      gains for as long as it is filling with rows. If the reach stays fixed, the rest falls quickly where rows are
      dense, which raises the lower bound. A test of Theorem 5.4 must leave this out, or it would assume its answer.
    """
    criterion = _criterion(sizes, margins, has_bulk=errors is None or errors.at_fixed_points)
    if errors is None:
        return Floor(INCONCLUSIVE, criterion, np.nan, np.nan, f"the {margins.label} could not be estimated")
    last = errors.by_size[-1].averaged()
    level = f"the {margins.label} at n = {sizes[-1]:,} is {last:.3g}"
    if np.isnan(last.se):
        return Floor(INCONCLUSIVE, criterion, np.nan, np.nan, level)

    stretch = trends.last_stretch(sizes)
    by_point = _Fall(errors.by_size[-len(stretch)], errors.by_size[-1], stretch[-1] / stretch[0])
    regions = _regions(by_point, errors, margins, has_fixed_reach=locality == DISAGREES)

    low = max(_lower_bound(by_point, region, at_fixed_points=errors.at_fixed_points) for region in regions)
    has_stopped = low > margins.least_floor and not _is_speeding_up(sizes, errors.by_size)
    low = low if has_stopped else 0.0
    high = max(float(max(last.value, 0) + last.margin), low)
    one_row_stays = exponent is not None and exponent.high < _STALLED_EXPONENT

    evidence_for = has_stopped or one_row_stays
    is_falling = all(_falls(by_point, region, margins, is_foretold=is_insensitive) for region in regions)
    fall_may_end = exponent_drops or locality not in (None, AGREES)
    evidence_against = _is_negligible(last, margins) or (is_falling and not fall_may_end)
    verdict = INCONCLUSIVE
    if evidence_for != evidence_against:
        verdict = DISAGREES if evidence_for else AGREES

    parts = _slopes_in_words(by_point, regions, stretch)
    if one_row_stays:
        parts.append("the effect of one row has stopped falling")
    if is_falling and not evidence_against:
        reason = "α is dropping" if exponent_drops else "the reach is not seen to shrink"
        parts.append(f"{reason}, so this fall may end")
    if by_point.among(regions[0].chosen).rise.low > margins.least_floor:
        high = np.nan
    return Floor(verdict, criterion, low, high, level, "; ".join(parts), float(last.low))


def with_levels_of(everywhere: Floor, shared: Floor) -> Floor:
    """The verdict from `shared` test points, with the level and the bounds that were measured `everywhere`.

    A floor at some points is a floor, and fixed points show it soonest. But their level is not that over all x, and
    they may have missed a floor elsewhere. So their lower bound counts only as far as the level over all x allows.
    """
    level = f"over all x, {everywhere.level}"
    course = f"on the shared test points, {shared.course}" if shared.course else ""
    was_missed = shared.verdict == AGREES and everywhere.verdict == DISAGREES
    verdict = INCONCLUSIVE if was_missed else shared.verdict
    low = np.maximum(everywhere.low, np.fmin(shared.low, everywhere.lowest_level) if shared.low > 0 else 0)
    return Floor(verdict, shared.criterion, float(low), everywhere.high, level, course, everywhere.lowest_level)


def _criterion(sizes: Sequence[int], margins: Margins, *, has_bulk: bool) -> str:
    criterion = (
        f"there is no evidence of a floor, and the {margins.label} is negligible or still falls "
        f"{trends.in_words(sizes)}: with a slope below −{_SLOWEST_FALL} over all test points and over the central half"
    )
    if not has_bulk:
        return criterion
    bulk_rate = "2 / (4 + d)" if margins.is_bias else _SLOWEST_REST
    bulk = f"the two thirds where it is least, which must be under {_HIGHEST_BULK}"
    return f"{criterion}, and below −{bulk_rate} over {bulk}"


def _regions(by_point: _Fall, errors: Errors, margins: Margins, *, has_fixed_reach: bool) -> list[_Region]:
    """All the points, the half that is nearest to their mean, and the bulk where the quantity is least.

    Only fixed points have a bulk, as it takes many data sets at one point to tell whether the quantity is small there.
    """
    bulk_rate = margins.bulk_rate(errors.d)
    slowest_rest = min(_SLOWEST_REST, bulk_rate)
    distances = errors.remoteness
    whole = _Region("over all points", np.ones(len(distances), dtype=bool), slowest_rest)
    if errors.at_fixed_points and len(distances) < _FEWEST_TO_SPLIT:
        return [whole]
    central_rest = _FIXED_REACH_REST if has_fixed_reach else slowest_rest
    central = _Region("over the central half", distances <= np.median(distances), central_rest)
    if not errors.at_fixed_points:
        return [whole, central]
    levels = by_point.first.value + by_point.last.value
    bulk = _Region("where it is least", levels <= np.quantile(levels, _BULK_SHARE), bulk_rate, is_bulk=True)
    return [whole, central, bulk]


def _lower_bound(by_point: _Fall, region: _Region, *, at_fixed_points: bool) -> float:
    """A lower bound on the floor of the average over all points, from those in the `region` alone."""
    values = by_point.last.value[region.chosen].clip(0)
    rests_on_few = values.sum() ** 2 < _FEWEST_CARRIERS * (values**2).sum()  # (Σv)² / Σv² counts the carriers
    if at_fixed_points and rests_on_few and len(region.chosen) >= _FEWEST_TO_SPLIT:
        return 0.0
    fall = by_point.among(region.chosen)
    bound = min(fall.floor(region.slowest_rest).low, fall.last.low)
    return float(max(bound, 0) * region.chosen.mean())


def _falls(by_point: _Fall, region: _Region, margins: Margins, *, is_foretold: bool) -> bool:
    """Whether the average over the `region` is negligible or falls.

    The bulk only guards against a floor under most points, so its estimate counts and not the end of its interval.
    The same goes for a fall that `is_foretold` by another measurement.
    """
    fall = by_point.among(region.chosen)
    if region.is_bulk:
        falls_briskly = fall.floor(region.slowest_rest).value < 0 and fall.last.value <= _HIGHEST_BULK
        return bool(falls_briskly or fall.last.value <= margins.least_floor)
    floor = fall.floor(_SLOWEST_FALL)
    highest = floor.value if is_foretold else floor.high
    return _is_negligible(fall.last, margins) or bool(highest < 0)


def _is_negligible(level: Estimate, margins: Margins) -> bool:
    """Whether an average is small, and not clearly above the least floor either."""
    return bool(level.low <= margins.least_floor and max(level.value, 0) + level.margin <= margins.negligible)


def _is_speeding_up(sizes: Sequence[int], errors: Sequence[Estimate]) -> bool:
    """Whether the average falls over the last stretch, and clearly faster than before: it may only be starting."""
    start = len(sizes) - len(trends.last_stretch(sizes))
    if start == 0:
        return False
    averages = [error.averaged() for error in errors]
    earlier = estimates.slope(sizes[start - 1 : start + 1], averages[start - 1 : start + 1])
    later = estimates.slope(sizes[start:], averages[start:])
    if earlier is None or later is None:
        return False
    return bool(later.high < 0 and estimates.combine(np.subtract, later, earlier).high < -_SPEEDING_UP)


def _bounds_in_words(low: float, high: float) -> str:
    if np.isnan(high):
        return f"it still rises, so its floor of at least {low:.3g} has no upper bound"
    return f"its floor is from {low:.3g} to {high:.3g}" if low else f"any floor is at most {high:.3g}"


def _slopes_in_words(by_point: _Fall, regions: Sequence[_Region], stretch: Sequence[int]) -> list[str]:
    """A phrase with the slope in each region where the quantity is clearly above zero, or else no phrase."""
    slopes = []
    for region in regions:
        fall = by_point.among(region.chosen)
        slope = estimates.slope([stretch[0], stretch[-1]], [fall.first, fall.last])
        if slope is not None:
            slopes.append(f"{estimates.plus_minus(round(slope.value, 9) + 0, slope.margin)} {region.name}")
    return [f"its slope from n = {stretch[0]:,} is {', '.join(slopes)}"] if slopes else []
