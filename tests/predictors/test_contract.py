"""What every predictor promises."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from pfnviz.predictors import PREDICTORS, as_predictor
from pfnviz.predictors.base import Context
from tests.predictors.examples import SPECS


def label_mean(x, y, query):
    return np.full(len(query), y.mean())


@pytest.fixture(
    params=[
        *SPECS,
        "tabpfn(mode=plain)",
        "tabpfn",
        "localized(pfn, k=500)",
        "knn(k=500)",
        LogisticRegression(),
        label_mean,
    ],
    ids=lambda model: getattr(model, "__name__", str(model)),
)
def predictor(request):
    if "tabpfn" in str(request.param):
        request.getfixturevalue("tabpfn_weights")
    return as_predictor(request.param)


def problem(predictor, n=30, classes=2):
    rng = np.random.default_rng(n)
    d = min(3, predictor.limits.features or 3)
    x = rng.normal(size=(3, n, d))
    y = rng.integers(classes, size=(3, n))
    return Context(x, y, classes, np.arange(3)), rng.normal(size=(3, 5, d))


def assert_probabilities(answer, classes=2):
    assert answer.shape == (3, 5, classes)
    assert (answer >= 0).all()
    np.testing.assert_allclose(answer.sum(-1), 1, atol=1e-6)


@pytest.mark.parametrize("n", [0, 1, 2, 30])
def test_probabilities_at_any_size(predictor, n):
    assert_probabilities(predictor.predict(*problem(predictor, n)))


@pytest.mark.parametrize("label", [0, 1])
def test_one_class_is_favoured(predictor, label):
    context, query = problem(predictor)
    answer = predictor.predict(replace(context, y=np.full_like(context.y, label)), query)
    assert_probabilities(answer)
    assert answer[..., label].mean() >= 0.5 or "random" in predictor.title  # untrained weights owe nothing


def test_more_classes_work_or_are_refused(predictor):
    if predictor.limits.classes == 2 or predictor.title == "label_mean":
        with pytest.raises(ValueError, match=r"at most 2 classes|returned shape"):
            predictor.predict(*problem(predictor, classes=3))
    else:
        assert_probabilities(predictor.predict(*problem(predictor, classes=3)), 3)


@pytest.mark.parametrize("tied", [False, True])
def test_row_order_is_irrelevant_where_symmetry_is_declared(predictor, tied):
    if not predictor.symmetric:
        pytest.skip("declares no symmetry")
    context, query = problem(predictor)
    if tied:
        context = replace(context, x=context.x.round())
        query = query.round()
    order = np.random.default_rng(0).permutation(context.n)
    shuffled = replace(context, x=context.x[:, order], y=context.y[:, order])
    np.testing.assert_allclose(predictor.predict(shuffled, query), predictor.predict(context, query), atol=1e-5)


def test_other_queries_and_data_sets_are_irrelevant(predictor):
    context, query = problem(predictor)
    alone = predictor.predict(Context(context.x[1:2], context.y[1:2], 2, context.seeds[1:2]), query[1:2, 3:4])
    np.testing.assert_allclose(alone[0, 0], predictor.predict(context, query)[1, 3], atol=1e-5)


@pytest.mark.parametrize("n", [0, 30])
def test_a_kept_context_agrees_with_predict(predictor, n):
    context, query = problem(predictor, n)
    kept = predictor.keep(context)
    expected = predictor.predict(context, query)
    np.testing.assert_allclose(kept(query[:, 3:]), expected[:, 3:], rtol=0, atol=1e-5)
    np.testing.assert_allclose(kept(query), expected, rtol=0, atol=1e-5)


def assert_sizes_agree_with_predict(predictor, sizes, classes=2):
    context, query = problem(predictor, classes=classes)
    points = query[0]
    same_query = np.stack([points] * 3)
    expected = [predictor.predict(context.cut(slice(n)), same_query)[..., 1] for n in sizes]
    np.testing.assert_allclose(predictor.p1_by_size(context, points, sizes), expected, rtol=0, atol=1e-12)


def test_all_sizes_at_once_agree_with_predict(predictor):
    assert_sizes_agree_with_predict(predictor, sizes=[1, 9, 30])


@pytest.mark.parametrize("spec", ["window", "knn"])
def test_counting_agrees_with_predict_without_rows_and_with_three_classes(spec):
    assert_sizes_agree_with_predict(as_predictor(spec), sizes=[0, 30])
    assert_sizes_agree_with_predict(as_predictor(spec), sizes=[9, 30], classes=3)


def test_inputs_and_global_randomness_are_left_alone(predictor):
    import torch

    context, query = problem(predictor)
    for array in (context.x, context.y, query):
        array.flags.writeable = False
    before = torch.get_rng_state()
    np.testing.assert_array_equal(predictor.predict(context, query), predictor.predict(context, query))
    assert torch.equal(before, torch.get_rng_state())


def test_labels_outside_the_neighbourhood_are_irrelevant(predictor):
    context, query = problem(predictor)
    context = context.select(slice(1))
    query = query[:1, :1]
    rows = predictor.neighbourhood(context.x[0], context.y[0], query[0, 0])
    assert (rows is not None) == (PREDICTORS.name(predictor) in ("window", "knn", "localized"))
    if rows is None:
        assert predictor.reader is predictor
        return
    assert (np.diff(rows) > 0).all()
    is_inside = np.isin(np.arange(context.n), rows)
    distances = np.linalg.norm(context.x[0] - query[0], axis=1)
    assert distances[is_inside].max(initial=0) < distances[~is_inside].min(initial=np.inf)
    reversed_outside = replace(context, y=np.where(is_inside, context.y, 1 - context.y))
    answer = predictor.predict(context, query)
    np.testing.assert_allclose(predictor.predict(reversed_outside, query), answer, atol=1e-6)
    if predictor.reader is not predictor:
        np.testing.assert_allclose(predictor.reader.predict(context.cut(rows), query), answer, atol=1e-6)


def test_a_predictor_says_what_it_is(predictor):
    name = PREDICTORS.name(predictor)
    assert predictor.resolved is predictor
    assert predictor.is_posterior == (name == "ppd")
    assert predictor.is_bundled_network == (name == "pfn")
    assert predictor.retrained() == (as_predictor("local_pfn") if name == "pfn" else None)
    assert PREDICTORS.name(predictor.sharpened()) == ("sharpened_pfn" if name == "pfn" else None)
    assert predictor.approximation is None or name == "ppd"


def test_an_approximation_shows_through_wrappers():
    assert as_predictor("bagged(ppd(histogram))").approximation is None
    assert as_predictor("ppd(gp)").approximation
    assert as_predictor("bagged(ppd(gp))").approximation == as_predictor("ppd(gp)").approximation
