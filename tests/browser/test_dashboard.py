"""Every page, and what a visitor does on the way from a link to a download, in Chromium."""

import re
import time
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

import pfnviz
from pfnviz.lessons import Address
from pfnviz.lessons.tour import SUMMARY, TOUR
from pfnviz.tables.examples import example
from tests.browser.conftest import LOG
from tests.browser.harness import (
    drag,
    follow_try,
    handle,
    move_to,
    nginx,
    open_page,
    slider,
    wait_for_figures,
    warm_context,
)
from tests.engine.tasks import until
from tests.lessons.test_every_lesson import LECTURE_LINKS

pytestmark = pytest.mark.xdist_group("browser")  # one server
MARKUP = "![x](/fetched.png) <b>size</b>"


@pytest.fixture(scope="module")
def laptop(browser, url):
    """A screen without touch."""
    with warm_context(browser, url) as context:
        yield context


@pytest.fixture
def page(laptop, url):
    page = laptop.new_page()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.on("websocket", lambda socket: requested.append(socket.url))
    yield page
    page.close()
    assert {urlsplit(address).netloc for address in requested} - {""} == {urlsplit(url).netloc}


def test_every_page_opens_with_its_answer_and_a_figure_on_the_first_screen(page, url):
    open_page(page, f"{url}/{TOUR[-1].address}")  # so the server's first visit is a deep link
    faults = {}
    for entry in reversed(TOUR):
        if entry is not TOUR[-1]:
            move_to(page, f"{url}{Address(entry.address)}")
        expect(page).to_have_title(f"{entry.title} · pfnviz")
        wait_for_figures(page)
        complaints = page.locator("[data-testid=stAlert], .katex-error").all_inner_texts()
        figure = page.locator(".explorable-primer, .js-plotly-plot, .paintable .map").first
        boxes = [part.bounding_box() for part in (page.locator(".st-key-answer-0"), figure)]
        lowest = max(box["y"] + box["height"] for box in boxes)
        if complaints or lowest > 768:
            faults[entry.address] = (complaints, lowest)
    assert not faults


def test_no_label_is_cut_off_in_the_lecture(page, url):
    cut = """[...document.querySelectorAll('.annotation-text, .xtick text')].filter(label => {
        const own = label.getBoundingClientRect(), plot = label.closest('.main-svg').getBoundingClientRect();
        return own.width && (own.left < plot.left - 1 || own.right > plot.right + 1);
    }).map(label => label.textContent)"""
    page.goto(f"{url}/glossary")
    expect(page.get_by_role("heading", name="Symbols", exact=True)).to_be_visible()
    presented = {address.page: address for address in map(Address.parse, LECTURE_LINKS) if address.is_presented}
    presented.pop(SUMMARY.address, None)  # it has no figure
    found = {}
    for address in presented.values():
        move_to(page, f"{url}{address}")
        page.locator(".explorable-curtain").get_by_text("Reveal the answer").click()
        wait_for_figures(page)
        found[str(address)] = page.evaluate(cut)
    assert not {link: labels for link, labels in found.items() if labels}


def test_the_server_has_prepared_every_page(url, folder):
    log = folder / LOG
    until(lambda: re.search("Every page is ready|These pages failed", log.read_text()))
    assert "Every page is ready." in log.read_text()


def test_a_new_truth_streams_in_and_can_be_stopped(page, url):
    open_page(page, f"{url}/figure-1")
    page.get_by_role("combobox", name="Truth").click()
    page.get_by_role("option", name="Rings").click()
    expect(page).to_have_url(f"{url}/figure-1?truth=rings%28d%3D5%29")
    expect(page.get_by_text("partial").first).to_be_visible()
    page.get_by_role("button", name="Stop", exact=True).last.click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()


def test_a_link_sets_the_controls_and_the_exports_hold_the_result(page, url):
    page.goto(f"{url}/figure-1")
    follow_try(page, "figure-1", predictor="window(bandwidth=2)")
    expect(page.locator(".st-key-answer-0")).to_contain_text("window")
    wait_for_figures(page)
    page.locator(".js-plotly-plot").last.hover()
    with page.expect_download() as svg:
        page.locator(".modebar-btn[data-title^='Download']").last.click()
    assert svg.value.path().read_text().startswith("<svg")
    page.get_by_role("button", name="Export").first.click()
    with page.expect_download() as csv:
        page.get_by_role("button", name="“curves” as CSV").click()
    expected = pfnviz.bias_variance("window(bandwidth=2)").table.assign(format_version=1)
    pd.testing.assert_frame_equal(pd.read_csv(csv.value.path()), expected)


