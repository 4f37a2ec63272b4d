"""A few pages of the static site, opened from their folder in Chromium with no network."""

import re

import pytest
from playwright.sync_api import expect

from pfnviz.lessons.address import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.reader import read
from pfnviz.lessons.tour import ENTRIES
from pfnviz.reports.site import contents, export, folder
from tests.browser.harness import PHONE

pytestmark = pytest.mark.xdist_group("static site")  # one export
PAGES = ("home", "playground", "posterior", "summary")
ANSWER = ".st-key-answer-0"
FIGURE = ".cartesianlayer"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    place = tmp_path_factory.mktemp("static")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PFNVIZ_CACHE_DIR", str(place / "cache"))
        folder.write(export.files(PAGES), place / "site")
    return place / "site"


@pytest.fixture
def offline(browser):
    """A phone's page on which no script may fail, and which may ask for nothing but the files that are there."""
    faults = []
    with browser.new_page(offline=True, **PHONE) as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: "ABORTED" in request.failure or faults.append(request.url))
        yield page
    assert not faults


def test_every_link_leads_to_a_file_and_each_try_has_its_own(site):
    not_exported = {contents.file_name(Address(page)) for page in ENTRIES if page not in PAGES}
    for file in site.glob("*.html"):
        for target in re.findall(r'(?:href|src)="([\w.-]+)[?#"]', file.read_text(encoding="utf-8")):
            assert (site / target).exists() or target in not_exported, (file.name, target)
    opening = (site / "posterior.html").read_text(encoding="utf-8")
    for attempt in lesson_of("posterior").tries:
        assert f'href="{contents.file_name(attempt.address("posterior"))}"' in opening


def test_a_try_and_a_step_show_the_librarys_answers(site, offline):
    offline.goto((site / "posterior.html").as_uri())
    expect(offline.locator(FIGURE)).to_be_attached()
    expect(offline.locator(".handle, .target, .play:visible")).to_have_count(0)
    expect(offline.locator("main")).not_to_contain_text(re.compile("drag|click|press play", re.IGNORECASE))
    assert offline.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert offline.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))") == ["loaded"]

    attempt = lesson_of("posterior").tries[-1]
    offline.get_by_role("link", name=attempt.label).click()
    expect(offline.locator(ANSWER)).to_have_text(read(attempt.address("posterior")).result.answer)
    expect(offline.locator(".st-key-look-for")).to_contain_text(attempt.label)

    offline.locator(".stepper").get_by_role("link", name="500").click()
    expect(offline.locator(ANSWER)).to_have_text(read("/posterior?n=500").result.answer)
    expect(offline.locator(".stepper [aria-current]")).to_have_text("500")


def test_the_short_route_asks_first_and_its_summary_knows_the_guesses(site, offline):
    offline.goto((site / "index.html").as_uri())
    offline.get_by_role("link", name="Start the short route").click()
    expect(offline.locator(".paintable")).to_have_attribute("aria-busy", "false")
    expect(offline.locator(ANSWER)).to_be_hidden()
    right = read("/playground").right_choice
    offline.locator(".choice").nth(right).click()
    expect(offline.locator(ANSWER)).to_be_visible()
    expect(offline.get_by_role("link", name="Next:")).to_have_attribute("href", re.compile(r"inside.html\?route=short"))

    offline.goto(f"{(site / 'posterior.html').as_uri()}?route=short")
    expect(offline.locator(ANSWER)).to_be_hidden()
    wrong = read("/posterior").right_choice - 1
    offline.locator(".choice").nth(wrong).click()
    expect(offline.locator(FIGURE)).to_be_attached()
    expect(offline.locator(".stepper a").first).to_have_attribute("href", re.compile(r"\?route=short$"))

    offline.goto(f"{(site / 'summary.html').as_uri()}?route=short")
    expect(offline.locator(".explorable-guesses")).to_contain_text(
        re.compile(r"on 2 of \d+ pages, and were right on 1")
    )


def test_a_presentation_hides_the_answer_and_goes_on(site, offline):
    offline.goto((site / "posterior.html").as_uri())
    offline.get_by_role("button", name="Presentation").click()
    reveal = offline.get_by_role("button", name="Reveal the answer")
    expect(reveal).to_be_visible()
    expect(offline.locator(ANSWER)).to_be_hidden()
    reveal.click()
    expect(offline.locator(ANSWER)).to_be_visible()
    expect(offline.get_by_role("link", name="Next:")).to_have_attribute("href", re.compile(r"\.html\?present=1"))
