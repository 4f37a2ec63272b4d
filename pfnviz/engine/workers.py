"""What makes a server's calls: a process that has limits on its time and memory, or outside a server a thread.

`worker_main.py` is the program that the processes run, and describes the messages.

These are not the workers of loky or of Pebble, because the limit on memory may kill a worker at any moment, also while
it sends a large reply. Both libraries keep their pipes open in the server, so they do not get over that. With loky the
call never ends, and neither does the pool's shutdown. Pebble fails the call, and then answers no later one. Here the
pipe ends with its process. Besides, neither can ask a running call to stop, which spares the worker's imported torch,
neither can send a call to a chosen worker, and both copy every large array in the server.
"""

import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BufferedIOBase
from queue import Empty, SimpleQueue
from typing import Any, Protocol

import psutil

from pfnviz.engine import cancel, cores, memory, worker_main
from pfnviz.engine.parcels import Parcel
from pfnviz.engine.schedule import Call
from pfnviz.errors import InputError, Unavailable

CALL_SECONDS = 300  # of a core, for the calls of one turn
_CLOCK_FACTOR = 5  # a call that sleeps, or shares its core, may last this many times its limit on the clock
_LOOK_SECONDS = 0.05  # between looks at a call's memory and time, and at whether it is still wanted
_GRACE_SECONDS = 3  # for a call to stop when it is asked to, before its process is killed
_START_SECONDS = 300
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5)  # Windows has classes, and the others a niceness

_Reply = tuple[str, Any]


class OutOfTime(InputError):
    """A call has used all the time that its worker allows."""


class WorkerDied(InputError):
    """A worker's process ended during a call. Another try may succeed."""


class GaveWay(Exception):
    """A call was stopped so that others get a worker. It is to be made again."""


class Worker(Protocol):
    def prepare(self) -> None:
        """Wait until the worker can start a call at once."""

    def compute(self, calls: list[Call], cancelled: threading.Event, must_give_way: Callable[[], bool]) -> list[Any]:
        """The results of the calls. It may raise `Cancelled` once the flag is set, and `GaveWay` once it must."""


class ThreadWorker:
    """Computes in the thread that asks, without limits. It serves pages that have no visitors, as in `export-site`."""

    def prepare(self) -> None:
        pass

    def compute(self, calls: list[Call], cancelled: threading.Event, must_give_way: Callable[[], bool]) -> list[Any]:
        cancel.FLAG.set(cancelled)
        cancel.check()
        return [call.function(call.argument) for call in calls]


class ProcessWorker:
    """Computes in a process with one thread, which has imported the `modules`. If that dies, another takes its place.

    A turn may use `seconds` of a core, and the process may hold `memory.worker_limit()`. The server measures both
    from outside, which works on every system and whatever the call does.
    """

    def __init__(self, modules: Sequence[str] = (), *, seconds: float = CALL_SECONDS, is_urgent: bool = False) -> None:
        self._modules = modules
        self._seconds = seconds
        self._is_urgent = is_urgent  # otherwise it has a lower priority than the pages
        self._process: _Process | None = None
        self._closed = False

    def prepare(self) -> None:
        if not self._closed and not (self._process and self._process.is_alive):
            self._process = _Process(self._modules, self._is_urgent)
            self._process.wait_until_ready()

    def compute(
        self, calls: list[Call], cancelled: threading.Event, must_give_way: Callable[[], bool] = lambda: False
    ) -> list[Any]:
        try:
            parcel = Parcel.of([(call.function, call.argument) for call in calls])
        except Exception as error:  # an object refuses to be pickled with whatever error it likes
            raise _cannot_travel(repr(error)) from error
        self.prepare()
        if self._closed or self._process is None:
            raise cancel.Cancelled
        match self._process.ask(parcel, self._seconds, cancelled, must_give_way):
            case "results", results:
                return results
            case "refused", message:
                raise InputError(message)
            case "unavailable", message:
                raise Unavailable(message)
            case "cannot travel", message:
                raise _cannot_travel(message)
            case "too large", size:
                memory.check_room(size)  # it raises, unless room can be made
                return self.compute(calls, cancelled, must_give_way)
            case "failed", (message, trace):
                failure = RuntimeError(message)
                failure.add_note(trace)
                raise failure
        if cancelled.is_set() or self._closed:
            raise cancel.Cancelled
        raise WorkerDied("A worker process died, perhaps for lack of memory. Try again, or choose smaller sizes.")

    def close(self) -> None:
        """End the process for good. What it is computing counts as cancelled."""
        self._closed = True
        if self._process:
            self._process.kill()


