"""The two ways to average a predictor's error over x.

`FreshPoints` gives the average over all x, and is the default. `SharedPoints` gives the average over one set of
points, as the paper does. Both take the predictions of one predictor at one size: [data sets, m] for two classes, and
[data sets, m, classes] for more. A `quantity` is a key of `QUANTITIES`.

The predictions may fill much of the memory, so all arithmetic on them goes through blocks.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from pfnviz.arrays import Booleans, Floats, Integers
from pfnviz.engine.cancel import blocks
from pfnviz.engine.seeds import stream
from pfnviz.engine.work import Work
from pfnviz.stats import estimates, floors, pairs
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.fresh_points import AtFreshPoints
from pfnviz.studies.predictions import as_array, count_of
from pfnviz.studies.wording import counted
from pfnviz.truths.base import TruthModel

QUANTITIES = {"bias2": "squared bias", "variance": "variance", "mse": "mean squared error"}
FEWEST_DATASETS = 2 * pairs.FEWEST_PAIRS  # for an interval over all x
TOO_FEW = f"an interval takes at least {FEWEST_DATASETS} data sets"  # why a run cannot tell
_RESAMPLES = 1000  # of shared test points
_BLOCK_ENTRIES = 250_000
_MOST_GROUPS = 400  # of fresh points, in the table of errors by point


@dataclass(frozen=True, eq=False)
class Averaging(ABC):
    """Where a study of a number of `datasets` from the `truth` puts its test points, and how it averages over them."""

    truth: TruthModel
    datasets: int
    seed: int

    @property
    @abstractmethod
    def count(self) -> int:
        """m, the number of test points at which each data set is asked."""

    @property
    @abstractmethod
    def scope(self) -> str:
        """What an average is over, as in "averaged over all x"."""

    @property
    @abstractmethod
    def caveats(self) -> list[str]:
        """Sentences on what the figures do not say."""

    @abstractmethod
    def work(self, task: Any) -> Work:
        """The work of running `task`, which has the study's `test_points` in its field `points`."""

    @abstractmethod
    def usable(self, values: Floats) -> Floats:
        """Those of the finished data sets' `values` that count. The methods below take only such values."""

    @abstractmethod
    def points_of(self, dataset: int) -> Floats:
        """That data set's test points, [m, d]."""

    @abstractmethod
    def p0(self, datasets: int) -> Floats:
        """The truth at the points of each of the first data sets, in the shape of their predictions."""

    @abstractmethod
    def mean(self, values: Floats) -> Estimate:
        """The mean of `values` [data sets], each of which is an average over that data set's points."""

    @abstractmethod
    def averages(self, predictions: Floats) -> dict[str, Estimate]:
        """Every quantity, averaged over x."""

    @abstractmethod
    def by_point(self, predictions: Floats) -> pd.DataFrame:
        """The columns index and p0, and then mean and each quantity with their standard errors."""

    @abstractmethod
    def errors(self, quantity: str, predictions_by_size: Sequence[Floats]) -> floors.Errors:
        """The `quantity` at each size, as the rule on floors takes it."""

    @abstractmethod
    def spread(self, predictions: Floats) -> tuple[float, float]:
        """A 95% range for the average squared bias, had other test points been drawn."""

    def of_class_1(self, probabilities: Floats) -> Floats:
        """P(Y=1) alone, which is what tables and figures show of single predictions however many classes there are."""
        return probabilities if self.truth.class_count == 2 else probabilities[..., 1]


