"""What holds for every page of the tour."""

import json
import os
import shlex
from urllib.parse import parse_qsl

import numpy as np
import pytest

from pfnviz.cli import main
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.lessons import snippets
from pfnviz.lessons.tour import ENTRIES, TOUR
from pfnviz.ui import live
from tests.pages.harness import ROOT, complaints, figures, go, python_snippets, views, visit

every_page = pytest.mark.parametrize("address", [entry.address for entry in TOUR])


def no_steps(*_):
    yield from ()


@pytest.fixture
def no_work(monkeypatch):
    """Pages build their studies and draw what is stored, but start nothing."""
    monkeypatch.setattr(Run, "steps", no_steps)


@pytest.fixture
def quick_work(monkeypatch):
    """Pages compute and draw what takes a moment, and leave the rest undone."""
    real_steps = Run.steps
    most_seconds = float(os.environ.get("PFNVIZ_TEST_SECONDS", "0.25"))

    def steps_if_quick(run, *arguments):
        return real_steps(run, *arguments) if run.seconds_left < most_seconds else no_steps()

    monkeypatch.setattr(Run, "steps", steps_if_quick)
    monkeypatch.setattr(live, "_PATIENCE_SECONDS", 60)


def test_the_site_map_lists_every_script():
    assert {path.stem.replace("_", "-") for path in (ROOT / "pages").glob("*.py")} == set(ENTRIES)


@every_page
def test_it_opens_on_stored_figures_and_its_snippets_and_links_work(address, no_work, monkeypatch):
    """One visit serves all three, as opening a page is what takes the time."""
    app = visit(address)
    links = [link.proto for link in app.get("page_link")]
    assert_it_has_a_question_and_stored_figures(app)
    assert_each_snippet_makes_its_figure_with_the_same_numbers(app, monkeypatch)
    assert_every_link_is_accepted(app, links)


def assert_it_has_a_question_and_stored_figures(app):
    assert not complaints(app)
    assert app.title[0].value.endswith("?")
    badges = [text.value for text in app.markdown if "gray-badge" in text.value]
    assert len(badges) == len(figures(app))
    assert figures(app) or views(app, "board")
    assert all("[stored]" in badge for badge in badges)


def contents(figure):
    """All that a figure's JSON draws, by its place: every property of each trace, and the lines and their labels."""
    drawn = {part: figure["layout"].get(part) for part in ("shapes", "annotations")}
    for position, trace in enumerate(figure["data"]):
        drawn |= {f"{key} of trace {position}, {trace['name']}": value for key, value in trace.items()}
    return drawn


def assert_each_snippet_makes_its_figure_with_the_same_numbers(app, monkeypatch):
    shown = []
    monkeypatch.setattr("plotly.graph_objects.Figure.show", lambda figure: shown.append(json.loads(figure.to_json())))
    for code in python_snippets(app):
        exec(code, {})
    assert shown or views(app, "board")
    for of_snippet, on_page in zip(shown, figures(app), strict=True):
        assert contents(of_snippet) == contents(on_page)


def assert_every_link_is_accepted(app, links):
    assert len(links) >= 2
    for link in links:
        parameters = dict(parse_qsl(link.query_string, keep_blank_values=True))
        go(app, link.page or "home", **parameters)
        assert not complaints(app), link.label


def find(app, kind, key):
    """Return the control with that key, or the widget that has taken its place."""
    name = key.partition("#")[0]
    (widget,) = [widget for widget in getattr(app, kind) if widget.key and widget.key.partition("#")[0] == name]
    return widget


def ends(widget):
    """Return the widget's extreme values. Those of a select box are given by their positions."""
    match widget.type:
        case "selectbox":
            return [0, len(widget.options) - 1]
        case "slider" | "number_input":
            return [type(widget.value)(end) for end in (widget.min, widget.max)]
        case "select_slider":
            return [int(widget.options[0]), int(widget.options[-1])]
        case "multiselect":
            return [widget.options[:2], widget.options[-5:]]
        case "radio":
            return [type(widget.value)(option) for option in widget.options]
    return []


