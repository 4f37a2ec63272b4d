"""Background jobs for a server: shared between visitors, and dropped when nobody watches."""

import threading
import time
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from pfnviz.engine import cancel, memory, pool
from pfnviz.engine.job import Drawable, Job
from pfnviz.engine.keys import temporary_key
from pfnviz.engine.run import Run
from pfnviz.engine.sizes import stored_bytes, wanted_bytes
from pfnviz.engine.store import Store
from pfnviz.engine.work import Plan
from pfnviz.errors import InputError

MOST_JOBS = 256  # unfinished ones; a class of 60 with several each must fit
_KEPT_BYTES = 200_000_000
_LEAST_BYTES = 100_000  # that a finished job counts for, as it also holds its plan
_SWEEP_SECONDS = 1.0
_WAITING_SECONDS = 0.1


class TooMuchWork(InputError):
    """A plan is beyond the dashboard's limits. A command can still compute it."""

    def __init__(self, what: str, seconds: float, limit: float) -> None:
        needs = f"{what} needs about {seconds / 60:,.0f} minutes of one core"
        super().__init__(f"{needs}, and the dashboard's limit is {limit / 60:,.0f}.")


class _Lease(NamedTuple):
    """A watcher's hold on a job."""

    job_name: str
    ends: float  # on the monotonic clock


