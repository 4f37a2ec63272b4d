"""What holds for every page, read without Streamlit."""

import json
import re
import shlex
from functools import cache
from pathlib import Path

import pytest

from pfnviz.cli import main
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.errors import InputError
from pfnviz.lessons import Address, Link, Text, controls, drawing, snippets
from pfnviz.lessons.editing import edited
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import open_page
from pfnviz.lessons.parts import Box, walk
from pfnviz.lessons.reader import read
from pfnviz.lessons.settings import read_settings
from pfnviz.lessons.tour import ENTRIES, TOUR
from tests.figures.colours import shared_colours

ROOT = Path(__file__).parents[2]
LECTURE_LINKS = re.findall(r"\((http://[^)]*)\)", (ROOT / "docs" / "lecture.md").read_text(encoding="utf-8"))
SMALL = {"datasets": 3, "sizes": "100,120", "test_points": 10, "steps": 100}
QUICK_SECONDS = 0.25  # of estimated work; a control's end that needs less is also computed and drawn

pytestmark = pytest.mark.xdist_group("every lesson")  # each page is read once
every_page = pytest.mark.parametrize("page", list(ENTRIES))
every_experiment_page = pytest.mark.parametrize("page", [entry.address for entry in TOUR])


def run_of(study):
    return Run(study.plan(), Store.from_environment())


def assert_accepted(address):
    """Return the settings at that address, none of which may be refused."""
    settings = read_settings(address)
    assert (settings.form.problems, settings.unknown, settings.failures) == ({}, [], {}), address
    return settings


def assert_shipped(address):
    """A test's store is empty, so finished work is shipped work."""
    setups = assert_accepted(address).setups.values()
    assert all(run_of(setup.study).finished for setup in setups if not setup.experiment.board), address


@cache
def opened(page):
    assert_shipped(Address(page))
    return read(Address(page))


def figures_of(page):
    """Each figure that the page opens on, with the result that it shows."""
    finished = opened(page)
    outcomes = finished.outcomes.items()
    return [(figure, finished.results[number]) for number, outcome in outcomes for figure in outcome.figures]


def test_the_tour_lists_every_file_in_pages():
    assert {path.name for path in (ROOT / "pages").glob("*.py")} == {entry.script for entry in ENTRIES.values()}


def test_no_lesson_uses_the_dashboard():
    for path in (ROOT / "pages").glob("*.py"):
        assert not re.search(r"import streamlit|pfnviz\.ui\b", path.read_text(encoding="utf-8")), path.name


@every_experiment_page
def test_it_opens_on_a_question_an_answer_and_a_figure_from_shipped_results(page):
    finished = opened(page)
    assert finished.page.question.endswith("?")
    assert finished.page.notices == ()
    assert finished.outcomes[0].answer
    assert finished.outcomes[0].numbers
    assert finished.outcomes[0].figures or lesson_of(page).board


@every_page
def test_every_link_is_accepted(page):
    finished = opened(page)
    parts = [*finished.page.parts, *(part for outcome in finished.outcomes.values() for part in outcome.parts)]
    links = [part for part in walk(parts) if isinstance(part, Link)]
    assert links
    for link in links:
        assert_accepted(link.to)


def drawn(figure):
    """All that a figure's JSON draws: every property of each trace, and the lines and their labels."""
    return figure["data"], figure["layout"].get("shapes"), figure["layout"].get("annotations")


@every_experiment_page
def test_the_python_snippet_draws_the_same_numbers_and_no_two_series_share_a_colour(page, monkeypatch):
    finished = opened(page)
    shown = []
    monkeypatch.setattr("plotly.graph_objects.Figure.show", lambda figure: shown.append(figure))
    for number, outcome in finished.outcomes.items():
        study = finished.page.settings.setups[number].study
        if not outcome.figures:
            continue
        if snippets.can_repeat(study):
            exec(snippets.python(study, {each.shown.name: each.shown.options for each in outcome.figures}), {})
        else:
            shown += [drawing.plotly_figure(finished.results[number], figure.shown) for figure in outcome.figures]
    for of_snippet, (on_page, _) in zip(shown, figures_of(page), strict=True):
        assert drawn(json.loads(of_snippet.to_json())) == drawn(json.loads(on_page.view.data["figure"]))
        assert shared_colours(of_snippet) == [], on_page.shown.name


