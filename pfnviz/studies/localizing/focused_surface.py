"""The focused predictor on one data set: its predictions on a grid, and where it has learned to look."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.base import Context
from pfnviz.predictors.focused import Focused
from pfnviz.predictors.focusing.directions import Directions
from pfnviz.predictors.focusing.patches import Balls
from pfnviz.truths.base import TruthModel


@dataclass(frozen=True)
class FocusedSurface:
    """What the predictor learns from the first n rows of data set 0. There is one index, as it learns only once.

    `p1`       [1, points], its prediction at each of `points`.
    `weight`   [1], the weight of its local answer.

    The other arrays are the fields of its `Balls`, which `stored_balls` puts together again. They are absent if it
    found no direction.
    """

    predictor: Focused
    truth: TruthModel
    n: int
    points: Floats  # [points, d]
    seed: int

    stored_name = "studies.localization.FocusedSurface"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        focus = self.predictor.focus(Context.draw(self.truth, self.seed, [0], self.n))
        arrays = {"p1": focus.predict(self.points)[:, 1].astype(np.float32), "weight": np.array(focus.weight)}
        if focus.patches is not None:
            balls = focus.patches.balls
            arrays["mean"] = balls.directions.mean
            arrays["vectors"] = balls.directions.vectors
            arrays["strengths"] = balls.directions.strengths
            arrays["centres"] = balls.centres
            arrays["radii"] = balls.radii
        return {name: np.stack([array] * len(indices)) for name, array in arrays.items()}

    def seconds(self, count: int) -> float:
        return self.predictor.seconds(self.n, len(self.points), self.truth.d)


def stored_balls(arrays: Arrays) -> Balls | None:
    """The balls in the result of a `FocusedSurface`. There are none if it is unfinished or found no direction."""
    if "centres" not in arrays:
        return None
    directions = Directions(arrays["mean"][0], arrays["vectors"][0], arrays["strengths"][0])
    return Balls(directions, arrays["centres"][0], arrays["radii"][0])
