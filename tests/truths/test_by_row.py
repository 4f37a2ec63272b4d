"""A truth's answer for a row must follow from that row alone. So must that of a function that a prior draws."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import rankdata

import pfnviz
from pfnviz.truths import as_truth

NOISE = np.random.default_rng(0)
WEIGHTS = np.random.default_rng(1).normal(size=(2, 64)).astype(np.float32)

NOT_BY_ROW = {
    "median": lambda x: 0.1 + 0.8 * (x[:, 0] > np.median(x[:, 0])),
    "centred": lambda x: expit(x[:, 1] - x[:, 1].mean()),
    "scaled": lambda x: expit(x[:, 0] / x[:, 0].std()),
    "largest": lambda x: np.abs(x[:, 0]) / np.abs(x[:, 0]).max(),
    "rank": lambda x: rankdata(x[:, 0]) / len(x),
    "row before": lambda x: expit(np.roll(x[:, 0], 1)),
    "seeded inside": lambda x: np.random.default_rng(0).random(len(x)),
    "number of rows": lambda x: expit(x[:, 0] * np.log(len(x))),
}
RANDOM = {
    "noisy": lambda x: expit(x[:, 0] + NOISE.normal(0, 0.1, len(x))),
    "labels": lambda x: NOISE.random(len(x)) < expit(x[:, 0]),
}
SOUND = {
    "cut": lambda x: 0.1 + 0.8 * (x[:, 0] > 0),
    "float32": lambda x: expit(np.tanh(x.astype(np.float32) @ WEIGHTS).sum(axis=1)),
    "last digits": lambda x: 0.1 + 0.8 * expit(x[:, 0]) + NOISE.normal(0, 1e-6, len(x)),
    "squeezed": lambda x: expit(x[:, :1]).squeeze(),
}


def use_as_truth(function):
    as_truth(pfnviz.Truth(function, d=2))


def use_on_rows(function):
    as_truth(pfnviz.Truth(function, d=2, features=np.random.default_rng(2).normal(size=(50, 2))))


def use_in_a_prior(function):
    """Only some of the prior's draws are that function."""
    prior = pfnviz.Prior(lambda rng: function if rng.random() < 0.3 else SOUND["cut"], d=2)
    rng = np.random.default_rng(0)
    for _ in range(20):
        prior.draw(rng, 2)


@pytest.mark.parametrize("use", [use_as_truth, use_on_rows, use_in_a_prior])
class TestEachUse:
    @pytest.mark.parametrize("name", NOT_BY_ROW)
    def test_a_function_of_the_other_rows_is_refused(self, use, name):
        with pytest.raises(pfnviz.InputError, match=r"each row by itself.*compute that once"):
            use(NOT_BY_ROW[name])

    @pytest.mark.parametrize("name", RANDOM)
    def test_a_random_function_is_refused(self, use, name):
        with pytest.raises(pfnviz.InputError, match="is random"):
            use(RANDOM[name])

    @pytest.mark.filterwarnings("error")
    @pytest.mark.parametrize("name", SOUND)
    def test_a_sound_function_passes_in_silence(self, use, name):
        use(SOUND[name])


def test_the_check_of_a_prior_takes_nothing_from_the_generator():
    rng = np.random.default_rng(0)
    pfnviz.Prior(lambda _: SOUND["cut"], d=2).draw(rng, 2)
    assert rng.random() == np.random.default_rng(0).random()
