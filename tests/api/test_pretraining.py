import numpy as np
import pytest
import safetensors.torch
import torch

import pfnviz
from pfnviz.cli import main
from pfnviz.networks import checkpoint
from tests.modules import Faulty, Smoother, slopes
from tests.predictors.examples import CONTEXT, POINTS

PRIOR = pfnviz.Prior(slopes, d=2)
QUICK = {"steps": 6, "max_size": 32, "batch_rows": 200, "progress": False}
TINY = {"width": 8, "layers": 1, "hidden": 8}


def test_a_module_learns_the_one_best_parameter_that_is_known():
    """Every truth is the constant 0.8, so the best constant logit is log 4, and the least loss is its entropy."""

    class Constant(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.logit = torch.nn.Parameter(torch.zeros(()))

        def forward(self, x, y, query):
            return self.logit.expand(query.shape[:2])

    prior = pfnviz.Prior(lambda rng: lambda x: np.full(len(x), 0.8), d=3)
    trained = pfnviz.pretrain(prior, network=Constant(), learning_rate=0.1, **QUICK | {"steps": 150})
    np.testing.assert_allclose(trained.predictor.p1(CONTEXT, POINTS), 0.8, atol=0.005)
    assert list(trained.table.step) == list(range(1, 151))
    assert trained.table.loss.iloc[0] == pytest.approx(np.log(2))
    assert trained.table.loss.iloc[-1] == pytest.approx(-0.8 * np.log(0.8) - 0.2 * np.log(0.2), abs=1e-4)
    assert "0.500, which is below" in trained.answer
    np.testing.assert_array_equal(trained.figure().data[0].y, trained.table.loss)
    np.testing.assert_array_equal(trained.figure().data[-1].y, trained.tables["held_out"].loss)


def test_the_function_and_the_command_train_the_same_network(tmp_path, capsys):
    trained = pfnviz.pretrain("gp", **TINY, **QUICK | {"progress": True})
    assert "loss 0." in capsys.readouterr().err
    command = f"pretrain -o {tmp_path / 'a'} --prior gp --steps 6 --max-size 32 --batch-rows 200"
    assert main([*command.split(), "--width", "8", "--layers", "1", "--hidden", "8"]) == 0
    trained.save_checkpoint(tmp_path / "b")
    assert checkpoint.load(tmp_path / "a") == checkpoint.load(tmp_path / "b") == trained.predictor.weights
    with pytest.raises(pfnviz.InputError, match="exists"):
        trained.save_checkpoint(tmp_path / "a")


@pytest.mark.parametrize("options", [TINY, {**TINY, "localized": True}, {"start": "pfn"}])
def test_our_network_trains_on_a_users_prior_and_goes_into_a_study(options, tmp_path):
    trained = pfnviz.pretrain(PRIOR, output=tmp_path / "a", **options, **QUICK)
    from_file = f"pfn(checkpoint={str(tmp_path / 'a')!r})"
    table = pfnviz.bias_variance([trained.predictor, from_file], "sine(d=2)", sizes=20, datasets=3).table
    assert table.mse[0] == table.mse[1]
    with pytest.raises(pfnviz.InputError, match="Give the prior again"):
        pfnviz.pretrain(start=tmp_path / "a", **QUICK)


def test_an_interrupted_module_resumes_to_the_same_weights_and_losses(tmp_path):
    draws = []

    def interrupting(rng):
        draws.append(1)
        if len(draws) == 50:
            raise KeyboardInterrupt
        return slopes(rng)

    def train(draw, name, dropout=0.3):
        module = Smoother(dropout=dropout)
        return pfnviz.pretrain(pfnviz.Prior(draw, d=2), network=module, output=tmp_path / name, **QUICK)

    generator = torch.get_rng_state()
    with pytest.raises(KeyboardInterrupt):
        train(interrupting, "a")
    assert 0 < torch.load(tmp_path / "a.resume")["progress"]["step"] < 6

    def other(rng):
        return lambda x: np.full(len(x), 0.5)

    other.__name__ = "interrupting"
    with pytest.raises(pfnviz.InputError, match="another prior or network"):
        train(other, "a")
    with pytest.raises(pfnviz.InputError, match="another prior or network"):
        train(interrupting, "a", dropout=0.1)
    resumed = train(interrupting, "a")
    unbroken = train(slopes, "b")
    assert resumed.table.equals(unbroken.table)
    loaded = Smoother()
    loaded.load_state_dict(safetensors.torch.load_file(tmp_path / "a"))
    assert loaded.scale.item() == unbroken.predictor.module.scale.item() != 1
    assert torch.equal(generator, torch.get_rng_state())


class Worsening(Smoother):
    def forward(self, x, y, query):
        self.calls = getattr(self, "calls", 0) + 1
        return -super().forward(x, y, query) * self.calls**3


@pytest.mark.parametrize(
    ("prior", "options", "message"),
    [
        (PRIOR, {"network": Faulty(lambda logits: logits[0])}, r"returned shape .*\[B, m\]"),
        (PRIOR, {"network": Faulty(lambda logits: logits * torch.nan)}, "NaN .* before any training"),
        (PRIOR, {"network": Faulty(lambda logits: (logits * 0).sqrt())}, "gradient became NaN"),
        (PRIOR, {"network": Faulty(lambda logits: logits.detach())}, "no gradient"),
        (PRIOR, {"network": Worsening(), "steps": 40}, "diverged.*Lower learning_rate"),
        (PRIOR, {"network": torch.nn.Identity()}, "no parameters"),
        (PRIOR, {"network": Smoother(), "width": 8}, "width describes pfnviz's own network"),
        (PRIOR, {"features": 1}, "features must be a whole number from 2"),
        (PRIOR, {"device": "gpu"}, "device must be one of"),
        (slopes, {}, r"pfnviz.Prior\(draw"),
        (pfnviz.Prior(lambda rng: 0.5, d=1), {}, "must return a function"),
        (pfnviz.Prior(lambda rng: lambda x: x[:, 0], d=1), {}, r"prior drew must return probabilities in \[0, 1\]"),
        (pfnviz.Prior(lambda rng: lambda x: np.full(len(x), np.nan), d=1), {}, "not nan"),
        (pfnviz.Prior(slopes, d=3), {}, r"prior drew failed on x of shape \(\d+, 3\)"),
    ],
)
def test_a_fault_is_named(prior, options, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.pretrain(prior, **QUICK | options)


def test_a_module_on_a_named_prior_always_gets_as_many_features_as_asked():
    widths = set()

    class Watching(Smoother):
        def forward(self, x, y, query):
            widths.add(x.shape[-1])
            return super().forward(x, y, query)

    trained = pfnviz.pretrain("shallow", network=Watching(), features=5, **QUICK | {"batch_rows": 30})
    trained.predictor.p1(CONTEXT, POINTS)
    assert widths == {5}


def test_a_users_prior_goes_into_the_studies_that_draw_from_one():
    coin = pfnviz.Prior(lambda rng: lambda x: np.full(len(x), 0.25), d=1)
    drawn = pfnviz.run("priors", prior=coin)
    assert set(drawn.table.p1) == {0.25}
    assert "nearly alike" in drawn.answer
    with pytest.raises(pfnviz.InputError, match="needs a prior with d = 1"):
        pfnviz.run("priors", prior=PRIOR)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("new_network", [lambda: TINY, lambda: {"network": Smoother()}])
def test_a_gpu_gives_the_losses_of_the_cpu(new_network):
    on_cpu, on_gpu = (pfnviz.pretrain(PRIOR, device=device, **new_network(), **QUICK) for device in ("cpu", "cuda"))
    np.testing.assert_allclose(on_gpu.table.loss, on_cpu.table.loss, atol=1e-3)
