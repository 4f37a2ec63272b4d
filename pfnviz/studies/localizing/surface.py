"""A predictor's answers on a grid, from one data set, and how far they lie from the truth."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.base import Context, Predictor
from pfnviz.stats import decisions
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.grids import grid, square_grid
from pfnviz.truths.base import TruthModel

_ABOUT_THE_SAME = 0.1  # two errors are, if they differ by less than this share of the larger


@dataclass(frozen=True)
class Surface:
    """For point i of the truth's grid, the array `p1` holds q(1 | x_i, D), where D is the first n rows of data set 0.

    The index runs over points and not over data sets, so a slow predictor's picture fills in as it is computed.
    """

    predictor: Predictor
    truth: TruthModel
    n: int
    seed: int

    stored_name = "studies.localization.Surface"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, [0], self.n)
        (p1,) = self.predictor.p1(context, self.points()[indices])
        return {"p1": p1.astype(np.float32)}

    def points(self) -> Floats:
        return grid(self.truth)

    def seconds(self, count: int) -> float:
        return self.predictor.seconds(self.n, count, self.truth.d)


@dataclass(frozen=True)
class FineSurface(Surface):
    """The same for two features, on a grid with `side` points along each axis."""

    side: int

    stored_name = "studies.localization.FineSurface"

    def points(self) -> Floats:
        return square_grid(self.truth, self.side)


def squared_error(truth: TruthModel, points: Floats, p1: Floats) -> float:
    """The mean of (q - p0)² for the predictions `p1` [m] on a grid [m, d], weighted by the density of the features."""
    density = None  # bounded features are uniform
    if truth.features == "gaussian":
        density = np.exp(-(points**2).sum(1) / 2)
    return float(np.average((p1 - truth.p1(points)) ** 2, weights=density))


def compare_errors(first: float, second: float) -> Comparison:
    """Compare two errors on one data set, which involves no estimate. It is unclear while one of them is NaN."""
    return decisions.against(first - second, 0, margin=_ABOUT_THE_SAME * max(first, second))
