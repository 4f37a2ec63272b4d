"""Users' scikit-learn classifiers and regressors, and plain functions as predictors."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.keys import outline
from pfnviz.errors import InputError
from pfnviz.predictors.base import Context, InputLimits, Predictor
from pfnviz.predictors.describing import describe
from pfnviz.truths.custom import as_means

AS_PROBABILITIES = (
    "To read its predictions as P(Y=1), pass `lambda x, y, query: model.fit(x, y).predict(query).clip(0, 1)`."
)

_TOLERANCE = 1e-4  # a float32 model's probabilities do not sum to exactly 1
_LONGEST_TITLE = 60


@dataclass(frozen=True)
class _Bridge(Predictor):
    """Calls `model` on one data set at a time, with copies of the arrays, and checks its answer."""

    model: Any  # the user's own object, which need not share any base class
    cache_key: str | None = None

    def __str__(self) -> str:
        return self.title

    @property
    def identity(self) -> tuple[object, ...] | None:
        if self.cache_key is None:
            return None
        return self.cache_key, outline(self.model)

    @property
    def provenance(self) -> dict[str, str]:
        return describe(self.model)

    @property
    def symmetric(self) -> bool:
        return False

    def seconds(self, n: int, m: int, d: int) -> float:
        return 0.01 + (n + m) * 1e-5  # a guess

    @abstractmethod
    def _call(self, x: Floats, y: Integers, query: Floats, classes: int, seed: int) -> Floats:
        """The model's unchecked answer for one data set: x [n, d], y [n] and `query` [m, d]."""

    def predict(self, context: Context, query: Floats) -> Floats:
        self._check_responses(context.classes)
        probabilities = context.uniform(query)
        if context.n == 0:
            return probabilities
        for index, (x, y, points) in enumerate(zip(context.x, context.y, query, strict=True)):
            seed = int(context.seeds[index])
            try:
                answer = self._call(x.copy(), y.copy(), points.copy(), context.classes, seed)
            except Exception as error:
                failure = f"{self.title} failed on a data set of {context.n} rows: {error!r}"
                if hasattr(self.model, "state_dict"):
                    failure += ". It was called on NumPy arrays. If it takes tensors, wrap it in pfnviz.Network."
                raise InputError(failure) from error
            if context.is_real:
                probabilities[index] = as_means(answer, len(points), self.title)
            else:
                self._check_shape(answer, len(points), context.classes)
                probabilities[index] = self._as_probabilities(answer)
        return probabilities

    def _check_shape(self, answer: Floats, m: int, classes: int) -> None:
        is_p1 = classes == 2 and answer.shape == (m,)
        if is_p1 or answer.shape == (m, classes):
            return
        wanted = f"({m}, {classes})"
        if classes == 2:
            wanted = f"P(Y=1) as ({m},), or {wanted}"
        raise InputError(f"{self.title} returned shape {answer.shape}. Return {wanted}.")

    def _as_probabilities(self, answer: Floats) -> Floats:
        """`answer` [m] or [m, classes] as [m, classes], if its values are probabilities."""
        in_range = np.abs(answer - 0.5) <= 0.5 + _TOLERANCE  # false for NaN too
        if not in_range.all():
            raise InputError(f"{self.title} returned {answer[~in_range][0]:g}. Return probabilities in [0, 1].")
        if answer.ndim == 1:
            answer = np.stack([1 - answer, answer], axis=-1)
        if np.abs(answer.sum(-1) - 1).max(initial=0) > _TOLERANCE:
            raise InputError(f"{self.title} returned class probabilities that do not sum to 1.")
        return answer.clip(0, 1)


@dataclass(frozen=True)
class FunctionBridge(_Bridge):
    """A function `model(x[n, d], y[n], query[m, d])` that returns P(Y=1) as [m], or probabilities [m, classes].

    For real responses it returns the mean of Y as [m].
    """

    stored_name = "predictors.bridge.FunctionBridge"

    @property
    def limits(self) -> InputLimits:
        return InputLimits(takes_real=True)

    @property
    def title(self) -> str:
        return getattr(self.model, "__name__", type(self.model).__name__)

    def _call(self, x: Floats, y: Integers, query: Floats, classes: int, seed: int) -> Floats:
        return np.asarray(self.model(x, y, query), dtype=float)


