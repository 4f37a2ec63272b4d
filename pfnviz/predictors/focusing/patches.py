"""Overlapping neighbourhoods that all queries share, so that localizing costs a few passes and not one for each."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import check
from pfnviz.predictors.base import Context, Predictor
from pfnviz.predictors.focusing.directions import Directions
from pfnviz.predictors.keeping import Allowance, Kept

_K_MEANS_STEPS = 20
_LEAST_RADIUS = 1e-9  # of a patch whose rows all coincide
_ROUNDING = 1e-9  # a patch's last row lies on its edge, and counts as inside
_NEAREST_WEIGHT = 1e-6  # what the nearest patch gets in any case, so that a query outside all of them has an answer


@dataclass(frozen=True)
class Balls:
    """Where the patches lie: J balls in the coordinates of the `directions`."""

    directions: Directions
    centres: Floats  # [J, r]
    radii: Floats  # [J]

    def weights(self, query: Floats) -> Floats:
        """The balls' weights [m, J] at `query` [m, d]. They are ∝ (1 - (distance / radius)²)² inside a ball."""
        distances = self._distances(query)
        relative = (distances / self.radii).clip(max=1)
        weights = (1 - relative**2) ** 2
        weights[np.arange(len(query)), distances.argmin(axis=1)] += _NEAREST_WEIGHT
        return weights / weights.sum(axis=1, keepdims=True)

    def neighbourhood(self, query: Floats, x: Floats) -> Floats:
        """How much a row at each of x [n, d] counts for the local answer at `query` [m, d], as [m, n].

        It is the total weight of the balls that hold the row, so it lies between 0 and 1.
        """
        holds = self._distances(x) <= self.radii * (1 + _ROUNDING)  # [n, J]
        return self.weights(query) @ holds.T

    def _distances(self, x: Floats) -> Floats:
        """From each of x [m, d] to each centre, as [m, J]."""
        return cdist(self.directions.coordinates(x), self.centres)


@dataclass(frozen=True)
class Patches:
    """J contexts. Each holds the k rows of `data` that are nearest to the centre of one of the `balls`."""

    balls: Balls
    data: Context  # its features are the coordinates, [1, n, r], unless it `keeps_features`
    rows: Integers  # [J, k]
    keeps_features: bool = False  # the coordinates then only decide which rows are near

    @classmethod
    def cover(
        cls, data: Context, directions: Directions, k: int, count: int, *, keeps_features: bool = False
    ) -> "Patches":
        """At most `count` patches, placed by k-means. `data` is in random order, which also breaks ties."""
        coordinates = directions.coordinates(data.x[0])
        centres = _k_means(coordinates, count)
        radii = np.empty(len(centres))
        rows = np.empty((len(centres), k), dtype=np.int64)
        for patch, centre in enumerate(centres):
            distances = np.linalg.norm(coordinates - centre, axis=1)
            nearest = np.argsort(distances, kind="stable")[:k]
            radii[patch] = max(distances[nearest[-1]], _LEAST_RADIUS)
            rows[patch] = np.sort(nearest)
        shown = data if keeps_features else replace(data, x=coordinates[None])
        return cls(Balls(directions, centres, radii), shown, rows, keeps_features)

    def predict(self, base: Predictor, query: Floats) -> Floats:
        """The weighted mean [m, classes] of the answers of `base` on each patch, at `query` [m, d]."""
        return self.keep(base, Allowance(0))(query[None])[0]

    def keep(self, base: Predictor, allowance: Allowance) -> Kept:
        """`predict` for several batches of queries. A patch is read when a query first reaches it."""

        @cache
        def answer_of(patch: int) -> Kept:
            return base.keep(self.data.cut(self.rows[patch]), allowance)

        def weighted_mean(query: Floats) -> Floats:
            (points,) = query
            shown = points if self.keeps_features else self.balls.directions.coordinates(points)
            probabilities = np.zeros((len(points), self.data.classes))
            for patch, weights in enumerate(self.balls.weights(points).T):
                check()
                reached = weights > 0
                if reached.any():
                    answers = answer_of(patch)(shown[None, reached])[0]
                    probabilities[reached] += weights[reached, None] * answers
            return probabilities[None]

        return weighted_mean


def _k_means(points: Floats, count: int) -> Floats:
    """At most `count` distinct centres for `points` [n, r], by Lloyd's steps from an even start.

    The start is spread over the distinct values of the first coordinate, and draws no random number.
    """
    distinct = np.unique(points, axis=0)  # sorted by the first coordinate
    starts = (2 * np.arange(count) + 1) * len(distinct) // (2 * count)
    centres = distinct[np.unique(starts)]
    for _ in range(_K_MEANS_STEPS):
        cluster, _ = vq(points, centres)
        sizes = np.bincount(cluster)
        sums = np.stack([np.bincount(cluster, weights=column) for column in points.T], axis=1)
        centres = sums[sizes > 0] / sizes[sizes > 0, None]
    return centres
