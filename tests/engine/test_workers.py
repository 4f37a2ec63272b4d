"""Real worker processes."""

import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from pfnviz import InputError
from pfnviz.engine import cancel, cores, memory, pool, worker_main, workers
from pfnviz.engine.jobs import Jobs
from pfnviz.engine.parcels import Parcel
from pfnviz.engine.run import Run
from pfnviz.engine.schedule import Call
from pfnviz.engine.store import Store
from pfnviz.engine.work import Work
from pfnviz.engine.workers import ProcessWorker
from pfnviz.predictors import plugins
from tests.engine.tasks import CALLS, Squares, until

LOCKED_PLUGIN = """
import threading
from pfnviz.predictors.constant import Constant

class Locked(Constant):
    def __init__(self):
        vars(self)["lock"] = threading.Lock()

model = Locked()
"""


@pytest.fixture
def worker():
    worker = ProcessWorker()
    yield worker
    worker.close()


def ask(worker, function, argument=None, cancelled=None):
    return worker.compute([Call(function, argument, 0.0)], cancelled or threading.Event())[0]


def process_id(worker):
    return ask(worker, lambda _: os.getpid())


def test_a_worker_has_one_thread_and_gives_way_to_pages(worker, monkeypatch):
    def threads(_):
        import numpy  # noqa: F401
        import threadpoolctl

        return {library["num_threads"] for library in threadpoolctl.threadpool_info()}

    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, "2")
    assert ask(worker, threads) == {1}
    assert process_id(worker) != os.getpid()
    assert psutil.Process(process_id(worker)).nice() >= 5


def test_what_a_call_prints_or_raises_leaves_the_worker_sound(worker):
    def refuse(message):
        print("noise", flush=True)
        raise InputError(message)

    before = process_id(worker)
    with pytest.raises(InputError, match=r"^too wide$"):
        ask(worker, refuse, "too wide")
    with pytest.raises(RuntimeError, match="division by zero") as caught:
        ask(worker, lambda zero: 1 / zero, 0)
    assert "ZeroDivisionError" in caught.value.__notes__[0]
    assert process_id(worker) == before


def test_a_worker_that_dies_fails_its_own_call_and_is_replaced(worker):
    with pytest.raises(InputError, match="worker process died"):
        ask(worker, os._exit, 1)
    assert ask(worker, abs, -2) == 2


@pytest.mark.parametrize("listens", [True, False])
def test_a_cancelled_call_stops_and_one_that_will_not_is_killed(worker, monkeypatch, listens):
    def endless(listens):
        while True:
            time.sleep(0.01)
            if listens:
                cancel.check()

    monkeypatch.setattr(workers, "_GRACE_SECONDS", 600 if listens else 0)
    before = process_id(worker)
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(cancel.Cancelled):
        ask(worker, endless, listens, cancelled)
    assert (process_id(worker) == before) == listens


def test_what_cannot_travel_is_refused_and_never_computed_at_home(worker):
    class Unreadable:
        def __reduce__(self):
            return int, ("not a number",)

    before = process_id(worker)
    for make in (threading.Lock, Unreadable):
        with pytest.raises(InputError, match="cannot be sent"):
            ask(worker, id, make())
        with pytest.raises(InputError, match="cannot be sent"):
            ask(worker, lambda make: make(), lambda make=make: make())
    assert process_id(worker) == before


def test_a_plugin_that_cannot_be_pickled_is_imported_by_the_worker(worker, tmp_path, monkeypatch):
    (tmp_path / "lab_with_a_lock.py").write_text(LOCKED_PLUGIN)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv(plugins.VARIABLE, "locked=lab_with_a_lock:model")
    assert ask(worker, lambda plugin: plugin.model.lock.locked(), plugins.Plugin("locked")) is False


def test_large_arrays_arrive_whole_and_can_be_written_to(worker):
    values = np.random.default_rng(0).random((300, 400))
    sent = {"rows": values, "columns": values.T, "strided": values[::2, ::3], "small": values[0]}
    for name, received in ask(worker, dict, sent).items():
        np.testing.assert_array_equal(received, sent[name])
        assert received.flags.writeable


def test_a_worker_that_dies_halfway_through_its_reply_is_replaced(worker):
    def die_while_replying(_):
        def write_half(parcel, pipe):
            pipe.write(pickle.dumps([1000]) + bytes(500))
            pipe.flush()
            os._exit(1)

        sys.modules[Parcel.__module__].Parcel.write = write_half

    with pytest.raises(InputError, match="worker process died"):
        ask(worker, die_while_replying)
    assert ask(worker, abs, -2) == 2


def test_a_worker_that_outgrows_its_memory_is_replaced(worker, monkeypatch):
    def fill(_):
        held = np.ones(25_000_000)
        time.sleep(600)
        return len(held)

    at_rest = psutil.Process(process_id(worker)).memory_info().rss
    monkeypatch.setattr(memory, "worker_limit", lambda: at_rest + 100_000_000)
    with pytest.raises(memory.OutOfMemory, match="that one worker may use"):
        ask(worker, fill)
    assert ask(worker, time.sleep, 0.2) is None


