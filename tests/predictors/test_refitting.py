"""A fitted classifier answers for its last fit, and for nothing else."""

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression

from pfnviz import CorrectedClassifier, FocusedClassifier, LocalizedClassifier, PFNClassifier

FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(70, 2)), columns=["a", "b"])
LABELS = FRAME.a > 0


@pytest.mark.parametrize("wrapper", [CorrectedClassifier, FocusedClassifier, LocalizedClassifier])
def test_new_parameters_count_from_the_next_fit(wrapper):
    model = wrapper(LogisticRegression()).fit(FRAME, LABELS)
    before = model.predict_proba(FRAME[:3])
    model.set_params(estimator__C=1e-9)
    np.testing.assert_array_equal(model.predict_proba(FRAME[:3]), before)
    assert np.abs(model.fit(FRAME, LABELS).predict_proba(FRAME[:3]) - before).max() > 0.01


@pytest.mark.parametrize("model", [PFNClassifier(), LocalizedClassifier("knn")])
def test_after_a_failed_fit_the_earlier_one_does_not_read_the_new_columns(model):
    model.fit(FRAME, LABELS)
    swapped = FRAME[["b", "a"]]
    with pytest.raises(ValueError, match="continuous"):
        model.fit(swapped, FRAME.a)
    with pytest.raises(NotFittedError):
        model.predict(swapped)
