"""One run in the background of a server. Its thread only waits: the pool's workers compute and save."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing
from typing import Any

from pfnviz.arrays import Arrays
from pfnviz.engine import memory
from pfnviz.engine.cancel import Cancelled
from pfnviz.engine.executors import Chunks, Results
from pfnviz.engine.pool import Pool
from pfnviz.engine.run import Run
from pfnviz.engine.schedule import Call, Line
from pfnviz.engine.store import Store, length
from pfnviz.engine.work import Done
from pfnviz.errors import InputError

_LOG = logging.getLogger(__name__)
_SUMMARY_BYTES = 1_000_000  # the figures of one summary, roughly; its tables count as a copy of small arrays

Drawable = Callable[[Done], bool]  # tells whether the work done so far gives a picture


class Job:
    """A run, with the way that it ended. Without `drawable`, only the finished run counts as a picture.

    `check_limits` raises if the run is too much work, as it may turn out to be when stored entries fail their recheck.
    """

    def __init__(
        self, run: Run, pool: Pool, drawable: Drawable | None = None, check_limits: Callable[[Run], None] | None = None
    ) -> None:
        self.run = run
        self.error: Exception | None = None
        self.summaries: dict[str, Any] = {}  # for its watchers to share
        self.ended = threading.Event()
        self.is_complete = False  # it has ended, with nothing missing
        self._cancelled = threading.Event()
        self._pool = pool
        self._drawable = drawable
        self._check_limits = check_limits
        tasks_left = [work.task for label, work in run.plan.items() if length(run.done[label]) < work.count]
        self._line = Line(is_sequential=any(getattr(task, "sequential", False) for task in tasks_left))
        self.array_bytes = 0
        self._hold_arrays()
        if run.finished:
            self._end()

    @property
    def size(self) -> int:
        """A rough number of bytes that the job holds, once it has ended."""
        tables = min(self.array_bytes, memory.LARGE_BYTES)
        return self.array_bytes + len(self.summaries) * (tables + _SUMMARY_BYTES)

    @property
    def is_light(self) -> bool:
        """Whether the server may summarize it: its arrays are small, and it holds no table or unknown object."""
        return self.run.storable and self.array_bytes <= memory.LARGE_BYTES

    @property
    def queue(self) -> tuple[int, int] | None:
        """The job's place, from 1, and the length of the queue; None while there is a worker for every job."""
        place, waiting = self._pool.place(self._line)
        return (place, waiting) if waiting > len(self._pool.workers) else None

    def carry_out(self) -> None:
        """Compute until the run is finished, fails or is cancelled. What has come in is saved in any case."""
        computer = _InPool(self._pool, self._line, self._cancelled)
        try:
            self.run.recheck(computer)
            if self._check_limits and self.run.holds_own_objects:
                self._check_limits(self.run)
            self._hold_arrays()
            self._look_for_picture()
            with closing(self.run.steps(computer)) as steps:
                for _ in steps:
                    self._hold_arrays()
                    self._look_for_picture()
        except Cancelled:
            pass
        except Exception as error:
            if not isinstance(error, InputError):
                _LOG.exception("A job failed.")
            self.error = error
        finally:
            self._end()

    def cancel(self) -> None:
        self._cancelled.set()
        self._pool.interrupt(self._line)

    def _hold_arrays(self) -> None:
        """Count the run's arrays against the server's memory. It raises if they do not fit."""
        self.array_bytes = sum(_bytes_held(arrays) for arrays in self.run.done.values())
        memory.hold(self, self.array_bytes)

    def _look_for_picture(self) -> None:
        if self._line.has_picture or not self._drawable:
            return
        done = dict(self.run.done)
        if self.is_light:
            self._line.has_picture = self._drawable(done)
        else:  # only a worker may summarize it, so this is a guess
            self._line.has_picture = all(map(length, done.values()))

    def _end(self) -> None:
        self.is_complete = self.run.finished
        self.ended.set()


class _InPool:
    """The `Computer` of one job."""

    saving_pause = 5.0  # so that saving never comes before the first picture

    def __init__(self, pool: Pool, line: Line, cancelled: threading.Event) -> None:
        self._pool = pool
        self._line = line
        self._cancelled = cancelled

    def map(self, chunks: Chunks) -> Results:
        calls = [Call(bundle, indices, bundle.seconds(len(indices))) for bundle, indices in chunks]
        return self._pool.results(self._line, calls, self._cancelled)

    def save(self, store: Store, entries: dict[str, Arrays]) -> str | None:
        call = Call(store.write_all, entries, seconds=0.0)
        try:
            (warning,) = self._pool.results(Line(is_saving=True), [call], cancelled=threading.Event())
        except InputError as error:  # the worker died
            return f"Results are not being saved. {error}"
        return warning


def _bytes_held(arrays: Arrays) -> int:
    """The first indices of a longer stored entry are a view, which keeps all of that entry alive."""
    return sum(getattr(values.base, "nbytes", values.nbytes) for values in arrays.values())
