"""The corrected wrapper as a scikit-learn classifier."""

from typing import Self, cast

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from pfnviz.arrays import Floats
from pfnviz.errors import InputError
from pfnviz.predictors.corrected import PLAIN_ROWS, Corrected
from pfnviz.predictors.estimators import _InContextClassifier, base_of
from pfnviz.predictors.keeping import Allowance, Kept


class CorrectedClassifier(_InContextClassifier):
    """Any classifier on a context of bounded size, with its remaining error learned from all the other rows.

    `estimator` is a scikit-learn classifier, a spec or a function; by default `PFNClassifier()`.
    The table is first imputed, standardized and one-hot encoded, unless the network was trained with `absolute`.
    After `fit`, `correction_weight_` is the weight of the corrected answer, from 0 to 1. The rest goes to the
    estimator's own answer. It is 0 below 200 different rows, and 1 from 2,000 on.

    The estimator is fitted several times, on at most 2,000 rows, so it must not count on a number of rows. The
    correction moves the probabilities towards the table's frequencies, in which the copies of a row count once. So it
    undoes class weights and oversampling; move the threshold instead.
    """

    __module__ = "pfnviz"  # the name in a pickle

    def __init__(self, estimator: object = None) -> None:
        self.estimator = estimator

    def _on_encoded(self) -> Corrected:
        return Corrected(base_of(self.estimator))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the table X [rows, columns] and its labels y [rows], and learn the correction."""
        self.__dict__.pop("_correction", None)  # If this fit fails, an earlier one must not answer in its place.
        super().fit(X, y)
        try:
            self._correction = cast(Corrected, self._predictor).correct(self._context)
        except InputError as error:
            raise InputError(
                f"{error}. Correcting fits the estimator on parts of the table, such as half of the rows, and on "
                f"{PLAIN_ROWS:,} at most. So it must not count on a number of rows."
            ) from error
        self.correction_weight_ = self._correction.weight
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Probabilities [rows, classes], in the order of `classes_`."""
        check_is_fitted(self, "_correction")
        return super().predict_proba(X)

    def _keep(self) -> Kept:
        return self._correction.keep(Allowance())
