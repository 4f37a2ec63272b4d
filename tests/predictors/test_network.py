import numpy as np
import pytest
import torch
from scipy.special import expit, softmax
from torch import nn

import pfnviz
from pfnviz.engine.keys import key
from tests.modules import Faulty, Smoother
from tests.predictors.examples import CONTEXT, POINTS

SMALL = {"truth": "sine(d=2)", "sizes": 20, "datasets": 3, "test_points": 4}


def by_formula(x, y, query):
    weights = softmax(-((query[:, None] - x) ** 2).sum(-1), axis=1)
    return expit(2 * weights @ (2 * y - 1))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_it_equals_the_formula_in_evaluation_mode_whatever_the_batches(dtype, monkeypatch):
    monkeypatch.setattr("pfnviz.predictors.network._QUERY_ROWS", 3)
    module = Smoother(scale=2.0, dropout=0.5).to(dtype)
    table = pfnviz.bias_variance([pfnviz.Network(module), by_formula], **SMALL).table
    assert table.mse[0] == pytest.approx(table.mse[1], rel=1e-5)
    assert module.training


def test_it_keeps_the_weights_that_it_was_given_and_its_key_follows_them():
    module = Smoother()
    first = pfnviz.Network(module, cache_key="mine")
    before = first.p1(CONTEXT, POINTS)
    with torch.no_grad():
        module.scale += 1
    np.testing.assert_array_equal(first.p1(CONTEXT, POINTS), before)
    assert key(first) == key(pfnviz.as_predictor(pfnviz.Network(Smoother()), cache_key="mine"))
    assert key(first) != key(pfnviz.Network(module, cache_key="mine"))
    assert key(first) != key(pfnviz.Network(Smoother(dropout=0.5), cache_key="mine"))  # a setting of an inner layer
    assert key(pfnviz.Network(module)) is None


def test_its_attention_goes_into_the_attention_study():
    result = pfnviz.run("deep_attention", predictor=pfnviz.Network(Smoother()), sizes=[8, 16], datasets=3, n=30)
    rows = result.tables["weights"]
    np.testing.assert_allclose(rows.weight, softmax(-((rows.x1 - 0.8) ** 2)), rtol=1e-4)


def test_a_layer_that_is_called_attention_is_not_the_method():
    class Layered(nn.Module):
        def __init__(self):
            super().__init__()
            self.attention = nn.MultiheadAttention(2, 1, batch_first=True)

        def forward(self, x, y, query):
            return self.attention(query, x, x * y[..., None])[0].sum(-1)

    network = pfnviz.Network(Layered(), features=2)
    assert network.attention(CONTEXT, POINTS[None]) is None
    assert len(pfnviz.bias_variance(network, **SMALL | {"truth": "sine(d=1)"}).table) == 1
    with pytest.raises(pfnviz.InputError, match="at most 2 features"):
        pfnviz.bias_variance(network, **SMALL | {"truth": "sine(d=3)"})


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (Faulty(lambda logits: logits[..., None]), r"shape \((\d), 4, 1\).*\[B, m\] = \(\1, 4\)"),
        (Faulty(lambda logits: logits * torch.nan), "returned NaN"),
        (Faulty(lambda logits: (logits, None)), "returned a tuple"),
        (nn.Linear(2, 1), r"Linear.forward failed on x \(\d, 20, 2\)"),
        (nn.LazyLinear(1), "Call it once first"),
        (pfnviz.Network(Smoother()), "is a predictor already"),
        (Smoother, "Pass an instance"),
        (by_formula, "torch.nn.Module"),
    ],
)
def test_a_fault_is_named(module, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.bias_variance(pfnviz.Network(module), **SMALL)


def test_a_module_without_the_wrapper_is_still_a_plain_function():
    class OnArrays(nn.Module):
        def forward(self, x, y, query):
            return by_formula(x, y, query)

    table = pfnviz.bias_variance([OnArrays(), by_formula], **SMALL).table
    assert table.mse[0] == table.mse[1]