@dataclass(frozen=True, eq=False)
class SharedPoints(Averaging):
    """Every data set is asked at the same points. Intervals hold for those points, and say nothing of others."""

    given: int | Floats  # how many points to draw, or the points [m, d]

    @cached_property
    def points(self) -> Floats:
        return as_array(self.given, self.truth, self.seed)

    @cached_property
    def _p0(self) -> Floats:
        return self.truth.scored(self.points)

    @property
    def count(self) -> int:
        return count_of(self.given)

    @property
    def scope(self) -> str:
        return counted(self.count, "shared test point")

    @property
    def caveats(self) -> list[str]:
        return [
            f"These figures and their intervals are about the {self.scope} alone. The average over all x can be "
            "quite different, as a few remote points may carry much of the error."
        ]

    def work(self, task: Any) -> Work:
        return Work(task, self.datasets)

    def usable(self, values: Floats) -> Floats:
        return values

    def points_of(self, dataset: int) -> Floats:
        return self.points

    def p0(self, datasets: int) -> Floats:
        return np.broadcast_to(self._p0, (datasets, *self._p0.shape))

    def mean(self, values: Floats) -> Estimate:
        return estimates.mean(values)

    def averages(self, predictions: Floats) -> dict[str, Estimate]:
        values = dict.fromkeys(QUANTITIES, 0.0)
        replicates = {quantity: np.zeros(len(predictions)) for quantity in QUANTITIES}
        for _, by_quantity in self._by_block(predictions):
            for quantity, estimate in by_quantity.items():
                values[quantity] += estimate.value.sum() / self.count
                replicates[quantity] += estimate.replicates.sum(axis=1) / self.count
        return {quantity: Estimate(values[quantity], replicates[quantity]) for quantity in QUANTITIES}

    def by_point(self, predictions: Floats) -> pd.DataFrame:
        parts = []
        for block, by_quantity in self._by_block(predictions):
            mean = estimates.mean(self.of_class_1(predictions[:, block]))
            parts.append(pd.DataFrame(estimates.columns({"mean": mean, **by_quantity})))
        places = pd.DataFrame({"index": self.truth.index(self.points), "p0": self.of_class_1(self._p0)})
        return places.join(pd.concat(parts, ignore_index=True))

    def errors(self, quantity: str, predictions_by_size: Sequence[Floats]) -> floors.Errors:
        by_size = [self._at_each_point(quantity, predictions) for predictions in predictions_by_size]
        return floors.Errors.at(self.points, by_size)

    def spread(self, predictions: Floats) -> tuple[float, float]:
        """The points are drawn again from themselves, which cannot reveal any that were never drawn."""
        bias2 = self._at_each_point("bias2", predictions).value  # [m]
        rng = stream(self.seed, "resampled test points")
        averages = [rng.choice(bias2, len(bias2)).mean() for _ in range(_RESAMPLES)]
        low, high = np.quantile(averages, [0.025, 0.975])
        return float(low), float(high)

    def _at_each_point(self, quantity: str, predictions: Floats) -> Estimate:
        values = np.empty(self.count)
        replicates = np.empty(predictions.shape[:2])
        for block, by_quantity in self._by_block(predictions):
            values[block] = by_quantity[quantity].value
            replicates[:, block] = by_quantity[quantity].replicates
        return Estimate(values, replicates)

    def _by_block(self, predictions: Floats) -> Iterator[tuple[slice, dict[str, Estimate]]]:
        """Some of the points at a time, with every quantity at each of them."""
        for block in blocks(self.count, predictions[:, 0].size, _BLOCK_ENTRIES):
            yield block, estimates.decompose(predictions[:, block], self._p0[block])


