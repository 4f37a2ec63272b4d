import json
import re
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import torch

from pfnviz import InputError, PFNClassifier
from pfnviz.cli import main
from pfnviz.engine.keys import key
from pfnviz.engine.seeds import stream
from pfnviz.networks import checkpoint
from pfnviz.networks.growth import grow
from pfnviz.networks.settings import Architecture
from pfnviz.networks.transformer import Attention, Transformer
from pfnviz.predictors.pfn import Pfn
from pfnviz.pretraining import loop
from pfnviz.pretraining.muon import Muon
from pfnviz.pretraining.objective import draw_batch, draw_neighbourhoods, log_loss
from pfnviz.pretraining.recipe import Recipe
from pfnviz.priors import general, shallow
from pfnviz.priors.logistic import Logistic
from pfnviz.priors.sizes import draw_size

TINY = Recipe(Architecture(features=2, width=16, layers=2, hidden=16), steps=8, max_size=64, batch_rows=256)


def train(recipe, path, workers=1, report=lambda progress: None):
    loop.pretrain(recipe, path, workers=workers, report=report)
    return checkpoint.load(path)


def test_training_lowers_the_loss_on_fresh_draws(tmp_path):
    recipe = replace(TINY, steps=150, learning_rate=1e-2)
    batches = [draw_batch(stream(1, index), general.General(), features=2, largest=64, rows=256) for index in range(30)]
    before, after = (
        np.mean([log_loss(network, batch).item() for batch in batches])
        for network in (Transformer.initial(recipe.architecture, 0), train(recipe, tmp_path / "a").network())
    )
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


def test_the_command_writes_a_checkpoint_that_predicts_and_is_never_overwritten(tmp_path):
    path = tmp_path / "mine.safetensors"
    command = ["pretrain", "-o", str(path), "--steps", "2", "--layers", "1", "--max-size", "20", "--seed", "7"]
    assert main(command) == 0
    assert checkpoint.load(path).training["seed"] == 7
    assert PFNClassifier(checkpoint=path).fit([[0], [1]], [0, 1]).predict_proba([[0]]).sum() == pytest.approx(1)
    assert main(command) == 2


def test_the_key_follows_the_weights_and_not_the_path(tmp_path):
    path = tmp_path / "a"
    path.write_bytes(checkpoint.BUNDLED.read_bytes())
    assert key(Pfn(str(path))) == key(Pfn())
    train(TINY, path)
    assert key(Pfn(str(path))) != key(Pfn())


def test_the_model_cards_commands_are_those_that_made_the_shipped_networks(tmp_path, monkeypatch):
    card = (Path(__file__).parents[2] / "docs" / "network.md").read_text(encoding="utf-8")
    commands = re.findall(r"^pfnviz (pretrain .*)", card.replace("\\\n", ""), re.MULTILINE)
    last, recipes = checkpoint.load(checkpoint.BUNDLED.with_name("local_pfn.safetensors")).training, []

    def record(recipe, output, **_):
        recipes.append(asdict(recipe))
        checkpoint.save(output, Transformer.initial(recipe.architecture, 0), {})

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(loop, "pretrain", record)
    assert [main(command.split()) for command in commands] == [0, 0, 0]
    assert last["start"]["digest"] == checkpoint.load().digest
    assert recipes[1]["architecture"] == asdict(checkpoint.load().architecture)
    for recipe, header in zip(recipes, (last["start"]["start"], last["start"], last), strict=True):
        numbers = {name: value for name, value in recipe.items() if type(value) in (int, float)}
        assert numbers.items() <= header.items()
        assert recipe["localized"] == header.get("localized", False)


def test_growing_a_network_changes_no_prediction(tmp_path):
    start = train(TINY, tmp_path / "a")
    batch = draw_batch(stream(0), general.General(), features=2, largest=64, rows=256)
    grown = grow(start, replace(TINY.architecture, features=5, layers=5))
    torch.testing.assert_close(grown(batch.x, batch.y, batch.query), start.network()(batch.x, batch.y, batch.query))
    with pytest.raises(InputError, match="change nothing else"):
        grow(start, replace(TINY.architecture, width=32))


