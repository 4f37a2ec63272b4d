"""What pages draw from a job. Figures are the dearest thing that a page makes, so all readers share them.

The server's process summarizes only what is light. If a result is large, or rests on a reader's table or an unknown
plugin, a worker makes its outcome and its files. Workers import this module, so it must not import Streamlit.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property, partial
from typing import Any, TypeVar

from pfnviz.engine import memory, pool
from pfnviz.engine.job import Job
from pfnviz.engine.parcels import Parcel
from pfnviz.engine.run import Run
from pfnviz.engine.store import length
from pfnviz.engine.work import Done
from pfnviz.errors import InputError
from pfnviz.lessons.outcome import Outcome, Setup
from pfnviz.reports import exports
from pfnviz.studies.base import Study, StudyResult

T = TypeVar("T")

FINISHED = ("stored", "computed live")  # of the statuses; the others are "partial", "outdated" and "preview"

_KEPT_BYTES = 150_000_000  # of finished summaries
_SETUP_BYTES = 500_000  # an allowance for each one's address, and for what its study has worked out and holds on to
_MOST_FOR_A_JOB = 8  # summaries; setups that differ only in what they show share a job
_LEAST_PAUSE = 0.8  # seconds between two summaries of a running job; a little less than between a page's redraws
_PAUSE_FOR_EACH_JOB = 1.0  # in the queue, so that a busy server refreshes one partial result a second in all
_PAUSE_FOR_EACH_BYTE = 2e-7  # so that drawing a large result leaves the workers time to go on with it

# Making a figure holds Python's global lock. Many at once would finish no sooner, and would starve the stored pages.
_ONE_AT_A_TIME = threading.Lock()


class Summary:
    """The work that a job has done on a setup so far. Its `outcome` is None while that is too little."""

    def __init__(self, setup: Setup, job: Job) -> None:
        self.setup = setup
        self.status = _status_of(job.run)  # before the work is read, which may finish in between
        self.done = dict(job.run.done)
        self.indices = _indices(self.done)
        self.made = time.monotonic()
        self.is_light = job.is_light
        self.size = job.array_bytes + (0 if self.is_light else Parcel.of(setup.study).size)
        self._job = None if self.is_light else job  # whose arrays count against the server's memory while it lives
        self.outcome = self._make_outcome()

    def _make_outcome(self) -> Outcome | None:
        make = partial(self.setup.outcome, self.done, self.status in FINISHED)
        if not self.is_light:
            return pool.shared.ask(make, size=self.size)
        with nullcontext() if self.status == "stored" else _ONE_AT_A_TIME:
            return make()

    @cached_property
    def result(self) -> StudyResult | None:
        """The result in this process, for a drag, which cannot wait in the workers' queue. None if it is large."""
        return self.setup.study.summarize(self.done) if self.size <= memory.LARGE_BYTES else None

    def derive(self, function: Callable[[Any], T]) -> T:
        """Return `function(result)`, such as a file to download."""
        if self.is_light:
            return function(self.result)
        return pool.shared.ask(partial(_derive, function, self.setup.study, self.done), size=self.size)

    def figure_csv(self, name: str, *, is_partial: bool) -> str:
        """Return the data of the figure of that `name`."""
        return self.derive(partial(_figure_csv, self.setup, name, is_partial))


def _figure_csv(setup: Setup, name: str, is_partial: bool, result: StudyResult) -> str:
    table = setup.figure_table(result, name)
    return exports.to_csv(table.assign(partial=True) if is_partial else table)


def _derive(function: Callable[[Any], T], study: Study, done: Done) -> T:
    return function(study.summarize(done))


class _Kept:
    """The light, finished summaries that were last asked for. A page that finds its own here needs no job."""

    def __init__(self) -> None:
        self._summaries: OrderedDict[str, tuple[Summary, int]] = OrderedDict()  # with their bytes, the oldest first
        self._lock = threading.Lock()

    def get(self, setup: Setup) -> Summary | None:
        with self._lock:
            if setup.key not in self._summaries:
                return None
            self._summaries.move_to_end(setup.key)
            return self._summaries[setup.key][0]

    def add(self, summary: Summary) -> None:
        arrays = 2 * summary.size  # the result of a drag may copy them
        size = arrays + Parcel.of(summary.outcome).size + _SETUP_BYTES
        with self._lock:
            self._summaries[summary.setup.key] = (summary, size)
            while sum(size for _, size in self._summaries.values()) > _KEPT_BYTES:
                self._summaries.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._summaries.clear()


kept = _Kept()


def drawable(study: Study, done: Done) -> bool:
    """Tell whether the page has something to show for that work. An error is something to show."""
    try:
        return study.summarize(done) is not None
    except InputError:
        return True


def so_far(setup: Setup, job: Job, *, will_redraw: bool) -> Summary:
    """Summarize what the job has done. If the page `will_redraw`, a recent summary of less work may do for now."""
    last: Summary | None = job.summaries.get(setup.key)
    if last:
        is_current = last.indices == _indices(dict(job.run.done)) and last.status == _status_of(job.run)
        may_lag = will_redraw and not job.run.finished and last.outcome is not None
        if is_current or (may_lag and time.monotonic() - last.made < _pause(job)):
            return last
    summary = Summary(setup, job)
    if summary.is_light and summary.status in FINISHED and not job.run.warning:
        kept.add(summary)
        job.summaries.pop(setup.key, None)
        return summary
    if last is None and len(job.summaries) >= _MOST_FOR_A_JOB:
        job.summaries.clear()
    job.summaries[setup.key] = summary
    return summary


def _indices(done: Done) -> int:
    return sum(map(length, done.values()))


def _status_of(run: Run) -> str:
    if run.was_stored:
        return "stored"
    return "computed live" if run.finished else "partial"


def _pause(job: Job) -> float:
    _, waiting = job.queue or (0, 0)
    return max(_LEAST_PAUSE, _PAUSE_FOR_EACH_JOB * waiting, _PAUSE_FOR_EACH_BYTE * job.array_bytes)
