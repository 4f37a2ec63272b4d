"""The bundled network and localization, as scikit-learn classifiers."""

import os
import warnings
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from pfnviz.arrays import Floats
from pfnviz.errors import InputError, ReliabilityWarning
from pfnviz.networks.settings import CLIP
from pfnviz.predictors import as_predictor, pickling, released_pickles
from pfnviz.predictors.absolute import is_absolute
from pfnviz.predictors.base import Context, Predictor
from pfnviz.predictors.keeping import Kept
from pfnviz.predictors.labelled import with_labels
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.pfn import Pfn
from pfnviz.predictors.widened import Widened
from pfnviz.tables.encoding import Encoder, NumbersAsGiven
from pfnviz.tables.frames import as_pandas


def _refuse_missing_labels(y: ArrayLike) -> None:
    if not isinstance(y, pd.Series | np.ndarray | list):
        return
    missing = int(np.asarray(pd.isna(y)).sum())
    if missing:
        raise InputError(f"Input y contains NaN: {missing} labels are missing. Leave those rows out.")


def _numbers_if_all_are(column: pd.Series) -> pd.Series:
    """An array that holds any text holds its numbers as text. Codes that would merge, such as 17 and 017, stay text."""
    if column.dtype.kind != "O":
        return column
    with suppress(TypeError, ValueError):
        numbers = column.astype(float)
        spellings = column[numbers.notna()].astype(str).str.strip().str.removesuffix(".0")
        if numbers.nunique() == spellings.nunique():
            return numbers
    return column


def _encoder_for(predictor: Predictor, rows: pd.DataFrame) -> Encoder | NumbersAsGiven:
    if is_absolute(predictor):
        return NumbersAsGiven(rows, reach=CLIP)
    encoder = Encoder(rows)
    for name in encoder.crowded:
        message = (
            f"Column {name!r} is text with so many values that most are pooled. "
            "If they are numbers or dates, convert it."
        )
        warnings.warn(message, ReliabilityWarning, stacklevel=3)
    return encoder


class _InContextClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A classifier whose `fit` only encodes and keeps the rows. The work happens when it predicts.

    The first prediction keeps its work on the rows for later ones. Pickles and copies leave that out.
    """

    @abstractmethod
    def _on_encoded(self) -> Predictor:
        """The predictor that is given the encoded rows."""

    def _keep(self) -> Kept:
        """What answers for the fitted classifier. It is made at the first prediction."""
        return self._predictor.keep(self._context)

    def __getstate__(self) -> dict[str, Any]:
        attributes = {name: value for name, value in super().__getstate__().items() if name != "_kept"}
        return pickling.to_state(attributes)

    def __setstate__(self, state: dict[str, Any]) -> None:
        has_format = pickling.FORMAT_KEY in state
        super().__setstate__(pickling.from_state(state) if has_format else released_pickles.migrated(state))
        if hasattr(self, "classes_"):
            self._kept: list[Kept] = []

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _frame(self, X: ArrayLike, *, reset: bool) -> pd.DataFrame:
        """X as a checked frame. With `reset`, scikit-learn records its columns; otherwise it compares them."""
        X = as_pandas(X)
        if isinstance(X, pd.DataFrame) and not X.empty:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        array = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
        if isinstance(X, list | tuple) and array.dtype.kind == "U":
            array = np.array(X, dtype=object)  # beside any text, NumPy has turned NaN and True into text too
        frame = pd.DataFrame(array)
        if not reset:  # the encoder knows each column's type
            return frame
        return pd.DataFrame({name: _numbers_if_all_are(column) for name, column in frame.items()})

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the table X [rows, columns] and its labels y [rows]."""
        self.__dict__.pop("classes_", None)  # If this fit fails, an earlier one must not answer in its place.
        y = as_pandas(y)
        _refuse_missing_labels(y)
        labels = validate_data(self, y=y)
        rows = self._frame(X, reset=True)
        check_consistent_length(rows, labels)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        predictor = with_labels(self._on_encoded(), classes.tolist())
        encoder = _encoder_for(predictor, rows)
        context = Context(encoder(rows)[None], codes[None], len(classes), seeds=np.zeros(1, dtype=int))
        predictor.check(d=context.d, classes=context.classes)
        self.classes_ = classes
        self._encoder = encoder
        self._predictor = predictor
        self._context = context
        self._kept = []  # filled in place, as scikit-learn lets no prediction set an attribute
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Probabilities [rows, classes], in the order of `classes_`."""
        check_is_fitted(self, "classes_")
        query = self._encoder(self._frame(X, reset=False))
        if not self._kept:
            self._kept[:] = [self._keep()]
        return self._kept[0](query[None])[0]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The most probable class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


class PFNClassifier(_InContextClassifier):
    """The bundled network on any table: numbers, text and categories, missing values, and several classes.

    `checkpoint` is the path of another network, written by `pfnviz pretrain`. One that was trained with `absolute`
    takes only numbers, and is shown them as they are.
    """

    __module__ = "pfnviz"  # the name in a pickle

    def __init__(self, *, checkpoint: str | os.PathLike[str] | None = None) -> None:
        self.checkpoint = checkpoint

    def _on_encoded(self) -> Predictor:
        path = os.fspath(self.checkpoint) if isinstance(self.checkpoint, os.PathLike) else self.checkpoint
        return Widened(Pfn(path, precision=64))  # in float32, a row's last digits depend on its batch

    def _as_predictor(self) -> Predictor:
        """What studies run. The network scales the features as it needs, so they need no encoder."""
        return self._on_encoded()


def base_of(estimator: object) -> Predictor:
    """The predictor that a classifier wraps. An estimator is cloned, so that `set_params` changes no earlier fit."""
    if estimator is None:
        return as_predictor(PFNClassifier())
    return as_predictor(clone(estimator) if isinstance(estimator, BaseEstimator) else estimator)


class LocalizedClassifier(_InContextClassifier):
    """Section 6.4 around any classifier: each row is predicted from its k nearest training rows.

    `estimator` is a scikit-learn classifier, a spec or a function; by default `PFNClassifier()`.
    `k` is a number or a rule: "root", "paper", "scaled", "script" or "localpfn". It is "root" by default, and
    "scaled" if only that rule's `prefactor` is given.
    The table is first imputed, standardized and one-hot encoded, unless the network was trained with `absolute`. The
    distances and `estimator` both use the result. Class weights and priors refer to the labels in y.
    """

    __module__ = "pfnviz"  # the name in a pickle

    def __init__(self, estimator: object = None, k: int | str | None = None, *, prefactor: float | None = None) -> None:
        self.estimator = estimator
        self.k = k
        self.prefactor = prefactor

    def _on_encoded(self) -> Predictor:
        return Localized(base_of(self.estimator), k=self.k, prefactor=self.prefactor)
