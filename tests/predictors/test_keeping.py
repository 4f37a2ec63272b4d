"""A kept context: that it saves the work, stays within its allowance, and is left out of pickles."""

import copy
import pickle

import numpy as np
import pytest

from pfnviz import FocusedClassifier, PFNClassifier, as_predictor
from pfnviz.networks.transformer import Transformer
from pfnviz.predictors.base import Context
from pfnviz.predictors.focusing import directions
from pfnviz.predictors.keeping import Allowance
from pfnviz.truths import as_truth


@pytest.fixture
def passes(monkeypatch):
    """For each pass of a network over rows, the number of its data sets."""
    seen = []
    tokens = Transformer.tokens

    def noting(network, rows, y):
        seen.append(len(y))
        return tokens(network, rows, y)

    monkeypatch.setattr(Transformer, "tokens", noting)
    return seen


def table(n=30, d=3, classes=2, datasets=1):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(datasets, n, d))
    y = np.digitize(np.sin(2 * x[..., 0]), np.linspace(-1, 1, classes + 1)[1:-1])
    return Context(x, y, classes, np.arange(datasets)), rng.normal(size=(datasets, 6, d))


@pytest.mark.parametrize(
    ("spec", "shape"),
    [
        ("pfn", {}),
        ("sharpened_pfn(pivot=5)", {}),
        ("small_pfn", {"d": 1}),
        ("localized(pfn, k=99)", {}),
        ("widened(pfn)", {"classes": 3}),
        ("widened(pfn)", {"d": 20}),
        ("focused(pfn)", {"n": 80}),
    ],
)
def test_the_rows_are_read_once(passes, spec, shape):
    predictor = as_predictor(spec)
    context, query = table(datasets=2, **shape)
    expected = predictor.predict(context, query)
    kept = predictor.keep(context)
    np.testing.assert_allclose(kept(query), expected, atol=1e-5)
    passes.clear()
    np.testing.assert_allclose(kept(query[:, 2:4]), expected[:, 2:4], atol=1e-5)
    assert passes == []


def test_what_does_not_fit_is_read_again(passes):
    context, query = table(datasets=5)
    one_data_set = 30 * (8 * 2 * 64 * 4 + 3 * 8)  # each row's keys and values in 8 layers, and its features
    allowance = Allowance(2 * one_data_set + 7)
    kept = as_predictor("pfn").keep(context, allowance)
    assert allowance.bytes_left == 7
    answer = kept(query)
    assert passes == [2, 3]
    np.testing.assert_allclose(answer, as_predictor("pfn").predict(context, query), atol=1e-5)


def test_gradients_in_several_batches_read_the_rows_once(passes, monkeypatch):
    context, _ = table()
    at_once = directions.learn_directions(as_predictor("pfn"), context)
    monkeypatch.setattr(directions, "_BLOCK_ENTRIES", 200)
    passes.clear()
    in_batches = directions.learn_directions(as_predictor("pfn"), context)
    assert passes == [1]
    np.testing.assert_allclose(in_batches.strengths, at_once.strengths, atol=1e-5)


@pytest.mark.parametrize("kind", [PFNClassifier, FocusedClassifier])
def test_a_classifier_keeps_its_work_until_the_next_fit_and_does_not_pickle_it(passes, kind):
    context, (query,) = table(n=70)
    x, y = context.x[0], context.y[0]
    classifier = kind().fit(x, y)
    unused = pickle.dumps(classifier)
    first = classifier.predict_proba(query)
    passes.clear()
    np.testing.assert_allclose(classifier.predict_proba(query[:1]), first[:1], rtol=0, atol=1e-12)
    assert passes == []

    assert len(pickle.dumps(classifier)) == len(unused)
    np.testing.assert_array_equal(copy.deepcopy(classifier).predict_proba(query), first)
    assert np.abs(classifier.fit(x, 1 - y).predict_proba(query) - first).max() > 0.3


def test_no_queries_give_no_answers():
    context = Context.draw(as_truth("sine(d=2)"), 0, [0], 9)
    assert as_predictor("pfn").keep(context)(np.empty((1, 0, 2))).shape == (1, 0, 2)
