"""The average over all x, which is the default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from pfnviz.arrays import Booleans, Floats, Integers
from pfnviz.engine.cancel import blocks
from pfnviz.engine.work import Work
from pfnviz.stats import estimates, floors, pairs
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.averaging.at_fresh_points import AtFreshPoints
from pfnviz.studies.averaging.base import BLOCK_ENTRIES, FEWEST_DATASETS, QUANTITIES, Averaging
from pfnviz.truths.base import TruthModel

_MOST_GROUPS = 400  # of points, in the table of errors by point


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

    @property
    def point_sets(self) -> Integers:
        return np.arange(self.pair_count).repeat(2)

    def truth_of(self, dataset: int) -> TruthModel:
        return self.truth.for_group(self.seed, dataset // 2)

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
        parts = blocks(self.pair_count, self.count * self.truth.d, BLOCK_ENTRIES)
        return np.concatenate([function(self.points_of_pairs(part)) for part in parts])

    def _terms(self, quantity: str, predictions: Floats, block: slice) -> Floats:
        """The `quantity` [G, m] at the points of a block of pairs, as far as each pair shows it."""
        return pairs.terms(quantity, predictions[_datasets_of(block)], self._p0[block])

    def _sums(self, values_of: Callable[[slice], Floats], groups: Integers | Booleans, group_count: int) -> Floats:
        """Each pair's sum [G, K] within each group. `values_of` gives the values [G, m] for a block of pairs."""
        parts = blocks(len(groups), self.count * max(self.truth.class_count, 2), BLOCK_ENTRIES)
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
