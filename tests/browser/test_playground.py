"""The gestures of the two served boards, in Chromium."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import pfnviz
from pfnviz.studies.playground.points import MOST_POINTS, encode, from_rows, sample
from pfnviz.truths import as_truth
from tests.browser.board import Board
from tests.browser.harness import PHONE, nginx

pytestmark = pytest.mark.xdist_group("browser")  # one server

START = [(-1, -1, 0), (1, 1, 1), (-1, 1, 0)]
SMALL = f"playground?points={encode(from_rows(START))}&query=2,-2"
CLOSE = 0.04  # a step of the link's rounding, and a pixel


def assert_agrees_with_the_library(board):
    board.settle()
    link = board.parameters()
    query = [float(value) for value in link["query"].split(",")]
    experiment = link.get("experiment", "none")
    table = pfnviz.run("playground", points=link["points"], query=query, experiment=experiment, resolution=4).table
    expect(board.readings()).to_have_text([f"{p1:.2f}" for p1 in table.p1])
    return table


def test_the_mouse_and_the_keyboard_edit_the_points_and_leave_no_litter(page, url, folder):
    board = Board(page, f"{url}/{SMALL}")
    stored = set(folder.rglob("*.npz"))
    board.click((0, 2))
    np.testing.assert_allclose(board.points(), [*START, (0, 2, 1)], atol=CLOSE)

    link = board.parameters()
    entries = page.evaluate("history.length")
    picture = board.map_picture()
    board.hold((1, 1), (1, -1), steps=30)
    board.wait_for_another_map(picture)
    assert board.parameters() == link
    page.mouse.up()
    dragged = board.points()
    np.testing.assert_allclose(dragged[1], (1, -1, 1), atol=CLOSE)
    assert page.evaluate("history.length") == entries + 1

    board.press("Flip")
    board.click((-1, -1))
    board.press("Erase")
    board.click((-1, 1))
    assert board.points() == [[-1, -1, 1], dragged[1], dragged[3]]
    board.press("Undo")
    board.press("Undo")
    assert board.points() == dragged

    board.press("Class 0")
    page.get_by_role("application").first.focus()
    for key in ("ArrowRight", "Enter", "Shift+ArrowUp"):
        page.keyboard.press(key)
    page.get_by_role("slider", name="Query").press("ArrowLeft")
    assert board.points() == [*dragged, [0.1, 0.1, 0]]
    assert board.parameters()["query"] == "1.9,-2"

    board.press("Flip the far labels")
    table = assert_agrees_with_the_library(board)
    expect(page.get_by_text(f"by {abs(table.p1 - table.p1_before)[0]:.2f} for the network")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Points as CSV").click()
    downloaded = pd.read_csv(download.value.path())
    again = pfnviz.run("playground", points=downloaded, query=(1.9, -2), resolution=4).table
    assert again.p1.tolist() == table.p1.tolist()
    assert set(folder.rglob("*.npz")) == stored


def test_a_slow_predictor_shows_progress_and_holds_nothing_up(page, url, folder):
    board = Board(page, f"{url}/{SMALL}")
    page.get_by_label("Second predictor").select_option(label="gated")
    expect(page.get_by_label("Computing the map").last).to_be_visible()
    board.hold((0, 2), (0, 0))
    expect(page.get_by_text("This map follows when you let go.")).to_be_visible()
    page.mouse.up()
    expect(page.get_by_label("Computing the map").last).to_be_visible()
    (folder / "open").touch()
    labels = np.array(board.points())[:, 2]
    assert len(labels) > 10
    expect(board.readings().last).to_have_text(f"{labels.mean():.2f}")
    expect(page.get_by_text(f"and {labels.mean():.2f} for gated")).to_be_visible()


def test_a_finger_fills_the_board_on_a_phone_behind_nginx_and_the_link_opens_again(browser, url, tmp_path):
    nearly_full = encode(sample(as_truth("xor"), 0, 0, MOST_POINTS - 3))
    with (
        nginx(url, tmp_path, "visitor", "secret") as front,
        browser.new_page(http_credentials={"username": "visitor", "password": "secret"}, **PHONE) as page,
    ):
        board = Board(page, f"{front}/playground?points={nearly_full}&query=0,0&predictors=knn")
        board.swipe((0, 0), (0.5, 0.5), (1, 1))
        page.touchscreen.tap(*board.pixel((-2, 1)))
        np.testing.assert_allclose(board.points()[-1], (-2, 1, 1), atol=CLOSE)
        np.testing.assert_allclose(np.array(board.parameters()["query"].split(","), float), 1, atol=CLOSE)
        board.swipe((-2.4, 2.4), (-1, 2.4), (1, 2.4), holds_first=True)
        points = board.points()
        assert len(points) == MOST_POINTS
        expect(page.get_by_text("The board is full")).to_be_attached()
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        page.reload()
        assert board.points() == points
        expect(page.get_by_role("application", name="Board with 1000 points")).to_be_visible()


def test_a_late_reply_does_not_put_back_the_map_from_before_the_drag(page, url):
    """A message that is not answered in time is sent again, and the server then draws the board once more."""
    is_late = False
    held_back = []

    def delay(socket):
        server = socket.connect_to_server()
        server.on_message(lambda reply: held_back.append((socket, reply)) if is_late else socket.send(reply))

    page.route_web_socket(re.compile("_stcore/stream"), delay)
    board = Board(page, f"{url}/{SMALL}")
    at_rest = board.map_picture()
    is_late = True
    board.hold((1, 1), (1, -1), steps=1)
    page.wait_for_timeout(2500)
    is_late = False
    for socket, reply in held_back:
        socket.send(reply)
    board.wait_for_another_map(at_rest)
    page.wait_for_timeout(500)
    assert board.map_picture() != at_rest


def test_the_look_inside_takes_the_points_opens_a_layer_and_follows_a_drag(page, url):
    Board(page, f"{url}/{SMALL}")
    page.get_by_role("link", name="Next: Inside the network").click()
    expect(page.get_by_role("listbox").get_by_role("option")).to_contain_text(["−1.00−1.00", "1.001.00", "−1.001.00"])
    board = Board(page, page.url)
    page.get_by_role("button", name="Layer 3").click()
    heads = pfnviz.run("inside", points=START, query=(2, -2)).tables["heads"].query("layer == 3 and head == 1")
    expect(page.locator(".share")).to_have_text([f"{share:.1%}" for share in sorted(heads.weight, reverse=True)])

    board.settle()
    page.locator(".square").scroll_into_view_if_needed()
    picture = board.map_picture()
    board.hold((1, 1), (1, -1))
    board.wait_for_another_map(picture)
    page.mouse.up()
    guesses = pfnviz.run("inside", points=board.points(), query=(2, -2)).table.p1
    expect(page.locator(".guess")).to_have_text([f"{guess:.2f}" for guess in guesses])
    expect(page.get_by_text(f"to {guesses.iloc[-1]:.2f} after the last")).to_be_visible()


def test_a_board_that_began_empty_holds_still_and_takes_a_sample(page, url):
    board = Board(page, f"{url}/playground?n=0")
    expect(page.get_by_label("Start from")).to_have_value("empty")
    centre = board.pixel((0, 0))
    board.click((1, 1))
    assert len(board.points()) == 1
    assert board.pixel((0, 0)) == centre
    page.get_by_label("Start from").select_option(label="Quadrants")
    expect(page.get_by_role("application", name="Board with 120 points").first).to_be_visible()
