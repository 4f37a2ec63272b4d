from itertools import permutations

import numpy as np
import pytest
import torch

from pfnviz import as_predictor
from pfnviz.predictors.base import Context
from pfnviz.truths import as_truth
from tests.reference import assert_matches, assert_misses, cases


@cases("d_bic")
def test_the_ensemble(case):
    inputs = case["inputs"]
    context = Context(np.array(inputs["x"])[None, :, None], np.array([inputs["y"]]), 2, np.zeros(1))
    queries = np.array(inputs["queries"])[:, None]
    for weighting, suffix in (("half", "exp_minus_half_bic"), ("printed", "exp_minus_bic")):
        ensemble = as_predictor(f"ensemble(members={inputs['trees']}, weighting={weighting})")
        assert_matches(case, "bic", [tree.bic(context)[0] for tree in ensemble.trees])
        assert_matches(case, "member_predictions", [tree.p1(context, queries)[0] for tree in ensemble.trees])
        assert_matches(case, f"weights_{suffix}", ensemble.weights(context)[0])
        assert_matches(case, f"prediction_{suffix}", ensemble.p1(context, queries)[0])
        assert_misses(case, "wrong_prediction_with_1_over_K", ensemble.p1(context, queries)[0])


def test_latest_sees_the_last_rows():
    context = Context(np.zeros((1, 10, 1)), np.array([[0] * 8 + [1] * 2]), 2, np.zeros(1))
    assert as_predictor("latest(window, share=0.3)").p1(context, np.zeros((1, 1))) == pytest.approx(2 / 3)


def test_symmetrizing_tends_to_the_average_over_all_orders():
    context, point = (
        Context(np.arange(4.0).reshape(1, 4, 1), np.array([[1, 0, 1, 0]]), 2, np.zeros(1)),
        np.zeros((1, 1)),
    )
    orders, base = np.array(list(permutations(range(4)))), "latest(knn(k=1), share=0.5)"
    exact = as_predictor(base).p1(Context(context.x[0, orders], context.y[0, orders], 2, np.zeros(24)), point).mean()
    assert exact == pytest.approx(2 / 3)
    assert as_predictor(f"symmetrized({base}, orders=3000)").p1(context, point) == pytest.approx(exact, abs=0.035)


def test_a_networks_attention_weights_rebuild_its_layers():
    predictor, context = as_predictor("pfn"), Context.draw(as_truth("sine(d=2)"), 0, [0], 9)
    query, seen = np.ones((1, 3, 2)), []
    layers = [block.attention for block in predictor.weights.network().blocks]
    hooks = [
        layer.register_forward_hook(lambda _, inputs, output: seen.append((inputs[1], output))) for layer in layers
    ]
    predictor.predict(context, query)
    for hook in hooks:
        hook.remove()
    weights = torch.tensor(predictor.attention(context, query))
    for index, (layer, (rows, output)) in enumerate(zip(layers, seen, strict=True)):
        mixed = torch.einsum("bhmn,bnhe->bmhe", weights[:, index], layer.value(rows).unflatten(-1, (2, -1)))
        torch.testing.assert_close(layer.output(mixed.flatten(2)), output[:, -3:], atol=1e-4, rtol=1e-4)
