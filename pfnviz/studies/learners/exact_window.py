"""A window smoother's bias and variance by quadrature, which its simulation is drawn against (section 6.1)."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.stats import binom

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.window import Window
from pfnviz.studies.tasks.predictions import as_array, count_of
from pfnviz.truths import integrals
from pfnviz.truths.base import TruthModel

_SECONDS_PER_POINT = 4e-4
_NODES_ON_A_LINE = 200  # roughly, for the estimate of the time
_NODES_IN_SPACE = 1000


class ExactWindow(NamedTuple):
    """The law of a window's prediction at one point, over all data sets of one size."""

    mean: float
    variance: float
    chance_empty: float


def exact_window(truth: TruthModel, point: Floats, radius: float, n: int) -> ExactWindow:
    """The moments of the prediction at `point` [d], from n rows. An empty window predicts 1/2.

    The window holds K ~ Binomial(n, P) rows, each a one with chance m. With e = (1 - P)^n, the mean is
    m + e (1/2 - m), and the variance is m (1 - m) E[1/K; K > 0] + e (1 - e) (m - 1/2)².
    """
    inside, rate = integrals.ball(truth, point, radius)
    expected_rows = n * inside
    tail = 10 * expected_rows**0.5 + 30  # K has no mass to speak of any farther from its mean
    rows = np.arange(max(1, int(expected_rows - tail)), min(n, int(expected_rows + tail)) + 1)
    empty = (1 - inside) ** n
    label_noise = rate * (1 - rate) * binom.pmf(rows, n, inside) @ (1 / rows)
    return ExactWindow(
        mean=rate + empty * (0.5 - rate),
        variance=label_noise + empty * (1 - empty) * (rate - 0.5) ** 2,
        chance_empty=empty,
    )


@dataclass(frozen=True)
class ExactErrors:
    """The arrays "bias2", "variance" and "empty_share" hold one number each. No data set is drawn.

    They are averages over the test `points`, or over all x if those are None.
    """

    predictor: Window
    truth: TruthModel
    n: int
    points: Floats | int | None
    seed: int

    stored_name = "studies.windows.ExactErrors"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        radius = self.predictor.radius(self.n, self.truth.d)
        if self.points is None:
            points, mass = integrals.centres_of_balls(self.truth, radius)
        else:
            points = as_array(self.points, self.truth, self.seed)
            mass = np.full(len(points), 1 / len(points))
        laws = [exact_window(self.truth, point, radius, self.n) for point in points]
        mean, variance, chance_empty = np.transpose(laws)
        by_point = {"bias2": (mean - self.truth.p1(points)) ** 2, "variance": variance, "empty_share": chance_empty}
        return {name: np.array([mass @ values]) for name, values in by_point.items()}

    def seconds(self, count: int) -> float:
        if self.points is not None:
            return _SECONDS_PER_POINT * count_of(self.points)
        return _SECONDS_PER_POINT * (_NODES_ON_A_LINE if self.truth.d == 1 else _NODES_IN_SPACE)
