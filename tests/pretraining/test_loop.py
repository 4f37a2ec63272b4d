from dataclasses import replace

import numpy as np
import pytest
import torch

from pfnviz import InputError
from pfnviz.engine.seeds import stream
from pfnviz.networks.transformer import Transformer
from pfnviz.pretraining import loop
from pfnviz.pretraining.objective import draw_batch, log_loss
from pfnviz.priors import general
from tests.pretraining.tiny import TINY, train


def test_training_lowers_the_loss_on_fresh_draws(tmp_path):
    recipe = replace(TINY, steps=150, learning_rate=1e-2)
    batches = [draw_batch(stream(1, index), general.General(), features=2, largest=64, rows=256) for index in range(30)]

    def mean_loss(network):
        return np.mean([log_loss(network, batch).item() for batch in batches])

    before = mean_loss(Transformer.initial(recipe.architecture, 0))
    after = mean_loss(train(recipe, tmp_path / "a").network())
    assert after < min(before, np.log(2)) - 0.03


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    def interrupt(progress):
        raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_SAVE_EVERY", 3)
    with pytest.raises(KeyboardInterrupt):
        train(TINY, tmp_path / "a", report=interrupt)
    with pytest.raises(InputError, match="other settings"):
        train(replace(TINY, seed=1), tmp_path / "a")
    steps = []
    resumed = train(TINY, tmp_path / "a", report=lambda progress: steps.append(progress.step))
    assert steps == [6, 8]
    assert resumed.digest == train(TINY, tmp_path / "b", workers=2).digest
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def test_a_resume_file_keeps_the_layout_of_the_first_release(tmp_path):
    training = loop.Training(TINY)
    training.step()
    training.save(tmp_path / "a.resume")
    state = torch.load(tmp_path / "a.resume", weights_only=True)
    assert set(state) == {"format", "recipe", "progress", "network", "optimizers"} | {
        "losses",
        "measurements",
        "own",
        "start",
    }
    assert state["format"] == 1
    assert set(state["progress"]) == {"step", "datasets", "seconds", "loss"}
    assert set(state["recipe"]) == {
        "architecture",
        "prior",
        "steps",
        "seed",
        "max_size",
        "batches",
        "batch_rows",
        "learning_rate",
        "start",
        "localized",
    }
    muon, adamw = state["optimizers"]
    assert set(muon["state"][0]) == {"momentum"}
    assert "exp_avg" in adamw["state"][0]

    del state["losses"], state["own"], state["start"]  # the first release wrote none of these
    torch.save(state, tmp_path / "a.resume")
    assert train(TINY, tmp_path / "a").digest == train(TINY, tmp_path / "b").digest
