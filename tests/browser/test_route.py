"""The curtain, for guesses and for lectures, and the short route from the home page to the summary."""

import pytest
from playwright.sync_api import expect

from pfnviz.lessons.curtain import guess_data
from pfnviz.lessons.tour import PARTS
from tests.browser.harness import expect_settings, follow_try, move_to, open_page, slider, wait_for_figures

pytestmark = pytest.mark.xdist_group("browser")  # one server

# In every frame, note a result that shows while the curtain is down.
WATCH_FOR_FLASHES = """
window.flashes = [];
(function watch() {
    const kinds = "[class*=st-key-answer], .js-plotly-plot, .st-key-numbers, .st-key-look-for";
    const results = document.querySelectorAll(kinds);
    if (!document.querySelector(".curtain-lifted")) {
        if ([...results].some(result => result.checkVisibility())) flashes.push(location.href);
    }
    requestAnimationFrame(watch);
})();
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def right_and_wrong(stop):
    guess = guess_data(stop)
    right = guess["choices"].pop(guess["right"])
    return right, guess["choices"][-1]


def test_the_route_asks_first_and_the_summary_shows_which_guesses_held(page, url):
    answer = page.locator(".st-key-answer-0")
    curtain = page.locator(".explorable-curtain")
    page.goto(url)
    start = page.get_by_role("link", name="Start the short route")
    expect(start).to_be_in_viewport(ratio=1)
    start.click()

    expect(page.locator(".paintable .map").first).to_be_visible()
    expect(curtain).to_contain_text("Guess first")
    expect(answer).to_be_hidden()
    press(page, right_and_wrong("playground")[0]["text"])
    expect(curtain).to_contain_text("Your guess held")
    expect(answer).to_be_visible()

    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("Page 2 of")).to_be_in_viewport()
    expect(answer).to_be_hidden()
    press(page, "Skip, and show me")
    expect(answer).to_be_visible()

    page.get_by_role("link", name="Next").click()
    right, wrong = right_and_wrong("posterior")
    expect(curtain).to_contain_text(wrong["text"])
    expect(page.locator(".explorable-figure")).to_be_hidden()
    press(page, wrong["text"])
    expect(curtain).to_contain_text(wrong["ifWrong"])
    wait_for_figures(page)
    slider(page).press("End")
    page.wait_for_url("**n=*")
    assert "route=short" in page.url
    expect(answer).to_be_visible()

    page.reload()
    expect(curtain).to_contain_text("Not quite")
    move_to(page, f"{url}/summary?route=short")
    guesses = page.locator(".explorable-guesses")
    expect(guesses).to_contain_text("You guessed on 2 of")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(guesses.locator(".held")).to_have_count(1)
    expect(guesses.locator(".failed")).to_contain_text(right["text"].removesuffix("."))
    press(page, "Forget my guesses")
    expect(guesses).to_contain_text("no guesses yet")


def test_in_a_lecture_no_result_shows_before_the_reveal_and_it_can_be_hidden_again(page, url):
    answer = page.locator(".st-key-answer-0")
    page.add_init_script(WATCH_FOR_FLASHES)
    page.goto(f"{url}/posterior?present=1")
    press(page, "Reveal the answer")
    wait_for_figures(page)
    press(page, "Hide the answer")
    expect(answer).to_be_hidden()
    page.keyboard.press("Enter")  # the focus has stayed on the curtain's button
    expect(answer).to_be_visible()

    page.get_by_text("Try this").click()
    follow_try(page, "posterior", prior="histogram")
    expect_settings(page, present=1, prior="histogram")
    press(page, "Reveal the answer")
    expect(page.locator(".st-key-look-for")).to_be_visible()

    page.get_by_role("link", name="Next").click()
    expect(page).to_have_url(f"{url}/factorization?present=1")
    press(page, "Reveal the answer")
    page.go_back()
    expect(page.get_by_role("button", name="Reveal the answer")).to_be_visible()
    assert set(page.evaluate("flashes")) == set()


def test_at_1280_pixels_the_whole_menu_shows_in_a_lecture_too(page, url):
    page.set_viewport_size({"width": 1280, "height": 720})
    titles = [part.title for part in PARTS]
    sections = page.get_by_test_id("stTopNavSection").locator("visible=true")
    open_page(page, f"{url}/trees")
    expect(sections).to_contain_text(titles)
    move_to(page, f"{url}/trees?present=1")
    press(page, "Reveal the answer")
    wait_for_figures(page)
    expect(sections).to_contain_text(titles)
