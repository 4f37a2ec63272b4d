"""Pre-training on a prior with noise."""

from dataclasses import asdict

import numpy as np
import pytest
import torch

import pfnviz
from pfnviz.networks import checkpoint
from pfnviz.predictors.base import Context
from pfnviz.predictors.small_pfn import REAL_PRIOR, small_path
from pfnviz.pretraining.recipe import SMALL_REAL
from pfnviz.stats import estimates
from pfnviz.studies.training.beside_exact import BesideExact
from pfnviz.studies.training.regression import Regression
from pfnviz.truths import as_truth

QUICK = {"max_size": 16, "batch_rows": 100, "workers": 1, "progress": False}
TINY = {"width": 8, "layers": 1, "hidden": 8}
CONTEXT = Context.draw(as_truth("sine(d=1, noise=1)"), 0, [0], 5)


class Constant(torch.nn.Module):
    """One mean, and with two `numbers` also one log standard deviation."""

    def __init__(self, numbers):
        super().__init__()
        self.output = torch.nn.Parameter(torch.zeros(numbers))

    def forward(self, x, y, query):
        return self.output.expand(*query.shape[:2], -1).squeeze(-1)


def flat(mean, noise):
    return pfnviz.Prior(lambda rng: lambda x: np.full(len(x), mean), d=1, noise=noise)


def test_a_module_learns_the_known_distribution_and_ends_at_its_entropy():
    trained = pfnviz.pretrain(flat(1.5, 2), network=Constant(2), steps=120, learning_rate=0.2, **QUICK)
    np.testing.assert_allclose(np.ravel(trained.predictor.distribution(CONTEXT, CONTEXT.x[:, :1])), [1.5, 2], atol=0.05)
    assert trained.table.loss.iloc[-1] == pytest.approx(np.log(2 * np.pi * np.e * 2**2) / 2, abs=1e-3)
    assert "about equal to" in trained.answer
    with pytest.raises(pfnviz.InputError, match="predicts real responses"):
        pfnviz.bias_variance(pfnviz.as_predictor(trained.predictor, cache_key="a"), "sine(d=1)")


def test_a_module_may_return_only_means():
    trained = pfnviz.pretrain(flat(-1.5, 2), network=Constant(1), steps=100, learning_rate=0.2, **QUICK)
    assert trained.predictor.p1(CONTEXT, np.zeros((1, 1))) == pytest.approx(-1.5, abs=0.05)


def test_a_module_that_was_trained_on_labels_takes_no_real_responses():
    trained = pfnviz.pretrain("gp", network=Constant(1), steps=1, **QUICK)
    with pytest.raises(pfnviz.InputError, match="needs labels"):
        pfnviz.bias_variance(trained, "sine(d=1, noise=1)")


def test_the_units_of_the_responses_only_add_a_constant_to_the_loss():
    def losses(factor, shift):
        prior = pfnviz.Prior(lambda rng: lambda x: factor * np.sin(x[:, 0]) + shift, d=1, noise=0.3 * factor)
        return pfnviz.pretrain(prior, steps=12, **TINY, **QUICK).table.loss

    np.testing.assert_allclose(losses(1000, 5000), losses(1, 0) + np.log(1000), atol=2e-3)


def test_a_checkpoint_predicts_as_the_run_and_can_be_trained_on(tmp_path):
    path = tmp_path / "real.safetensors"
    trained = pfnviz.pretrain(REAL_PRIOR, features=1, steps=3, output=path, **TINY, **QUICK)
    loaded = pfnviz.as_predictor(f"pfn({str(path)!r})")
    assert loaded.weights == trained.predictor.weights
    assert loaded.distribution(CONTEXT, CONTEXT.x).sd.shape == (1, 5)
    assert trained.figure().data[-1].y[0] == trained.tables["held_out"].gap[0] > 0
    assert pfnviz.pretrain(start=path, steps=1, **QUICK).predictor.has_distribution
    with pytest.raises(pfnviz.InputError, match="predicts real responses, and the prior gp has labels"):
        pfnviz.pretrain("gp", start=path)


def test_networks_for_labels_are_not_trained_on_real_responses():
    with pytest.raises(pfnviz.InputError, match="predicts labels"):
        pfnviz.pretrain(REAL_PRIOR, start="pfn")


def test_the_shipped_network_has_its_recipe_and_is_near_the_exact_posterior():
    shipped = checkpoint.load(small_path(REAL_PRIOR, "standard"))
    assert asdict(shipped.architecture) == pytest.approx(asdict(SMALL_REAL.architecture))
    assert (shipped.training["steps"], shipped.training["prior"]) == (SMALL_REAL.steps, f"{REAL_PRIOR}/1")
    study = Regression()
    divergences = [BesideExact(study.predictor, study.prior, n, 1)(range(n, n + 1))["divergence"] for n in range(1, 65)]
    assert estimates.mean(np.concatenate(divergences)).high < 0.05


def test_a_prior_whose_responses_float32_would_round_away_is_refused():
    with pytest.raises(pfnviz.InputError, match="Subtract a constant"):
        pfnviz.pretrain(flat(1e9, 1), steps=2, **TINY, **QUICK)
