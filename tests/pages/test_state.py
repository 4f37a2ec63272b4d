"""What a session keeps between runs, and that it keeps no setting between pages."""

import gc
import weakref
from unittest.mock import Mock

from pfnviz.engine.run import Run
from pfnviz.lessons import Address
from pfnviz.predictors import plugins
from pfnviz.ui import session, site, summaries
from tests.pages.harness import complaints, go, settle, stop_jobs, visit, widget

CALLS = []


def counted_plugin(x, y, query):
    CALLS.append(len(x))
    return [(y.sum() + 1) / (len(y) + 2)] * len(query)


def settings(app):
    return {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}


def test_no_setting_follows_the_visitor_and_a_page_opens_on_its_defaults_again(no_work):
    app = visit("localization", truth="step(d=1)", x1=1.25)
    for page in ("decomposition", "localization"):
        go(app, page)
        assert (settings(app), widget(app, "truth").value) == ({}, "sine")


def test_a_lecture_goes_on_through_the_menu_until_it_is_switched_off(no_work):
    app = go(visit("glossary", present=1), "trees")
    assert not app.subheader
    assert widget(app, "present").set_value(False).run().subheader


def test_a_visitor_holds_on_to_no_figure_of_a_page_that_they_have_left():
    app = visit("trees")
    (summary,) = map(weakref.ref, app.session_state["visitor"].drawn.values())
    stop_jobs()
    gc.collect()
    assert summary()
    go(app, "glossary")
    gc.collect()
    assert not summary()


def test_a_stored_outcome_is_made_once_for_all_visitors(monkeypatch):
    visit("trees")
    monkeypatch.delattr(summaries, "Summary")
    assert not complaints(visit("trees"))


def test_the_server_keeps_a_page_at_its_defaults_but_no_study_that_a_visitor_has_chosen():
    for link in ("/trees", "/trees?present=1&route=short"):
        assert site.page_at(Address.parse(link)) is site.page_at(Address.parse(link))
    for link in ("/trees?seed=5", "/trees?present=anything"):
        page = weakref.ref(site.page_at(Address.parse(link)))
        gc.collect()
        assert not page()


def test_a_page_takes_tabpfn_as_soon_as_its_weights_are_there(no_work, request):
    assert "pfnviz fetch-tabpfn" in visit("decomposition", predictor="tabpfn").info[0].value
    request.getfixturevalue("tabpfn_weights")
    assert not visit("decomposition", predictor="tabpfn").info


def test_a_visitor_holds_on_to_no_job_of_the_pages_that_they_left_unfinished(monkeypatch):
    seen = []

    def endless_steps(run, computer):
        seen.append(weakref.ref(run))
        while not computer._cancelled.wait(0.01):
            yield

    app = visit("glossary")
    monkeypatch.setattr(Run, "steps", endless_steps)
    for page in ("decomposition", "sensitivity", "symmetry"):
        go(app, page, seed=12345)
        assert "Stop" in [button.label for button in app.button]
    go(app, "glossary")
    stop_jobs()
    gc.collect()
    assert len(seen) >= 3
    assert not any(run() for run in seen)


def test_a_refused_edit_is_explained_and_loses_nothing(no_work):
    app = visit("figure-1", sizes="10,20")
    widget(app, "sizes").set_value(["10", "20", "0"]).run()
    assert "Each size must be" in complaints(app)[0]
    assert widget(app, "sizes").value == ["10", "20"]
    assert settings(app) == {"sizes": "10,20"}
    assert not complaints(widget(app, "datasets").set_value(20).run())


def test_two_moves_in_one_request_both_count(no_work):
    app = visit("localization", truth="sine(d=1)")
    widget(app, "truth").select("rings")
    widget(app, "truth/d").set_value(2).run()
    assert settings(app) == {"truth": "rings(d=2)"}


def test_an_edit_that_a_fragment_hears_first_outlasts_the_browsers_own_request(monkeypatch):
    streamlit = Mock(session_state={}, **{"query_params.to_dict.return_value": {}})  # the browser is behind throughout
    monkeypatch.setattr(session, "st", streamlit)
    streamlit.rerun.side_effect = lambda: session.begin_run("trees")
    session.begin_run("trees")
    session.change({"seed": 5})
    session.await_run()
    session.rerun_if_edited()
    assert not session.begin_run("trees")
    assert session.address().parameters == {"seed": "5"}

    session.change({"seed": 6})  # by a gesture, for which the browser asks only for the fragment
    session.rerun_if_edited()
    assert streamlit.rerun.call_count == 1


def test_back_counts_though_it_comes_just_as_the_page_runs_itself_again(monkeypatch):
    streamlit = Mock(session_state={}, **{"query_params.to_dict.return_value": {"seed": "1"}})
    monkeypatch.setattr(session, "st", streamlit)
    session.begin_run("trees")
    session.change({"seed": 2})
    session.begin_run("trees")
    session.rerun()  # a job has ended, and the browser's request takes the place of this run
    streamlit.query_params.to_dict.return_value = {}
    assert session.begin_run("trees")
    assert session.address().parameters == {}


def test_a_control_that_mounts_late_still_shows_the_links_value(no_work):
    app = visit("figure-1", truth="rings(d=3)", sizes="50,100").run()
    truth, d, sizes = (widget(app, name).proto for name in ("truth", "truth/d", "sizes"))
    assert not any(proto.set_value for proto in (truth, d, sizes))
    assert truth.options[truth.default] == "Rings"
    assert [[proto.options[int(place)] for place in proto.default] for proto in (d, sizes)] == [["3"], ["50", "100"]]


def test_a_plugins_work_is_still_there_after_a_visit_to_another_page(monkeypatch):
    monkeypatch.setenv(plugins.VARIABLE, f"mine={__name__}:counted_plugin")
    chosen = {"predictors": "plugin(mine)", "n": 2, "datasets": 3}
    app = settle(visit("coherence", **chosen))
    calls = len(CALLS)
    answer = app.get_by_key("answer-0").markdown[0].value
    go(go(app, "glossary"), "coherence", **chosen)
    assert app.get_by_key("answer-0").markdown[0].value == answer
    assert len(CALLS) == calls > 0
