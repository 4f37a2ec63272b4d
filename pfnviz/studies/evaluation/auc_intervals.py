"""95% intervals for an AUC, and for the difference of two.

The usual interval, value ± 1.96 standard errors, fails when the AUC is high or a class is rare. The shortfall from 1
then comes from a few badly ranked rows. A sample that happens to lack them has both a high AUC and a small error.
So these intervals allow for half a badly ranked row more than was seen, as Jeffreys's interval for a share does.

Throughout, `rarest` is the number of independent rows that the scored rows of the rarest class are worth. One of them
can move the AUC by 1 / rarest.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import betaincinv, ndtri
from scipy.stats import rankdata

from pfnviz.arrays import Floats, Integers
from pfnviz.stats import estimates
from pfnviz.stats.estimates import LEVEL, Estimate


def independent_rows(scores: Floats, units: Integers) -> float:
    """How many independent rows the m rows of one class are worth, given their `scores` [m] and their `units` [m].

    Rows of a unit that are ranked alike count as one, and rows that are no more alike than any others count in full.
    With z for the centred ranks and G units, that is m over the design effect

        G / (G - 1) * Σ_units (Σ z in the unit)² / Σ z²,

    kept between G and m. It rests on the scores, as the AUC's own terms are all equal if the ranking is perfect.
    """
    _, unit_codes = np.unique(units, return_inverse=True)
    unit_count = unit_codes.max() + 1
    ranks = rankdata(scores) - (len(scores) + 1) / 2
    between_units = (np.bincount(unit_codes, ranks) ** 2).sum()
    if between_units == 0:  # there is one unit, or nothing tells the units apart
        return unit_count
    design_effect = unit_count / (unit_count - 1) * between_units / (ranks**2).sum()
    return np.clip(len(scores) / design_effect, unit_count, len(scores))


def lost_freedom(y: Integers, units: Integers) -> float:
    """The degrees of freedom that are lost in one fold if its units have one label each, as patients have.

    The AUC's terms are centred within each class, which hides one contrast between such units for each class but the
    first. The terms make up for that as if every row were a unit, so nothing is lost then.
    """
    classes = y.max() + 1
    _, labels_per_unit = np.unique(np.unique(units * classes + y) // classes, return_counts=True)
    share_with_one_label = np.mean(labels_per_unit == 1)
    return (len(np.unique(y)) - 1) * share_with_one_label * (1 - len(labels_per_unit) / len(y))


@dataclass(frozen=True)
class Auc(Estimate):
    """An AUC whose interval lies within [0, 1], and reaches further towards 1/2 than away from it."""

    rarest: float
    freedom: float

    @classmethod
    def of(cls, mean: Estimate, rarest: float, lost_freedom: float) -> Self:
        """From the jackknife over G units. Its variance is raised by the factor (G - 1) / (G - 1 - lost_freedom)."""
        full_freedom = len(mean.replicates) - 1
        freedom = max(full_freedom - lost_freedom, 1)
        replicates = mean.value + (mean.replicates - mean.value) * np.sqrt(full_freedom / freedom)
        return cls(mean.value, replicates, rarest, freedom)

    @property
    def margin(self) -> float:
        return estimates.margin(self.se, self.freedom + 1)

    @property
    def low(self) -> float:
        return self._lower_bound(self.value)

    @property
    def high(self) -> float:
        return 1 - self._lower_bound(1 - self.value)

    def _lower_bound(self, auc: float) -> float:
        """The 2.5% quantile of a beta distribution, whose moments are those with half a row added that scores 0.

        With r = rarest + 1/2, its mean is auc (1 - 1 / (2 r)), and its variance s² + (auc / r)² / 2. Here s is the
        standard error, widened as in Student's interval, which matters if the rows come in few groups.
        """
        rows = self.rarest + 0.5
        mean = auc * (1 - 0.5 / rows)
        spread = self.margin / ndtri((1 + LEVEL) / 2)
        variance = spread**2 + 0.5 * (auc / rows) ** 2
        if mean <= 0 or variance >= mean * (1 - mean):  # no beta distribution has these moments
            return 0.0
        concentration = mean * (1 - mean) / variance - 1
        return float(betaincinv(mean * concentration, (1 - mean) * concentration, (1 - LEVEL) / 2))


@dataclass(frozen=True)
class AucDifference(Estimate):
    """A paired difference of two AUCs, with half a row added in favour of each: the variance is se² + 1 / rarest²."""

    rarest: float
    freedom: float

    @property
    def margin(self) -> float:
        return estimates.margin(np.hypot(self.se, 1 / self.rarest), self.freedom + 1)
