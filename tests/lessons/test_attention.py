import numpy as np
import pytest

from pfnviz.lessons import Address, Link
from pfnviz.lessons.editing import edited
from pfnviz.lessons.page import open_page
from pfnviz.lessons.parts import walk
from pfnviz.lessons.reader import read
from tests.lessons.tries import tried


def entered(link, name, value):
    """The address after the reader has entered that value into a control."""
    address = Address.parse(link)
    (control,) = [control for control in open_page(address).settings.form.controls if control.name == name]
    return edited(address, control.change(address, value)).address


def test_a_head_that_favours_like_rows_moves_them_and_keeps_their_spread():
    (head,) = tried("attention", "Make the head favour rows that resemble the query").result.heads.itertuples()
    assert (head.mean_x1, head.spread) == pytest.approx((2, 1), abs=1e-6)


def test_at_the_origin_all_rows_get_the_same_weight():
    result = tried("attention", "Put the query at 0").result
    np.testing.assert_allclose(result.weights, 1 / result.study.n)


def test_with_two_features_the_weights_grow_in_one_direction():
    result = tried("attention", "Use two features").result
    for _, rows in result.table.groupby(["head", "y"]):
        design = np.column_stack([np.ones(len(rows)), rows.x1, rows.x2])
        coefficients = np.linalg.lstsq(design, np.log(rows.weight))[0]
        np.testing.assert_allclose(design @ coefficients, np.log(rows.weight), atol=1e-6)
        assert np.linalg.norm(coefficients[1:]) > 0.1
    assert result.conclusion == 0


def test_three_heads_are_counted_where_three_favour_the_neighbours():
    assert read("/attention?x1=1.65&w11=2.95").result.conclusion == 3


@pytest.mark.parametrize(("here", "there"), [("attention", "attention-limit"), ("attention-limit", "attention")])
@pytest.mark.parametrize(
    "parameters", [{}, {"x1": 1.25, "heads": 2, "weights": "random", "w11": 3}, {"truth": "xor(d=2)", "w21": -1}]
)
def test_the_neighbouring_page_continues_the_example(here, there, parameters):
    page = open_page(Address.of(here, **parameters))
    (link,) = [part for part in walk(page.parts) if isinstance(part, Link) and part.to.page == there]
    continued = open_page(link.to)
    assert not continued.notices
    before, after = (each.settings.setups[0].study for each in (page, continued))
    assert (after.truth, after.query, after.network) == (before.truth, before.query, before.network)


def test_the_deep_network_is_studied_only_when_it_is_asked_for():
    assert list(read("/attention").outcomes) == [0]
    figures = read("/attention?layer=3").outcomes[1].figures
    assert [figure.shown.name for figure in figures] == ["mass", "distance", "weights"]
    assert figures[-1].shown.options == {"layer": 3}


@pytest.mark.parametrize("parameter", ["deep=sharpened_pfn", "deep_truth=paper", "radius=1", "layer=3", "inside=1"])
def test_a_link_turns_the_deep_network_on_and_the_switch_turns_it_off(parameter):
    link = f"/attention?x1=1&{parameter}"
    assert 1 in open_page(Address.parse(link)).settings.setups
    assert entered(link, "inside", False) == Address.of("attention", x1=1)


def test_the_deep_network_stays_on_when_its_last_setting_returns_to_the_default():
    assert entered("/attention?layer=3", "layer", 8) == entered("/attention", "inside", True)
    assert entered("/attention", "inside", True) == Address.of("attention", inside=1)
