import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from pfnviz import CorrectedClassifier, InputError, PFNClassifier
from tests.predictors.test_focused_classifier import bands
from tests.predictors.test_pickling import reopened


@parametrize_with_checks([CorrectedClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_bends_a_linear_model_to_three_classes_and_survives_pickling():
    frame, labels = bands(600, seed=0)
    new_frame, new_labels = bands(500, seed=1)
    model = CorrectedClassifier(LogisticRegression()).fit(frame, labels)
    probabilities = model.predict_proba(new_frame)
    linear = LogisticRegression().fit(frame[["a", "b"]], labels).predict_proba(new_frame[["a", "b"]])
    assert model.correction_weight_ == 1
    assert log_loss(new_labels, probabilities) < 0.5 * log_loss(new_labels, linear)
    np.testing.assert_array_equal(reopened(model).predict_proba(new_frame), probabilities)


def test_with_few_rows_it_is_the_plain_network():
    frame, labels = bands(40, seed=0)
    model = CorrectedClassifier().fit(frame, labels)
    assert model.correction_weight_ == 0
    np.testing.assert_array_equal(model.predict_proba(frame), PFNClassifier().fit(frame, labels).predict_proba(frame))


def test_an_estimator_that_needs_more_rows_than_a_context_has_is_told_why_and_no_earlier_fit_answers():
    x = np.random.default_rng(0).normal(size=(300, 2))
    model = CorrectedClassifier(KNeighborsClassifier(160)).fit(x[:170], x[:170, 0] > 0)
    with pytest.raises(InputError, match="half of the rows"):
        model.fit(x, x[:, 0] > 0)
    with pytest.raises(NotFittedError):
        model.predict(x)
