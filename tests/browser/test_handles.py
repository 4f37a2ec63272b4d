"""Gestures on figures in Chromium, with mouse, touch and keyboard."""

import json
import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from pfnviz.figures.watanabe.diagnosis import SPOTS
from tests.browser.harness import (
    PHONE,
    centre_of,
    drag,
    drag_by_touch,
    expect_added_rows,
    expect_settings,
    handle,
    move_to,
    open_page,
    pixels_per_unit,
    place_of,
    settings,
    slider,
    wait_for_figures,
)

pytestmark = pytest.mark.xdist_group("browser")  # one server
FIRST_PLOT = "document.querySelector('.js-plotly-plot')"


def test_the_picture_follows_the_query_and_the_address_changes_on_release(page, url):
    open_page(page, f"{url}/attention")
    page.evaluate(f"window.firstPlot = {FIRST_PLOT}")
    drag(page, handle(page, "Query"), -0.8 * pixels_per_unit(page), release=False)
    # At x = 0, every row has the weight 1/n.
    page.wait_for_function(f"{FIRST_PLOT}._fullData[0].y.every(y => Math.abs(y - 1) < 1e-6)", timeout=60_000)
    assert settings(page) == {}
    page.mouse.up()
    expect_settings(page, x1=0)
    expect(slider(page, "Query")).to_have_value("0")

    page.keyboard.press("Shift+ArrowRight")
    expect_settings(page, x1=0.25)
    wait_for_figures(page)
    assert page.evaluate(f"window.firstPlot === {FIRST_PLOT}")


def test_on_a_slow_server_stale_moves_are_dropped_and_the_release_arrives(page, url):
    held = []
    messages = {}

    def relay(socket):
        server = socket.connect_to_server()

        def forward(raw):
            values = [state.json_value for state in BackMsg.FromString(raw).rerun_script.widget_states.widgets]
            sent = [json.loads(value)["message"] for value in values if "gestures" in value]
            messages.update({message["id"]: message["gestures"] for message in sent})
            if sent and len(held) < 1:  # the first message is lost, as when a run of the page replaces its fragment
                held.append(raw)
            else:
                server.send(raw)

        socket.on_message(forward)

    page.route_web_socket(re.compile("stream"), relay)
    open_page(page, f"{url}/locality?predictors=knn,window&sizes=50,100&datasets=3&shrink=0")
    radius = handle(page, "Radius")
    radius.evaluate(
        """element => {
            for (let press = 0; press < 10; press++) {
                element.dispatchEvent(new KeyboardEvent("keydown", {key: "Home"}));
                element.dispatchEvent(new KeyboardEvent("keydown", {key: "End"}));
            }
        }"""
    )
    expect(page).to_have_url(re.compile("radius=3"))
    assert [[gesture["type"] for gesture in gestures] for gestures in messages.values()] == [["move"], ["release"]]


def test_rows_are_added_dragged_removed_and_brought_back(page, url):
    open_page(page, f"{url}/posterior?n=0&prior=histogram")
    start = {"n": 0, "prior": "histogram"}
    for x in (0.5, -2):
        page.mouse.click(*place_of(page, x, 1.08))  # the second comes before the first is answered
    expect_added_rows(page, [(0.5, 1), (-2, 1)])
    drag(page, handle(page, "Row -2, y = 1"), pixels_per_unit(page))
    added = expect_added_rows(page, [(0.5, 1), (-1, 1)])
    expect_settings(page, **start, add=added)
    page.keyboard.press("Delete")
    expect_settings(page, **start, add=added, remove=-2)
    page.mouse.click(*centre_of(handle(page, "Row -2, removed")))
    expect_settings(page, **start, add=added)
    page.keyboard.press("Enter")
    expect_settings(page, **start, add=added, flip=-2)

    page.get_by_role("button", name="Undo all edits").click()
    expect_settings(page, **start)
    page.go_back()
    expect_settings(page, **start, add=added, flip=-2)
    expect(handle(page, "Row -2, y = 0")).to_be_visible()


def test_on_a_phone_panels_are_stacked_a_control_stays_in_view_and_fingers_work(browser, url):
    with browser.new_context(**PHONE) as context:
        phone = context.new_page()
        open_page(phone, f"{url}/attention?truth=sine(d=2)&heads=2")
        assert phone.evaluate(f"{FIRST_PLOT}._fullLayout.xaxis2._inputDomain") == [0, 1]
        assert phone.evaluate(f"{FIRST_PLOT}._fullLayout.xaxis2._length") > 200
        expect(phone.locator(".st-key-main-controls > :first-child")).to_be_in_viewport(ratio=1)
        unit = pixels_per_unit(phone)
        drag_by_touch(phone, handle(phone, "Query"), -1.8 * unit, -1.2 * unit)
        expect_settings(phone, truth="sine(d=2)", heads=2, x1=-1, x2=2)


def test_an_unfinished_result_is_marked_in_both_of_its_files(page, url):
    page.goto(f"{url}/figure-1?seed=5")
    expect(page.get_by_text("partial", exact=True).first).to_be_visible()
    page.get_by_role("button", name="Stop", exact=True).last.click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    with page.expect_download() as svg:
        page.locator(".modebar-btn[data-title^='Download']").last.click()
    assert svg.value.suggested_filename.endswith("-partial.svg")
    assert "Partial result" in svg.value.path().read_text()
    page.get_by_role("button", name="Export").last.click()
    with page.expect_download() as csv:
        page.get_by_role("button", name="“curves” as CSV").click()
    assert csv.value.suggested_filename.endswith("-partial.csv")
    assert set(pd.read_csv(csv.value.path()).partial) == {True}


def test_a_figure_out_of_sight_catches_up_when_it_is_scrolled_to(page, url):
    page.set_viewport_size({"width": 1366, "height": 400})
    open_page(page, f"{url}/figure-1")
    last = page.locator(".js-plotly-plot").last
    before = last.evaluate("plot => JSON.stringify(plot.data)")
    move_to(page, f"{url}/figure-1?n=100")
    last.scroll_into_view_if_needed()
    page.wait_for_function(
        "([plot, before]) => JSON.stringify(plot.data) !== before", arg=[last.element_handle(), before]
    )


def test_play_lets_n_grow_while_the_axes_hold_still(page, url):
    open_page(page, f"{url}/posterior?prior=histogram")
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name=re.compile(r"Pause at n = [235]$")).click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    wait_for_figures(page)
    assert 2 <= int(settings(page)["n"]) < 15
    assert page.evaluate(f"{FIRST_PLOT}._fullLayout.xaxis.range") == [-3.1, 3.1]


def test_play_does_not_wait_for_the_rest_of_a_long_study(page, url):
    page.goto(f"{url}/locality?radius=0.55&datasets=250")
    page.get_by_role("button", name="Play").click()
    page.wait_for_url("**n=*")
    smallest = settings(page)["n"]
    page.wait_for_url(lambda address: f"n={smallest}&" not in address)
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Stop", exact=True).last).to_be_visible()


def test_a_click_loads_the_region_under_the_pointer(page, url):
    open_page(page, f"{url}/truth-and-model")
    just_across_an_edge = {
        "not essentially unique": (2.0, 2.4),
        "singular, unrealizable": (9.0, 4.4),
        "regular, unrealizable": (9.0, 0.8),
    }
    for region, point in just_across_an_edge.items():
        page.mouse.click(*place_of(page, *point))
        expect_settings(page, family=SPOTS[region].spec)
        wait_for_figures(page)
