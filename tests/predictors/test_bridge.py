import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import pfnviz
from pfnviz.predictors.base import Context

SMALL = {"truth": "sine(d=2)", "sizes": [30], "datasets": 5, "test_points": 6}


def test_a_classifier_a_function_and_a_spec_agree():
    def three_nearest(x, y, query):
        return y[np.linalg.norm(query[:, None] - x, axis=2).argsort(1)[:, :3]].mean(1)

    table = pfnviz.bias_variance(["knn(k=3)", KNeighborsClassifier(3), three_nearest], **SMALL).table
    assert list(table.predictor) == ["knn(k=3)", "KNeighborsClassifier(n_neighbors=3)", "three_nearest"]
    np.testing.assert_allclose(table.bias2, table.bias2[0])
    np.testing.assert_allclose(table.variance_se, table.variance_se[0])


def test_an_unseeded_classifier_is_reproducible_and_left_unfitted():
    model = make_pipeline(ExtraTreesClassifier(3))
    pd.testing.assert_frame_equal(*(pfnviz.bias_variance(model, **SMALL).table for _ in range(2)))
    assert model[0].random_state is None
    assert not hasattr(model[0], "classes_")


def test_an_absent_class_keeps_its_column():
    context = Context(np.array([[[0.0], [1.0]]]), np.array([[2, 0]]), 3, np.zeros(1))
    assert pfnviz.as_predictor(KNeighborsClassifier(1)).predict(context, context.x).tolist() == [[[0, 0, 1], [1, 0, 0]]]


def test_a_function_that_overwrites_its_inputs_harms_nobody():
    def vandal(x, y, query):
        for array in (x, y, query):
            array[:] = 0
        return np.full(len(query), 0.5)

    points = np.ones((2, 2))
    table = pfnviz.bias_variance([vandal, "constant"], **SMALL | {"test_points": points}).table
    assert table.bias2[0] == table.bias2[1] == pytest.approx(np.sin(2) ** 2 / 4)


def test_results_are_stored_only_under_a_cache_key():
    calls = []

    def counted(x, y, query):
        calls.append(1)
        return np.full(len(query), 0.5)

    for model, expected in ((counted, 10), (pfnviz.as_predictor(counted, cache_key="v1"), 5 + 2)):
        calls.clear()
        for _ in range(2):
            pfnviz.bias_variance(model, shared_points=True, **SMALL)
        assert len(calls) == expected  # two stored data sets are made again, to see that the model is the same


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lambda x, y, q: np.zeros(2), r"returned shape \(2,\)"),
        (lambda x, y, q: np.full(len(q), np.nan), "returned nan"),
        (lambda x, y, q: np.full(len(q), 3), "returned 3"),
        (lambda x, y, q: np.full((len(q), 2), 0.9), "do not sum to 1"),
        (lambda x: x, "TypeError"),
        (KNeighborsClassifier(99), "failed on a data set of 30 rows"),
        (LinearSVC(), "no predict_proba"),
        (LogisticRegression, "Pass an instance"),
        (7, "A predictor is"),
        ([], "at least one"),
    ],
)
def test_a_bad_model_is_named(model, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.bias_variance(model, **SMALL)
