"""The tour and the short route, with its guesses and its curtain."""

import pytest

from pfnviz.lessons import Address, Box, Choice, Fold, Guess, Heading, Link, View
from pfnviz.lessons.findings import finding
from pfnviz.lessons.page import open_page
from pfnviz.lessons.parts import Numbers, OutcomeOf, walk
from pfnviz.lessons.reader import read
from pfnviz.lessons.route import on_route
from pfnviz.lessons.tour import SHORT_ROUTE, TOUR
from tests.lessons.test_every_lesson import run_of

*STOPS, LAST_STOP = SHORT_ROUTE


def parts_of(address, kind):
    return [part for part in walk(open_page(address).parts) if isinstance(part, kind)]


def box(address, name):
    return next((part for part in parts_of(address, Box) if part.name == name), None)


def follow(address, word):
    (link,) = [link for link in parts_of(address, Link) if link.markdown.startswith(f"**{word}:")]
    return link.to


def walk_from(address):
    """The addresses that Next leads through, until it leads home."""
    visited = [address]
    while (following := follow(visited[-1], "Next")).page != "home":
        assert follow(following, "Previous").page == visited[-1].page
        visited.append(following)
    return visited


def test_next_and_previous_run_through_the_whole_tour_which_asks_nothing():
    visited = walk_from(Address("home"))
    assert [address.page for address in visited] == [entry.address for entry in TOUR]
    assert not any(box(address, "curtained") or box(address, "progress") for address in visited)


def test_the_home_pages_one_start_leads_along_the_short_route_to_the_summary():
    home = read("/")
    links = [part for part in walk([*home.outcomes[0].parts, *home.page.parts]) if isinstance(part, Link)]
    (start,) = [link.to for link in links if link.to.is_on_route]
    visited = walk_from(start)
    assert visited == [on_route(page) for page in SHORT_ROUTE]
    assert visited[-1].page == "summary"
    for number, address in enumerate(visited, start=1):
        assert f"Page {number} of {len(visited)}" in box(address, "progress").content[0].markdown


@pytest.mark.parametrize("page", STOPS)
def test_a_stop_opens_on_shipped_results_and_asks_a_guess_that_its_run_decides(page):
    address = on_route(page)
    assert run_of(open_page(address).settings.setups[0].study).finished
    (curtain,) = [view for view in parts_of(address, View) if view.name == "curtain"]
    guess = curtain.data["guess"]
    assert 2 <= len({choice["text"] for choice in guess["choices"]}) == len(guess["choices"]) <= 4
    assert guess["right"] is not None
    assert all(choice["ifWrong"] for place, choice in enumerate(guess["choices"]) if place != guess["right"])
    assert all(link.to.is_on_route for link in walk(box(address, "try-this").content) if isinstance(link, Link))


@pytest.mark.parametrize("link", ["/locality?route=short", "/locality?present=1", "/trees?present=1"])
def test_every_result_is_behind_the_curtain_and_the_way_on_is_not(link):
    address = Address.parse(link)
    hidden = walk(box(address, "curtained").content)
    assert all(part in hidden for part in parts_of(address, OutcomeOf | Numbers))
    assert box(address, "tour") not in hidden


def test_a_board_stays_in_view():
    address = on_route("playground")
    assert box(address, "curtained-answer").content == (OutcomeOf(0),)
    assert Numbers() in box(address, "curtained").content


def test_the_right_choice_follows_the_conclusion():
    guess = Guess("Which?", [Choice("Up", "rises", "."), Choice("Down", "falls", ".")], conclude=str.lower)
    assert [guess.right_choice(result) for result in ("Falls", "Rises", "Unclear")] == [1, 0, None]


def test_the_summary_repeats_each_runs_own_answer_and_judges_every_guess():
    address = on_route(LAST_STOP)
    for page in STOPS:
        _, answer = box(address, f"recap-{page}").content
        assert answer.markdown == read(Address(page)).outcomes[0].answer
    (view,) = parts_of(address, View)
    judged = [(guess["page"], guess["right"]) for guess in view.data["guesses"]]
    assert judged == [(page, finding(page).right_choice) for page in STOPS]


def test_a_presentation_folds_the_text_and_goes_on_through_links():
    usual = Address("trees")
    presented = Address.of("trees", present=1)
    sections = {heading.markdown for heading in parts_of(usual, Heading)} & {"How to read it", "Try this"}
    assert len(sections) == 2
    assert sections <= {fold.title for fold in parts_of(presented, Fold)}
    assert all(link.to.is_presented for link in parts_of(presented, Link))
    assert '"font":{"size"' in read(presented).outcomes[0].figures[0].view.data["figure"]
