"""The bundled network and localization, as scikit-learn classifiers."""

import os
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pfnviz.arrays import Floats
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.pfn import Pfn
from pfnviz.predictors.rules import DEFAULT_PREFACTOR


class _InContextClassifier(ClassifierMixin, BaseEstimator, ABC):
    """`fit` only keeps the rows; all the work happens when predicting."""

    @abstractmethod
    def _prepare(self, context: Context) -> None:
        """Build the predictor, and check that it takes this table."""

    @abstractmethod
    def _predict(self, query: Floats) -> Floats:
        """Probabilities [1, m, classes] at `query` [1, m, d]."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validate_data(self, X, y, dtype=np.float64, copy=True)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        context = Context(rows[None], codes[None], len(classes), seeds=np.zeros(1, dtype=int))
        self._prepare(context)
        self.classes_, self._context = classes, context
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Probabilities [rows, classes], in the order of `classes_`."""
        check_is_fitted(self, "classes_")
        return self._predict(validate_data(self, X, dtype=np.float64, order="C", reset=False)[None])[0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


class PFNClassifier(_InContextClassifier):
    """The bundled network, for two classes and 1 to 8 numeric features.

    `checkpoint` is the path of another network, written by `pfnviz pretrain`.
    """

    def __init__(self, *, checkpoint: str | os.PathLike[str] | None = None) -> None:
        self.checkpoint = checkpoint

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _as_predictor(self) -> Pfn:
        return Pfn(os.fspath(self.checkpoint) if isinstance(self.checkpoint, os.PathLike) else self.checkpoint)

    def _prepare(self, context: Context) -> None:
        self._predictor = self._as_predictor()
        self._predictor.check(d=context.d, classes=context.classes)

    def _predict(self, query: Floats) -> Floats:
        return self._predictor.predict(self._context, query)


class LocalizedClassifier(_InContextClassifier):
    """Section 6.4 around any classifier: each row is predicted from its k nearest training rows.

    `estimator` is a scikit-learn classifier, a spec or a function; by default the bundled network.
    `k` is a number or a rule: "paper", "scaled" (with its `prefactor`), "script" or "localpfn".
    Distances are Euclidean, on features standardized over the training rows.
    """

    def __init__(self, estimator: Any = None, k: int | str = "scaled", *, prefactor: float = DEFAULT_PREFACTOR) -> None:
        self.estimator = estimator
        self.k = k
        self.prefactor = prefactor

    def _prepare(self, context: Context) -> None:
        base = as_predictor("pfn" if self.estimator is None else self.estimator)
        self._predictor = Localized(base, k=self.k, prefactor=self.prefactor)
        self._predictor.check(d=context.d, classes=context.classes)
        self._scale = StandardScaler().fit(context.x[0]).scale_

    def _predict(self, query: Floats) -> Floats:
        return self._predictor.predict(self._context, query, scale=self._scale)