class _EstimatorBridge(_Bridge):
    """A fresh clone of `model` is fitted to each data set. An unset `random_state` gets the data set's seed."""

    @property
    def title(self) -> str:
        text = " ".join(repr(self.model).split())
        has_address = " at 0x" in text
        if len(text) > _LONGEST_TITLE or has_address:
            return type(self.model).__name__
        return text

    def _seeded_clone(self, seed: int) -> Any:
        """An unfitted copy of the model, with `seed` in every unset `random_state`, those of its steps included."""
        from sklearn.base import clone

        model = clone(self.model, safe=False)
        if hasattr(model, "get_params"):
            unset = [name for name, value in model.get_params().items() if value is None]
            seeds = {name: seed for name in unset if name.split("__")[-1] == "random_state"}
            model.set_params(**seeds)
        return model


@dataclass(frozen=True)
class RegressorBridge(_EstimatorBridge):
    """A regressor, whose `predict` gives the mean of a real response."""

    stored_name = "predictors.bridge.RegressorBridge"

    @property
    def limits(self) -> InputLimits:
        return InputLimits(takes_labels=False, takes_real=True)

    @property
    def _way_to_labels(self) -> str:
        return f"It has no predict_proba. {AS_PROBABILITIES}"

    def _call(self, x: Floats, y: Integers, query: Floats, classes: int, seed: int) -> Floats:
        model = self._seeded_clone(seed)
        model.fit(x, y)
        return np.asarray(model.predict(query), dtype=float)


@dataclass(frozen=True)
class ClassifierBridge(_EstimatorBridge):
    """A classifier, whose `predict_proba` gives the probabilities.

    Most classifiers refuse a data set of one class, so that class gets probability 1 without a fit. Otherwise
    the clone is shown the labels that its settings refer to. A classifier that refuses them, as some refuse text or
    gaps, or that does not report them in `classes_`, gets the classes that are present numbered from 0. Either way,
    `label_settings` keeps class weights and priors with their classes.
    """

    stored_name = "predictors.bridge.ClassifierBridge"

    def _labels(self, classes: int) -> list[Any]:
        """What the model's settings call each class."""
        return list(range(classes))

    def _call(self, x: Floats, y: Integers, query: Floats, classes: int, seed: int) -> Floats:
        from pfnviz.predictors.label_settings import constant_label

        labels = self._labels(classes)
        present = sorted(np.unique(y), key=labels.__getitem__)
        probabilities = np.zeros((len(query), classes))
        constant = constant_label(self.model)
        if constant in labels:
            probabilities[:, labels.index(constant)] = 1
        elif len(present) == 1:
            probabilities[:, present] = 1
        else:
            probabilities[:, present] = self._fit_and_predict(x, y, query, labels, present, seed)
        return probabilities

    def _fit_and_predict(
        self, x: Floats, y: Integers, query: Floats, labels: list[Any], present: list[int], seed: int
    ) -> Floats:
        """The probabilities [m, present classes]. Those classes are listed in the order of their labels."""
        from pfnviz.predictors.label_settings import Renaming, adapt, weighs_by_place

        own_names = [labels[each] for each in present]
        numbers = list(range(len(present)))
        places = np.zeros(len(labels), dtype=int)
        places[present] = numbers

        def fitted(names: list[Any]) -> Any:
            model = self._seeded_clone(seed)
            adapt(model, Renaming(sorted(labels), dict(zip(own_names, names, strict=True))))
            model.fit(x, np.array(names)[places[y]])
            return model

        if own_names != numbers and not weighs_by_place(self.model):
            with suppress(Exception):  # a fault that is not about the labels comes again below
                model = fitted(own_names)
                return _in_order(model.predict_proba(query), model.classes_, own_names, len(query))
        model = fitted(numbers)
        return _in_order(model.predict_proba(query), getattr(model, "classes_", numbers), numbers, len(query))


@dataclass(frozen=True)
class LabelledBridge(ClassifierBridge):
    """The same for a user's table, whose class c has the label `labels[c]`."""

    labels: tuple[Any, ...] = field(kw_only=True)

    stored_name = "predictors.bridge.LabelledBridge"

    def __post_init__(self) -> None:
        from pfnviz.predictors.label_settings import check

        check(self.model, sorted(self.labels))

    @property
    def identity(self) -> tuple[object, ...] | None:
        of_model = super().identity
        return of_model and (*of_model, repr(self.labels))

    def _labels(self, classes: int) -> list[Any]:
        return list(self.labels)


def _in_order(answer: ArrayLike, columns: ArrayLike, names: list[Any], m: int) -> Floats:
    """The `answer` of `predict_proba`, whose columns are the classes `columns`, as [m, names]."""
    answer = np.asarray(answer)
    expected_shape = (m, len(names))
    if answer.shape != expected_shape:
        raise ValueError(f"predict_proba returned shape {answer.shape}, not {expected_shape}")
    listed = np.asarray(columns).tolist()
    return answer[:, [listed.index(name) for name in names]]
