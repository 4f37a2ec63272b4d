import numpy as np
import pytest
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from pfnviz import as_predictor
from pfnviz.predictors.base import Context
from pfnviz.predictors.pfn import Pfn
from pfnviz.truths import as_truth
from tests.predictors.examples import CONTEXT, POINTS


def test_a_networks_attention_weights_rebuild_its_layers():
    predictor = as_predictor("pfn")
    context = Context.draw(as_truth("sine(d=2)"), 0, [0], 9)
    query = np.ones((1, 3, 2))
    seen = []
    layers = [block.attention for block in predictor.weights.network().blocks]
    hooks = [
        layer.register_forward_hook(lambda _, inputs, output: seen.append((inputs[1], output))) for layer in layers
    ]
    predictor.predict(context, query)
    for hook in hooks:
        hook.remove()
    weights = torch.tensor(predictor.attention(context, query))
    for index, (layer, (context, output)) in enumerate(zip(layers, seen, strict=True)):
        mixed = torch.einsum("bhmn,bhne->bmhe", weights[:, index], context.value)
        torch.testing.assert_close(layer.output(mixed.flatten(2)), output[:, -3:], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("spec", ["pfn", "localized(pfn, k=9)", "bagged(pfn)", "averaged(pfn)"])
def test_the_cost_equals_torchs_count(spec, monkeypatch):
    monkeypatch.setattr(torch, "inference_mode", torch.no_grad)
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        as_predictor(spec).p1(CONTEXT, POINTS)
    assert as_predictor(spec).operations(64, 5, 2) == counter.get_total_flops()


def test_the_captured_weights_rebuild_every_layers_output():
    weights = Pfn().attention(CONTEXT, POINTS[None])[0]
    network = Pfn().weights.network()
    seen = []
    hooks = [block.attention.register_forward_hook(lambda *call: seen.append(call)) for block in network.blocks]
    Pfn().p1(CONTEXT, POINTS)
    for hook in hooks:
        hook.remove()
    for layer, (module, (_, context, _), output) in zip(weights, seen, strict=True):
        rebuilt = module.output(torch.einsum("hmn,hnw->mhw", torch.tensor(layer), context.value[0]).flatten(1))
        torch.testing.assert_close(rebuilt, output[0, -5:], atol=1e-4, rtol=1e-4)
