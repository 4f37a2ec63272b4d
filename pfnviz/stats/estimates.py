"""Estimates with their errors over data sets, by the jackknife.

The jackknife computes a statistic again with one whole data set left out at a time. That respects that test
points, sizes and predictors share their data sets, so differences come out paired and slopes get honest
intervals. It draws no random numbers. It fails for quantiles and minimizers, which use `bootstrap` instead.

Throughout, R is the number of data sets, and the first axis of an array runs over them. Where data sets come in
pairs, the pair takes the place of the data set; see `pairs`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from pfnviz.arrays import Floats
from pfnviz.engine.seeds import stream

LEVEL = 0.95
_RESAMPLES = 400
_FEWEST_RESAMPLED = 25  # On fewer data sets, a quantile's percentile interval covers far less than it claims.
_FLOAT32_ROUNDING = 1e-7  # Predictions are stored in float32, and its rounding is not a bias.
_PRINTED_DECIMALS = 12  # Anything smaller is the rounding of float64, and is printed as zero.

# A statistic is a number or an array. Its caller knows which, and a union would need a cast at every use.
NumberOrArray = Any


class Interval(NamedTuple):
    """A value with its standard error and its 95% interval. These are the last four columns of most tables."""

    value: float
    se: float
    low: float
    high: float

    def __format__(self, style: str) -> str:
        """Write the value and its interval, each number in `style`, such as ".3g"."""

        def write(number: float) -> str:
            return format(round(number, _PRINTED_DECIMALS), f"z{style}")  # z drops the sign of a zero.

        if np.isnan(self.low):
            return f"{write(self.value)} (too few data sets for an interval)"
        return f"{write(self.value)} (95% interval {write(self.low)} to {write(self.high)})"


@dataclass(frozen=True)
class Estimate:
    """A statistic computed on all R data sets, and again with each one of them left out."""

    value: NumberOrArray  # [...]
    replicates: Floats  # [R, ...]; replicate r leaves out data set r

    @property
    def se(self) -> NumberOrArray:
        """The jackknife's standard error, sqrt((R - 1) / R * Σ_r (replicate_r - their mean)²)."""
        datasets = len(self.replicates)
        shifted = self.replicates - self.replicates[0]  # Equal replicates then give exactly zero.
        return np.sqrt((datasets - 1) * shifted.var(axis=0))

    @property
    def margin(self) -> NumberOrArray:
        """Half the width of the 95% interval."""
        return margin(self.se, len(self.replicates))

    @property
    def low(self) -> NumberOrArray:
        return self.value - self.margin

    @property
    def high(self) -> NumberOrArray:
        return self.value + self.margin

    def averaged(self) -> "Estimate":
        """Return the mean over the last axis, such as the test points."""
        return replace(self, value=self.value.mean(-1), replicates=self.replicates.mean(-1))

    @property
    def interval(self) -> Interval:
        """The four plain numbers that describe an estimate of one number."""
        return Interval(float(self.value), float(self.se), float(self.low), float(self.high))

    def __format__(self, style: str) -> str:
        return format(self.interval, style)


def margin(se: NumberOrArray, datasets: NumberOrArray) -> NumberOrArray:
    """Return half the width of Student's 95% interval, which has R - 1 degrees of freedom."""
    quantile = stdtrit(datasets - 1, (1 + LEVEL) / 2)
    return quantile * se


def combine(function: Callable[..., NumberOrArray], *estimates: Estimate) -> Estimate:
    """Apply an elementwise function to estimates that were made on the same data sets. The error is paired."""
    values = [estimate.value for estimate in estimates]
    replicates = [estimate.replicates for estimate in estimates]
    return replace(estimates[0], value=function(*values), replicates=function(*replicates))


def mean(values: Floats) -> Estimate:
    """Estimate the mean [...] of `values` [R, ...].

    Leaving out data set r gives mean - (value_r - mean) / (R - 1).
    """
    values = values.astype(float)
    datasets = len(values)
    average = values[0] + (values - values[0]).mean(0)  # This form is exact when all values are equal.
    replicates = average - (values - average) / (datasets - 1)
    return Estimate(average, replicates)


def variance(values: Floats) -> Estimate:
    """Estimate the variance [...] of `values` [R, ...] without bias, as Σ_r (value_r - mean)² / (R - 1).

    Leaving out data set r lowers that sum by (value_r - mean)² R / (R - 1). R must be at least 3.
    """
    datasets = len(values)
    squares = (values - mean(values).value) ** 2
    total = squares.sum(0)
    totals_without_one = total - squares * datasets / (datasets - 1)
    return Estimate(total / (datasets - 1), totals_without_one / (datasets - 2))