def shown(widget):
    """Return the widget's value in the form of `ends`: in words, where its options are."""
    if widget.type == "multiselect":
        return widget.values
    if widget.type == "radio" and isinstance(widget.value, str):
        return widget.format_func(widget.value)
    return widget.value


@every_page
def test_every_control_goes_to_both_ends(address, quick_work):
    app = visit(address)
    small = {"datasets": 3, "sizes": "100,120", "test_points": 10, "steps": 100}
    small = {name: value for name, value in small.items() if name in app.session_state["visit"].known}
    kinds = ("slider", "number_input", "select_slider", "multiselect", "radio", "selectbox")
    controls = [(kind, widget.key) for kind in kinds for widget in getattr(app, kind) if widget.key]
    for kind, key in controls:
        go(app, address, **small)
        for end in ends(find(app, kind, key)):
            widget = find(app, kind, key)
            if kind == "selectbox":
                widget.select_index(end).run()
            else:
                widget.set_value(end).run()
                assert shown(find(app, kind, key)) == end
            assert [text for text in complaints(app) if "the dashboard's limit" not in text] == [], (key, end)


TAKING_PREDICTORS = [entry for entry in TOUR if "pickers.predictor" in (ROOT / "pages" / entry.script).read_text()]


@pytest.mark.parametrize("entry", TAKING_PREDICTORS, ids=lambda entry: entry.address)
def test_a_page_that_offers_tabpfn_takes_it_at_settings_that_fit(entry, no_work, tabpfn_weights):
    app = visit(entry.address)
    (name,) = app.session_state["visit"].known & {"predictor", "predictors", "network"}
    for spec in ("tabpfn", "tabpfn(mode=plain)"):
        assert not complaints(go(app, entry.address, **{name: spec}))
        lowered = set(app.session_state["visit"].settings) - {name}
        assert any("would take too long" in caption.value for caption in app.caption) == bool(lowered)


@every_page
def test_nonsense_in_any_parameter_gets_a_notice(address, no_work):
    app = visit(address)
    names = [*app.session_state["visit"].known, "unheard_of"]
    for nonsense in ("![x](y)", "-1e999"):
        notices = complaints(go(app, address, **dict.fromkeys(names, nonsense)))
        assert len(notices) == len(app.warning) == len(names)
        assert all("![" not in notice.value for notice in app.warning)
        assert figures(app) or views(app, "board")


def store_keys(study):
    return Run(study.plan(), Store.from_environment()).keys


@every_page
def test_the_command_for_a_study_computes_the_same_work(address, no_work, monkeypatch):
    studies = []
    asked = []
    monkeypatch.setattr(live, "show", lambda study, *_, **__: studies.append(study))
    visit(address)
    monkeypatch.setattr("pfnviz.cli.studies.run_study", lambda name, settings, _: asked.append(settings))
    for study in studies:
        assert main(shlex.split(snippets.command(study))[1:]) == 0
        study_of_command = type(study)(**asked[-1])
        assert store_keys(study) == store_keys(study_of_command)


def test_a_control_that_mounts_late_still_shows_the_links_value(no_work):
    app = visit("figure-1", truth="rings(d=3, frequency=2, features=bounded)", seed=7, sizes="50,100").run()
    protos = {kind: getattr(app, kind)[0].proto for kind in ("selectbox", "select_slider", "radio")}
    protos["multiselect"] = app.multiselect(key="figure-1/sizes").proto
    assert not any(proto.set_value for proto in protos.values())
    shown = {kind: np.take(proto.options, proto.default).tolist() for kind, proto in protos.items()}
    assert shown == {"selectbox": "Rings", "select_slider": ["3"], "radio": "Bounded", "multiselect": ["50", "100"]}
    assert (app.number_input(key="figure-1/seed").proto.default, *app.slider[0].proto.default) == (7, 2)
