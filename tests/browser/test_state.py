"""Controls, figure and address stay one state, in Chromium, however late the server's answers come."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from pfnviz.lessons import labels
from pfnviz.lessons.tour import ENTRIES
from pfnviz.tables.examples import example
from tests.browser.harness import expect_settings, follow_try, move_to, open_page, settings, slider, wait_for_figures

pytestmark = pytest.mark.xdist_group("browser")  # one server


class Line:
    """The connection between a page and its server. It can hold the answers back, as a busy server does."""

    def __init__(self, page):
        self.page = page
        self.held = None
        self.requests = 0  # that a gesture has caused
        self.finished_runs = 0
        page.route_web_socket(re.compile("stream"), self._relay)

    def _relay(self, socket):
        self.socket = socket
        server = socket.connect_to_server()

        def ask(raw):
            message = BackMsg.FromString(raw)
            self.requests += message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun
            server.send(raw)

        def answer(raw):
            message = ForwardMsg.FromString(raw)
            is_end = message.HasField("script_finished")
            self.finished_runs += is_end and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            if self.held is None:
                socket.send(raw)
            else:
                self.held.append(raw)

        socket.on_message(ask)
        server.on_message(answer)

    @contextmanager
    def busy(self):
        """No answer reaches the browser before the block has ended."""
        self.held = []
        yield
        held, self.held = self.held, None
        for raw in held:
            self.socket.send(raw)

    @contextmanager
    def gesture(self):
        """Wait after the block until the server has had a request, and has run the page to its end."""
        requests = self.requests
        yield
        self._wait(lambda: self.requests > requests)
        finished_runs = self.finished_runs
        self._wait(lambda: self.finished_runs > finished_runs)

    def _wait(self, is_over):
        for _ in range(3000):
            if is_over():
                return
            self.page.wait_for_timeout(20)
        pytest.fail("the page was not run")


def expect_address(page, path, **parameters):
    expect(page).to_have_url(re.compile(f"{path}\\b"))
    expect_settings(page, **parameters)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def set_features(page, d):
    slider(page, "Number of features, d").press({1: "Home", 2: "End"}[d])


def open_from_menu(page, group, title):
    page.get_by_test_id("stTopNavSection").filter(has_text=group).first.click()
    page.get_by_role("menuitem", name=title, exact=True).click()


def entries(page):
    return page.evaluate("history.length")


def test_moves_that_overtake_the_answers_all_count_and_a_link_still_overrules_them(page, url):
    line = Line(page)
    rows = slider(page, "Rows, n")
    open_page(page, f"{url}/coherence?n=2&datasets=3")
    with line.busy():
        with line.gesture():
            choose(page, "Prior", labels.prior("logistic"))
        with line.gesture():  # this request comes with the old prior in its address, and the old prior's predictors
            rows.press("ArrowRight")
    expect(page.locator(".js-plotly-plot").first).to_contain_text("logistic")
    expect_address(page, "/coherence", n="4", datasets="3", prior="logistic")
    expect(page.get_by_role("combobox", name="Prior")).to_have_value(labels.prior("logistic"))

    for _ in range(2):  # the second time, the link's address is one that a late request could hold
        follow_try(page, "coherence", n=2)
        expect(page.locator(".st-key-look-for")).to_be_visible()
        expect_address(page, "/coherence", n="2")
        expect(rows).to_have_attribute("aria-valuetext", "2")  # the banner comes before the controls
        rows.press("ArrowRight")
        expect_address(page, "/coherence", n="4")


def test_changing_d_edits_no_weight_and_leaves_no_setting_behind(page, url):
    line = Line(page)
    open_page(page, f"{url}/attention-limit?sizes=10,20&datasets=3")
    query = slider(page, "Query x₁")
    with line.busy():
        with line.gesture():
            set_features(page, 2)
        with line.gesture():  # this request comes with the entries of W_q for d = 1
            query.press("ArrowRight")
    slider(page, "Query x₂").press("ArrowRight")
    expect(page).to_have_url(re.compile("x2="))
    assert set(settings(page)) == {"sizes", "datasets", "truth", "x1", "x2"}

    in_two_dimensions = settings(page)
    before = entries(page)
    set_features(page, 1)
    expect(page).not_to_have_url(re.compile("x2="))
    wait_for_figures(page)
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
    assert entries(page) == before + 1
    page.go_back()
    expect(slider(page, "Query x₂")).to_be_visible()
    expect_address(page, "/attention-limit", **in_two_dimensions)


def test_a_late_answer_puts_no_setting_on_the_next_page_and_a_link_takes_one_step_of_the_history(page, url):
    line = Line(page)
    open_page(page, f"{url}/observables?n=2&sizes=4,8&datasets=3")
    with line.busy():  # the new address of this page reaches the browser when it has asked for the next page
        with line.gesture():
            slider(page).press("ArrowRight")
        with line.gesture():
            open_from_menu(page, "Watanabe", "Truth and model")
    expect_address(page, "/truth-and-model")
    wait_for_figures(page)
    expect(page.get_by_test_id("stAlert")).to_have_count(0)

    choose(page, "Family", labels.family("circle"))
    expect_address(page, "/truth-and-model", family="circle")
    wait_for_figures(page)
    before = entries(page)
    page.get_by_role("link", name="Next").click()
    expect_address(page, "/observables", family="circle")
    assert entries(page) == before + 1
    expect(page).to_have_title(f"{ENTRIES['observables'].title} · pfnviz")
    page.go_back()
    expect(page).to_have_title(f"{ENTRIES['truth-and-model'].title} · pfnviz")
    wait_for_figures(page)
    expect_address(page, "/truth-and-model", family="circle")
    expect(page.get_by_role("combobox", name="Family")).to_have_value(labels.family("circle"))

    choose(page, "Family", labels.family("line"))
    expect_address(page, "/truth-and-model", family="line")
    page.wait_for_timeout(1500)  # the reader looks at the result, so the next request cannot cross that address
    open_from_menu(page, "Bayes", "Priors")
    expect_address(page, "/priors")
    page.go_back()
    expect_address(page, "/truth-and-model", family="line")


def test_back_and_forward_retrace_a_try_and_an_edit_and_the_banner_follows(page, url):
    banner = page.locator(".st-key-look-for")
    open_page(page, f"{url}/posterior")
    follow_try(page, "posterior", prior="histogram")
    expect(banner).to_be_in_viewport()
    wait_for_figures(page)  # the banner comes before the controls
    slider(page).press("ArrowRight")
    expect(banner).to_have_count(0)
    after_the_edit = settings(page)
    assert set(after_the_edit) == {"prior", "n"}

    page.go_back()
    expect(banner).to_be_visible()
    page.go_back()
    expect(banner).to_have_count(0)
    expect_address(page, "/posterior")
    page.go_forward()
    expect(banner).to_be_visible()
    page.go_forward()
    expect(banner).to_have_count(0)
    expect_address(page, "/posterior", **after_the_edit)


def test_back_counts_while_the_browser_still_shows_controls_that_the_server_has_replaced(page, url):
    line = Line(page)
    open_page(page, f"{url}/posterior?n=3")
    with line.gesture():
        slider(page).press("ArrowRight")
    expect_address(page, "/posterior", n=4)
    with line.busy():
        with line.gesture():
            page.go_back()
        with line.gesture():  # this request comes with the values of the controls from before Back
            page.go_forward()
        with line.gesture():
            page.go_back()
        with line.gesture():
            page.go_forward()
    wait_for_figures(page)
    expect(slider(page)).to_have_attribute("aria-valuetext", "4")
    expect_address(page, "/posterior", n=4)


def test_a_late_answer_may_count_on_a_figure_that_the_browser_had_several_runs_ago(page, url):
    line = Line(page)
    open_page(page, f"{url}/posterior?n=3")
    with line.busy():  # each of these requests says that the browser holds the figure for n = 3
        for query in ("?n=4", "?n=5", "?n=6", "?n=8", "?n=3&last=1"):
            with line.gesture():
                page.evaluate("query => history.pushState({}, '', query)", query)
                page.evaluate("dispatchEvent(new PopStateEvent('popstate'))")
    expect(page.get_by_test_id("stAlert")).to_contain_text("has no setting")
    wait_for_figures(page)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")


def test_a_page_that_lowers_its_defaults_does_not_trap_back(page, url):
    open_page(page, f"{url}/trees")
    before = entries(page)
    move_to(page, f"{url}/remedies?predictor=symmetrized(pfn,orders=100)")
    expect(page.get_by_text("The usual settings would take too long")).to_be_visible()
    assert entries(page) == before + 1
    page.go_back()
    expect(page).to_have_title(re.compile("Trees"))


def test_an_upload_and_its_settings_outlast_a_visit_to_another_page(page, url, tmp_path):
    example("iris")[50:].to_csv(tmp_path / "mine.csv", index=False)
    page.goto(f"{url}/your-table?network=knn")
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
    page.get_by_text("How the file was read").click()
    page.get_by_label("Header row; 0 for none").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_text("101 rows and 5 columns").last).to_be_visible()

    open_from_menu(page, "Watanabe", "Truth and model")
    expect(page.get_by_text("Click a region")).to_be_visible()
    wait_for_figures(page)
    page.go_back()
    expect(page.get_by_text("Your table is mine.csv")).to_be_visible()
    expect(page.get_by_text("101 rows and 5 columns").last).to_be_visible()
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_text("Upload your table in the sidebar")).to_be_visible()
