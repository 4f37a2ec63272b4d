"""A user's object that has changed under its `cache_key` never gets the old results, and an unchanged one does."""

import threading
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

import pfnviz
from pfnviz.engine.executors import Executor
from pfnviz.engine.jobs import Jobs, TooMuchWork
from pfnviz.engine.keys import key, keys_of
from pfnviz.engine.recheck import Recheck
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store, length
from pfnviz.engine.work import Prerequisite, Work
from pfnviz.predictors.localized import Localized
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.truths import as_truth
from tests.engine.tasks import Squares, until

LEVELS = [0.5, 0.2, 0.6, 0.9, 0.4, 0.3]
OTHER_LEVELS = [0.5, 0.3, 0.6, 0.8, 0.4, 0.3]


@dataclass(frozen=True)
class Lookup:
    """A task that is a user's object. Its key does not show its `values`."""

    values: list
    sequential: bool = False
    calls: list = field(default_factory=list)

    stored_name = "tests.Lookup"
    cache_key = identity = "one key"

    def __call__(self, indices):
        self.calls.extend(indices)
        return {"value": np.array([self.values[index] for index in indices], dtype=float)}

    def seconds(self, count):
        return float(count)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def values(task, store, count=6):
    return Run({"a": Work(task, count)}, store).finish()["a"]["value"].tolist()


def test_making_a_run_computes_nothing_and_shows_nothing_unchecked(store):
    values(Lookup(LEVELS), store)
    task = Lookup(LEVELS)
    run = Run({"a": Work(task, 6)}, store)
    assert (task.calls, run.done, run.finished) == ([], {"a": {}}, False)
    assert (run.available("a"), run.seconds_left) == (6, 2)
    assert run.continuation().finish()["a"]["value"].tolist() == LEVELS
    assert task.calls == [1, 3]  # the lowest and the highest
    run.finish()
    assert run.was_stored


def test_a_sequential_task_is_rechecked_from_its_start_and_then_extended(store):
    values(Lookup(LEVELS), store, 4)
    task = Lookup(LEVELS, sequential=True)
    assert values(task, store) == LEVELS
    assert task.calls == [0, 1, 4, 5]


def test_a_shorter_result_replaces_a_stale_entry_and_objects_may_alternate(store):
    for levels, count in [(LEVELS, 6), (OTHER_LEVELS, 4), (LEVELS, 6), (OTHER_LEVELS, 3)]:
        assert values(Lookup(levels), store, count) == levels[:count]
        assert store.read(key(Lookup(levels)))["value"].tolist() == levels[:count]


def test_a_read_only_store_loses_nothing(store):
    values(Lookup(LEVELS), store)
    assert values(Lookup(OTHER_LEVELS), replace(store, read_only=True)) == OTHER_LEVELS
    assert store.read(key(Lookup(LEVELS)))["value"].tolist() == LEVELS


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([0, 1, 0, 1, 0, 1], [0, 1, 0, 0, 0, 1]),
        ([0, 1, 0.4, 0.5, 0, 1], [0, 1, 0.3, 0.5, 0, 1]),
        ([np.nan] * 6, [np.nan] * 5 + [0.5]),
        ([1e-7] * 6, [2e-7] * 6),
    ],
)
def test_values_on_which_objects_agree_by_chance_confirm_nothing(store, before, after):
    values(Lookup(before), store)
    np.testing.assert_array_equal(values(Lookup(after), store), after)


def test_a_truths_values_do_not_make_an_index_telling_and_a_tiny_remainder_does_not_spoil_it():
    entry = {"p1": np.array([0, 0.4, 1, 0.6, 1]), "p0": np.linspace(0.1, 0.9, 5), "remainder": np.full(5, 1e-9)}
    assert Recheck.of(Squares(), "a key", entry).indices == [1, 3]


def test_a_single_index_is_computed_once_and_not_twice(store):
    values(Lookup(LEVELS), store, 1)
    task = Lookup([0.7])
    assert values(task, store, 1) == [0.7]
    assert task.calls == [0]


