"""What /training promises."""

import math
from dataclasses import replace

import numpy as np
import pytest

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.lessons import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import read_settings
from pfnviz.lessons.reader import read
from pfnviz.studies.training import snapshots
from pfnviz.studies.training.training import Progress
from tests.lessons.tries import tried


def last_gap(finished):
    return finished.result.divergence(-1)


def test_the_default_and_the_tries_open_from_shipped_results(tmp_path):
    addresses = [Address.of("training"), *(attempt.address("training") for attempt in lesson_of("training").tries)]
    for address in addresses:
        assert Run(read_settings(address).setups[0].study.plan(), Store(tmp_path, math.inf)).was_stored


def test_the_guess_is_decided():
    choice = lesson_of("training").guess.choices[read("/training").right_choice]
    assert choice.conclusion is Progress.CLOSE


@pytest.mark.parametrize(
    ("label", "factor"),
    [("Make the network tiny", 5), ("Pre-train on two rows at most", 5), ("Choose a harder prior", 2)],
)
def test_a_handicap_widens_the_gap(label, factor):
    assert last_gap(tried("training", label)).low > factor * last_gap(read("/training")).high


def test_a_fall_that_ends_far_from_bayes_is_no_yes():
    result = read("/training?width=4&layers=1&max_size=2&steps=100").result
    assert result.answer.startswith("Not yet")


def test_before_its_first_step_the_network_has_gained_nothing():
    result = read("/training").result
    untrained = replace(result, snapshots={name: values[:1] for name, values in result.snapshots.items()})
    assert untrained.conclusion is Progress.NO_GAIN


def test_guessing_is_judged_on_the_networks_own_data_sets():
    result = read("/training").result
    np.testing.assert_allclose(result.held_out_ppd, snapshots._held_out(result.study.prior, 0).ppd, atol=1e-5)
