"""What /truth-and-model promises."""

import numpy as np

from pfnviz.lessons import Address, Edit, Link
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import open_page
from pfnviz.lessons.parts import walk
from pfnviz.studies.watanabe.diagnosis import Trouble
from tests.lessons.tries import tried


def assert_is_a_cross(optimal):
    np.testing.assert_allclose(optimal.a * optimal.b, 0, atol=1e-3)
    assert min(np.ptp(optimal.a), np.ptp(optimal.b)) > 1.5


def test_a_products_optimal_set_is_a_cross():
    result = tried("truth-and-model", "Let the model's mean be a product ab").result
    assert_is_a_cross(result.optimal)
    assert result.region == "singular, realizable"


def test_out_of_reach_the_cross_stays():
    result = tried("truth-and-model", "Give that model a truth that it cannot reach").result
    assert_is_a_cross(result.optimal)
    assert result.region == "singular, unrealizable"


def test_a_coins_trouble_lies_at_its_ends():
    result = tried("truth-and-model", "Toss a coin whose probability may be 0 or 1").result
    assert result.region is None
    assert result.conclusion.trouble is Trouble.AT_EDGE
    assert "The fit is fine, and the only trouble lies at the ends 0 and 1" in result.answer


def test_a_click_on_a_region_loads_its_family():
    edit = Edit({"type": "click", "value": "circle", "x": 1}, None, {}, lambda: None)
    assert lesson_of("truth-and-model").edit(edit) == {"family": "circle"}


def link_to(page, address):
    (target,) = [part.to for part in walk(open_page(address).parts) if isinstance(part, Link) and part.to.page == page]
    return target


def test_the_posts_three_pages_continue_with_one_family():
    observables = link_to("observables", Address.of("truth-and-model", family="circle"))
    asymptotics = link_to("asymptotics", observables)
    assert observables.settings == {"family": "circle"}
    assert asymptotics.settings == {"families": "circle,line,square,curve"}
    assert link_to("truth-and-model", link_to("observables", asymptotics)).settings == {"family": "circle"}
