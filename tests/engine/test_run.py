import multiprocessing
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import psutil
import pytest

import pfnviz
from pfnviz.engine.executors import Executor
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store, length
from pfnviz.engine.work import Prerequisite, Work
from pfnviz.studies.error.bias_variance import BiasVariance
from tests.engine.tasks import CALLS, Squares


@pytest.fixture
def store(tmp_path):
    CALLS.clear()
    return Store(tmp_path)


def test_only_new_indices_and_tasks_are_computed(store):
    Run({"a": Work(Squares(), 3)}, store).finish()
    CALLS.clear()
    done = Run({"a": Work(Squares(), 5), "b": Work(Squares(10), 2)}, store).finish()
    assert sorted(CALLS) == [(0, 3), (0, 4), (10, 0), (10, 1)]
    assert list(done["a"]["value"]) == [0, 1, 4, 9, 16]
    fewer = Run({"a": Work(Squares(), 2)}, store)
    assert fewer.was_stored
    assert list(fewer.done["a"]["value"]) == [0, 1]


def test_tasks_advance_side_by_side_once_each_has_enough_for_an_estimate(store):
    Run({"a": Work(Squares(), 6), "b": Work(Squares(10), 6)}, store).finish()
    assert [index for _, index in CALLS] == [0, 1, 2, 0, 1, 2, 3, 3, 4, 4, 5, 5]


def two_stages():
    """The second task's offset is the last value of the first, which is 4."""
    first = Work(Squares(), 3)
    needs = Prerequisite(first, lambda arrays: Squares(int(arrays["value"][-1])))
    return {"second": Work(Squares(-1), 2, needs), "first": first}


def test_work_waits_for_its_prerequisite_and_both_are_stored(store):
    run = Run(two_stages(), store)
    assert run.seconds_left == 5
    assert list(run.finish()["second"]["value"]) == [4, 5]
    assert CALLS == [(0, 0), (0, 1), (0, 2), (4, 0), (4, 1)]
    assert Run(two_stages(), store).was_stored


def test_stored_results_of_a_stand_in_are_not_taken_for_the_real_task(store):
    Run({"alike": Work(Squares(-1), 2)}, store).finish()
    assert list(Run(two_stages(), store).finish()["second"]["value"]) == [4, 5]


def test_a_failure_keeps_what_came_before_it(store):
    plan = {"a": Work(Squares(fail_at=4), 6)}
    with pytest.raises(RuntimeError, match="on purpose"):
        Run(plan, store).finish()
    assert length(Run(plan, store).done["a"]) == 4


def test_an_unwritable_store_gives_one_warning_and_the_result(tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(pfnviz.StoreWarning, match="PFNVIZ_CACHE_DIR") as caught:
        done = Run({"a": Work(Squares(), 4)}, Store(tmp_path / "file" / "store")).finish()
    assert len(caught) == 1
    assert list(done["a"]["value"]) == [0, 1, 4, 9]


def test_a_killed_run_resumes_to_the_same_table(tmp_path, monkeypatch):
    settings = {"predictors": "window", "sizes": [4000], "datasets": 600}
    process = subprocess.Popen([sys.executable, "-c", f"import pfnviz; pfnviz.bias_variance(**{settings})"])

    def stored():
        return length(Run(BiasVariance(**settings).plan(), Store.from_environment()).done["window", 4000])

    while process.poll() is None and not stored():
        time.sleep(0.01)
    process.kill()
    process.wait()
    assert 0 < stored() < 600
    resumed = pfnviz.bias_variance(**settings).table
    monkeypatch.setenv("PFNVIZ_CACHE_DIR", str(tmp_path / "empty"))
    pd.testing.assert_frame_equal(resumed, pfnviz.bias_variance(**settings).table, check_exact=True)


def test_the_worker_count_changes_nothing():
    truth = pfnviz.Truth(lambda x: 1 / (1 + np.exp(-x[:, 0])), d=2)  # has no key, so both runs compute
    one, two = (
        pfnviz.bias_variance(["pfn", "knn"], truth, sizes=[20, 80], datasets=12, test_points=9, workers=workers).table
        for workers in (1, 2)
    )
    pd.testing.assert_frame_equal(one, two, rtol=1e-4, atol=1e-8)


def test_all_sizes_share_one_draw_of_a_data_set_and_are_stored_apart(store):
    drawn = []
    truth = pfnviz.Truth(lambda x: drawn.append(len(x)) or np.full(len(x), 0.5), d=2, cache_key="a coin")

    def finish(sizes, store):
        run = Run(BiasVariance(predictors="knn", truth=truth, sizes=sizes, datasets=4).plan(), store)
        drawn.clear()
        return run.finish()["knn", 30]["p1"]

    together = finish([10, 30, 90], store)
    assert sum(drawn) == 4 * 90
    finish([30, 50, 90], store)
    assert sum(drawn) == 4 * 50 + 3 * (30 + 90)  # the new size, and three data sets to recheck each stored one
    np.testing.assert_array_equal(together, finish([30], Store(store.folder / "other")))


def test_a_killed_worker_is_named_and_loses_nothing_finished(store):
    plan, seen = BiasVariance(predictors="knn", sizes=[4000], datasets=2000).plan(), []

    def kill_one(share):
        if not seen:
            psutil.Process(multiprocessing.active_children()[0].pid).kill()
        seen.append(share)

    with pytest.raises(pfnviz.InputError, match="worker process died"):
        Run(plan, store).finish(Executor(workers=2), kill_one)
    assert 0 < Run(plan, store).progress == seen[-1] < 1
