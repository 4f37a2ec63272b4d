"""An interrupted run ends as an unbroken one, or is refused."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

import pfnviz
from pfnviz.cli import main
from pfnviz.networks.settings import Architecture
from pfnviz.pretraining import loop, resume_file
from pfnviz.pretraining.recipe import Recipe
from tests.pretraining.tiny import TINY, train

RECIPE = Recipe(Architecture(features=2), prior="gp", steps=4, max_size=16, batch_rows=80, learning_rate=0.05)


class Restless(nn.Module):
    """Changes in every way that a pass can change a module."""

    def __init__(self, activation=torch.tanh, lazy=False):
        super().__init__()
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            self.embed = nn.LazyLinear(3) if lazy else nn.Linear(2, 3)
        self.norm = nn.LazyBatchNorm1d() if lazy else nn.BatchNorm1d(3)
        self.dropout = nn.Dropout(0.2)
        self.activation = activation
        self.register_buffer("unsaved", torch.zeros(()), persistent=False)
        self.register_buffer("first_mean", None)
        self.running = torch.zeros(())
        self.calls = 0
        self.generator = torch.Generator().manual_seed(1)
        self.rng = np.random.default_rng(2)
        self.legacy_rng = np.random.RandomState(3)
        self.python_rng = random.Random(4)

    def forward(self, x, y, query):
        rows = self.norm(self.embed(torch.cat([x, query], 1)).mT).mT
        if self.training:
            self.calls += 1
            self.unsaved += y.mean()
            self.running = 0.9 * self.running + x.mean()
            if self.first_mean is None:
                self.first_mean = x.mean()
            own = torch.rand((), generator=self.generator) + self.rng.random() + self.legacy_rng.rand()
            shared = np.random.random() + random.random()  # noqa: NPY002
            traces = self.calls + self.unsaved + self.running + self.first_mean + self.python_rng.random()
            rows = rows + (own + shared + traces).sin()
        codes, asked = self.dropout(self.activation(rows)).split([x.shape[1], query.shape[1]], dim=1)
        return ((asked @ codes.mT).softmax(-1) @ (2 * y - 1)[..., None])[..., 0]


def run(module, output=None):
    return loop.pretrain(RECIPE, output, workers=1, module=module)


def interrupt(module, output, after=(nn.functional, "binary_cross_entropy_with_logits"), call=6):
    """Press Ctrl+C just after the function `after` has returned for the `call`-th time."""
    function = getattr(*after)
    calls = []

    def interrupting(*arguments, **options):
        result = function(*arguments, **options)
        calls.append(1)
        if len(calls) == call:
            raise KeyboardInterrupt
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(*after, interrupting)
        with pytest.raises(KeyboardInterrupt):
            run(module, output)


def steps_in(path):
    return resume_file.read(path)["progress"]["step"]


def assert_same(resumed, unbroken):
    assert resumed.losses == unbroken.losses
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("is_same_object", [False, True])
def test_a_module_goes_on_with_all_that_its_passes_left_on_it(lazy, is_same_object, tmp_path):
    first = Restless(lazy=lazy)
    interrupt(first, tmp_path / "a", call=4)
    interrupt(first, tmp_path / "a", call=3)
    assert steps_in(tmp_path / "a.resume") == 2
    last = first if is_same_object else Restless(lazy=lazy)
    assert_same(run(last, tmp_path / "a"), run(Restless(lazy=lazy)))


@pytest.mark.parametrize("new_module", [Restless, lambda: None])
@pytest.mark.parametrize(
    ("after", "call"),
    [
        ((torch.autograd, "grad"), 5),
        ((nn.utils, "clip_grad_norm_"), 3),
        ((torch.optim.AdamW, "step"), 3),
        ((loop.tqdm, "update"), 2),
    ],
)
def test_ctrl_c_at_any_point_keeps_the_finished_steps(new_module, after, call, tmp_path):
    interrupt(new_module(), tmp_path / "a", after, call)
    assert steps_in(tmp_path / "a.resume") == 2
    assert_same(run(new_module(), tmp_path / "a"), run(new_module()))


@pytest.mark.parametrize("lazy", [False, True])
def test_ctrl_c_in_the_first_step_leaves_no_file(lazy, tmp_path):
    interrupt(Restless(lazy=lazy), tmp_path / "a", call=1)
    assert not list(tmp_path.iterdir())


def frozen_bias():
    module = Restless()
    module.embed.bias.requires_grad_(False)
    return module


@pytest.mark.parametrize(
    "other",
    [
        lambda: Restless(torch.relu),
        lambda: Restless(lambda rows: 1.05 * rows.tanh()),
        lambda: Restless(lambda rows: rows.tanh().detach() + rows - rows.detach()),  # only its gradient differs
        frozen_bias,
    ],
)
def test_another_module_is_refused_and_left_as_it_was_and_the_first_goes_on(other, tmp_path):
    interrupt(Restless(), tmp_path / "a")
    module = other()
    with pytest.raises(pfnviz.InputError, match="another prior or network"):
        run(module, tmp_path / "a")
    torch.testing.assert_close(module.state_dict(), other().state_dict(), atol=0, rtol=0)
    assert_same(run(Restless(), tmp_path / "a"), run(Restless()))


def test_another_start_under_the_same_path_is_refused(tmp_path):
    train(replace(TINY, steps=1), tmp_path / "start")
    recipe = replace(TINY, start=str(tmp_path / "start"))
    loop.Training(recipe).save(tmp_path / "a.resume")
    (tmp_path / "start").unlink()
    train(replace(TINY, steps=1, seed=1), tmp_path / "start")
    with pytest.raises(pfnviz.InputError, match="another prior or network"):
        train(recipe, tmp_path / "a")


def test_a_file_that_lost_any_sector_or_its_end_is_refused(tmp_path):
    path = tmp_path / "a.resume"
    interrupt(Restless(), tmp_path / "a")
    whole = path.read_bytes()
    for start in range(0, len(whole), 512):
        sector = whole[start : start + 512]
        for damaged in (whole[:start] + bytes(len(sector)) + whole[start + 512 :], whole[:start]):
            if damaged != whole:
                path.write_bytes(damaged)
                with pytest.raises(pfnviz.InputError, match="damaged"):
                    resume_file.read(path)


def test_a_second_run_with_the_same_output_is_refused_while_the_first_goes_on(tmp_path):
    def second_run(progress):
        with pytest.raises(pfnviz.InputError, match="Another run is training"):
            train(replace(TINY, seed=1), tmp_path / "a")

    assert train(TINY, tmp_path / "a", report=second_run).training["seed"] == 0
    with pytest.raises(pfnviz.InputError, match="exists"):
        train(replace(TINY, seed=1), tmp_path / "a")
    assert [path.name for path in tmp_path.iterdir()] == ["a"]


@pytest.mark.parametrize("new_module", [Restless, lambda: None])
def test_a_file_that_appears_during_the_run_is_kept_and_so_is_the_run(new_module, tmp_path):
    output = tmp_path / "a"
    with pytest.raises(pfnviz.InputError, match="Move that other file away"):
        loop.pretrain(RECIPE, output, workers=1, module=new_module(), report=lambda _: output.write_text("mine"))
    assert output.read_text() == "mine"
    assert steps_in(tmp_path / "a.resume") == RECIPE.steps
    output.unlink()
    assert_same(run(new_module(), output), run(new_module()))


def test_a_tilde_means_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert main(["pretrain", "--output=~/a", "--steps=1", "--max-size=8", "--layers=1"]) == 0
    trained = pfnviz.pretrain(start="~/a", output="~/b", steps=1, max_size=8, progress=False)
    trained.save_checkpoint("~/c")
    assert sorted(path.name for path in tmp_path.iterdir() if path.is_file()) == ["a", "b", "c"]
