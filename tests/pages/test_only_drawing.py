"""With worker processes, pages leave a visitor's work to them. Whatever is patched here stays as it was in a worker."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import psutil
import pytest
from streamlit.runtime.caching import clear_session_resource_cache

from pfnviz.engine import memory, pool
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.engine.work import Work
from pfnviz.engine.workers import ThreadWorker, WorkerDied
from pfnviz.predictors.base import Context
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.evaluation.result import EvaluationResult
from pfnviz.tables.problem import Problem
from pfnviz.ui import dragging, fitting, live, table_work
from pfnviz.ui.playground import computing
from tests.engine.tasks import Squares, until
from tests.pages.harness import complaints, figures, go, settle, stop_jobs, views, visit

SMALL = {"predictor": "knn", "k": "", "truth": "sine(d=1)", "sizes": "10,20", "test_points": 10, "datasets": 20}
SMALL_STUDY = {"predictors": "knn", "truth": "sine(d=1)", "sizes": (10, 20), "test_points": 10, "datasets": 20}
ENDLESS = "symmetrized(symmetrized(constant,orders=10000),orders=1000)"
pytestmark = pytest.mark.xdist_group("only drawing")  # one set of worker processes


@pytest.fixture(scope="module", autouse=True)
def processes():
    with pool.of_processes(2, ["pfnviz.studies.playground.playground"]):
        for thread in [*pool.shared.start(), *pool.quick.start()]:
            thread.join()
        yield


@pytest.fixture(autouse=True)
def empty_server(monkeypatch):
    """What earlier tests still hold does not count."""
    monkeypatch.setattr(memory, "_held", WeakKeyDictionary())


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail(f"The server's process ran {name}."))


def page_and_files(app):
    (summary,) = app.session_state["visitor"].drawn.values()
    files = [summary.figure_csv(figure.shown.name, is_partial=False) for figure in summary.outcome.figures]
    return figures(app), [text.value for text in app.markdown if "badge" not in text.value], files


def test_a_large_result_gives_the_same_page_and_csv_without_any_arithmetic_here(monkeypatch):
    app = settle(visit("figure-1", **SMALL))
    expected = page_and_files(app)
    stop_jobs()

    monkeypatch.setattr(memory, "LARGE_BYTES", 0)
    forbid(monkeypatch, BiasVarianceResult, "__init__")
    assert not complaints(go(app, "figure-1", **SMALL))
    assert page_and_files(app) == expected


def test_a_large_result_takes_the_room_of_the_same_tabs_last_one_but_not_that_of_anothers(monkeypatch):
    for seed in (1, 2):
        Run(BiasVariance(**SMALL_STUDY, seed=seed).plan(), Store.from_environment()).finish()
    first, second = visit("glossary"), visit("glossary")
    stop_jobs()
    monkeypatch.setattr(live.jobs(), "_kept_bytes", 0)
    monkeypatch.setattr(memory, "LARGE_BYTES", 0)
    monkeypatch.setattr(memory, "_ORDINARY_BYTES", 0)
    monkeypatch.setattr(memory, "held_limit", lambda: 2500)  # one result has 2 sizes, and 20 × 10 numbers of 4 bytes
    monkeypatch.setattr("pfnviz.engine.jobs.wanted_bytes", lambda *_: 1600)
    monkeypatch.setattr(pool, "shared", pool.Pool([ThreadWorker()]))
    for seed in (1, 2):
        assert not complaints(go(first, "figure-1", **SMALL, seed=seed))
    (message,) = complaints(go(second, "figure-1", **SMALL, seed=1))
    assert "not free just now" in message


def small_file():
    x = np.random.default_rng(0).normal(size=(60, 2))
    content = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "label": x[:, 0] > 0}).to_csv(index=False).encode()
    return "mine.csv", content, "text/csv"


def test_an_upload_is_read_prepared_and_summarized_elsewhere(monkeypatch):
    app = visit("your-table", network="knn", sizes="20")
    stop_jobs()
    forbid(monkeypatch, table_work, "read_table")
    forbid(monkeypatch, Problem, "of")
    forbid(monkeypatch, EvaluationResult, "__init__")
    settle(app.file_uploader[0].set_value(small_file()).run())
    assert not app.error
    assert not app.exception
    assert len(figures(app)) == 3
    assert any("60 rows" in caption.value for caption in app.caption)


def test_a_closed_tab_gives_up_its_table_only_when_room_is_short_and_reads_it_again(monkeypatch):
    app = visit("your-table", network="knn", sizes="20")
    stop_jobs()
    monkeypatch.setattr(memory, "LARGE_BYTES", 0)
    settle(app.file_uploader[0].set_value(small_file()).run())
    expected = figures(app)[0]
    everything = memory.held_limit()
    with pytest.raises(memory.OutOfMemory):
        memory.check_room(everything)

    clear_session_resource_cache("test session id")  # as Streamlit does when a tab closes
    memory.check_room(1000)
    assert memory.room() < everything
    memory.check_room(everything)
    assert figures(settle(app.run()))[0] == expected


@pytest.mark.parametrize("step", ["read", "prepared", "outcome"])
def test_an_upload_outlives_a_worker_that_dies_while_it_is_read_prepared_or_summarized(step, monkeypatch):
    def ask(function, original=pool.shared.ask, **options):
        if function.func.__name__ == step:
            raise WorkerDied("A worker process died.")
        return original(function, **options)

    app = visit("your-table", network="knn", sizes="20")
    with monkeypatch.context() as dying:
        dying.setattr(pool.shared, "ask", ask)
        settle(app.file_uploader[0].set_value(small_file()).run())
        assert complaints(app) == ["A worker process died."]
    settle(next(button for button in app.button if button.label == "Try again").click().run())
    assert not app.error
    assert not app.exception
    assert any("60 rows" in caption.value for caption in app.caption)
    assert len(figures(app)) == 3


def test_smaller_settings_are_sought_elsewhere(monkeypatch):
    forbid(monkeypatch, fitting, "_cost")
    app = visit("remedies", predictor="symmetrized(pfn,orders=100)")
    assert not complaints(app)
    assert any("The usual settings would take too long" in caption.value for caption in app.caption)
    stop_jobs()


def test_the_playground_predicts_nothing_here_and_an_endless_link_goes_to_the_background(monkeypatch):
    forbid(monkeypatch, Context, "__init__")
    app = visit("playground", predictors="knn", n=8)
    until(lambda: not views(app.run(), "board")["playground/board"]["working"])
    assert views(app, "board")["playground/board"]["panels"][0]["map"]

    board = views(go(app, "playground", n=0, predictors=ENDLESS), "board")["playground/board"]
    assert board["working"]
    assert computing.jobs()._watchers
    clear_session_resource_cache("test session id")  # as Streamlit does when a tab closes
    assert not computing.jobs()._watchers
    until(lambda: computing.jobs().idle)


def test_a_sketch_is_computed_elsewhere_and_given_up_if_its_estimate_was_wrong(monkeypatch):
    monkeypatch.setattr(Squares, "seconds", lambda *_: 0.0)
    forbid(monkeypatch, Squares, "__call__")
    assert dragging._compute_if_quick({"a": Work(Squares(), 3)})["a"]["value"].tolist() == [0, 1, 4]
    endless = BiasVariance(predictors=ENDLESS, sizes=1, datasets=3).plan()
    monkeypatch.setattr(Work, "seconds", lambda *_: 0.0)
    assert dragging._compute_if_quick(endless) is None


def test_a_tab_recovers_after_its_worker_has_died():
    settings = SMALL | {"seed": 5}
    app = visit("glossary")
    stop_jobs()
    until(lambda: not pool.shared._fed)
    workers = [psutil.Process(worker._process._popen.pid) for worker in pool.shared.workers]
    for worker in workers:
        worker.suspend()
    go(app, "figure-1", **settings)
    until(lambda: pool.shared._schedule.turns)
    for worker in workers:
        worker.kill()
    until(lambda: live.jobs().idle)
    (message,) = complaints(app.run())
    assert "worker process died" in message
    settle(next(button for button in app.button if button.label == "Try again").click().run())
    assert not complaints(app)
    assert figures(app)