def _cannot_travel(reason: str) -> InputError:
    return InputError(
        f"An object cannot be sent between the server and its workers: {reason}. If it is a predictor, "
        "offer it with `pfnviz serve --predictor NAME=module:object`, so that each worker imports it."
    )


class _Process:
    """A running `worker_main`, with a thread that takes in its replies."""

    def __init__(self, modules: Sequence[str], is_urgent: bool) -> None:
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-m", worker_main.__name__, *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=cores.worker_environment() | {"ARROW_DEFAULT_MEMORY_POOL": "system"},  # which gives memory back
        )
        assert self._popen.stdin
        self._requests = self._popen.stdin
        self._measured = psutil.Process(self._popen.pid)
        with suppress(psutil.NoSuchProcess):  # it has died at once, which its first call reports
            if not is_urgent and (psutil.WINDOWS or self._measured.nice() < _LOW_PRIORITY):
                self._measured.nice(_LOW_PRIORITY)
        self._replies: SimpleQueue[_Reply] = SimpleQueue()
        threading.Thread(target=self._listen, args=[self._popen.stdout], name="pfnviz-replies", daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._popen.poll() is None

    def wait_until_ready(self) -> None:
        """On Windows, the process that computes may be a child of the one that was started. It tells its own id."""
        with suppress(Empty, psutil.NoSuchProcess):
            kind, process_id = self._replies.get(timeout=_START_SECONDS)
            if kind == "ready":
                self._measured = psutil.Process(process_id)
                return
        self.kill()

    def ask(
        self, calls: Parcel, seconds: float, cancelled: threading.Event, must_give_way: Callable[[], bool]
    ) -> _Reply:
        """The reply to those calls, or ("died", None). If it raises instead, the calls have stopped."""
        try:
            core_at_start = self._core_seconds()
            self._send(Parcel.of((list(sys.path), memory.room())), calls)
            sent = time.monotonic()
            while not cancelled.is_set():
                if reply := self._look():
                    return reply
                if max(self._core_seconds() - core_at_start, (time.monotonic() - sent) / _CLOCK_FACTOR) > seconds:
                    self._stop()
                    raise OutOfTime(f"One step ran past its limit of {seconds:g} seconds. Choose smaller sizes.")
                if must_give_way():
                    self._stop()
                    raise GaveWay
            return self._stop()
        except psutil.NoSuchProcess:
            self.kill()
            return "died", None

    def kill(self) -> None:
        """End the process, and any that a plugin has started from it."""
        with suppress(psutil.NoSuchProcess):
            for process in [*self._measured.children(recursive=True), self._measured]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self._popen.kill()
        self._popen.wait()
        with suppress(OSError):
            self._requests.close()

    def _look(self) -> _Reply | None:
        """Wait a moment for the reply. A process that holds too much memory is killed."""
        with suppress(Empty):
            return self._replies.get(timeout=_LOOK_SECONDS)
        limit = memory.worker_limit()
        if self._measured.memory_info().rss > limit:
            self.kill()
            raise memory.OutOfMemory(f"This needs more than the {limit / 1e6:,.0f} MB that one worker may use.")
        return None

    def _stop(self) -> _Reply:
        """Ask the calls to stop, and kill the process if they do not."""
        self._send(Parcel.of(worker_main.CANCEL))
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline:
            if reply := self._look():
                return reply
        self.kill()
        return "died", None

    def _core_seconds(self) -> float:
        times = self._measured.cpu_times()
        return times.user + times.system

    def _send(self, *parcels: Parcel) -> None:
        with suppress(OSError, ValueError):  # the process has died, which `_listen` reports
            for parcel in parcels:
                parcel.write(self._requests)

    def _listen(self, replies: BufferedIOBase) -> None:
        with replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._replies.put(_opened(Parcel.read(replies)))
        self.kill()
        self._replies.put(("died", None))


def _opened(reply: Parcel) -> _Reply:
    try:
        return reply.open()
    except Exception as error:  # it runs the code of whatever is in the reply
        return "cannot travel", repr(error)
