"""What the errors of `BiasVariance` show, decided before it is put into words."""

import math
from enum import Enum
from itertools import combinations
from typing import NamedTuple

from pfnviz.stats import decisions, trends
from pfnviz.stats.decisions import Comparison, Trend
from pfnviz.stats.verdicts import AGREES, DISAGREES
from pfnviz.studies.averaging.base import FEWEST_DATASETS
from pfnviz.studies.base import Cell
from pfnviz.studies.error.cell_errors import FLOOR_MARGINS, CellErrors

_LEVEL_ABOVE_A_FLOOR = 0.3  # Once the audit's rule has found a floor, a slope within this of zero counts as level.


class Fate(Enum):
    """What becomes of a squared bias or a variance over the largest sizes."""

    FALLS = "falls"
    LEVELS_OFF = "levels off"
    RISES = "rises"
    NEGLIGIBLE = "negligible"
    UNCLEAR = "unclear"


class Outcome(Enum):
    """How the predictor with the least mean squared error stands against the others."""

    BEATS_ALL = "beats all"
    BEATS_SOME = "beats some"
    ALL_EQUAL = "all about equal"
    UNCLEAR = "unclear"


class Ranking(NamedTuple):
    """The predictors' mean squared errors at size n."""

    outcome: Outcome
    n: int
    best: str = ""  # only if it beats another
    beaten: tuple[str, ...] = ()
    unbeaten: tuple[str, ...] = ()  # both in the study's order

    @property
    def winner(self) -> str | None:
        return self.best if self.outcome is Outcome.BEATS_ALL else None


class Conclusion(NamedTuple):
    """The fates of the first predictor's errors, and the ranking if there are several predictors."""

    bias: Fate
    variance: Fate
    ranking: Ranking | None


def conclude(errors: CellErrors) -> Conclusion:
    first, *others = errors.names
    return Conclusion(fate(errors, "bias2", first), fate(errors, "variance", first), rank(errors) if others else None)


def can_decide(errors: CellErrors, name: str, n: int) -> bool:
    """Squared errors are skewed, so a few data sets mislead even on shared points, where they give an interval."""
    return errors.datasets.get((name, n), 0) >= FEWEST_DATASETS


def fate(errors: CellErrors, quantity: str, name: str) -> Fate:
    """The trend over the last stretch of sizes, read together with the audit's rule for a floor.

    That rule also finds a floor under a quantity that rises, and under one that still falls at remote points.
    """
    sizes = trends.last_stretch(errors.sizes(name))
    if len(sizes) < 2 or not all(can_decide(errors, name, n) for n in sizes):
        return Fate.UNCLEAR
    by_size = errors.paired(quantity, [Cell(name, n) for n in sizes])
    trend = decisions.trend(sizes, by_size, exact=True)  # the bias of a constant has the slope 0 without any error
    vanishes = errors.floor(quantity, name).verdict

    if trend is Trend.RISES:
        return Fate.RISES
    if trend is Trend.FALLS:
        return Fate.UNCLEAR if vanishes == DISAGREES else Fate.FALLS
    negligible = FLOOR_MARGINS[quantity].negligible * errors.study.truth.scale.unit**2
    if vanishes == AGREES and by_size[-1].high <= negligible:
        return Fate.NEGLIGIBLE
    if vanishes == DISAGREES:
        trend = decisions.trend(sizes, by_size, margin=_LEVEL_ABOVE_A_FLOOR, exact=True)
    return Fate.LEVELS_OFF if trend is Trend.LEVEL else Fate.UNCLEAR


def rank(errors: CellErrors, *, among: int = 1) -> Ranking:
    """Compare the predictors at the largest size that all have. `among` counts the rankings in one answer."""
    names = errors.names
    sizes = [n for n in errors.study.sizes if all(can_decide(errors, name, n) for name in names)]
    if not sizes:
        return Ranking(Outcome.UNCLEAR, errors.study.sizes[-1])
    n = sizes[-1]
    mse = dict(zip(names, errors.paired("mse", [Cell(name, n) for name in names]), strict=True))

    def compare(first: str, second: str) -> Comparison:
        return decisions.by_ratio(mse[first], mse[second], among=among * math.comb(len(names), 2))

    best = min(names, key=lambda name: mse[name].value)
    others = [name for name in names if name != best]
    beaten = tuple(name for name in others if compare(best, name) is Comparison.LOWER)
    unbeaten = tuple(name for name in others if name not in beaten)
    if beaten:
        return Ranking(Outcome.BEATS_SOME if unbeaten else Outcome.BEATS_ALL, n, best, beaten, unbeaten)
    if all(compare(*pair) is Comparison.ABOUT_EQUAL for pair in combinations(names, 2)):
        return Ranking(Outcome.ALL_EQUAL, n)
    return Ranking(Outcome.UNCLEAR, n)