@every_experiment_page
def test_the_command_for_a_study_computes_the_same_work(page, monkeypatch):
    asked = []

    def note_and_stop(run, *_):
        asked.append(run.keys)
        raise InputError("That is enough.")

    monkeypatch.setattr(Run, "steps", note_and_stop)
    for setup in read_settings(Address(page)).setups.values():
        main(shlex.split(snippets.command(setup.study))[1:])
        assert asked.pop() == run_of(setup.study).keys


def ends(control):
    """TabPFN needs weights, and is left to tests/pages."""
    options = [option for option in getattr(control, "options", ()) if "tabpfn" not in str(option)]
    match control:
        case controls.Slider(low=low, high=high) | controls.NumberBox(low=low, high=high):
            return [low, high]
        case controls.Steps() | controls.Select():
            return [options[0], options[-1]]
        case controls.Several():
            return [options[:2], options[-5:]]
        case controls.Toggle(value=value):
            return [not value]
    return []


@every_experiment_page
def test_every_control_goes_to_both_ends(page):
    known = read_settings(Address(page)).form.values
    start = Address.of(page, **{name: value for name, value in SMALL.items() if name in known})
    _presentation_switch, *others = assert_accepted(start).form.controls
    seen = set()
    for control in others:
        for end in ends(control):
            settings = assert_accepted(edited(start, control.change(start, end)).address)
            (moved,) = [each for each in settings.form.controls if each.name == control.name]
            assert sorted(moved.value) == sorted(end) if isinstance(end, list) else moved.value == end, control.name
            for setup in settings.setups.values():
                if setup.key not in seen and (run := run_of(setup.study)).seconds_left < QUICK_SECONDS:
                    assert setup.outcome(run.finish()), setup.address
                seen.add(setup.key)


@every_page
def test_nonsense_in_any_parameter_gets_a_notice_in_plain_text_and_the_default(page):
    usual = read_settings(Address(page))
    names = [*usual.form.values, "unheard_of"]
    for nonsense in ("![x](y)", "-1e999"):
        refusing = open_page(Address.of(page, **dict.fromkeys(names, nonsense)))
        warnings = [part for part in refusing.notices if isinstance(part, Text) and part.style == "warning"]
        assert len(warnings) == len(names)
        assert not any("![" in warning.markdown or warning.has_terms for warning in warnings)
        for number, setup in usual.setups.items():
            assert run_of(refusing.settings.setups[number].study).keys == run_of(setup.study).keys


@every_experiment_page
def test_it_takes_every_size_that_its_play_button_asks_for(page):
    for figure, _ in figures_of(page):
        for n in (figure.view.data["play"] or {}).get("sizes", ()):
            assert assert_accepted(Address.of(page, n=n)).form.values["n"] == n


@every_page
def test_every_try_has_a_test_and_its_banner_goes_when_the_settings_move_on(page):
    tests = ROOT / "tests" / "lessons" / f"test_{ENTRIES[page].script}"
    for attempt in lesson_of(page).tries:
        assert attempt.label in tests.read_text(encoding="utf-8")
        (banner,) = banners(attempt.address(page))
        assert attempt.look_for in banner.content[0].markdown
        assert not banners(attempt.address(page).changed({"seed": 987}))


def banners(address):
    page = open_page(address)
    return [part for part in walk([*page.notices, *page.parts]) if isinstance(part, Box) and part.name == "look-for"]


@pytest.mark.parametrize("link", LECTURE_LINKS)
def test_a_lectures_link_opens_on_shipped_results(link):
    assert_shipped(Address.parse(link))
