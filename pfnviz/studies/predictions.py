"""The task behind most studies: one predictor, on many data sets of one size."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.base import Context, Predictor
from pfnviz.truths.base import TruthModel


@dataclass(frozen=True)
class Predictions:
    """Index r -> P(Y=1) at `points`, given the first n rows of data set r."""

    predictor: Predictor
    truth: TruthModel
    n: int
    points: Floats | int  # [m, d], or how many of the truth's test points
    seed: int

    version: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self.predictor.check(d=self.truth.d)

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, indices, self.n)
        points = self.truth.test_points(self.seed, self.points) if isinstance(self.points, int) else self.points
        return {"p1": self.predictor.p1(context, points).astype(np.float32)}

    def seconds(self, count: int) -> float:
        m = self.points if isinstance(self.points, int) else len(self.points)
        return count * (drawing_seconds(self.n, self.truth.d) + self.predictor.seconds(self.n, m, self.truth.d))


def drawing_seconds(n: int, d: int) -> float:
    """A rough time to draw one data set."""
    return 1e-4 + n * (d + 2) * 2e-8