def test_a_reply_that_the_server_has_no_room_for_stays_in_the_worker(worker, monkeypatch):
    monkeypatch.setattr(memory, "room", lambda owner=None: 1_000_000)
    assert len(ask(worker, np.zeros, 100_000)) == 100_000
    with pytest.raises(memory.OutOfMemory, match="at least 2 MB"):
        ask(worker, np.zeros, 250_000)


def test_a_reply_comes_after_all_if_room_can_be_made(worker, monkeypatch):
    rooms = iter([1_000_000])
    monkeypatch.setattr(memory, "room", lambda owner=None: next(rooms, 3_000_000))
    assert len(ask(worker, np.zeros, 250_000)) == 250_000


@pytest.mark.parametrize("step", [lambda: None, lambda: time.sleep(0.01)], ids=["computing", "sleeping"])
def test_a_call_past_its_time_is_stopped_whatever_its_estimate(step):
    def endless(step):
        while True:
            step()
            cancel.check()

    with closing(ProcessWorker(seconds=0.1)) as worker, pytest.raises(workers.OutOfTime):
        ask(worker, endless, step)


@pytest.mark.parametrize("count", [1, 2])
def test_calls_that_outlast_their_estimates_leave_a_worker_for_others_and_still_finish(count, tmp_path, monkeypatch):
    def wait_for_the_end(_):
        (tmp_path / f"{os.getpid()}.started").touch()
        while not (tmp_path / "end").exists():
            time.sleep(0.01)
            cancel.check()
        return "finished"

    monkeypatch.setattr("pfnviz.engine.schedule.GIVING_WAY_SECONDS", 0)
    monkeypatch.setattr("pfnviz.engine.schedule._LONG_SECONDS", 0.2)
    with pool.of_processes(count), ThreadPoolExecutor() as threads:
        try:
            long = [threads.submit(pool.shared.ask, partial(wait_for_the_end, None)) for _ in range(count)]
            until(lambda: len(list(tmp_path.glob("*.started"))) == count)
            assert threads.submit(pool.shared.ask, int).result(120) == 0
        finally:
            (tmp_path / "end").touch()
        assert [each.result(120) for each in long] == ["finished"] * count


def test_a_job_is_computed_and_saved_in_several_processes_in_order(tmp_path):
    CALLS.clear()
    plan = {name: Work(Squares(offset, pause=0.002), 30) for name, offset in (("a", 0), ("b", 7))}
    with pool.of_processes(3):
        job = Jobs(Store(tmp_path), limit=100, step_limit=100).watch("ann", plan)
        assert job.ended.wait(120)
    assert not CALLS
    for run in (job.run, Run(plan, Store(tmp_path))):
        assert run.done["b"]["value"].tolist() == [index**2 + 7 for index in range(30)]


SERVER = """
import threading, time
from pfnviz.engine.schedule import Call
from pfnviz.engine.workers import ProcessWorker
ProcessWorker().compute([Call(busy, None, 0)], threading.Event())
"""
COMMAND = """
from pfnviz.engine.executors import Executor
list(Executor(workers=2).map([(busy, range(1))] * 2))
"""
BUSY = """
def busy(_):
    import os, time
    open(f"{os.getpid()}.started", "w").close()
    time.sleep(600)
"""


@pytest.mark.parametrize(("script", "count"), [(SERVER, 1), (COMMAND, 2)], ids=["server", "command"])
def test_no_worker_outlives_a_parent_that_is_killed(tmp_path, script, count):
    def alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    parent = subprocess.Popen([sys.executable, "-c", BUSY + script], cwd=tmp_path, env=environment)
    children = []
    try:
        until(lambda: len(list(tmp_path.glob("*.started"))) == count)
        children = psutil.Process(parent.pid).children(recursive=True)
        assert len(children) >= count
        parent.kill()
        until(lambda: not any(map(alive, children)))
    finally:
        parent.kill()
        parent.wait()
        for child in filter(alive, children):
            child.kill()


@pytest.mark.parametrize(("usable", "expected"), [(1, 2), (4, 4), (64, 8)])
def test_a_server_has_a_worker_for_each_core_that_it_may_use(monkeypatch, usable, expected):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(cores, "cpu_count", lambda: usable)
    monkeypatch.delenv(cores.WORKERS_VARIABLE, raising=False)
    assert cores.server_workers() == expected
    monkeypatch.setenv(cores.WORKERS_VARIABLE, "3")
    assert cores.server_workers() == 3
    monkeypatch.setenv(cores.WORKERS_VARIABLE, "many")
    with pytest.raises(InputError, match="PFNVIZ_WORKERS"):
        cores.server_workers()


@pytest.mark.parametrize(("usable", "own_choice", "limits"), [(2, False, [2]), (2, True, []), (64, False, [])])
def test_a_command_keeps_its_threads_within_a_containers_limit(monkeypatch, usable, own_choice, limits):
    seen = []
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "environ", {"OMP_NUM_THREADS": "7"} if own_choice else {})
    monkeypatch.setattr(cores, "cpu_count", lambda: usable)
    monkeypatch.setattr(cores, "limit_threads", seen.append)
    cores.respect_container()
    assert seen == limits


def test_a_worker_ends_quietly_if_the_server_has_gone_when_it_replies():
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-m", worker_main.__name__], stdin=pipe, stdout=pipe, stderr=pipe) as worker:
        worker.stdout.close()
        assert worker.stderr.read() == b""
    assert worker.returncode == 0
