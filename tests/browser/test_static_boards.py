"""The two boards with no server, opened from a folder. What they compute is held equal to Python."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.lessons.address import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import read_settings
from pfnviz.lessons.reader import read
from pfnviz.reports.site import boards
from pfnviz.studies.playground.on_board import Effects
from pfnviz.studies.playground.points import encode, from_rows
from tests.browser.board import Board, write_static_boards
from tests.browser.harness import PHONE

pytestmark = pytest.mark.xdist_group("static boards")

CLOSE = 1e-4
START = [(-1, -1, 0), (1, 1, 1), (-1, 1, 0)]
SMALL = f"points={encode(from_rows(START))}&query=2,-2"
ONE_CLASS = encode(from_rows([(-1, 0.5, 1), (0.3, 0.5, 1), (2, 0.5, 1)]))  # and one of its features is constant
LATTICE = encode(from_rows([(x1, x2, (x1 + 2 * x2) % 3 == 0) for x1 in range(-1, 3) for x2 in range(-1, 2)]))  # ties
# The numbers of the first reply of a new job for which `READY` holds.
REPLY = """ready => new Promise(resolve => {
    const isReady = new Function("numbers", `return ${ready}`);
    pfnvizBoard.worker.addEventListener("message", ({ data: { id, numbers } }) => {
        if (id === pfnvizBoard.job.id && isReady(numbers)) resolve({ ...numbers, rows: pfnvizBoard.job.rows });
    });
    pfnvizBoard.compute();
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write_static_boards(tmp_path_factory.mktemp("boards"))


@pytest.fixture(scope="module")
def desktop(browser):
    """The usual one starts a server."""
    with browser.new_context(viewport={"width": 1366, "height": 768}, has_touch=True) as context:
        yield context


def computed(page, site, address, ready="!numbers.working"):
    page.goto(f"{site}/{boards.link(Address.parse(address))}")
    return page.evaluate(REPLY, ready)


def assert_close(in_browser, in_python):
    np.testing.assert_allclose(np.ravel(in_browser).astype(float), np.ravel(in_python), atol=CLOSE, rtol=0)


@pytest.mark.parametrize(
    "settings",
    [
        "n=0",
        f"points={ONE_CLASS}&predictors=pfn,window&experiment=twice",
        f"points={LATTICE}&query=0.5,0&predictors=knn,window(bandwidth=0.5)&experiment=far",
        f"points={LATTICE}&draw=20&experiment=fresh&predictors=knn",
        "truth=xor(d=2)&n=17&draw=2&experiment=fresh&layer=2",
    ],
    ids=["empty", "one class", "ties", "resampled", "sampled"],
)
def test_the_playground_computes_what_python_does(page, site, settings):
    numbers = computed(page, site, f"/playground?{settings}")
    result = read(f"/playground?{settings}").result
    panels = numbers["panels"]
    assert numbers["rows"] == result.study.rows.as_rows()
    assert_close([panel["map"] for panel in panels], result.maps.p1)
    assert_close(
        [[panel["p1"], panel.get("before", panel["p1"])] for panel in panels], result.table[["p1", "p1_before"]]
    )
    assert_close([panel.get("effects", []) for panel in panels], result.effects.effect)
    if "layer" in settings:
        weights = result.support.query("predictor == 'pfn' and layer == 2").groupby("row").weight.mean()
        assert_close(panels[0]["attention"]["weights"], weights)


def test_a_full_board_has_pythons_maps_and_effect_and_the_page_goes_on_meanwhile(page, site):
    """The browser measures the nearest label first. The test waits for that one alone, as each takes a whole pass."""
    page.add_init_script("window.frames_ = 0; (function count() { frames_++; requestAnimationFrame(count); })()")
    panels = computed(page, site, "/playground?n=1000", "numbers.panels[0].effects?.some(Boolean)")["panels"]
    assert page.evaluate("frames_") > 20
    page.goto("about:blank")

    study = read_settings(Address.parse("/playground?n=1000")).setups[0].study
    plan = {label: work for label, work in study.plan().items() if not isinstance(label, Effects)}
    result = study.summarize(Run(plan, Store.from_environment()).finish())
    assert_close([panel["map"] for panel in panels], result.maps.p1)
    effects = np.array(panels[0]["effects"], float)
    measured = np.flatnonzero(~np.isnan(effects))
    flips = replace(study.flips("pfn").task, flipped=measured)
    assert_close(effects[measured], flips(range(1))["effect"][0, measured])


@pytest.mark.parametrize(
    "settings",
    [f"points={ONE_CLASS}&experiment=flip", "n=12&experiment=shuffle", "n=12&query=-0.35,1.01&experiment=add"],
    ids=["one class", "shuffled", "added"],
)
def test_the_look_inside_computes_what_python_does(page, site, settings):
    numbers = computed(page, site, f"/inside?{settings}&layer=5&head=2")
    result = read(f"/inside?{settings}").result
    assert numbers["rows"] == result.study.rows.as_rows()
    assert_close(numbers["before"], result.p1_before)
    assert_close(numbers["effects"], result.rows.effect)
    assert_close([numbers["correlation"]], [result.correlation])
    assert_close(np.mean(numbers["pass"]["attention"], axis=0), result.rows.attention)
    for name in ("guesses", "maps", "tokens"):
        assert_close(numbers["pass"][name], result.steps[name])
    names = {"query": "query_vectors", "mean": "means"}
    for name, own in numbers["arithmetic"].items():
        assert_close(own, result.steps[names.get(name, name)][4, 1])


def test_painting_keeps_the_link_and_the_answer_true_and_can_be_undone(page, site):
    board = Board(page, f"{site}/playground.html?{SMALL}&route=short")
    board.click((0, 2))
    picture = board.map_picture()
    board.hold((1, 1), (1, -1))
    board.wait_for_another_map(picture)
    page.mouse.up()
    np.testing.assert_allclose(board.points(), [START[0], (1, -1, 1), START[2], (0, 2, 1)], atol=0.04)
    served = read(Address.of("playground", **board.parameters())).result
    expect(page.locator(".st-key-answer-0")).to_have_text(served.answer.partition(" Flipping")[0])
    assert board.parameters()["route"] == "short"

    board.press("Flip the far labels")
    board.settle()
    expect(page.locator(".st-key-answer-0")).to_contain_text("After “Flip the far labels”")
    for _ in range(3):
        board.press("Undo")
    assert board.points() == [list(point) for point in START]
    page.get_by_role("link", name="To the look inside").click()
    expect(page.get_by_role("application", name="Board with 3 points")).to_be_visible()
    assert board.parameters()["query"] == "2,-2"


def test_every_try_opens_and_a_link_that_needs_a_server_says_so(page, site):
    for name in ("playground", "inside"):
        for attempt in lesson_of(name).tries:
            page.goto(f"{site}/{boards.link(attempt.address(name))}")
            expect(page.locator(".local-notice")).to_contain_text(attempt.look_for)
    Board(page, f"{site}/playground.html?n=4&predictors=focused(pfn)&points=p000WW")
    expect(page.locator(".local-notice")).to_contain_text("cannot use the link's points and predictors")
    expect(page.get_by_role("application", name="Board with 4 points")).to_have_count(2)


def test_the_keyboard_walks_through_the_network_and_points_at_rows(page, site):
    page.emulate_media(reduced_motion="reduce")
    Board(page, f"{site}/inside.html?n=12")
    captions = set()
    for number in range(1, 9):
        page.get_by_role("button", name="Step").press("Enter")
        expect(page.locator(".count")).to_have_text(f"{number} of 8")
        expect(page.locator(".arithmetic")).to_be_visible(visible=number == 5)
        captions.add(page.locator(".guide p").text_content())
        assert page.evaluate("document.getAnimations().length") == 0
    assert len(captions) == 8
    page.get_by_role("button", name="Finish").press("Enter")

    page.get_by_role("button", name="Layer 2").press("Enter")
    page.get_by_role("listbox").press("ArrowUp")  # from the first row to the last, which had no lane
    last = read("/inside?n=12").result.rows.iloc[-1]
    place = [f"{coordinate:.2f}".replace("-", "−") for coordinate in (last.x1, last.x2)]
    expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_contain_text("".join(place))
    expect(page.locator(".arithmetic .lit")).to_contain_text(", ".join(place))
    expect(page.locator(".remark")).to_contain_text(f"gets {last.attention:.1%} of the attention")
    page.keyboard.press("Escape")
    expect(page.locator(".arithmetic")).to_be_hidden()


@pytest.mark.parametrize("name", ["playground", "inside"])
def test_on_a_phone_a_swipe_scrolls_and_a_finger_that_first_holds_still_paints(browser, site, name):
    with browser.new_page(**PHONE) as page:
        board = Board(page, f"{site}/{name}.html?{SMALL}")
        board.swipe((0, -2), (0, 0), (0, 2), holds_first=True)
        painted = board.points()
        assert len(painted) > 10
        assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 390]
        board.swipe((-2, -2), (-2, -1), (-2, 0), (-2, 0.5))
        page.wait_for_function("scrollY > 0")
        assert board.points() == painted