def test_a_bad_link_is_explained_in_plain_text(page, url):
    open_page(page, f"{url}/localization?n=![image](/absent.png)")
    expect(page.get_by_test_id("stAlert")).to_contain_text("not '![image](/absent.png)'")
    expect(page.get_by_test_id("stAlert").locator("img")).to_have_count(0)


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="reads Linux's socket table")
def test_the_server_listens_on_loopback_only(url):
    port = f"{urlsplit(url).port:04X}"
    listening = []
    for table in Path("/proc/net").glob("tcp*"):
        for line in table.read_text().splitlines()[1:]:
            _, local_address, _, state, *_ = line.split()
            if state == "0A" and local_address.endswith(f":{port}"):  # 0A is LISTEN
                listening.append(local_address)
    assert listening == [f"0100007F:{port}"]


@pytest.fixture
def proxied(url, tmp_path):
    with nginx(url, tmp_path, "ada", "secret") as address:
        yield address


def test_behind_nginx_a_password_is_needed_and_then_links_uploads_and_downloads_work(browser, proxied, tmp_path):
    with browser.new_context() as stranger:
        assert {stranger.request.get(f"{proxied}/{path}").status for path in ("", "_stcore/stream", "media/x")} == {401}
    with browser.new_context(http_credentials={"username": "ada", "password": "secret"}) as visitor:
        page = visitor.new_page()
        open_page(page, f"{proxied}/trees")
        expect(page.locator(".st-key-answer-0")).to_have_css("border-left-width", "4px")  # our styles have come
        drag(page, handle(page, "Split 1"), -40)
        expect(page).to_have_url(re.compile(f"{proxied}/trees.split_at="))
        followed = follow_try(page, "trees", truth="step(d=1)")
        expect(page).to_have_url(f"{proxied}{followed}")
        upload_and_reach_a_verdict(page, proxied, tmp_path)
        wait_for_figures(page)
        page.get_by_role("button", name="Export").first.click()
        with page.expect_download() as csv:
            page.get_by_role("button", name="“curves” as CSV").click()
        assert csv.value.path().read_text().startswith("predictor,n,log_loss")


def upload_and_reach_a_verdict(page, url, tmp_path):
    frame = example("iris")[50:].rename(columns={"sepal length (cm)": MARKUP}).replace({"virginica": MARKUP})
    frame.insert(0, f"{MARKUP} id", range(100))
    frame.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False, encoding="windows-1252")
    page.goto(f"{url}/your-table?network=knn")
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
    expect(page.get_by_text("Delimiter: semicolon.").last).to_be_visible()
    expect(page.get_by_text(re.compile(r"(from localization|Localization \w+) at n = 80")).first).to_be_visible()


def test_a_semicolon_file_is_uploaded_and_reaches_a_verdict(page, url, tmp_path):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    upload_and_reach_a_verdict(page, url, tmp_path)
    expect(page.get_by_test_id("stAlert").first).to_contain_text(f"'{MARKUP} id' alone nearly decides the target")
    expect(page.get_by_test_id("stAlert").nth(1)).to_contain_text(f"'{MARKUP} id' looks like an identifier")
    page.get_by_text("How the file was read").click()
    page.get_by_label("Header row; 0 for none").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("101 rows and 6 columns").last).to_be_visible()
    page.get_by_label("Header row; 0 for none").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("100 rows and 6 columns").last).to_be_visible()
    assert not [address for address in requested if "fetched" in address]
    assert page.url == f"{url}/your-table?example=own&network=knn"


def test_a_move_is_kept_when_a_redraw_sees_it_first(page, url):
    timers = []

    def relay(socket):
        server = socket.connect_to_server()

        def forward(raw):
            message = BackMsg.FromString(raw)
            request = message.rerun_script
            if request.is_auto_rerun:
                timers.append(request.fragment_id)
            elif timers:
                request.fragment_id = timers[-1]
                request.is_auto_rerun = True
                server.send(message.SerializeToString())
                time.sleep(0.3)
            server.send(raw)

        socket.on_message(forward)

    page.route_web_socket(re.compile("stream"), relay)
    page.goto(f"{url}/remedies?truth=sine(d=4)")
    while not timers:
        page.wait_for_timeout(100)
    slider(page).press("ArrowRight")
    expect(page.get_by_text("stored", exact=True).first).to_be_visible()
