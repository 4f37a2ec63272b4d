import pytest
import torch

import pfnviz

SHORT = {"steps": 2, "max_size": 8, "batch_rows": 32, "progress": False}
SHAPE = {"features": 1, "width": 8, "layers": 1, "hidden": 8}


class Vote(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first = float(torch.randn(()))
        self.strength = torch.nn.Parameter(torch.tensor(self.first))

    def forward(self, x, y, query):
        return self.strength * (2 * y - 1).mean(-1, keepdim=True).expand(query.shape[:2])


SHARED = Vote()


def test_each_run_is_that_of_its_seed_and_the_given_module_stays_untrained():
    module = pfnviz.Transformer(**SHAPE)
    runs = pfnviz.pretrain_runs("shallow", seeds=[4, 7], network=module, **SHORT)
    alone = pfnviz.pretrain("shallow", seed=7, network=pfnviz.Transformer(**SHAPE), **SHORT)
    assert list(runs[1].table.loss) == list(alone.table.loss) != list(runs[0].table.loss)
    torch.testing.assert_close(module.state_dict(), pfnviz.Transformer(**SHAPE).state_dict(), rtol=0, atol=0)


def test_a_function_builds_each_module_from_its_seed_and_the_global_generator_is_left_alone():
    built = []

    def build():
        built.append(Vote())
        return built[-1]

    before = torch.get_rng_state()
    pfnviz.pretrain_runs("shallow", seeds=[4, 7], network=build, features=1, **SHORT)
    assert torch.equal(torch.get_rng_state(), before)
    wanted = [float(torch.randn((), generator=torch.Generator().manual_seed(seed))) for seed in (4, 7)]
    assert [module.first for module in built] == wanted


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seeds": []}, "empty"),
        ({"seeds": 3}, "one seed for each run"),
        ({"seeds": [0, -1]}, "Each seed"),
        ({"seeds": [1, 2, 1]}, "same run twice"),
        ({"seed": 1}, "seeds="),
        ({"output": "file"}, "save_checkpoint"),
        ({"network": SHARED}, r"lambda: Vote\("),
        ({"network": lambda: SHARED}, "share weights"),
        ({"network": lambda: None}, "must return a torch module"),
        ({"network": "pfn"}, "function that builds"),
    ],
)
def test_bad_input_is_refused_before_any_run(options, message, capsys):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.pretrain_runs("shallow", steps=1, **options)
    assert capsys.readouterr().err == ""