def decompose(predictions: Floats, p0: Floats) -> dict[str, Estimate]:
    """Split the mean squared error of `predictions` [R, m] of the true probabilities p0 [m] (section 5.1).

    The keys are "bias2", "variance" and "mse", and each estimate is [m]. With q for a prediction,

        E (q - p0)² = (E q - p0)² + Var q

    The square of the mean error is too high by variance / R, which falls with n just as a vanishing bias
    would. That term is subtracted, so the squared bias is estimated without bias and may be negative.

    With more than two classes, `predictions` is [R, m, classes] and p0 is [m, classes]. Each term is then half
    the sum over the classes, which for two classes would give the same figure as P(Y=1) alone.
    """
    if predictions.ndim == 3:
        by_class = [decompose(predictions[..., label], p0[:, label]) for label in range(p0.shape[1])]
        return {name: combine(_half_sum, *(terms[name] for terms in by_class)) for name in by_class[0]}
    datasets = len(predictions)
    errors = errors_of(predictions, p0)
    bias = mean(errors)
    error_variance = variance(errors)
    squared_bias = Estimate(
        value=bias.value**2 - error_variance.value / datasets,
        replicates=bias.replicates**2 - error_variance.replicates / (datasets - 1),
    )
    return {"bias2": squared_bias, "variance": error_variance, "mse": mean(errors**2)}


def errors_of(predictions: Floats, p0: Floats) -> Floats:
    """The predictions minus the true probabilities, in float64."""
    errors = np.subtract(predictions, p0, dtype=float)
    errors[np.abs(errors) < _FLOAT32_ROUNDING] = 0
    return errors


def _half_sum(*terms: Floats) -> Floats:
    return np.sum(terms, axis=0) / 2


def is_positive(estimate: Estimate) -> bool:
    """Return whether the interval and every replicate lie above zero, so that a logarithm or a ratio makes sense."""
    return bool(estimate.low > 0 and estimate.replicates.min() > 0)


def slope(sizes: Sequence[float], estimates: Sequence[Estimate]) -> Estimate | None:
    """Estimate the rate b in estimate ≈ c n^b, as the least-squares slope of log estimate on log size.

    There is one estimate for each size. Return None if there are fewer than two, or if one of them may be zero.
    """
    if len(sizes) < 2 or not all(is_positive(estimate) for estimate in estimates):
        return None
    log_sizes = np.log(sizes)
    centred = log_sizes - log_sizes.mean()

    def least_squares(*values: NumberOrArray) -> NumberOrArray:
        return centred @ np.log(values) / (centred @ centred)

    return combine(least_squares, *estimates)


def ratio(top: Estimate, bottom: Estimate) -> Estimate | None:
    """Estimate top / bottom. Return None if the denominator may be zero."""
    if not is_positive(bottom):
        return None
    return combine(np.divide, top, bottom)


def bootstrap(statistics: Callable[[Floats], ArrayLike], values: Floats, seed: int) -> list[Interval]:
    """Return a percentile interval for each number in `statistics(values)`, where `values` is [R, ...].

    The data sets are resampled with replacement. If they are too few, the errors and the intervals are NaN.
    """
    datasets = len(values)
    observed = np.ravel(statistics(values))
    if datasets < _FEWEST_RESAMPLED:
        return [Interval(float(value), np.nan, np.nan, np.nan) for value in observed]

    rng = stream(seed, "bootstrap")
    resamples = (rng.choice(values, datasets) for _ in range(_RESAMPLES))
    resampled = np.array([np.ravel(statistics(resample)) for resample in resamples])  # [resamples, statistics]
    standard_errors = resampled.std(0, ddof=1)
    lows, highs = np.quantile(resampled, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    return [
        Interval(float(value), float(se), float(low), float(high))
        for value, se, low, high in zip(observed, standard_errors, lows, highs, strict=True)
    ]


def table(rows: Iterable[tuple[Any, ...]], *labels: str) -> pd.DataFrame:
    """Return a table with the columns `labels`, followed by value, se, low and high.

    Each row holds one entry for each label, and then an `Estimate` or an `Interval`.
    """
    records = []
    for *entries, measured in rows:
        interval = measured.interval if isinstance(measured, Estimate) else measured
        records.append((*entries, *interval))
    return pd.DataFrame(records, columns=[*labels, *Interval._fields])


def columns(by_name: dict[str, Estimate]) -> dict[str, NumberOrArray]:
    """Two columns for each estimate: its value under its own name, and its standard error under `name_se`."""
    named = {}
    for name, estimate in by_name.items():
        named[name] = estimate.value
        named[f"{name}_se"] = estimate.se
    return named


def plus_minus(value: float, half_width: float) -> str:
    """Write `value ± half_width`. The half-width gets two digits if it starts with 1 or 2, and otherwise one."""
    if np.isnan(half_width):
        return f"about {value:z.2g}"
    if half_width < 10.0**-_PRINTED_DECIMALS:
        return f"{value:.3g}"
    decimals = decimals_of(half_width)
    return f"{value:z.{decimals}f} ± {half_width:.{decimals}f}"


def is_printable(error: float) -> bool:
    """Whether an error is finite, and more than rounding."""
    return 10.0**-_PRINTED_DECIMALS <= error < np.inf


def decimals_of(error: float) -> int:
    """The decimals that give a printable error two digits if it starts with 1 or 2, and otherwise one."""
    last_place = int(np.floor(np.log10(error / 3)))
    return max(0, -last_place)
