import numpy as np
import pytest
import torch
from scipy.special import comb, softmax
from sklearn.neighbors import KNeighborsClassifier
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

import pfnviz
from pfnviz import as_predictor
from pfnviz.networks.checkpoint import BUNDLED, load, save
from pfnviz.networks.transformer import Transformer
from pfnviz.predictors.base import Context
from pfnviz.predictors.pfn import Pfn
from pfnviz.predictors.remedies import Averaged, Bagged
from pfnviz.truths import as_truth

TRUTH = as_truth("sine(d=2)")
CONTEXT, POINTS = Context.draw(TRUTH, 0, [0], 64), TRUTH.test_points(0, 5)


def test_bagging_one_neighbour_gives_geometric_weights():
    """The j-th nearest row is a bag's nearest with probability C(n - j, size - 1) / C(n, size)."""
    labels = CONTEXT.y[0][np.linalg.norm(CONTEXT.x[0] - POINTS[:, None], axis=-1).argsort()]
    expected = labels @ comb(64 - np.arange(1, 65), 7) / comb(64, 8)
    got = Bagged(as_predictor("knn(k=1)"), share=1 / 8, bags=4000).p1(CONTEXT, POINTS)[0]
    np.testing.assert_allclose(got, expected, atol=4 * 0.5 / 4000**0.5)


def test_averaging_weights_are_held_out_likelihoods():
    def label_mean(x, y, query):
        return np.full(len(query), y.mean())

    def neighbours(k, x, y, query):
        return KNeighborsClassifier(k).fit(x, y).predict_proba(query)

    rows = next(CONTEXT.shuffles("held out"))
    (x,), (y,) = rows.x, rows.y
    scores = [np.log(neighbours(k, x[12:], y[12:], x[:12])[range(12), y[:12]]).sum() for k in (13, 52)]
    expected = softmax(scores) @ [neighbours(k, x, y, POINTS)[:, 1] for k in (16, 64)]
    np.testing.assert_allclose(Averaged(as_predictor(label_mean), (0.25, 1)).p1(CONTEXT, POINTS)[0], expected)


def test_sharpening_equals_scaling_the_query_weights(tmp_path):
    bundled = load(BUNDLED)
    network = Transformer.blank(bundled.architecture)
    network.load_state_dict(
        {name: torch.tensor(value) * (2 if "query" in name else 1) for name, value in bundled.weights.items()}
    )
    save(tmp_path / "sharp", network, {})
    sharp, plain = (as_predictor(f"sharpened_pfn(pivot={pivot})").p1(CONTEXT, POINTS) for pivot in (8, 64))
    np.testing.assert_allclose(sharp, Pfn(str(tmp_path / "sharp")).p1(CONTEXT, POINTS), atol=1e-5)
    np.testing.assert_array_equal(plain, Pfn().p1(CONTEXT, POINTS))
    assert np.abs(sharp - plain).max() > 0.01


@pytest.mark.parametrize("spec", ["pfn", "localized(pfn, k=9)", "bagged(pfn)", "averaged(pfn)"])
def test_the_cost_equals_torchs_count(spec, monkeypatch):
    monkeypatch.setattr(torch, "inference_mode", torch.no_grad)
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        as_predictor(spec).p1(CONTEXT, POINTS)
    assert as_predictor(spec).operations(64, 5, 2) == counter.get_total_flops()


def test_the_captured_weights_rebuild_every_layers_output():
    weights, network, seen = Pfn().attention(CONTEXT, POINTS[None])[0], Pfn().weights.network(), []
    hooks = [block.attention.register_forward_hook(lambda *call: seen.append(call)) for block in network.blocks]
    Pfn().p1(CONTEXT, POINTS)
    for hook in hooks:
        hook.remove()
    for layer, (module, (_, rows, _), output) in zip(weights, seen, strict=True):
        values = module.value(rows[0]).unflatten(-1, (module.heads, -1))
        rebuilt = module.output(torch.einsum("hmn,nhw->mhw", torch.tensor(layer), values).flatten(1))
        torch.testing.assert_close(rebuilt, output[0, -5:], atol=1e-4, rtol=1e-4)


def test_uniform_attention_puts_the_share_of_rows_within_the_radius():
    """At x = 0 the one-layer network weights all rows equally."""
    result = pfnviz.run("deep_attention", predictor="attention", query=0, radius=1, sizes=[100, 2000], datasets=30)
    np.testing.assert_allclose(result.table.value, result.table.share_of_rows, atol=1e-6)
    assert result.table.value.iloc[-1] == pytest.approx(0.6827, abs=0.01)
    np.testing.assert_allclose(result.tables["distances"].weight, 1)
    assert "does not clearly change" in result.findings[-1]


def test_the_remedies_study_repeats_bias_variance():
    settings = {"truth": "rings(d=2)", "sizes": [200], "datasets": 5, "test_points": 20}
    result = pfnviz.run("remedies", predictor="window", sweep=[5, 999], **settings)
    mse = pfnviz.bias_variance(["window", "bagged(window)", "localized(window, k=5)"], **settings).table.mse
    assert list(result.table.predictor) == ["Plain", "Localized", "Averaged over k", "Bagged"]
    assert result.tables["ratios"].query("remedy == 'Bagged' and quantity == 'mse'").value.item() == mse[1] / mse[0]
    assert result.tables["sweep"].query("quantity == 'mse'")[["k", "value"]].values.tolist() == [
        [5, mse[2]],
        [200, mse[0]],
    ]
    assert len(result.figure().layout.annotations) == 3, "a window has no counted cost"