def test_the_last_digits_may_differ(store):
    values(Lookup(LEVELS), store)
    assert values(Lookup([level + 1e-6 for level in LEVELS]), store) == LEVELS


def test_work_that_needs_a_stale_entry_gets_the_new_one(store):
    for levels, offset in [(LEVELS, 9), (LEVELS, 9), (OTHER_LEVELS, 8)]:
        first = Work(Lookup(levels), 6)
        needs = Prerequisite(first, lambda arrays: Squares(round(10 * arrays["value"].max())))
        done = Run({"first": first, "second": Work(Squares(), 1, needs)}, store).finish()
        assert done["second"]["value"].tolist() == [offset]


def test_a_server_rechecks_in_its_pool_and_shares_no_job_between_objects(store):
    threads = set()

    class Levels(list):
        def __getitem__(self, index):
            threads.add(threading.current_thread().name)
            return super().__getitem__(index)

    values(Lookup(LEVELS), store)
    jobs = Jobs(store, limit=100, step_limit=100)

    def watch(watcher, task):
        job = jobs.watch(watcher, {"a": Work(task, 6)})
        until(lambda: jobs.idle)
        return job.run.done["a"]["value"].tolist()

    assert watch("first", Lookup(Levels(LEVELS))) == LEVELS
    changing = Lookup(Levels(OTHER_LEVELS))
    assert watch("second", changing) == OTHER_LEVELS
    changing.values[:] = LEVELS  # while the second visitor still holds the finished job
    assert watch("third", changing) == LEVELS
    assert threads == {"pfnviz-worker"}


def test_a_servers_limit_admits_a_recheck_but_not_the_work_after_a_failed_one(store):
    values(Lookup(LEVELS), store)
    jobs = Jobs(store, limit=3, step_limit=0.5)
    same = jobs.watch("first", {"a": Work(Lookup(LEVELS), 6)})
    until(same.ended.is_set)
    assert same.run.was_stored
    changed = jobs.watch("second", {"a": Work(Lookup(OTHER_LEVELS), 6)})
    until(changed.ended.is_set)
    assert isinstance(changed.error, TooMuchWork)


def shrunk_mean(weight, cache_key="mine"):
    def predict(x, y, query):
        return np.full(len(query), (y.sum() + weight / 2) / (len(y) + weight))

    return pfnviz.as_predictor(predict, cache_key=cache_key)


def weighted_model(weight, cache_key="mine"):
    return pfnviz.as_predictor(LogisticRegression(class_weight={0: 1, 1: weight}), cache_key=cache_key)


def localized_mean(weight, cache_key="mine"):
    return Localized(shrunk_mean(weight, cache_key), k=4)


def network(weight, cache_key="mine"):
    import torch

    class Mean(torch.nn.Module):
        def forward(self, x, y, query):
            return weight * (y.mean(1, keepdim=True) - 0.5).expand(-1, query.shape[1])

    return pfnviz.Network(Mean(), cache_key=cache_key)


def flat(level, cache_key="mine"):
    return pfnviz.Truth(lambda x: level + 0.1 * np.tanh(x[:, 0]), d=1, cache_key=cache_key)


def p1(predictor, truth, store, n=8):
    task = Predictions(pfnviz.as_predictor(predictor), as_truth(truth), n, points=3, seed=0)
    return Run({"a": Work(task, 20)}, store).finish()["a"]["p1"]


@pytest.mark.parametrize("make", [shrunk_mean, weighted_model, localized_mean, network])
def test_a_changed_predictor_of_any_kind_gets_its_own_results(store, make):
    assert key(make(1)) == key(make(3))
    p1(make(1), "sine(d=1)", store)
    np.testing.assert_array_equal(p1(make(3), "sine(d=1)", store), p1(make(3, None), "sine(d=1)", store))


def test_a_random_predictor_is_computed_again(store):
    rng = np.random.default_rng(0)
    noise = pfnviz.as_predictor(lambda x, y, query: rng.random(len(query)), cache_key="mine")
    assert (p1(noise, "sine(d=1)", store) != p1(noise, "sine(d=1)", store)).all()


