"""Averages over all x, from data sets in pairs that each have their own test points.

Write q1 and q2 for the predictions from a pair's two data sets at one of its points, and p0 for the truth there.
The data sets are independent, so over both them and the point,

    E (q1 - p0)(q2 - p0) = the squared bias,        E (q1 - q2)² / 2 = the variance.

Their sum is the mean of the two squared errors. Pairs share nothing, so the scatter between pairs holds the chance
in the test points as well as that in the data sets. Throughout, G counts the pairs and m the points of each.
"""

from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Booleans, Floats, Integers
from pfnviz.stats import estimates
from pfnviz.stats.estimates import Estimate, NumberOrArray

FEWEST_PAIRS = 10  # Fewer often miss a bias that lies in the tails, and their interval then excludes the truth.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class OverPairs(Estimate):
    """An estimate whose replicates each leave out one pair. With too few pairs, its error and interval are NaN."""

    @property
    def se(self) -> NumberOrArray:
        """The jackknife's standard error, times 1 + skewness² / G.

        A pair's values are squares and products, and so can be very skewed. Student's interval would then be too
        short. This factor is the first correction to its quantile, by an Edgeworth expansion.
        """
        pairs = len(self.replicates)
        if pairs < FEWEST_PAIRS:
            return self.value * np.nan
        return super().se * (1 + self._squared_skewness() / pairs)

    def _squared_skewness(self) -> NumberOrArray:
        """That of a single pair's value.

        A small sample tends to lack the large values that would show it. So if all values have one sign, it is
        taken to be at least that of a gamma distribution, (2 standard deviations / mean)².
        """
        pairs = len(self.replicates)
        deviations = (pairs - 1) * (self.replicates.mean(axis=0) - self.replicates)  # of the pairs' own values
        variance = (deviations**2).mean(axis=0)
        relative = _divided(deviations, self.value)
        has_one_sign = (relative >= -1 - _ROUNDING).all(axis=0)
        of_gamma = np.where(has_one_sign, 4 * relative.var(axis=0, ddof=1), 0)
        of_sample = _divided((deviations**3).mean(axis=0) ** 2, variance**3)
        return np.maximum(of_sample, of_gamma)


def _divided(top: NumberOrArray, bottom: NumberOrArray) -> NumberOrArray:
    """top / bottom, or zero where the bottom is zero."""
    return top / np.where(bottom == 0, np.inf, bottom)


def mean(values: Floats) -> Estimate:
    """Estimate the mean [...] of `values` [G, ...], which has one row for each pair."""
    if len(values) == 1:
        return OverPairs(values[0], values)
    plain = estimates.mean(values)
    return OverPairs(plain.value, plain.replicates)


def pair_means(values: Floats) -> Floats:
    """From `values` [2 G, ...] for each data set, the mean [G, ...] of each pair."""
    return (values[0::2].astype(float) + values[1::2]) / 2


def terms(quantity: str, predictions: Floats, p0: Floats) -> Floats:
    """The term [G, m] at each point whose expectation is the "bias2", the "variance" or the "mse".

    `predictions` is [2 G, m] and p0 is [G, m]. With more than two classes, both have a last axis of classes, and a
    term is half the sum over them.
    """
    first = estimates.errors_of(predictions[0::2], p0)
    second = estimates.errors_of(predictions[1::2], p0)
    match quantity:
        case "bias2":
            term = first * second
        case "variance":
            term = (first - second) ** 2 / 2
        case _:
            term = (first**2 + second**2) / 2
    return term if term.ndim == 2 else term.sum(axis=-1) / 2


def group_sums(values: Floats, groups: Integers | Booleans, count: int) -> Floats:
    """Each pair's sum [G, K] of `values` [G, m] within each of K groups. `groups` [G, m] numbers them from 0."""
    pairs = len(values)
    cells = np.arange(pairs)[:, None] * count + groups
    return np.bincount(cells.ravel(), values.ravel(), pairs * count).reshape(pairs, count).astype(float)


def group_means(sums: Floats, sizes: Floats) -> Estimate:
    """Estimate the mean [K] within each group of points, from each pair's sums [G, K] and numbers of points [G, K].

    A pair whose c points in a group sum to s moves that group's mean by about (s - c * mean) / (the group's size).
    """
    means = sums.sum(axis=0) / sizes.sum(axis=0)
    return mean(means + (sums - sizes * means) / sizes.mean(axis=0))
