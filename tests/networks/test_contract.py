"""Modules that break the contract are refused, and sound ones pass in silence."""

import random
from copy import deepcopy

import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn
from torch.nn import functional

import pfnviz
from pfnviz.networks import contract
from pfnviz.networks.settings import Architecture
from pfnviz.networks.transformer import Transformer
from pfnviz.predictors.base import Context
from pfnviz.truths import as_truth
from tests.modules import Smoother
from tests.predictors.examples import CONTEXT, POINTS

QUICK = {"features": 2, "steps": 2, "max_size": 16, "batch_rows": 80, "progress": False}


class Net(nn.Module):
    """Codes the rows with `middle`, lets each query attend to them, and passes the logits through `last`."""

    def __init__(self, middle=None, last=None, d=2):
        super().__init__()
        self.embed = nn.Linear(d + 1, 4)
        self.ask = nn.Linear(d, 4)
        self.middle = middle or nn.Identity()
        self.read = nn.Linear(4, 1)
        self.last = last or nn.Identity()

    def code(self, rows):
        return self.middle(rows)

    def forward(self, x, y, query):
        rows = self.code(self.embed(torch.cat([x, 2 * y[..., None] - 1], -1)))  # [B, n, 4]
        return self.last(self.read((self.ask(query) @ rows.mT).softmax(-1) @ rows)[..., 0])


class Holding(Net):
    """Codes the rows with `use(held, rows)`."""

    def __init__(self, held, use):
        super().__init__()
        self.held = held
        self.use = use

    def code(self, rows):
        return self.use(self.held, rows)


class LateLayer(Net):
    def code(self, rows):
        if not hasattr(self, "late"):
            self.late = nn.Linear(4, 4)
        return self.late(rows)


def with_read_out(module, weight, bias):
    nn.init.constant_(module.read.weight, weight)
    nn.init.constant_(module.read.bias, bias)
    return module


def with_closure(held, use):
    module = Holding(held, None)
    module.use = lambda _, rows: use(module.held, rows)
    return module


def call(layer, rows):
    return layer(rows)


def call_first(layers, rows):
    return layers[0](rows)


def call_on_channels(layer, rows):
    return layer(rows.mT).mT


def fit_inside(_, rows):
    with torch.enable_grad():
        shift = torch.zeros(4, requires_grad=True)
        (gradient,) = torch.autograd.grad((rows.detach() + shift).square().sum(), shift)
    return rows + 0 * gradient


def encoder(batch_first):
    return nn.TransformerEncoderLayer(4, 2, 8, batch_first=batch_first)


BROKEN = {
    "attention across": (lambda: Net(encoder(batch_first=False)), "mixes.*batch_first=True"),
    "recurrence across": (lambda: Holding(nn.GRU(4, 4), lambda layer, rows: layer(rows)[0]), "mixes"),
    "mean of the batch": (lambda: Net(lambda rows: rows - rows.mean((0, 1))), "mixes"),
    "place in the batch": (lambda: Net(lambda rows: rows + torch.arange(len(rows))[:, None, None]), "mixes"),
    "mixing with noise": (lambda: Net(lambda rows: functional.dropout(rows - rows.mean(0))), "mixes"),
    "mixing behind zeros": (lambda: with_read_out(Net(encoder(batch_first=False)), 0, 0), "mixes"),
    "no running statistics": (lambda: Holding(nn.BatchNorm1d(4, track_running_stats=False), call_on_channels), "mixes"),
    "sigmoid": (lambda: Net(last=torch.sigmoid), "returns probabilities.*Return the logit"),
    "sigmoid of zero": (lambda: with_read_out(Net(last=torch.sigmoid), 0, 0), "returns probabilities"),
    "probit": (lambda: Net(last=torch.special.ndtr).double(), "returns probabilities"),
    "logsigmoid": (lambda: Net(last=functional.logsigmoid), "returns log-probabilities"),
    "list of layers": (lambda: Holding([nn.Linear(4, 4)], call_first), "Linear layer.*nn.ModuleList"),
    "frozen layer": (lambda: Holding({0: nn.Linear(4, 4).requires_grad_(False)}, call_first), "Linear layer"),
    "list of dropouts": (lambda: Holding([nn.Dropout()], call_first), "Dropout layer"),
    "list of weights": (lambda: Holding([nn.Parameter(torch.ones(4))], lambda held, rows: held[0] * rows), "Parameter"),
    "plain tensor": (lambda: Holding(torch.ones(4, requires_grad=True), torch.mul), r"tensor of shape \(4,\)"),
    "scaled parameter": (lambda: Holding(0.1 * nn.Parameter(torch.ones(4)), torch.mul), "no arithmetic"),
    "late layer": (LateLayer, "makes its parameter late.weight during a pass"),
    "closure": (lambda: with_closure(nn.Linear(4, 4), call), "still reads held.weight.*Make it a method"),
    "frozen closure": (lambda: with_closure(nn.Linear(4, 4), call).requires_grad_(False), "still reads"),
    "closure on buffers": (lambda: with_closure(nn.BatchNorm1d(4, affine=False), call_on_channels), "still reads"),
}
SOUND = {
    "zero": lambda: with_read_out(Net(), 0, 0),
    "tiny": lambda: with_read_out(Net(), 1e-6, 1e-4),
    "around a half": lambda: with_read_out(Net(), 0.05, 0.5),
    "around the log of a half": lambda: with_read_out(Net(), 0.05, -0.69),
    "bounded": lambda: Net(last=torch.tanh),
    "logit of a probability": lambda: Net(last=lambda logits: logits.sigmoid().logit(eps=1e-6)),
    "attention": lambda: Net(encoder(batch_first=True)),
    "lasting dropout": lambda: Net(functional.dropout),
    "global noise": lambda: Net(lambda rows: rows + np.random.normal() + random.random()),  # noqa: NPY002
    "unseeded noise": lambda: Net(lambda rows: rows + np.random.default_rng().normal()),
    "own generator": lambda: Holding(torch.Generator(), lambda own, rows: rows * torch.rand(rows.shape, generator=own)),
    "batch normalization": lambda: Holding(nn.BatchNorm1d(4), call_on_channels),
    "spectral normalization": lambda: Net(nn.utils.spectral_norm(nn.Linear(4, 4))),
    "float64": lambda: Net(encoder(batch_first=True)).double(),
    "bfloat16": lambda: Net(encoder(batch_first=True)).bfloat16(),
    "largest of the batch cancels": lambda: Net(lambda rows: (rows - rows.max()).softmax(-1)),
    "list of activations": lambda: Holding([nn.ReLU()], call_first),
    "unused list of layers": lambda: Holding([nn.Linear(4, 4)], lambda _, rows: rows),
    "constant tensor": lambda: Holding(torch.ones(4), torch.mul),
    "closure on a type": lambda: with_closure(nn.Linear(4, 4), lambda held, rows: rows.to(held.weight.dtype)),
    "fit inside a pass": lambda: Holding(None, fit_inside),
    "our own": lambda: Transformer.initial(Architecture(features=2, width=8, layers=1, hidden=8), seed=0),
}