def test_training_on_keeps_the_shape_and_records_its_start(tmp_path):
    start = train(TINY, tmp_path / "a")
    assert (
        main(["pretrain", "-o", str(tmp_path / "b"), "--start", str(tmp_path / "a"), "--steps", "2", "--localized"])
        == 0
    )
    further = checkpoint.load(tmp_path / "b")
    assert (further.architecture, further.training["start"]["digest"]) == (start.architecture, start.digest)
    assert further.digest != start.digest


def test_training_on_from_the_bundled_network_keeps_its_prior_and_its_range(tmp_path):
    assert main(["pretrain", "-o", str(tmp_path / "a"), "--start", "pfn", "--steps", "1", "--max-size", "8"]) == 0
    further = Pfn(str(tmp_path / "a"))
    assert (further.weights.training["prior"], further.pretrained_up_to) == (checkpoint.load().training["prior"], 1023)


def test_a_neighbourhood_is_a_ball_around_its_first_query():
    batch = draw_neighbourhoods(stream(3), Logistic(), features=1, largest=64, rows=20_000)
    distances = (batch.x - batch.query[:, :1]).abs()[..., 0]
    assert (distances.diff() > -1e-6).all()
    assert distances.median() < 0.3  # between two draws from N(0, 1) it is 0.95


def test_muon_equals_torchs_own():
    generator = torch.Generator().manual_seed(0)
    ours = [torch.randn(shape, generator=generator) for shape in ((8, 16), (16, 8), (8, 16))]
    first, theirs = [w.clone() for w in ours], [w.clone() for w in ours]
    optimizers = Muon(ours), torch.optim.Muon(theirs, weight_decay=0.02, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        for own, other in zip(ours, theirs, strict=True):
            own.grad = torch.randn(own.shape, generator=generator)
            other.grad = own.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    for start, own, other in zip(first, ours, theirs, strict=True):
        assert (own - other).norm() < 0.05 * (other - start).norm()  # theirs is in bfloat16


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"junk", "not a pfnviz checkpoint"),
        (safetensors.numpy.save({"w": np.zeros(1)}), "not a pfnviz checkpoint"),
        (safetensors.numpy.save({"w": np.zeros(1)}, {"pfnviz": json.dumps({"format": 99})}), "format 99"),
    ],
    ids=["junk", "foreign", "later"],
)
def test_a_bad_checkpoint_is_named(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=message):
        checkpoint.load(tmp_path / "bad")


def test_attention_equals_torchs_own():
    ours, theirs = Attention(Architecture()), torch.nn.MultiheadAttention(64, 2, bias=False, batch_first=True)
    theirs.in_proj_weight.data = torch.cat([ours.query.weight, ours.key.weight, ours.value.weight])
    theirs.out_proj.weight = ours.output.weight
    tokens = torch.randn(2, 9, 64, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(ours(tokens, tokens[:, :6]), theirs(tokens, tokens[:, :6], tokens[:, :6])[0])


def test_the_prior_pads_narrow_tasks_with_columns_that_do_nothing():
    rng, dimensions = stream(0), np.arange(200) % 8 + 1
    tasks = shallow.draw_tasks(rng, dimensions)
    x = tasks.features.sample(rng, 50)
    np.testing.assert_array_equal((x.std(1) > 0).sum(1), dimensions)
    np.testing.assert_array_equal(tasks.p1(x + (x.std(1, keepdims=True) == 0)), tasks.p1(x))
    assert tasks.p1(x).mean() == pytest.approx(0.5, abs=0.06)


def test_sizes_span_their_range():
    rng = stream(0)
    assert {draw_size(rng, 100) for _ in range(20_000)} == set(range(1, 101))