def test_a_changed_family_gets_its_own_results():
    def table(scale, cache_key):
        def log_density(x, w):
            return stats.norm.logpdf(x, w, scale)

        family = pfnviz.Triple(log_density, truth=stats.norm(), bounds=(-3, 3), cache_key=cache_key)
        return pfnviz.run("asymptotics", families=[family], sizes=[10, 20], datasets=3).table

    table(1, "mine")
    pd.testing.assert_frame_equal(table(2, "mine"), table(2, None))


def test_an_object_that_fails_at_one_size_loses_its_entries_at_the_others(store):
    def plan(boost):
        def predict(x, y, query):
            is_changed = len(y) > 4 or y.sum() == 2  # at n = 4, neither the lowest nor the highest index shows it
            return np.full(len(query), 0.2 + y.mean() / 2 + boost * is_changed)

        predictor = pfnviz.as_predictor(predict, cache_key="mine")
        return {n: Work(Predictions(predictor, as_truth("sine(d=1)"), n, 3, 0), 20) for n in (4, 30)}

    before = Run(plan(0.0), store).finish()
    after = Run(plan(0.1), store).finish()
    assert (after[4]["p1"] - before[4]["p1"]).max() == pytest.approx(0.1, abs=1e-6)


@pytest.mark.parametrize("workers", [1, 2])
def test_two_objects_under_one_key_in_one_plan_stay_apart(store, workers):
    def plan(cache_key):
        tasks = {weight: Predictions(shrunk_mean(weight, cache_key), flat(0.5), 8, 3, 0) for weight in (1, 3)}
        return {weight: Work(task, 5) for weight, task in tasks.items()}

    expected = Run(plan(None), store).finish()
    for _ in range(2):
        np.testing.assert_equal(Run(plan("mine"), store).finish(Executor(workers)), expected)


def test_a_change_of_the_truth_that_moves_few_labels_is_noticed(store):
    before = p1("knn(k=3)", flat(0.5), store)
    after = p1("knn(k=3)", flat(0.52), store)
    assert 0 < (before != after).any(axis=1).sum() < 5  # of 20 data sets, so two of them would hardly show it
    np.testing.assert_array_equal(after, p1("knn(k=3)", flat(0.52, None), store))


def test_a_truth_is_seen_as_it_is_now_and_not_as_it_was_at_its_first_use():
    levels = [0.5]
    truth = pfnviz.Truth(lambda x: levels[0] + 0.1 * np.tanh(x[:, 0]), d=1, cache_key="mine")
    before = key(as_truth(truth))
    assert key(as_truth(truth)) == before
    levels[0] = 0.51
    assert key(as_truth(truth)) != before


def test_an_entry_under_a_former_key_goes_to_the_truth_that_still_gives_it(store):
    task = Predictions(pfnviz.as_predictor("knn(k=3)"), flat(0.3), 8, points=3, seed=0)
    keys = keys_of(task)
    store.write(keys.former, task(range(30)))

    assert p1("knn(k=3)", flat(0.8), store).mean() > 0.6
    run = Run({"a": Work(task, 20)}, store)
    assert run.finish()["a"]["p1"].mean() < 0.4
    assert run.was_stored
    assert (length(store.read(keys.former)), length(store.read(keys.current))) == (0, 30)


@pytest.mark.parametrize("seed", range(6))
def test_a_predictor_that_changes_only_in_the_tails_is_noticed(seed):
    def bias2(far_out, cache_key):
        def predict(x, y, query):
            return np.where(abs(query[:, 0]) > 3, far_out[0], 0.5 + 0.05 * (y.mean() - 0.5))

        predictor = pfnviz.as_predictor(predict, cache_key=cache_key)
        return pfnviz.bias_variance(predictor, "step(d=1)", sizes=20, seed=seed).table.bias2.item()

    assert bias2([0.5], "tails") != bias2([1.0], "tails") == bias2([1.0], None)
