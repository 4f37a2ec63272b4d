"""The tasks that hold a predicted distribution of a real response against the exact one."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.seeds import child_seed, stream
from pfnviz.predictors.base import Context, Predictor
from pfnviz.predictors.ppd import Ppd
from pfnviz.priors.base import Draw, Prior
from pfnviz.studies.tasks.predictions import drawing_seconds
from pfnviz.truths.responses import REAL


def drawn_truth(prior: Prior, seed: int, index: int) -> Draw:
    """The function behind data set `index`."""
    return prior.draw(stream(seed, "prior", index), 1)


@dataclass(frozen=True)
class OnRows:
    """The predictor's `mean` and `sd` [1, m] at the `points` [m, 1], given the rows x [n, 1] and y [n]."""

    predictor: Predictor
    x: Floats
    y: Floats
    points: Floats
    seed: int

    stored_name = "studies.regression.OnRows"
    stored_version: ClassVar[int] = 1
    comes_first = True

    def __call__(self, indices: range) -> Arrays:
        context = Context(self.x[None], self.y[None], REAL, seeds=np.array([child_seed(self.seed, "predictor", 0)]))
        return self.predictor.distribution(context, self.points[None])._asdict()

    def seconds(self, count: int) -> float:
        return self.predictor.seconds(len(self.x), len(self.points), 1)


@dataclass(frozen=True)
class BesideExact:
    """Index r draws a function f from the prior, and from it a data set D of n rows and some new queries.

    With m and m* the means of the predictor's distribution q and of the exact one π, each array is an average over
    the queries:

        exact       E[(m* - f)² | D], which is the posterior variance of f
        predictor   E[(m - f)² | D], which is that variance plus (m - m*)²
        divergence  KL(π ‖ q), in nats

    As f does come from the prior, the first two have the expectation of the squared errors, and less noise.
    """

    predictor: Predictor
    prior: Prior
    n: int
    seed: int

    stored_name = "studies.regression.BesideExact"
    stored_version: ClassVar[int] = 1
    queries: ClassVar[int] = 512  # many, as a few remote ones carry much of the error

    def __call__(self, indices: range) -> Arrays:
        exact, predictor, divergence = np.array([self._on_one_dataset(index) for index in indices]).T
        return {"exact": exact, "predictor": predictor, "divergence": divergence}

    def seconds(self, count: int) -> float:
        predicting = sum(each.seconds(self.n, self.queries, 1) for each in (self.predictor, Ppd(self.prior)))
        return count * (drawing_seconds(self.n, 1) + predicting)

    def _on_one_dataset(self, index: int) -> tuple[float, float, float]:
        truth = drawn_truth(self.prior, self.seed, index)
        context = Context.draw(truth, self.seed, [index], self.n)
        query = truth.draw_features(stream(self.seed, "test points", index), self.queries)[None]
        exact = Ppd(self.prior).distribution(context, query)
        predicted = self.predictor.distribution(context, query)
        posterior_variance = np.mean(exact.sd**2) - (self.prior.response_noise or 0) ** 2
        squared_distance = np.mean((predicted.mean - exact.mean) ** 2)
        return posterior_variance, posterior_variance + squared_distance, float(exact.divergence(predicted).mean())
