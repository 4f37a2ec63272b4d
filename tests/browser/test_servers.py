"""The same gestures, by mouse and by touch, on an idle server, on a busy one, and behind nginx's sub-path."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.board import Board
from tests.browser.harness import (
    drag,
    drag_by_touch,
    expect_added_rows,
    expect_settings,
    handle,
    nginx,
    open_page,
    pixels_per_unit,
    place_of,
)
from tests.browser.test_playground import CLOSE, SMALL, START, assert_agrees_with_the_library

pytestmark = pytest.mark.xdist_group("browser")  # one server


@pytest.fixture
def idle(url):
    return url


@pytest.fixture
def busy(desktop, page, url):
    """Another visitor runs a long study, from before the test's first gesture until after its last."""
    with desktop.new_page() as other_visitor:
        other_visitor.goto(f"{url}/figure-1?seed=11")
        expect(other_visitor.get_by_role("progressbar").first).to_be_visible()
        page.bring_to_front()  # a tab behind another gets one frame a second, and its gestures would come too slowly
        yield url
        other_visitor.bring_to_front()
        other_visitor.get_by_role("button", name="Stop", exact=True).last.click()
        expect(other_visitor.get_by_role("button", name="Resume")).to_be_visible()


@pytest.fixture
def behind_nginx(url, tmp_path):
    with nginx(url, tmp_path, "visitor", "secret") as address:
        yield address


@pytest.mark.parametrize("server", ["idle", "busy", "behind_nginx"])
def test_no_gesture_is_lost_though_none_waits_for_the_last_ones_answer(page, server, request):
    url = request.getfixturevalue(server)
    board = Board(page, f"{url}/{SMALL}")
    board.click((-2, 2))
    page.touchscreen.tap(*board.pixel((-1, 2)))
    board.click((0, 2))
    board.drag((1, 1), (0, 0))
    board.swipe((-1, -1), (-1, -0.5), (-1, 0), holds_first=True)
    board.drag((2, -2), (0, -2))  # the query
    board.swipe((0, -2), (-1, -2), (-2, -2))
    board.press("Give every point twice")
    expected = [(-1, 0, 0), (0, 0, 1), START[2], (-2, 2, 1), (-1, 2, 1), (0, 2, 1)]
    np.testing.assert_allclose(board.points(), expected, atol=CLOSE)
    np.testing.assert_allclose(np.array(board.parameters()["query"].split(","), float), -2, atol=CLOSE)
    assert board.parameters()["experiment"] == "twice"
    assert_agrees_with_the_library(board)

    open_page(page, f"{url}/posterior?n=0&prior=histogram&add=0:1,1:0")
    unit = pixels_per_unit(page)
    page.touchscreen.tap(*place_of(page, -2, -0.08))
    page.mouse.click(*place_of(page, 2, 1.08))
    drag(page, handle(page, "Row -1, y = 1"), -unit)
    drag_by_touch(page, handle(page, "Row -2, y = 0"), unit)
    added = expect_added_rows(page, [(-1, 1), (2, 0), (-2, 0), (2, 1)])
    expect_settings(page, n=0, prior="histogram", add=added)