@dataclass(frozen=True, eq=False)
class FreshPoints(Averaging):
    """Data sets go in pairs, and each pair gets new points. An odd number of data sets is rounded up.

    `stats/pairs.py` has the estimates. Below, G counts the pairs.
    """

    per_pair: int
    chosen_pairs: Integers | None = None  # their numbers, if not all pairs count

    @property
    def count(self) -> int:
        return self.per_pair

    @property
    def pair_count(self) -> int:
        return (self.datasets + 1) // 2

    @property
    def scope(self) -> str:
        return "all x"

    @property
    def caveats(self) -> list[str]:
        if self.pair_count >= pairs.FEWEST_PAIRS:
            return []
        return [f"The averages over all x have no intervals, which would mislead below {FEWEST_DATASETS} data sets."]

    def among(self, chosen_pairs: Integers) -> "FreshPoints":
        """The same for predictions that hold only the pairs with these numbers."""
        if len(chosen_pairs) == self.pair_count:
            return self
        return replace(self, datasets=2 * len(chosen_pairs), chosen_pairs=chosen_pairs)

    def points_of_pairs(self, places: slice) -> Floats:
        """The test points [G, m, d] of the pairs in these places."""
        numbers = range(self.pair_count) if self.chosen_pairs is None else self.chosen_pairs
        return self.truth.fresh_points(self.seed, numbers[places], self.count)

    def work(self, task: Any) -> Work:
        return Work(AtFreshPoints(task), 2 * self.pair_count)

    def usable(self, values: Floats) -> Floats:
        return values[: len(values) // 2 * 2]

    def points_of(self, dataset: int) -> Floats:
        pair = dataset // 2
        return self.points_of_pairs(slice(pair, pair + 1))[0]

    def p0(self, datasets: int) -> Floats:
        return self._p0[np.arange(datasets) // 2]

    def mean(self, values: Floats) -> Estimate:
        return pairs.mean(pairs.pair_means(values))

    def averages(self, predictions: Floats) -> dict[str, Estimate]:
        everywhere = np.broadcast_to(0, (len(predictions) // 2, self.count))
        return {quantity: self.parts(quantity, predictions, everywhere, 1).averaged() for quantity in QUANTITIES}

    def parts(self, quantity: str, predictions: Floats, groups: Integers | Booleans, group_count: int) -> Estimate:
        """What each of K groups of points adds to the average of `quantity`, as [K]. `groups` [G, m] numbers them."""
        sums = self._sums(partial(self._terms, quantity, predictions), groups[: len(predictions) // 2], group_count)
        return pairs.mean(sums / self.count)

    def by_point(self, predictions: Floats) -> pd.DataFrame:
        """No point comes twice, so each row stands for a group of points that are neighbours in the truth's index."""
        group_count = min(self.count, _MOST_GROUPS)
        groups = _equal_groups(self.index[: len(predictions) // 2], group_count)
        sizes = self._sums(lambda block: np.ones(groups[block].shape), groups, group_count)

        def means(values_of: Callable[[slice], Floats]) -> Estimate:
            return pairs.group_means(self._sums(values_of, groups, group_count), sizes)

        index = means(lambda block: self.index[block])
        p0 = means(lambda block: self.of_class_1(self._p0[block]))
        by_column = {"mean": means(lambda block: pairs.pair_means(self.of_class_1(predictions[_datasets_of(block)])))}
        for quantity in QUANTITIES:
            by_column[quantity] = means(partial(self._terms, quantity, predictions))
        return pd.DataFrame({"index": index.value, "p0": p0.value, **estimates.columns(by_column)})

    def errors(self, quantity: str, predictions_by_size: Sequence[Floats]) -> floors.Errors:
        halves = [self.parts(quantity, predictions, self._is_outer, 2) for predictions in predictions_by_size]
        means = [estimates.combine(lambda part: 2 * part, parts) for parts in halves]
        return floors.Errors.in_halves(self.truth.d, means)

    def spread(self, predictions: Floats) -> tuple[float, float]:
        """This is the squared bias's own interval, which allows for the draw of the points."""
        bias2 = self.averages(predictions)["bias2"]
        return float(bias2.low), float(bias2.high)

    @cached_property
    def index(self) -> Floats:
        """The truth's index [G, m] at every point, which is the one number against which figures draw it."""
        return self._at_every_point(self.truth.index)

    @cached_property
    def _p0(self) -> Floats:
        return self._at_every_point(self.truth.scored)

    @cached_property
    def _is_outer(self) -> Booleans:
        """Whether each point [G, m] is in the half of its pair's points that lies farthest from their mean."""

        def is_outer(points: Floats) -> Booleans:
            distances = floors.remoteness(points)
            return distances > np.median(distances, axis=1, keepdims=True)

        return self._at_every_point(is_outer)

    def _at_every_point(self, function: Callable[[Floats], Any]) -> Any:
        """`function` of points [G, m, d], for all the pairs. Their points are drawn in blocks, and not kept."""
        parts = blocks(self.pair_count, self.count * self.truth.d, _BLOCK_ENTRIES)
        return np.concatenate([function(self.points_of_pairs(part)) for part in parts])

    def _terms(self, quantity: str, predictions: Floats, block: slice) -> Floats:
        """The `quantity` [G, m] at the points of a block of pairs, as far as each pair shows it."""
        return pairs.terms(quantity, predictions[_datasets_of(block)], self._p0[block])

    def _sums(self, values_of: Callable[[slice], Floats], groups: Integers | Booleans, group_count: int) -> Floats:
        """Each pair's sum [G, K] within each group, of the values [G, m] that `values_of` gives for a block of pairs."""
        parts = blocks(len(groups), self.count * self.truth.class_count, _BLOCK_ENTRIES)
        return np.concatenate([pairs.group_sums(values_of(block), groups[block], group_count) for block in parts])


def _datasets_of(block: slice) -> slice:
    """The data sets of a block of pairs."""
    return slice(2 * block.start, 2 * block.stop)


def _equal_groups(values: Floats, count: int) -> Integers:
    """For each of the `values`, its number among `count` groups of equal size, from the least values up."""
    sizes = np.diff(np.arange(count + 1) * values.size // count)
    groups = np.empty(values.size, dtype=np.int16)
    groups[values.argsort(axis=None, kind="stable")] = np.arange(count, dtype=np.int16).repeat(sizes)
    return groups.reshape(values.shape)
