"""The focused wrapper as a scikit-learn classifier."""

from typing import Self, cast

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from pfnviz.arrays import Floats
from pfnviz.errors import InputError
from pfnviz.predictors.estimators import _InContextClassifier, base_of
from pfnviz.predictors.focused import Focused
from pfnviz.predictors.keeping import Allowance, Kept


class FocusedClassifier(_InContextClassifier):
    """Any classifier, localized along the directions in which its own prediction varies.

    `estimator` is a scikit-learn classifier, a spec or a function; by default `PFNClassifier()`.
    The table is first imputed, standardized and one-hot encoded, unless the network was trained with `absolute`.
    Class weights and priors refer to the labels in y. After `fit`, `local_weight_` is the weight of the localized
    answer, from 0 to 1. The rest goes to the estimator's own answer.

    The estimator is fitted again and again, on as little as a quarter of the rows and on fewer, new columns. So it
    must not count on a number of rows, or pick columns by their place or name.
    """

    __module__ = "pfnviz"  # the name in a pickle

    def __init__(self, estimator: object = None) -> None:
        self.estimator = estimator

    def _on_encoded(self) -> Focused:
        return Focused(base_of(self.estimator))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the table X [rows, columns] and its labels y [rows], and learn where to localize."""
        self.__dict__.pop("_focus", None)  # If this fit fails, an earlier one must not answer in its place.
        super().fit(X, y)
        try:
            self._focus = cast(Focused, self._predictor).focus(self._context)
        except InputError as error:
            raise InputError(
                f"{error}. Focusing fits the estimator on as little as a quarter of the rows, and on fewer, new "
                "columns, so it must not count on a number of rows or pick columns."
            ) from error
        self.local_weight_ = self._focus.weight
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Probabilities [rows, classes], in the order of `classes_`."""
        check_is_fitted(self, "_focus")
        return super().predict_proba(X)

    def _keep(self) -> Kept:
        return self._focus.keep(Allowance())
