import time

import pytest

from pfnviz.engine.jobs import Jobs, TooMuchWork
from pfnviz.engine.run import Run, Work
from pfnviz.engine.store import Store, length
from tests.engine.tasks import CALLS, Squares

LONG = {"a": Work(Squares(1, pause=0.01), 3000)}
SHORT = {"a": Work(Squares(2, pause=0.01), 10)}


@pytest.fixture
def jobs(tmp_path):
    CALLS.clear()
    jobs = Jobs(Store(tmp_path), limit=5000)
    yield jobs
    for watcher in ("ann", "bob"):
        jobs.release(watcher)
    until(lambda: jobs._thread is None)


def until(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_two_visitors_share_one_job(jobs):
    job = jobs.watch("ann", SHORT)
    assert jobs.watch("bob", dict(SHORT)) is job
    jobs.release("ann")
    assert job.ended.wait(10)
    assert [(2, index) for index in range(10)] == CALLS


def test_new_settings_replace_the_visitors_job_and_keep_its_work(jobs, tmp_path):
    old = jobs.watch("ann", LONG)
    until(lambda: length(old.run.done["a"]) >= 3)  # partial results show while it runs
    assert jobs.watch("ann", SHORT).ended.wait(10)
    until(lambda: jobs._thread is None)
    assert not old.run.finished
    assert length(Run(LONG, Store(tmp_path)).done["a"]) == length(old.run.done["a"])


def test_a_long_job_does_not_starve_a_short_one(jobs):
    long = jobs.watch("ann", LONG)
    assert jobs.watch("bob", SHORT).ended.wait(10)
    assert not long.ended.is_set()


def test_the_job_of_a_visitor_who_left_is_dropped(tmp_path):
    jobs = Jobs(Store(tmp_path), limit=5000, lease=0.1)
    job = jobs.watch("ann", LONG)
    until(lambda: jobs._thread is None)
    assert not job.run.finished


def test_a_failure_ends_only_its_own_job(jobs):
    bad, good = jobs.watch("ann", {"a": Work(Squares(fail_at=1), 3)}), jobs.watch("bob", SHORT)
    assert good.ended.wait(10)
    assert (str(bad.error), good.error) == ("failed on purpose", None)


def test_too_much_work_is_refused_unless_it_is_stored(tmp_path):
    jobs = Jobs(Store(tmp_path), limit=5)
    with pytest.raises(TooMuchWork):
        jobs.watch("ann", SHORT)
    Run(SHORT, Store(tmp_path)).finish()
    assert jobs.watch("ann", SHORT).run.was_stored
