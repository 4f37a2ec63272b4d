"""Six methods that an evaluation compares, and the task that fits them on a fold. `added_method` adds two more.

plain                 The network on the first `MAX_CONTEXT` training rows.
localized             The network on each test row's k nearest training rows (Section 6.4), or plain if that is better.
random context        The network on k random rows, which tells a gain from nearness apart from an effect of size.
neighbours            The shares of the classes among the nearest training rows.
logistic regression   scikit-learn's `LogisticRegression`.
gradient boosting     scikit-learn's `HistGradientBoostingClassifier`.

The numbers of neighbours are chosen on validation rows that are held back from the training rows, never on test rows.
"""

import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, Self, TypeVar

import numpy as np

from pfnviz.arrays import Arrays, Floats, Integers
from pfnviz.engine.seeds import stream
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context, Predictor, frequencies
from pfnviz.predictors.distance import distances
from pfnviz.predictors.knn import Knn
from pfnviz.predictors.localized import Localized
from pfnviz.studies.evaluation.measures import log_loss_terms
from pfnviz.tables.encoding import Encoder
from pfnviz.tables.problem import Problem
from pfnviz.tables.splits import Fold

PLAIN = "plain"
LOCALIZED = "localized"
RANDOM = "random context"
NEIGHBOURS = "neighbours"
LOGISTIC = "logistic regression"
BOOSTING = "gradient boosting"
METHODS = (PLAIN, LOCALIZED, RANDOM, NEIGHBOURS, LOGISTIC, BOOSTING)  # the order of the stored arrays

MAX_CONTEXT = 4000  # rows that the plain network sees
_CONTEXT_SIZES = (32, 128, 512)  # tried for the localized network
_MAX_CONTEXT_SHARE = 0.75  # a localized context has less than this share of the training rows
_NEIGHBOUR_COUNTS = (5, 15, 45, 135)  # tried for the method "neighbours"
_VALIDATION_ROWS = 100
_SHOWN_NEIGHBOURS = 10
_WARM_UP_ROWS = 8
_OVERHEAD_SECONDS = 0.2  # for each fold
_BASELINE_SECONDS_PER_NUMBER = 2e-6  # for each number in the encoded training rows

Option = TypeVar("Option")


def context_options(n: int) -> list[int | None]:
    """The context sizes that are tried with n training rows. None, the first, stands for the plain network."""
    return [None, *(k for k in _CONTEXT_SIZES if k < _MAX_CONTEXT_SHARE * n)]


def can_compare_contexts(fold: Fold, n: int) -> bool:
    """Whether the fold has rows to validate on, and keeps more rows than the smallest localized context takes."""
    train, validation = fold.inner(n, _VALIDATION_ROWS)
    return len(validation) > 0 and len(train) > _CONTEXT_SIZES[0]


@dataclass(frozen=True, eq=False)
class EncodedSplit:
    """Rows to learn from and m rows to predict, both encoded by what the former show."""

    context: Context  # a single data set
    query: Floats  # [m, d]
    y: Integers  # [m], the labels of the queries

    @classmethod
    def of(cls, problem: Problem, train: Integers, test: Integers, seed: int) -> Self:
        training_rows = problem.rows.iloc[train]
        encoder = Encoder(training_rows)
        x = encoder(training_rows)
        y = problem.y[train]
        context = Context(x[None], y[None], len(problem.classes), np.array([seed]))
        query = encoder(problem.rows.iloc[test]) if len(test) else x[:0]
        return cls(context, query, problem.y[test])

    def predict(self, predictor: Predictor, rows: slice | Integers = slice(None)) -> Floats:
        """The probabilities [m, classes] from these training `rows`."""
        return predictor.predict(self.context.cut(rows), self.query[None])[0]

    def predict_by_network(self, network: Predictor, k: int | None) -> Floats:
        """The probabilities of the network localized to k rows, or of the plain network if k is None."""
        if k is None:
            return self.predict(network, slice(MAX_CONTEXT))
        return self.predict(Localized(network, k=k))

    def predict_by_neighbours(self, k: int) -> Floats:
        """The classes' shares among k neighbours, with half a row added to each so that none is zero."""
        counts = self.predict(Knn(k=k)) * min(k, self.context.n)
        return frequencies(counts, 0.5)

    def warm_up(self, network: Predictor) -> None:
        """Make one small prediction, so that loading the network is not timed."""
        network.predict(self.context.cut(slice(_WARM_UP_ROWS)), self.query[None, :1])

    def best(self, options: Sequence[Option], predict: Callable[[Option], Floats]) -> Option:
        """The option with the least log loss, or the first if there is nothing to judge by."""
        if len(options) == 1 or not len(self.y):
            return options[0]
        return min(options, key=lambda option: log_loss_terms(predict(option), self.y).mean())


