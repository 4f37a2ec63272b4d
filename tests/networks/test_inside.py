"""The inner steps of a pass."""

import numpy as np
import pytest
from scipy.special import softmax

from pfnviz import InputError, as_predictor
from pfnviz.predictors.base import Context
from pfnviz.truths import as_truth

TRUTH = as_truth("sine(d=1)")
CONTEXT = Context.draw(TRUTH, 0, [0], 12)
X, Y = CONTEXT.x[0], CONTEXT.y[0]
POINTS = TRUTH.test_points(0, 5)


@pytest.mark.parametrize("spec", ["pfn", "sharpened_pfn(pivot=4)", "small_pfn"])
def test_the_steps_are_those_of_the_prediction(spec):
    predictor = as_predictor(spec)
    inside = predictor.inside(X, Y, POINTS)
    np.testing.assert_allclose(inside.guesses[-1], predictor.p1(CONTEXT, POINTS)[0], atol=1e-5)
    attention = predictor.attention(CONTEXT, POINTS[None])[0, :, :, 0]
    np.testing.assert_allclose(inside.weights[..., :12], attention, atol=1e-5)

    products = np.einsum("lhe,lhne->lhn", inside.query_vectors, inside.keys)
    scale = predictor.sharpness(12) / inside.keys.shape[-1] ** 0.5
    np.testing.assert_allclose(inside.scores, scale * products, atol=1e-4)
    np.testing.assert_allclose(inside.weights, softmax(inside.scores, axis=-1), atol=1e-6)
    np.testing.assert_allclose(inside.means, np.einsum("lhn,lhne->lhe", inside.weights, inside.values), atol=1e-5)


def test_rows_have_no_order_and_do_not_read_the_queries():
    inside = as_predictor("pfn").inside(X, Y, POINTS)
    assert (inside.row_tokens.shape, inside.query_tokens.shape, inside.guesses.shape) == (
        (9, 12, 64),
        (9, 5, 64),
        (8, 5),
    )
    backwards = as_predictor("pfn").inside(X[::-1], Y[::-1], POINTS[3:])
    np.testing.assert_allclose(backwards.row_tokens[:, ::-1], inside.row_tokens, atol=1e-3)
    np.testing.assert_allclose(backwards.guesses, inside.guesses[:, 3:], atol=1e-5)


def test_other_predictors_have_no_inside_and_an_empty_table_is_refused():
    assert as_predictor("knn").inside(X, Y, POINTS) is None
    with pytest.raises(InputError, match="at least one row"):
        as_predictor("pfn").inside(X[:0], Y[:0], POINTS)
