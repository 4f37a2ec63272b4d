"""What the focused and the corrected network share, as methods that are added to the six of `methods`.

Each has a task of its own, because it is left out on wide tables, and so that the stored results of the other methods
stay valid when it changes.
"""

import time
import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.store import first_indices, length
from pfnviz.predictors.base import Predictor
from pfnviz.studies.evaluation.methods import EncodedSplit, FitMethods
from pfnviz.tables.problem import Problem
from pfnviz.tables.splits import Fold

_OVERHEAD_SECONDS = 0.1  # for each fold
_NARROW_WIDTH = 25


def is_cheap(problem: Problem) -> bool:
    """Whether the table has two classes and few features. The time grows with rows, features and classes."""
    return len(problem.classes) == 2 and problem.width <= _NARROW_WIDTH


@dataclass(frozen=True, eq=False)
class FitAdded(ABC):
    """Index f gives one more method's predictions for fold f, on the rows that the `others` get.

    `probabilities`   [M, classes], padded with NaN as in `FitMethods`.
    `seconds`         The time to learn and to predict.

    A third array, under the `weight_name`, has the weight that the method gave its own answer beside the plain one.
    """

    others: FitMethods

    weight_name: ClassVar[str]

    @property
    @abstractmethod
    def predictor(self) -> Predictor:
        """The method, around the network of the `others`."""

    @property
    @abstractmethod
    def rows(self) -> int:
        """How many training rows it sees."""

    @abstractmethod
    def answer(self, split: EncodedSplit) -> tuple[Floats, float]:
        """The probabilities [m, classes], and the weight."""

    @property
    def identity(self) -> object:
        if self.others.example_identity is None:
            return None
        return (self.others.example_identity, self.predictor, self.rows, self.others.seed)

    def __call__(self, indices: range) -> Arrays:
        results = [self._fit(self.others.folds[index]) for index in indices]
        return {name: np.stack([result[name] for result in results]) for name in results[0]}

    def _fit(self, fold: Fold) -> Arrays:
        split = EncodedSplit.of(self.others.problem, fold.train[: self.rows], fold.test, self.others.seed)
        split.warm_up(self.others.network)
        probabilities = np.full((self.others.padded_rows, split.context.classes), np.nan, np.float32)
        started = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            probabilities[: len(fold.test)], weight = self.answer(split)
        seconds = time.perf_counter() - started
        return {"probabilities": probabilities, "seconds": np.array(seconds), self.weight_name: np.array(weight)}

    def seconds(self, count: int) -> float:
        """A rough estimate of the time that `count` folds take."""
        problem = self.others.problem
        binary_problems = len(problem.classes) if len(problem.classes) > 2 else 1
        one_problem = self.predictor.seconds(self.rows, self.others.padded_rows, problem.width)
        return count * (_OVERHEAD_SECONDS + binary_problems * one_problem)


def with_added(others: Arrays, added: Arrays, weight_name: str) -> Arrays:
    """The arrays of the `others` with those of a `FitAdded` as a last method, for the folds that both have finished."""
    folds = min(length(others), length(added))
    if folds == 0:
        return {}
    joined = dict(first_indices(others, folds))
    for name in ("probabilities", "seconds"):
        joined[name] = np.concatenate([joined[name], added[name][:folds, None]], axis=1)
    joined[weight_name] = added[weight_name][:folds]
    return joined
