import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import NearestNeighbors

import pfnviz
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context
from pfnviz.predictors.localized import Localized
from tests.predictors.examples import sine_problem


def test_localized_equals_one_fit_per_query():
    context, points = sine_problem(0, n=200)
    x = context.x[0]
    y = context.y[0]
    neighbours = NearestNeighbors(n_neighbors=40).fit(x).kneighbors(points, return_distance=False)
    expected = [
        pfnviz.PFNClassifier().fit(x[rows], y[rows]).predict_proba([point])[0, 1]
        for rows, point in zip(neighbours, points, strict=True)
    ]
    np.testing.assert_allclose(as_predictor("localized(pfn, k=40)").p1(context, points)[0], expected, atol=1e-5)


def test_localized_keeps_the_row_order():
    context = Context(np.array([[[2.0], [9], [0], [1]]]), np.array([[1, 0, 0, 0]]), 2, np.zeros(1))
    seen = []

    def record_rows(x, y, query):
        seen.append(list(x[:, 0]))
        return [0.5]

    Localized(as_predictor(record_rows), k=3).p1(context, np.zeros((1, 1)))
    assert seen == [[2, 0, 1]]


def test_blocks_change_nothing(monkeypatch):
    context, points = sine_problem(1)
    predictor = as_predictor("localized(pfn, k=20)")
    whole = predictor.p1(context, points)
    for name in ("distance._BLOCK_ENTRIES", "localized._BLOCK_ENTRIES"):
        monkeypatch.setattr(f"pfnviz.predictors.{name}", 180)
    monkeypatch.setattr("pfnviz.predictors.pfn._BATCH_ROWS", 45)
    np.testing.assert_allclose(predictor.p1(context, points), whole, atol=1e-5)


@pytest.mark.parametrize("d", [1, 2, 5])
def test_the_default_follows_a_step_in_every_dimension(d):
    x = np.random.default_rng(0).normal(size=(1000, d))
    query = np.outer([-2, 2], np.eye(d)[0])
    left, right = pfnviz.LocalizedClassifier(DummyClassifier()).fit(x, x[:, 0] > 0).predict_proba(query)[:, 1]
    assert left < 0.15
    assert right > 0.85


@pytest.mark.parametrize("prefactor", [0.5, 10])
def test_a_prefactor_alone_means_the_scaled_rule(prefactor):
    assert as_predictor(f"localized(knn, prefactor={prefactor})").neighbours(256, 4) == 16 * prefactor
    x = np.random.default_rng(0).normal(size=(256, 4))
    model = pfnviz.LocalizedClassifier(lambda x, y, query: [len(x) / 256], prefactor=prefactor)
    assert model.fit(x, x[:, 0] > 0).predict_proba(x[:1])[0, 1] == 16 * prefactor / 256


def test_a_prefactor_with_another_rule_is_refused():
    with pytest.raises(pfnviz.InputError, match="k=scaled only"):
        as_predictor("localized(pfn, k=root, prefactor=5)")


def test_the_default_gives_little_to_a_class_that_equal_rows_never_have():
    x = np.repeat([[0], [1]], 60, axis=0)
    y = np.r_[np.zeros(60), np.tile([1, 2], 30)]
    got = pfnviz.LocalizedClassifier().fit(x, y).predict_proba([[0], [1]])
    uncapped = pfnviz.LocalizedClassifier(k=60).fit(x, y).predict_proba([[0], [1]])
    is_unseen = np.array([[False, True, True], [True, False, False]])
    expected = np.where(is_unseen, 1 / 62, uncapped)
    np.testing.assert_allclose(got, expected / expected.sum(axis=1, keepdims=True))
    assert got[is_unseen].max() < 0.05
