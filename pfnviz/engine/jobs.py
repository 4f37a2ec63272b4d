"""Background jobs for a server: shared between visitors, and dropped when nobody watches."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable
from uuid import uuid4

from pfnviz.engine.keys import key
from pfnviz.engine.run import Plan, Run
from pfnviz.engine.store import Store
from pfnviz.errors import InputError

_LOG = logging.getLogger(__name__)


class TooMuchWork(InputError):
    def __init__(self, seconds: float, limit: float) -> None:
        super().__init__(
            f"This needs about {seconds / 60:,.0f} minutes of one core, and the dashboard's limit is {limit / 60:,.0f}."
        )


class Job:
    """A run, with the way that it ended."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.error: Exception | None = None
        self.ended = threading.Event()
        self._steps = run.steps()
        if run.finished:
            self.ended.set()

    def advance(self) -> None:
        try:
            next(self._steps)
        except StopIteration:
            self.ended.set()
        except Exception as error:
            if not isinstance(error, InputError):
                _LOG.exception("A job failed.")
            self.error = error
            self.ended.set()

    def close(self) -> None:
        """Stop for good, saving what is done."""
        self._steps.close()


class Jobs:
    """One thread gives each watched job a chunk in turn, so a long job never starves a short one.

    A watcher (a visitor's place on a page) watches one job at a time, and must ask again within
    `lease` seconds. Up to `keep` unwatched finished jobs stay in memory.
    """

    def __init__(self, store: Store, *, limit: float, lease: float = 15.0, keep: int = 32) -> None:
        self._store, self._limit, self._lease, self._keep = store, limit, lease, keep
        self._lock = threading.Lock()
        self._jobs: OrderedDict[str, Job] = OrderedDict()  # longest unserved first
        self._watchers: dict[Hashable, tuple[str, float]] = {}  # job name and end of the lease
        self._thread: threading.Thread | None = None

    def watch(self, watcher: Hashable, plan: Plan) -> Job:
        """The job for `plan`, started if need be. It replaces whatever `watcher` watched before."""
        name = key([(label, work.task, work.count) for label, work in plan.items()]) or uuid4().hex
        with self._lock:
            self._watchers.pop(watcher, None)
            if name not in self._jobs:
                run = Run(plan, self._store)
                if run.seconds_left > self._limit:
                    raise TooMuchWork(run.seconds_left, self._limit)
                self._jobs[name] = Job(run)
                self._jobs.move_to_end(name, last=run.finished)  # new work goes first
            self._watchers[watcher] = (name, time.monotonic() + self._lease)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="pfnviz-jobs", daemon=True)
                self._thread.start()
            return self._jobs[name]

    def release(self, watcher: Hashable) -> None:
        """Stop watching. The job goes on only if someone else watches it."""
        with self._lock:
            self._watchers.pop(watcher, None)

    def _serve(self) -> None:
        while True:
            with self._lock:
                dropped = self._prune()
                name = next((name for name, job in self._jobs.items() if not job.ended.is_set()), None)
                if name is None:
                    self._thread = job = None
                else:
                    job = self._jobs[name]
                    self._jobs.move_to_end(name)
            for old in dropped:
                old.close()
            if job is None:
                return
            job.advance()

    def _prune(self) -> list[Job]:
        now = time.monotonic()
        self._watchers = {watcher: lease for watcher, lease in self._watchers.items() if lease[1] > now}
        watched = {name for name, _ in self._watchers.values()}
        idle = [name for name in self._jobs if name not in watched]
        kept = [name for name in idle if self._jobs[name].run.finished][::-1][: self._keep]
        return [self._jobs.pop(name) for name in idle if name not in kept]
