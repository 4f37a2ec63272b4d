"""Answers for B data sets, from a wrapper that first learns something from each of them on its own."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.predictors.base import Context
from pfnviz.predictors.keeping import Allowance, Kept


class Learned(Protocol):
    """What a wrapper has learned from one data set."""

    def predict(self, query: Floats, /) -> Floats:
        """Probabilities [m, classes] at `query` [m, d]."""

    def keep(self, allowance: Allowance, /) -> Kept:
        """The same as a kept function, for a batch of one data set."""


Learn = Callable[[Context, int], Learned]  # from the data set of that index


def predict(learn: Learn, context: Context, query: Floats) -> Floats:
    """Probabilities [B, m, classes] at `query` [B, m, d]. What was learned is let go after each data set."""
    probabilities = context.uniform(query)
    for index, points in enumerate(query):
        probabilities[index] = learn(context, index).predict(points)
    return probabilities


def keep(learn: Learn, context: Context, allowance: Allowance | None) -> Kept:
    """Learn from every data set now, within one allowance for all, and answer any queries later."""
    allowance = allowance or Allowance()
    answers = [learn(context, index).keep(allowance) for index in range(len(context.x))]
    return lambda query: np.concatenate([answer(points[None]) for answer, points in zip(answers, query, strict=True)])