@pytest.fixture(autouse=True)
def seeded():
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        yield


def random_states():
    _, words, position, *_ = np.random.get_state()  # noqa: NPY002
    return torch.get_rng_state().tolist(), words.tolist(), position, random.getstate()


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_module_is_refused_at_both_edges_and_left_as_it_was(name):
    build, message = BROKEN[name]
    module = build()
    weights = deepcopy(module.state_dict())
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.Network(module)
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.pretrain("gp", network=module, **QUICK)
    torch.testing.assert_close(module.state_dict(), weights, atol=0, rtol=0)


@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning")  # importing torch looks through tabpfn, which warns
@pytest.mark.parametrize("name", SOUND)
def test_a_sound_module_passes_and_nothing_changes(name):
    module = SOUND[name]()
    weights = deepcopy(module.state_dict())
    states = random_states()
    assert contract.check(module, [(16, 2)])
    torch.testing.assert_close(module.state_dict(), weights, atol=0, rtol=0)
    assert module.training
    assert len(pfnviz.pretrain("gp", network=module, **QUICK).table) == 2
    assert random_states() == states


@pytest.mark.parametrize("seed", range(10))
def test_the_verdict_does_not_depend_on_the_first_weights(seed):
    torch.manual_seed(seed)
    assert contract.check(Net(), [(16, 2)])
    assert contract.check(Net(last=torch.tanh), [(16, 2)])
    with pytest.raises(pfnviz.InputError, match="probabilities"):
        pfnviz.Network(Net(last=torch.sigmoid))
    with pytest.raises(pfnviz.InputError, match="mixes"):
        pfnviz.Network(Net(encoder(batch_first=False)))


def test_a_mean_of_the_labels_is_a_probability():
    class Mean(nn.Module):
        def forward(self, x, y, query):
            return y.mean(1, keepdim=True).expand(query.shape[:2])

    network = pfnviz.Network(Mean())  # it is right for real responses, so it is refused only when it meets labels
    with pytest.raises(pfnviz.InputError, match="returns probabilities"):
        pfnviz.bias_variance(network, "sine(d=1)")


@pytest.mark.parametrize(("n", "d"), [(30, 40), (30, 2)])
def test_a_module_that_takes_no_trial_is_checked_on_its_first_data(n, d):
    def predict(last):
        network = pfnviz.Network(Net(lambda rows: rows.topk(20, dim=1).values, last, d))
        context = Context.draw(as_truth(f"linear(d={d})"), 0, [0], n)
        return network.p1(context, np.zeros((3, d)))

    assert predict(last=None).shape == (1, 3)
    with pytest.raises(pfnviz.InputError, match="returns probabilities"):
        predict(last=torch.sigmoid)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:The .grad attribute")
@pytest.mark.parametrize("wrap", [lambda module: torch.compile(module, backend="eager"), torch.jit.script])
def test_a_compiled_layer_trains_as_the_plain_one(wrap):
    plain = Net(nn.Linear(4, 4))
    compiled = deepcopy(plain)
    compiled.middle = wrap(compiled.middle)
    wanted, found = (pfnviz.pretrain("gp", network=module, **QUICK).predictor for module in (plain, compiled))
    np.testing.assert_allclose(found.p1(CONTEXT, POINTS), wanted.p1(CONTEXT, POINTS), atol=1e-6)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_compiled_module_trains_in_place_and_its_checkpoint_fits_the_plain_one(tmp_path):
    inner = Smoother()
    pfnviz.pretrain("gp", network=torch.compile(inner, backend="eager"), output=tmp_path / "a", **QUICK)
    plain = Smoother()
    pfnviz.pretrain("gp", network=plain, **QUICK)
    loaded = Smoother()
    loaded.load_state_dict(safetensors.torch.load_file(tmp_path / "a"))
    assert loaded.scale.item() == inner.scale.item() == plain.scale.item() != 1
    assert pfnviz.Network(torch.compile(inner, backend="eager")).title == "Smoother"
