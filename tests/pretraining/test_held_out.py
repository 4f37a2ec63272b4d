"""The loss and the gap to Bayes on fixed draws from the prior."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import logit

import pfnviz
from pfnviz.cli import main
from pfnviz.networks.settings import Architecture
from pfnviz.predictors.base import Context
from pfnviz.pretraining import held_out, loop
from pfnviz.pretraining.held_out import HeldOut
from pfnviz.pretraining.module_training import ModuleTraining
from pfnviz.pretraining.training import Training
from pfnviz.priors import as_prior
from tests.modules import Smoother
from tests.pretraining.tiny import TINY

ONE_FEATURE = replace(TINY, prior="histogram", architecture=Architecture(1, 8, 1, 2, 8), steps=5, max_size=16)


@pytest.fixture
def often(monkeypatch):
    monkeypatch.setattr(held_out, "_FEWEST_STEPS_BETWEEN", 2)
    monkeypatch.setattr(held_out, "BATCHES", 3)


def bayes_logits(batch):
    context = Context(batch.x.double().numpy(), batch.y.long().numpy(), 2, np.zeros(len(batch.x), int))
    p1 = pfnviz.as_predictor("ppd(histogram)").predict(context, batch.query.double().numpy())[..., 1]
    return torch.tensor(logit(p1))


def test_bayes_has_no_gap_and_guessing_has_the_difference_of_their_losses():
    draws = HeldOut(ONE_FEATURE, as_prior("histogram"))
    bayes = draws.measure(0, bayes_logits)
    guessing = draws.measure(0, lambda batch: torch.zeros_like(batch.target))
    assert bayes["gap"] == pytest.approx(0, abs=1e-12)
    assert guessing["loss"] == pytest.approx(np.log(2))
    assert guessing["gap"] > 5 * bayes["loss_se"]
    assert bayes["loss_low"] < guessing["loss"] - guessing["gap"] < bayes["loss_high"]


def test_the_draws_do_not_depend_on_the_run(often):
    first = HeldOut(ONE_FEATURE, as_prior("histogram"))
    second = HeldOut(replace(ONE_FEATURE, seed=1, steps=99, batch_rows=50), as_prior("histogram"))
    assert all(torch.equal(a.x, b.x) for a, b in zip(first.batches, second.batches, strict=True))


@pytest.mark.parametrize("new_module", [lambda: None, lambda: Smoother(dropout=0.3)])
def test_measuring_changes_no_weight(often, new_module):
    prior = as_prior(TINY.prior)
    module = new_module()
    unmeasured = Training(TINY) if module is None else ModuleTraining(TINY, prior, module)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # as the loop does for our network
    try:
        for _ in range(TINY.steps):
            unmeasured.step()
        measured = loop.pretrain(TINY, None, workers=1, module=new_module())
    finally:
        torch.set_num_threads(threads)
    assert [measurement["step"] for measurement in measured.measurements] == [2, 4, 6, 8]
    assert "gap" not in measured.measurements[0]
    torch.testing.assert_close(measured.network.state_dict(), unmeasured.network.state_dict(), rtol=0, atol=0)


def test_a_resumed_run_has_all_its_measurements(often, monkeypatch, tmp_path):
    def interrupt(progress):
        raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_SAVE_EVERY", 3)
    with pytest.raises(KeyboardInterrupt):
        loop.pretrain(ONE_FEATURE, tmp_path / "a", workers=1, report=interrupt)
    resumed = loop.pretrain(ONE_FEATURE, tmp_path / "a", workers=1)
    assert resumed.measurements == loop.pretrain(ONE_FEATURE, None, workers=1).measurements


def test_the_function_and_the_command_report_the_same_gap(often, tmp_path, capsys):
    trained = pfnviz.pretrain("histogram", features=1, width=8, layers=1, steps=3, max_size=16, progress=False)
    table = trained.tables["held_out"]
    assert list(table.step) == [2, 3]
    assert capsys.readouterr().err == ""
    options = "--prior histogram --features 1 --width 8 --layers 1 --steps 3 --max-size 16"
    assert main(["pretrain", "-o", str(tmp_path / "a"), *options.split()]) == 0
    gap = f"gap to Bayes {table.gap[1]:.4f}"
    assert gap in capsys.readouterr().err
    assert gap in trained.findings[-1]
