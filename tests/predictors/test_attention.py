import numpy as np
import pytest

import pfnviz
from pfnviz import InputError, as_predictor
from pfnviz.predictors.base import Context


def test_uniform_attention_puts_the_share_of_rows_within_the_radius():
    """At x = 0 the one-layer network weights all rows equally."""
    result = pfnviz.run("deep_attention", predictor="attention", query=0, radius=1, sizes=[100, 2000], datasets=30)
    np.testing.assert_allclose(result.table.value, result.table.share_of_rows, atol=1e-6)
    assert result.table.value.iloc[-1] == pytest.approx(0.6827, abs=0.01)
    np.testing.assert_allclose(result.tables["distances"].weight, 1)
    assert "shows no clear trend" in result.findings[-1]


def test_an_edited_matrix_sets_the_first_heads_weights():
    context = Context(np.array([[[0.0], [1.0]]]), np.array([[0, 0]]), 2, np.zeros(1))
    weights = as_predictor("attention(w_q=[[7, 7], [0, 1]])").attention(context, np.array([[[2.0]]]))
    assert weights[0, 0, 0, 0] == pytest.approx(np.array([1, np.e**2]) / (1 + np.e**2))


@pytest.mark.parametrize("spec", ["attention(heads=3)", "attention(w_q=[1, 2])", "attention(w_q=[[1, 2], [3, a]])"])
def test_bad_specs_are_refused(spec):
    with pytest.raises(InputError):
        as_predictor(spec)
