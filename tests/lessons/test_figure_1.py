import base64
import json

import numpy as np
import pytest

import pfnviz
from pfnviz.lessons.address import Address
from pfnviz.lessons.editing import edited
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import open_page
from pfnviz.lessons.reader import read
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.base import Cell
from pfnviz.studies.error.conclusions import Fate
from tests.lessons.tries import tried

SCRIPT = "localized(pfn, k=script)"


def study_at(**parameters):
    return open_page(Address.of("figure-1", **parameters)).settings.setups[0].study


def test_the_default_decides_the_guess():
    result = read("/figure-1").result
    assert result.conclusion[:2] == (Fate.LEVELS_OFF, Fate.FALLS)
    assert lesson_of("figure-1").guess.right_choice(result) == 1
    assert lesson_of("figure-1").answer(result).startswith("As rows are added, the variance of the network")


def test_the_curves_are_the_librarys_numbers():
    page = read("/figure-1?predictor=window(bandwidth=2)&k=&sizes=50,200&datasets=10&truth=rings(d=3)&seed=4")
    traces = json.loads(page.outcomes[0].figures[0].view.data["figure"])["data"]
    curve = next(trace for trace in traces if trace.get("mode") == "lines+markers")
    table = pfnviz.bias_variance("window(2)", "rings(d=3)", sizes=[50, 200], datasets=10, seed=4).table
    np.testing.assert_array_equal(np.frombuffer(base64.b64decode(curve["y"]["bdata"])), table.bias2)


def test_a_bias_that_rises_is_said_to():
    result = read("/figure-1?predictor=window(bandwidth=0.2,scaling=growing)&k=&truth=sine(d=1)&datasets=25").result
    assert result.conclusion.bias is Fate.RISES


def test_the_scripts_rule_lowers_the_bias_at_the_farthest_points():
    finished = tried("figure-1", "See where the error lies")
    assert finished.result.conclusion == (Comparison.HIGHER, Comparison.LOWER)
    assert finished.result.last_over_first("bias2", "farthest 1%").high < 0.5
    assert finished.right_choice is None


def test_shared_points_hide_the_bias_and_the_gain():
    result = tried("figure-1", "Use the same 100 test points for every data set, as the paper does").result
    everywhere = read("/figure-1").result
    assert result.average("bias2", "pfn", 4000).high < everywhere.average("bias2", "pfn", 4000).low
    assert result.ratio("bias2", SCRIPT, "pfn", 4000).value > 0.95


def test_the_printed_rule_has_far_more_bias_and_variance():
    result = tried("figure-1", "Localize by the rule that the paper prints").result
    localized = "localized(pfn, k=paper)"
    assert result.study.predictors[localized].neighbours(4000, 5) == 40
    for quantity in ("bias2", "variance"):
        assert all(result.ratio(quantity, localized, "pfn", n).low > 2 for n in (1000, 2000, 4000))


def test_a_fixed_window_behaves_like_the_network():
    result = tried("figure-1", "Replace the network by a fixed window").result
    assert result.conclusion == (Fate.LEVELS_OFF, Fate.FALLS, None)


@pytest.mark.parametrize("changes", [{"k": "paper"}, {"remote": 1}, {"predictor": "window"}])
def test_taking_the_shown_predictor_away_brings_no_warning(changes):
    address, remarks = edited(Address.of("figure-1", show="focused"), changes)
    assert not remarks
    assert not [notice for notice in open_page(address).notices if getattr(notice, "style", "") == "warning"]


def test_the_single_fits_follow_show_and_n():
    _, fits, points = read("/figure-1?show=script&n=300").outcomes[0].figures
    assert Cell(*fits.shown.options.values()) == Cell(*points.shown.options.values()) == (SCRIPT, 250)


def test_the_wrappers_are_offered_beside_the_rules():
    assert list(study_at(k="corrected,focused,7").predictors) == [
        "pfn",
        "corrected(pfn)",
        "focused(pfn)",
        "localized(pfn, k=7)",
    ]
    assert "corrected(pfn)" not in study_at().predictors


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("predictor", "pfn(checkpoint='weights')", "names a file"),
        ("truth", "sine(d=99)", "d up to 8"),
        ("sizes", "100,0", "Each size"),
        ("k", "nearest", "k must be"),
        ("show", "nearest", "must be"),
    ],
)
def test_a_refused_setting_is_explained(name, text, message):
    assert message in open_page(Address.of("figure-1", **{name: text})).settings.form.problems[name]