class Jobs:
    """The jobs that visitors watch. They compute in `pool.shared`, in the order that `schedule.py` describes.

    A watcher (a visitor's place on a page) watches one job at a time, and must ask again within `lease` seconds.
    A plan is refused if it needs more than `limit` seconds, or one index of it more than `step_limit`.
    Unwatched finished jobs stay in memory up to `kept_bytes` in all, unless they hold a user's object or table.

    The lock guards only the lists. Reading the store and estimating a plan happen outside it. Large stored results are
    read by a worker, and one at a time, so that visitors who ask for the same share one copy.
    """

    def __init__(
        self, store: Store, *, limit: float, step_limit: float, lease: float = 15.0, kept_bytes: int = _KEPT_BYTES
    ) -> None:
        self._store = store
        self._limit = limit
        self._step_limit = step_limit
        self._lease_seconds = lease
        self._kept_bytes = kept_bytes
        self._lock = threading.Lock()
        self._reading_large = threading.Lock()
        self._jobs: OrderedDict[str, Job] = OrderedDict()  # least recently asked for first
        self._running: dict[Job, str] = {}  # with their names; a dropped job is here until it has saved its work
        self._watchers: dict[Hashable, _Lease] = {}
        self._sweeping = False
        memory.add_cache(self)

    @property
    def idle(self) -> bool:
        return not self._running

    def watch(
        self, watcher: Hashable, plan: Plan, *, after: Run | None = None, drawable: Drawable | None = None
    ) -> Job:
        """The job for `plan`, started if need be. It replaces whatever `watcher` watched before.

        A new job starts from the store, or from `after`, an earlier run of the same plan. It comes before the
        refinement of other jobs until it is `drawable`.
        """
        name = temporary_key([(repr(label), work.task, work.count) for label, work in plan.items()])
        with self._lock:
            last_lease = self._watchers.get(watcher)
            just_arrived = last_lease is None or last_lease.job_name != name
            self._renew(watcher, name)
            if just_arrived:
                self._prune()
            known = self._jobs.get(name)
            if known and not (just_arrived and _needs_new_start(known)):
                self._jobs.move_to_end(name)
                return known
            if not known:
                after = after or self._run_being_saved(name)

        begin = partial(self._begin, watcher, name, replaced=known, drawable=drawable)
        if after:
            return begin(after.continuation())
        if stored_bytes(plan, self._store) <= memory.LARGE_BYTES:
            return begin(Run(plan, self._store))
        with _taking_turns(self._reading_large):
            with self._lock:
                rival = self._rival(watcher, name, known)
            if rival:
                return rival
            memory.check_room(wanted_bytes(plan, self._store))
            return begin(pool.shared.ask(partial(Run, plan, self._store)))

    def renew(self, watcher: Hashable, job: Job) -> bool:
        """Go on watching `job`, which is quicker than to `watch` its plan. False if the watcher has lost that job."""
        with self._lock:
            lease = self._watchers.get(watcher)
            if lease is None or self._jobs.get(lease.job_name) is not job:
                return False
            self._renew(watcher, lease.job_name)
            return True

    def keep(self, watcher: Hashable) -> None:
        """Renew the watcher's lease, whatever it watches."""
        with self._lock:
            if lease := self._watchers.get(watcher):
                self._renew(watcher, lease.job_name)

    def release(self, watcher: Hashable) -> None:
        """Stop watching. The job goes on only if someone else watches it."""
        with self._lock:
            if self._watchers.pop(watcher, None):
                self._prune()

    def make_room(self) -> bool:
        """Drop the large jobs that nobody watches, and tell whether there were any. The store has their results."""
        with self._lock:
            self._prune()
            watched = {lease.job_name for lease in self._watchers.values()}
            large = {name for name, job in self._jobs.items() if job.array_bytes > memory.LARGE_BYTES}
            for name in large - watched:
                del self._jobs[name]
        return bool(large - watched)

    def _begin(self, watcher: Hashable, name: str, run: Run, *, replaced: Job | None, drawable: Drawable | None) -> Job:
        self._check_limits(run)
        job = Job(run, pool.shared, drawable, self._check_limits)
        with self._lock:
            if rival := self._rival(watcher, name, replaced):
                return rival
            self._admit(name, job)
        if not job.ended.is_set():
            self._start(job)
        return job

    def _rival(self, watcher: Hashable, name: str, replaced: Job | None) -> Job | None:
        """Renew the watcher's lease, and return the job of that name if another visitor has started it meanwhile."""
        self._renew(watcher, name)
        job = self._jobs.get(name)
        return None if job is replaced else job

    def _renew(self, watcher: Hashable, name: str) -> None:
        self._watchers[watcher] = _Lease(name, time.monotonic() + self._lease_seconds)

    def _run_being_saved(self, name: str) -> Run | None:
        """The run of a job that was just dropped, whose work the store may not hold yet."""
        return next((job.run for job, its_name in self._running.items() if its_name == name), None)

    def _check_limits(self, run: Run) -> None:
        seconds_left = run.seconds_left
        if seconds_left > self._limit:
            raise TooMuchWork("This", seconds_left, self._limit)
        longest_step = max((work.task.seconds(1) for work in run.unfinished), default=0)
        if longest_step > self._step_limit:
            raise TooMuchWork("One data set of this", longest_step, self._step_limit)

    def _admit(self, name: str, job: Job) -> None:
        if not job.ended.is_set():
            if sum(not other.ended.is_set() for other in self._jobs.values()) >= MOST_JOBS:
                raise InputError(f"The server is busy with {MOST_JOBS} computations. Reload in a minute.")
            self._running[job] = name
        self._jobs[name] = job
        self._jobs.move_to_end(name)

    def _start(self, job: Job) -> None:
        threading.Thread(target=self._carry_out, args=[job], name="pfnviz-job", daemon=True).start()
        with self._lock:
            was_sweeping = self._sweeping
            self._sweeping = True
        if not was_sweeping:
            threading.Thread(target=self._sweep, name="pfnviz-sweep", daemon=True).start()

    def _carry_out(self, job: Job) -> None:
        try:
            job.carry_out()
        finally:
            with self._lock:
                del self._running[job]

    def _sweep(self) -> None:
        """A thread's life: drop the jobs of visitors who have left, until no job runs."""
        while True:
            time.sleep(min(_SWEEP_SECONDS, self._lease_seconds))
            with self._lock:
                self._prune()
                if not self._running:
                    self._sweeping = False
                    return

    def _prune(self) -> None:
        """End the leases that have run out. Drop the unwatched jobs, except the latest that are worth keeping.

        Jobs that came from the store are kept first. They are what pages open on, while a new setting seldom returns.
        """
        now = time.monotonic()
        self._watchers = {watcher: lease for watcher, lease in self._watchers.items() if lease.ends > now}
        watched = {lease.job_name for lease in self._watchers.values()}
        unwatched = [name for name in reversed(self._jobs) if name not in watched]
        unwatched.sort(key=lambda name: not self._jobs[name].run.was_stored)
        room = self._kept_bytes
        for name in unwatched:
            job = self._jobs[name]
            size = max(job.size, _LEAST_BYTES)
            is_built_in = job.run.storable and not job.run.holds_own_objects
            if job.is_complete and is_built_in and size <= room:
                room -= size
            else:
                del self._jobs[name]
                job.cancel()


@contextmanager
def _taking_turns(lock: threading.Lock) -> Iterator[None]:
    """Hold the lock. A visitor who leaves stops waiting for it."""
    while not lock.acquire(timeout=_WAITING_SECONDS):
        cancel.WHILE_WAITING.get()()
    try:
        yield
    finally:
        lock.release()


def _needs_new_start(job: Job) -> bool:
    """For a new watcher, a failed job gets another try, and a user's object another recheck, as it may have changed."""
    return job.error is not None or (job.is_complete and job.run.holds_own_objects)
