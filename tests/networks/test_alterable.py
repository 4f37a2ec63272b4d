"""`pfnviz.Transformer`, with and without a function of the scores."""

import math
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from torch import nn

import pfnviz
from pfnviz.engine.keys import key
from pfnviz.networks import alterable
from pfnviz.networks.alterable import Transformer
from pfnviz.networks.scores import digest
from pfnviz.networks.settings import Architecture
from pfnviz.predictors.pfn import Pfn
from pfnviz.pretraining import loop
from tests.predictors.examples import CONTEXT, POINTS
from tests.pretraining.tiny import TINY

SHAPE = {"features": 2, "width": 8, "layers": 2, "hidden": 8}
RUN = {"steps": 3, "max_size": 16, "batch_rows": 64, "seed": 5, "progress": False}
ARGUMENTS = (torch.tensor(CONTEXT.x), torch.tensor(CONTEXT.y), torch.tensor(POINTS[None]))


def penalty(scores, rows, context, strength=1.0):
    return scores - strength * math.log(context.shape[1]) * torch.cdist(rows, context)[:, None]


class Learned(nn.Module):
    def __init__(self):
        super().__init__()
        self.strength = nn.Parameter(torch.ones(()))

    def forward(self, scores, rows, context):
        return penalty(scores, rows, context, self.strength)


def test_with_the_bundled_weights_it_is_the_bundled_network():
    module = Transformer(features=16, layers=8)
    module.load_state_dict(Pfn().weights.network().state_dict())
    assert torch.equal(module(*ARGUMENTS), Pfn().weights.network()(*ARGUMENTS))


@pytest.mark.parametrize("absolute", [False, True])
def test_unaltered_scores_change_nothing_in_blocks_of_any_size(absolute, monkeypatch):
    monkeypatch.setattr(alterable, "_BLOCK_SCORES", 300)
    plain = Transformer(**SHAPE, absolute=absolute)
    same = Transformer(**SHAPE, absolute=absolute, scores=lambda scores, rows, context: scores)
    torch.testing.assert_close(same(*ARGUMENTS), plain(*ARGUMENTS))
    torch.testing.assert_close(same.attention(*ARGUMENTS), plain.attention(*ARGUMENTS))


def test_doubled_scores_are_those_of_doubled_query_weights():
    doubled = Transformer(**SHAPE, scores=lambda scores, rows, context: 2 * scores)
    torch.testing.assert_close(doubled(*ARGUMENTS), Transformer(**SHAPE)(*ARGUMENTS, sharpness=2.0))


@pytest.mark.parametrize("absolute", [False, True])
def test_scores_from_distance_alone_give_a_kernels_weights(absolute):
    module = Transformer(**SHAPE, absolute=absolute, scores=lambda s, rows, context: penalty(0 * s, rows, context))
    weights = pfnviz.Network(module).attention(CONTEXT, POINTS[None])
    spread = 1 if absolute else CONTEXT.x[0].std(0)
    kernel = 64.0 ** -np.linalg.norm((POINTS[:, None] - CONTEXT.x[0]) / spread, axis=-1)
    expected = np.broadcast_to(kernel / kernel.sum(-1, keepdims=True), (1, 2, 2, 5, 64))
    np.testing.assert_allclose(weights / weights.sum(-1, keepdims=True), expected, atol=1e-4)


def test_plain_it_trains_to_the_weights_of_our_own_network_and_its_checkpoint_opens(tmp_path):
    own = pfnviz.pretrain(**SHAPE, **RUN)
    trained = pfnviz.pretrain(network=Transformer(**SHAPE), output=tmp_path / "a", **RUN)
    trained.save_checkpoint(tmp_path / "b")
    assert Pfn(str(tmp_path / "a")).weights == Pfn(str(tmp_path / "b")).weights == own.predictor.weights


def test_an_interrupted_run_resumes_with_the_same_function_only(tmp_path, monkeypatch):
    def interrupt(progress):
        raise KeyboardInterrupt

    def train(scores, output=tmp_path / "a", **options):
        return loop.pretrain(TINY, output, workers=1, module=Transformer(**SHAPE, scores=scores), **options)

    monkeypatch.setattr(loop, "_SAVE_EVERY", 3)
    with pytest.raises(KeyboardInterrupt):
        train(penalty, report=interrupt)
    with pytest.raises(pfnviz.InputError, match="another prior or network"):
        train(partial(penalty, strength=2))
    resumed = train(penalty).network.state_dict()
    torch.testing.assert_close(resumed, train(penalty, None).network.state_dict(), rtol=0, atol=0)


def test_a_function_that_differs_only_on_larger_data_sets_does_not_resume(tmp_path, monkeypatch):
    def interrupt(progress):
        raise KeyboardInterrupt

    def train(first, **options):
        module = Transformer(**SHAPE, scores=partial(steps, first=first))
        return loop.pretrain(TINY, tmp_path / "a", workers=1, module=module, **options)

    monkeypatch.setattr(loop, "_SAVE_EVERY", 3)
    with pytest.raises(KeyboardInterrupt):
        train(2, report=interrupt)
    with pytest.raises(pfnviz.InputError, match="another prior or network"):
        train(3)


