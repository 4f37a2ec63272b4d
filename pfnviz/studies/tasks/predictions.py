"""The tasks behind most studies: one predictor, run on many data sets of one size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.keys import temporary_key
from pfnviz.engine.seeds import stream
from pfnviz.predictors.base import Context, Predictor
from pfnviz.priors.base import Prior
from pfnviz.truths.base import TruthModel


@dataclass(frozen=True)
class Predictions:
    """Index r gives q(1 | x, D_r) at every x of `points`, where D_r is the first n rows of the truth's data set r.

    The result is the array "p1", of shape [indices, m]. Its mean and spread over the data sets are the bias
    and the variance of section 5.1. With more than two classes it holds all their probabilities, [indices, m, classes].
    For a real response it holds the predicted mean.
    """

    predictor: Predictor
    truth: TruthModel
    n: int
    points: Floats | int  # [m, d], or how many of the truth's test points
    seed: int

    stored_name = "studies.predictions.Predictions"
    stored_version: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self.predictor.check(d=self.truth.d, classes=self.truth.class_count)

    def __call__(self, indices: range) -> Arrays:
        if self.truth.class_count <= 2:
            return self.together([self], indices)[0]
        context = Context.draw(self.truth, self.seed, indices, self.n)
        return {"p1": self.predictor.scored(context, self._point_array()).astype(np.float32)}

    @property
    def shared_work(self) -> str | None:
        """A text that is the same for tasks that differ only in n, if the predictor answers them faster together."""
        if self.n == 0 or self.truth.class_count != 2 or not self.predictor.sizes_share_work:
            return None
        return temporary_key((self.predictor, self.truth, self.points, self.seed))

    def together(self, tasks: Sequence[Self], indices: range) -> list[Arrays]:
        """The results of `tasks`, which differ from this one only in n."""
        sizes = sorted({task.n for task in tasks})
        context = Context.draw(self.truth, self.seed, indices, sizes[-1])
        p1 = self.predictor.p1_by_size(context, self._point_array(), sizes)
        p1_at_size = dict(zip(sizes, p1, strict=True))
        return [{"p1": self.truth.stored(p1_at_size[task.n])} for task in tasks]

    def seconds(self, count: int) -> float:
        drawing = drawing_seconds(self.n, self.truth.d)
        predicting = self.predictor.seconds(self.n, count_of(self.points), self.truth.d)
        return count * (drawing + predicting)

    def _point_array(self) -> Floats:
        return as_array(self.points, self.truth, self.seed)


def as_array(points: Floats | int, truth: TruthModel, seed: int) -> Floats:
    """Test points [m, d], whether they were given or are that many of the truth's."""
    return truth.test_points(seed, points) if isinstance(points, int) else points


def count_of(points: Floats | int) -> int:
    """m, for test points that are given as an array or as a number."""
    return points if isinstance(points, int) else len(points)


def drawing_seconds(n: int, d: int) -> float:
    """A rough time to draw one data set."""
    return 1e-4 + n * (d + 2) * 2e-8


@dataclass(frozen=True)
class PriorPredictions:
    """Index r draws a truth p_r from the prior, and from it a data set D_r of n rows and some queries (section 2.1).

    The result has two arrays [indices, queries]: "p1" is q(1 | x, D_r), and "p0" is p_r(1 | x). There is one feature.
    """

    predictor: Predictor
    prior: Prior
    n: int
    seed: int

    stored_name = "studies.predictions.PriorPredictions"
    stored_version: ClassVar[int] = 1
    queries: ClassVar[int] = 16

    def __post_init__(self) -> None:
        self.predictor.check(d=1)

    def episodes(self, indices: range) -> tuple[Context, Floats, Floats]:
        """The data sets, their queries [B, m, 1], and the true P(Y=1) there as [B, m]."""
        datasets = []
        queries = []
        p0 = []
        for index in indices:
            truth = self.prior.draw(stream(self.seed, "prior", index), 1)
            datasets.append(Context.draw(truth, self.seed, [index], self.n))
            query = truth.draw_features(stream(self.seed, "test points", index), self.queries)[None]
            queries.append(query)
            p0.append(truth.p1(query))
        context = Context(
            x=np.concatenate([dataset.x for dataset in datasets]),
            y=np.concatenate([dataset.y for dataset in datasets]),
            classes=2,
            seeds=np.concatenate([dataset.seeds for dataset in datasets]),
        )
        return context, np.concatenate(queries), np.concatenate(p0)

    def __call__(self, indices: range) -> Arrays:
        context, query, p0 = self.episodes(indices)
        p1 = self.predictor.predict(context, query)[..., 1]
        return {"p1": p1.astype(np.float32), "p0": p0.astype(np.float32)}

    def seconds(self, count: int) -> float:
        drawing = 4e-4 + self.n * 1e-6
        predicting = self.predictor.seconds(self.n, self.queries, 1)
        return count * (drawing + predicting)