@dataclass(frozen=True, eq=False)
class _MethodsOnFold:
    """The methods on one fold. Each tunes itself on `validation`, and gives probabilities [m, classes] on `test`."""

    network: Predictor
    validation: EncodedSplit
    test: EncodedSplit
    seed: int

    def by_name(self) -> dict[str, Callable[[], Floats]]:
        from sklearn.ensemble import HistGradientBoostingClassifier
        from sklearn.linear_model import LogisticRegression

        return {
            PLAIN: self.plain,
            LOCALIZED: self.localized,
            RANDOM: self.random_context,
            NEIGHBOURS: self.neighbours,
            LOGISTIC: partial(self.baseline, LogisticRegression(max_iter=1000)),
            BOOSTING: partial(self.baseline, HistGradientBoostingClassifier(early_stopping=False)),
        }

    @cached_property
    def chosen_k(self) -> int | None:
        """The best context size, or None for the plain network. Choosing counts towards the time of `localized`."""
        options = context_options(self.test.context.n)
        return self.validation.best(options, partial(self.validation.predict_by_network, self.network))

    def plain(self) -> Floats:
        return self.test.predict_by_network(self.network, None)

    def localized(self) -> Floats:
        return self.test.predict_by_network(self.network, self.chosen_k)

    def random_context(self) -> Floats:
        if self.chosen_k is None:
            return self.plain()
        shuffled = stream(self.seed, "random context").permutation(self.test.context.n)
        return self.test.predict(self.network, shuffled[: self.chosen_k])

    def neighbours(self) -> Floats:
        k = self.validation.best(_NEIGHBOUR_COUNTS, self.validation.predict_by_neighbours)
        return self.test.predict_by_neighbours(k)

    def baseline(self, classifier: object) -> Floats:
        return self.test.predict(as_predictor(classifier))


@dataclass(frozen=True, eq=False)
class FitMethods:
    """Index f gives every method's predictions for the test rows of fold f, from its first n training rows.

    The arrays of a fold are padded with NaN to M, the most test rows that any fold has:

    `probabilities`   [methods, M, classes].
    `seconds`         [methods], with tuning included.
    `k`               The number of rows that the localized network sees.
    `nearest`         [M, neighbours, 2]: the place and the distance of each test row's nearest training rows.
    """

    network: Predictor
    problem: Problem
    folds: list[Fold]
    n: int
    seed: int
    example_identity: tuple[object, ...] | None  # None for a user's table, whose results are never stored

    stored_name = "studies.contest.Contest"
    stored_version: ClassVar[int] = 2

    @property
    def identity(self) -> object:
        if self.example_identity is None:
            return None
        return (self.example_identity, self.network, self.n, self.seed)

    @property
    def padded_rows(self) -> int:
        """M, the most test rows that any fold has."""
        return max(len(fold.test) for fold in self.folds)

    def __call__(self, indices: range) -> Arrays:
        results = [self._fit(self.folds[index]) for index in indices]
        return {name: np.stack([result[name] for result in results]) for name in results[0]}

    def _fit(self, fold: Fold) -> Arrays:
        test = EncodedSplit.of(self.problem, fold.train[: self.n], fold.test, self.seed)
        methods = _MethodsOnFold(self.network, self._validation_split(fold), test, self.seed)
        by_name = methods.by_name()
        test.warm_up(self.network)

        probabilities = np.full((len(METHODS), self.padded_rows, test.context.classes), np.nan, np.float32)
        seconds = np.empty(len(METHODS))
        for index, name in enumerate(METHODS):
            started = time.perf_counter()
            with warnings.catch_warnings(action="ignore"):
                probabilities[index, : len(fold.test)] = by_name[name]()
            seconds[index] = time.perf_counter() - started

        return {
            "probabilities": probabilities,
            "seconds": seconds,
            "k": np.array(methods.chosen_k or min(self.n, MAX_CONTEXT)),
            "nearest": self._nearest(fold, test),
        }

    def _validation_split(self, fold: Fold) -> EncodedSplit:
        train, validation = fold.inner(self.n, _VALIDATION_ROWS)
        return EncodedSplit.of(self.problem, train, validation, self.seed)

    def _nearest(self, fold: Fold, test: EncodedSplit) -> np.ndarray:
        shown = min(_SHOWN_NEIGHBOURS, self.n)
        nearest = np.full((self.padded_rows, shown, 2), np.nan, np.float32)
        for block, distance in distances(test.context.x[0], test.query):
            closest = distance.argsort(axis=1, kind="stable")[:, :shown]
            nearest[block, :, 0] = fold.train[closest]
            nearest[block, :, 1] = np.take_along_axis(distance, closest, axis=1)
        return nearest

    def seconds(self, count: int) -> float:
        """A rough estimate of the time that `count` folds take."""
        d = self.problem.width
        m = len(self.folds[0].test)
        classes = len(self.problem.classes)

        plain = self.network.seconds(min(self.n, MAX_CONTEXT), m, d)
        per_local_row = [self.network.seconds(k, 1, d) for k in context_options(self.n) if k]
        plain_runs = 4 * plain  # once in tuning, and at most once for each of the three methods that use the network
        local_tuning = _VALIDATION_ROWS * sum(per_local_row)
        local_testing = m * max(per_local_row, default=0) / 2
        network = plain_runs + local_tuning + local_testing

        baselines = self.n * d * _BASELINE_SECONDS_PER_NUMBER
        binary_problems = classes if classes > 2 else 1
        return count * (_OVERHEAD_SECONDS + binary_problems * (network + baselines))
