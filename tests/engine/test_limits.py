"""What a server holds, reads and waits for. Its workers are threads here; `test_workers.py` has the processes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from weakref import WeakKeyDictionary

import numpy as np
import pytest

from pfnviz.engine import cancel, memory, pool
from pfnviz.engine.jobs import Jobs
from pfnviz.engine.keys import key
from pfnviz.engine.run import Run
from pfnviz.engine.sizes import stored_bytes, stored_counts, wanted_bytes
from pfnviz.engine.store import Store, length
from pfnviz.engine.work import Work
from pfnviz.engine.workers import ThreadWorker
from pfnviz.errors import InputError
from tests.engine.tasks import Squares, until


class Owner:
    pass


@pytest.fixture(autouse=True)
def empty_server(monkeypatch):
    """What earlier tests still hold does not count."""
    monkeypatch.setattr(memory, "_held", WeakKeyDictionary())


def test_large_holdings_share_one_budget_and_shut_out_no_small_one():
    first = Owner()
    memory.hold(first, 300_000_000)
    memory.hold(first, 490_000_000)
    with pytest.raises(memory.OutOfMemory, match="not free just now"):
        memory.hold(Owner(), 60_000_000)
    memory.hold(Owner(), 50_000_000)
    del first
    memory.hold(Owner(), 500_000_000)
    with pytest.raises(memory.OutOfMemory, match="at most 500 MB"):
        memory.hold(Owner(), 501_000_000)


def test_ordinary_holdings_end_with_the_reserve_and_only_tiny_ones_are_never_refused():
    owners = [Owner() for _ in range(14)]
    for owner in owners:
        memory.hold(owner, 50_000_000)
    with pytest.raises(memory.OutOfMemory, match="not free just now"):
        memory.hold(Owner(), memory.LARGE_BYTES + 1)
    memory.hold(Owner(), memory.LARGE_BYTES)


def test_a_large_job_that_nobody_watches_makes_room_and_a_watched_one_does_not(tmp_path):
    store = Store(tmp_path)
    store.write(key(Squares()), {"value": np.zeros(1_000_000)})
    jobs = Jobs(store, limit=1, step_limit=1)
    jobs.watch("ann", {"a": Work(Squares(), 1_000_000)})
    with pytest.raises(memory.OutOfMemory):
        memory.check_room(500_000_000)
    jobs.release("ann")
    assert jobs._jobs
    memory.check_room(500_000_000)
    assert not jobs._jobs


def test_the_operator_sets_the_limit(monkeypatch):
    monkeypatch.setenv(memory.VARIABLE, "3000")
    assert (memory.worker_limit(), memory.room()) == (3 * 10**9, 10**9)
    for text in ("much", "10"):
        monkeypatch.setenv(memory.VARIABLE, text)
        with pytest.raises(InputError, match=memory.VARIABLE):
            memory.worker_limit()


def test_a_job_stops_when_its_arrays_outgrow_the_budget(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "LARGE_BYTES", 0)
    monkeypatch.setattr(memory, "_ORDINARY_BYTES", 0)
    monkeypatch.setattr(memory, "held_limit", lambda: 80)
    job = Jobs(Store(tmp_path), limit=5000, step_limit=60).watch("ann", {"a": Work(Squares(), 1000)})
    assert job.ended.wait(60)
    assert isinstance(job.error, memory.OutOfMemory)
    assert length(job.run.done["a"]) == 11  # of 8 bytes each


def test_headers_tell_what_a_run_would_find(tmp_path):
    store = Store(tmp_path)
    Run({offset: Work(Squares(offset), 5) for offset in range(3)}, store).finish()
    (damaged,) = tmp_path.glob(f"{key(Squares(2))}*")
    damaged.write_bytes(b"no zip")
    plan = {offset: Work(Squares(offset), count) for offset, count in enumerate([3, 9, 9, 9])}
    assert stored_counts(plan, store) == {0: 3, 1: 5, 2: 0, 3: 0}
    assert stored_bytes(plan, store) == sum(path.stat().st_size for path in tmp_path.glob("*.npz"))


def test_a_stored_result_that_does_not_fit_is_refused_unread_but_its_beginning_is_not(tmp_path, monkeypatch):
    store = Store(tmp_path)
    store.write(key(Squares()), {"value": np.zeros(1_000_000)})
    whole, tenth = ({"a": Work(Squares(), count)} for count in (1_000_000, 100_000))
    assert wanted_bytes(tenth, store) == pytest.approx(800_000, rel=0.01)
    monkeypatch.setattr(memory, "room", lambda owner=None: 1_000_000)
    monkeypatch.setattr(memory, "hold", lambda *_: None)  # a thread gives a view of the whole, and a process a copy
    jobs = Jobs(store, limit=1, step_limit=1)
    assert jobs.watch("ann", tenth).run.was_stored
    monkeypatch.setattr(Store, "read", lambda *_: pytest.fail("It was read."))
    with pytest.raises(memory.OutOfMemory):
        jobs.watch("ann", whole)


def test_a_large_stored_result_is_read_once_and_by_a_worker(tmp_path, monkeypatch):
    store = Store(tmp_path)
    plan = {"a": Work(Squares(), 1_000_000)}
    store.write(key(Squares()), {"value": np.zeros(1_000_000)})
    readers = []

    def read(store, key, original=Store.read):
        readers.append(threading.current_thread().name)
        return original(store, key)

    monkeypatch.setattr(Store, "read", read)
    jobs = Jobs(store, limit=1, step_limit=1)
    with ThreadPoolExecutor() as threads:
        (job,) = set(threads.map(lambda visitor: jobs.watch(visitor, plan), "abc"))
    assert job.run.was_stored
    assert readers == ["pfnviz-worker"]


def test_a_call_stops_when_its_visitor_leaves():
    started = threading.Event()
    stopped = threading.Event()

    def endless():
        started.set()
        try:
            until(cancel.check)
        finally:
            stopped.set()

    def leave_once_it_runs():
        if started.is_set():
            raise KeyboardInterrupt

    context = copy_context()
    context.run(cancel.WHILE_WAITING.set, leave_once_it_runs)
    with pytest.raises(KeyboardInterrupt):
        context.run(pool.shared.ask, endless)
    assert stopped.wait(60)


def test_an_impatient_pool_gives_up_on_a_call_that_no_worker_takes():
    workers = pool.Pool([ThreadWorker()], patience=0.3)
    taken = threading.Event()
    free = threading.Event()
    with ThreadPoolExecutor() as threads:
        first = threads.submit(workers.ask, lambda: taken.set() or free.wait(60))
        taken.wait(60)
        with pytest.raises(pool.Busy):
            workers.ask(int)
        free.set()
        assert first.result()
