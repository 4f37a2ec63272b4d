"""Nearest neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.predictors.base import Context, InputLimits
from pfnviz.predictors.counting import Counting, RoughSquares, count_bits, rounding_bound
from pfnviz.predictors.distance import nearest
from pfnviz.predictors.rules import NeighbourRule

_PRUNING_RATIO = 4  # with this many times more candidates than are needed, a partition before sorting saves time


@dataclass(frozen=True)
class Knn(NeighbourRule, Counting):
    """The label frequencies among the k rows nearest to the query.

        q(y | x, D) = #{i among the k nearest rows: Y_i = y} / k

    This is the localization of section 6.4, applied to a predictor that only counts labels.
    It takes any d and any number of classes. For a real response it gives the mean of those rows.
    """

    stored_name = "predictors.knn.Knn"

    @property
    def title(self) -> str:
        return f"Neighbours, {self.rule_title}"

    @property
    def phrase(self) -> str:
        if isinstance(self.k, str):
            return f"the average of the neighbours under {self.rule_phrase}"
        return "the nearest neighbour" if self.k == 1 else f"the average of the {self.k:,} nearest neighbours"

    @property
    def limits(self) -> InputLimits:
        return InputLimits(takes_real=True)

    def neighbourhood(self, x: Floats, y: Integers, query: Floats) -> Integers:
        ((_, rows),) = nearest(x, y, query[None], self.neighbours(*x.shape))
        return rows[0]

    def predict(self, context: Context, query: Floats) -> Floats:
        probabilities = context.uniform(query)
        k = self.neighbours(context.n, context.d)
        if k == 0:
            return probabilities
        for index, labels in enumerate(context.one_hot()):
            for block, rows in nearest(context.x[index], context.y[index], query[index], k):
                probabilities[index, block] = labels[rows].mean(1)
        return probabilities

    def count(self, context: Context, points: Floats, sizes: Sequence[int], squares: RoughSquares) -> Floats:
        ks = [self.neighbours(n, context.d) for n in sizes]
        smallest_by_size = _smallest_squares(squares, sizes, needed=max(ks) + 1)
        p1 = []
        for n, k, smallest in zip(sizes, ks, smallest_by_size, strict=True):
            last_inside = smallest[..., k - 1]  # [B, m]
            first_outside = smallest[..., k]
            inside = np.packbits(squares[..., :n] <= last_inside[..., None], axis=-1)
            is_one = np.packbits(context.y[:, None, :n], axis=-1)
            gap = first_outside - last_inside
            certain = (last_inside > 0) & (gap > 2 * rounding_bound(points, last_inside))
            p1.append(np.where(certain, count_bits(inside & is_one) / k, np.nan))
        return np.array(p1)


def _smallest_squares(squares: RoughSquares, sizes: Sequence[int], needed: int) -> Iterator[RoughSquares]:
    """For each n of `sizes`, the `needed` smallest squares or more among the first n rows, in rising order.

    Infinity stands for a row beyond the last. The floats are sorted as integers, which is faster and keeps
    the order of those above zero. Those below zero are within the rounding bound of it, and count as doubtful.
    """
    smallest = np.full((*squares.shape[:2], 1), np.inf, np.float32).view(np.int32)
    previous_size = 0
    for n in sizes:
        new_rows = squares.view(np.int32)[..., previous_size:n]
        smallest = np.concatenate([smallest, new_rows], axis=-1)
        if smallest.shape[-1] > _PRUNING_RATIO * needed:
            smallest.partition(needed - 1)
            smallest = smallest[..., :needed]
        smallest.sort()
        yield smallest.view(np.float32)
        previous_size = n
