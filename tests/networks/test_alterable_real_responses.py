"""`pfnviz.Transformer` on a prior with noise."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import pfnviz
from pfnviz.engine.keys import key
from pfnviz.networks.alterable import Transformer
from pfnviz.predictors.base import Context
from pfnviz.predictors.pfn import Pfn
from pfnviz.pretraining import loop
from pfnviz.pretraining.options import recipe_and_prior
from pfnviz.truths import as_truth
from tests.networks.test_alterable import Learned, penalty

SHAPE = {"features": 1, "width": 8, "layers": 2, "hidden": 8}
RUN = {"steps": 3, "max_size": 16, "batch_rows": 64, "seed": 5, "progress": False}
PRIOR = "gp(noise=0.3)"
FAR_FROM_ZERO = pfnviz.Prior(lambda rng: lambda x: 50 + 10 * np.sin(x[:, 0]), d=1, noise=2)
DRAWN = Context.draw(as_truth("sine(d=1, noise=1)"), 0, [0], 12)
CONTEXT = replace(DRAWN, y=50 + DRAWN.y)


def answers(predictor):
    return np.array(predictor.distribution(CONTEXT, CONTEXT.x[:, :4]))


def test_plain_it_trains_to_the_weights_of_our_own_network_and_its_checkpoint_opens(tmp_path):
    own = pfnviz.pretrain(FAR_FROM_ZERO, **SHAPE, **RUN)
    trained = pfnviz.pretrain(FAR_FROM_ZERO, network=Transformer(**SHAPE), output=tmp_path / "a", **RUN)
    trained.save_checkpoint(tmp_path / "b")
    assert Pfn(str(tmp_path / "a")).weights == Pfn(str(tmp_path / "b")).weights == own.predictor.weights
    np.testing.assert_allclose(answers(trained.predictor), answers(own.predictor), rtol=1e-5)
    with pytest.raises(pfnviz.InputError, match=r"pfn\(checkpoint="):
        Transformer(**SHAPE).load_state_dict(load_file(tmp_path / "a"))


@pytest.mark.parametrize("absolute", [False, True])
def test_unaltered_scores_give_the_losses_of_our_own_network(absolute):
    own = pfnviz.pretrain(PRIOR, **SHAPE, absolute=absolute, **RUN)
    module = Transformer(**SHAPE, absolute=absolute, scores=lambda scores, rows, context: scores)
    np.testing.assert_allclose(pfnviz.pretrain(PRIOR, network=module, **RUN).table.loss, own.table.loss, rtol=1e-4)


@pytest.mark.parametrize("make_scores", [lambda: penalty, Learned])
def test_a_new_module_takes_the_scale_with_the_saved_weights(make_scores, tmp_path):
    module = Transformer(**SHAPE, scores=make_scores())
    trained = pfnviz.pretrain(FAR_FROM_ZERO, network=module, output=tmp_path / "a", **RUN)
    again = Transformer(**SHAPE, scores=make_scores())
    again.load_state_dict(load_file(tmp_path / "a"))
    assert again.architecture.centre == pytest.approx(50, abs=1)
    np.testing.assert_array_equal(answers(pfnviz.Network(again)), answers(trained.predictor))
    np.testing.assert_array_equal(
        answers(pickle.loads(pickle.dumps(pfnviz.Network(again)))), answers(trained.predictor)
    )
    with pytest.raises(pfnviz.InputError, match="predicts real responses"):
        pfnviz.bias_variance(pfnviz.Network(again), "sine(d=1)")


def test_the_scale_enters_the_key_and_weights_without_it_are_refused():
    first, second = Transformer(**SHAPE), Transformer(**SHAPE)
    first.start_on_real_responses(0, 1)
    second.start_on_real_responses(0, 2)
    assert key(pfnviz.Network(first, cache_key="mine")) != key(pfnviz.Network(second, cache_key="mine"))
    with pytest.raises(RuntimeError, match=r"Missing.*response_scale"):
        second.load_state_dict(dict(first.named_parameters()))


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    def interrupt(progress):
        raise KeyboardInterrupt

    def train(output, **options):
        recipe, _ = recipe_and_prior({"prior": PRIOR, "features": 1, "steps": 6, "max_size": 16, "batch_rows": 64})
        return loop.pretrain(recipe, output, workers=1, module=Transformer(**SHAPE, scores=penalty), **options)

    monkeypatch.setattr(loop, "_SAVE_EVERY", 3)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "a", report=interrupt)
    resumed = train(tmp_path / "a").network.state_dict()
    torch.testing.assert_close(resumed, train(None).network.state_dict(), rtol=0, atol=0)


def test_further_training_keeps_the_weights_and_their_scale():
    module = Transformer(**SHAPE, scores=penalty)
    before = answers(pfnviz.pretrain(FAR_FROM_ZERO, network=module, **RUN).predictor)
    after = answers(pfnviz.pretrain(PRIOR, network=module, learning_rate=1e-9, **RUN).predictor)
    np.testing.assert_allclose(after, before, rtol=1e-5)


def test_several_runs_go_into_a_study_on_real_responses():
    options = {name: value for name, value in RUN.items() if name != "seed"}
    module = Transformer(**SHAPE, scores=penalty)
    runs = pfnviz.pretrain_runs(PRIOR, seeds=[0, 1], network=module, **options)
    result = pfnviz.bias_variance({"local": runs}, "sine(d=1, noise=0.3)", sizes=16, datasets=6)
    assert result.table.runs[0] == 2
    assert np.isfinite(result.table.mse[0])
    assert not module.is_real


@pytest.mark.parametrize(("first", "second"), [("gp", PRIOR), (PRIOR, "gp")])
def test_a_trained_one_keeps_its_kind_of_response(first, second):
    module = Transformer(**SHAPE)
    pfnviz.pretrain(first, network=module, **RUN)
    with pytest.raises(pfnviz.InputError, match="Build a new"):
        pfnviz.pretrain(second, network=module, **RUN)


def test_one_for_labels_takes_no_real_responses():
    with pytest.raises(pfnviz.InputError, match="needs labels"):
        pfnviz.bias_variance(pfnviz.Network(Transformer(**SHAPE)), "sine(d=1, noise=0.3)")