def test_loaded_weights_are_not_drawn_again():
    module = Transformer(**SHAPE)
    module.head.bias.data += 1
    before = module(*ARGUMENTS)
    module.reseed(3)
    assert torch.equal(module(*ARGUMENTS), before)


def test_a_module_of_the_scores_is_trained_saved_and_studied(tmp_path):
    module = Transformer(**SHAPE, scores=Learned())
    trained = pfnviz.pretrain(network=module, output=tmp_path / "a", **RUN)
    assert module.scores.strength.item() != 1
    assert trained.predictor.title == "Transformer with Learned"
    with pytest.raises(pfnviz.InputError, match="load_state_dict"):
        Pfn(str(tmp_path / "a"))
    again = Transformer(**SHAPE, scores=Learned())
    again.load_state_dict(load_file(tmp_path / "a"))
    np.testing.assert_array_equal(pfnviz.Network(again).p1(CONTEXT, POINTS), trained.predictor.p1(CONTEXT, POINTS))

    settings = {"truth": "sine(d=2)", "sizes": [10, 20], "datasets": 3, "n": 20}
    assert np.isfinite(pfnviz.run("deep_attention", predictor=trained.predictor, **settings).table.value).all()


def test_the_function_enters_the_key():
    def from_a_dict(settings):
        return lambda *arguments: penalty(*arguments, settings["strength"])

    def beyond(n):
        return lambda scores, rows, context: 2 * scores if context.shape[1] > n else scores

    def key_of(scores):
        return key(pfnviz.Network(Transformer(**SHAPE, scores=scores), cache_key="mine"))

    functions = [None, penalty, partial(penalty, strength=2), beyond(5000), beyond(6000)]
    keys = [key_of(f) for f in [*functions, from_a_dict({"strength": 1}), from_a_dict({"strength": 1.1})]]
    assert len(set(keys)) == len(keys)
    assert key_of(beyond(5000)) == keys[3]


def steps(scores, rows, context, first=1, second=1):
    n = context.shape[1]
    return scores * (second if n > 2000 else first if n > 1000 else 1)


class Beyond(nn.Module):
    def __init__(self, sizes):
        super().__init__()
        self.sizes = sizes

    def forward(self, scores, rows, context):
        return 2 * scores if context.shape[1] > self.sizes[0] else scores


def with_variables(first, second):
    return lambda *arguments: steps(*arguments, first, second)


def with_factor(factor):
    return lambda scores, rows, context: scores * factor(context.shape[1])


def with_limit(settings, read):
    return lambda scores, rows, context: 2 * scores if context.shape[1] > read(settings) else scores


@pytest.mark.parametrize(
    "make",
    [
        lambda n: with_variables(*([2, 3] if n == 500 else [3, 2])),
        lambda n: partial(steps, **{"first" if n == 500 else "second": 2}),
        lambda n: with_factor(lambda rows: 1 + (rows > n)),
        lambda n: with_limit({"n": n}, lambda settings: settings["n"]),
        lambda n: with_limit(SimpleNamespace(n=n), lambda settings: settings.n),
        lambda n: with_limit(type("Settings", (), {"n": n}), lambda settings: settings.n),
        lambda n: with_limit(torch.tensor(n), int),
        lambda n: Beyond([n]),
    ],
)
def test_functions_that_differ_only_beyond_the_trial_have_other_digests(make):
    architecture = Architecture(**SHAPE)
    first, again, other = (digest(make(n), architecture) for n in (500, 500, 900))
    assert first == again != other


def test_a_variable_that_changes_later_is_noticed():
    strength = 1
    network = pfnviz.Network(Transformer(**SHAPE, scores=lambda *arguments: penalty(*arguments, strength)))
    strength = 2
    with pytest.raises(pfnviz.InputError, match="has changed since"):
        network.p1(CONTEXT, POINTS)


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ("penalty", "must be a function"),
        (Learned, "is a class"),
        (lambda scores: scores, "It is called as"),
        (lambda s, r, c: None, "returned NoneType"),
        (lambda s, r, c: s > 0, "torch.bool"),
        (lambda s, r, c: -torch.cdist(r, c), "axis for the heads"),
        (lambda s, r, c: s / math.log(c.shape[1]), "n = 1"),
        (lambda s, r, c: s - torch.inf, "at least one finite"),
        (lambda s, r, c: s + torch.rand(s.shape), "each time"),
        (lambda s, r, c: s - s.mean(0), "mixes the data sets"),
        (lambda s, r, c: s * r.shape[1], "other tokens"),
        (lambda s, r, c: s + c.mul_(2).sum(), "in place"),
    ],
)
def test_a_bad_function_is_refused_at_once(scores, message):
    with torch.random.fork_rng(), pytest.raises(pfnviz.InputError, match=message):
        Transformer(**SHAPE, scores=scores)


def test_more_features_than_it_takes_are_refused():
    module = Transformer(**SHAPE)
    with pytest.raises(pfnviz.InputError, match="at most 2 features"):
        pfnviz.Network(module).check(d=3)
    with pytest.raises(pfnviz.InputError, match="at most 2 features"):
        module(torch.ones(1, 4, 3), torch.ones(1, 4), torch.ones(1, 1, 3))
    with pytest.raises(pfnviz.InputError, match="features=3"):
        pfnviz.pretrain(network=module, features=3)
