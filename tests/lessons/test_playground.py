import numpy as np
import pytest

from pfnviz.lessons.address import Address
from pfnviz.lessons.boards import gestures
from pfnviz.lessons.editing import edited
from pfnviz.lessons.page import open_page, read_settings
from pfnviz.lessons.parts import Link, walk
from pfnviz.lessons.reader import read
from tests.lessons.tries import tried


def after(link, **gesture):
    address = Address.parse(link)
    return edited(address, gestures.changes(address, gesture)).address.parameters


def test_the_guess_is_decided_on_the_opening_board():
    finished = read("/playground")
    assert finished.result.conclusion == (True, False)
    assert finished.right_choice == 1


def test_an_empty_board_favours_no_class():
    result = tried("playground", "Begin with an empty board").result
    assert result.points.empty
    assert (result.maps.p1 == 0.5).all()


def test_far_labels_move_the_network_alone():
    table = tried("playground", "Flip the far labels").result.table
    network, neighbours = (table.p1 - table.p1_before).abs()
    assert network > 0.03
    assert neighbours == 0


def test_the_network_carries_the_pattern_into_an_empty_corner():
    result = tried("playground", "Put the query where there are no points").result
    network, window = result.table.p1
    assert window == 0.5
    assert result.support.query("predictor != 'pfn'").empty
    same_quadrant = result.points.query("x1 > 0 and x2 < 0").y.mean()
    assert np.sign(network - 0.5) == np.sign(same_quadrant - 0.5)
    assert abs(network - 0.5) > 0.2


def test_small_samples_make_the_maps_jump():
    first = tried("playground", "Draw samples of only 32 points")
    second = read(first.page.address.changed({"draw": 2}))
    jumps = (first.result.maps.p1 - second.result.maps.p1).abs().groupby(first.result.maps.predictor).mean()
    assert (jumps > 0.05).all()


def test_gestures_write_short_links():
    assert after("/playground?draw=3&experiment=far", kind="edit", points=[[0, 0, 1]]) == {"points": "pGO9"}
    assert after("/playground?experiment=twice", kind="edit", points=[]) == {"points": "p", "experiment": "twice"}
    assert after("/inside?experiment=twice", kind="edit", points=[]) == {"points": "p"}
    assert after("/playground?experiment=far", kind="experiment", name="far") == {}
    assert after("/playground?n=0&points=p", kind="sample", truth="xor(d=2)") == {"truth": "xor(d=2)"}
    assert after("/playground?layer=2", kind="lines", lines="effect", layer=None, head=None) == {}
    assert after("/playground?layer=2", kind="lines", lines="attention", layer=None, head=None) == {
        "lines": "attention"
    }


def test_a_released_link_with_a_layer_still_shows_attention():
    assert read_settings(Address.parse("/playground?layer=3&head=2")).form.values["lines"] == "attention"
    assert read_settings(Address("playground")).form.values["lines"] == "effect"


@pytest.mark.parametrize(("page", "other"), [("playground", "inside"), ("inside", "playground")])
def test_the_two_boards_carry_the_points_and_the_query_to_each_other(page, other):
    carried = {"points": "p5AbB3cKx1", "query": "0.5,-1"}
    parts = walk(open_page(Address.of(page, **carried, layer=2, experiment="far")).parts)
    (link,) = [part for part in parts if isinstance(part, Link) and part.to.page == other]
    assert link.to.parameters == carried
