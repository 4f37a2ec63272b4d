"""A pre-training that a release left unfinished goes on today."""

import shutil
import sys
from pathlib import Path

import pytest
import torch

from pfnviz.pretraining import loop
from tests.compatibility.unfinished_runs import RECIPE, Votes

FOLDER = Path(__file__).parents[1] / "data" / "unfinished_runs"
SAME_PYTHON = pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the file holds a hash of 3.11's bytecode")


@pytest.mark.parametrize("name", ["first", "second", pytest.param("second-module", marks=SAME_PYTHON)])
def test_it_takes_the_steps_that_are_left_and_ends_as_an_unbroken_run(name, tmp_path, monkeypatch):
    def train(output):
        steps = []
        module = Votes() if name.endswith("module") else None
        training = loop.pretrain(RECIPE, output, workers=1, module=module, report=lambda now: steps.append(now.step))
        return steps, training.network.state_dict()

    monkeypatch.setattr(loop, "_SAVE_EVERY", 1)
    shutil.copy(FOLDER / f"{name}.pt", tmp_path / "a.resume")
    steps, resumed = train(tmp_path / "a")
    _, unbroken = train(None)
    assert steps == [3, 4]
    torch.testing.assert_close(resumed, unbroken, atol=1e-4, rtol=0)  # another processor rounds differently
