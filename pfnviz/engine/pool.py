"""A server's workers, each with a thread that feeds it by the rules of `schedule.py`.

The server's own process only draws. All work whose cost a visitor can raise goes to one of two pools:

`shared`  makes the calls of every job, and those for which a page waits, such as reading an upload.
`quick`   makes the calls that follow a visitor's hand. It allows each a second, so that none waits long for another.
"""

import math
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from operator import call
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from pfnviz.engine import cancel
from pfnviz.engine.schedule import Call, Line, Schedule, Turn
from pfnviz.engine.workers import GaveWay, ProcessWorker, ThreadWorker, Worker
from pfnviz.errors import InputError

QUICK_SECONDS = 1  # of a core, for a call in the quick pool
_QUICK_PATIENCE_SECONDS = 2  # for a quick worker to be free
_LOOK_AGAIN_SECONDS = 0.5  # for a worker that may take nothing now, as turns become long by lasting
_WAITING_SECONDS = 0.1  # between looks at whether the visitor still waits
_SECONDS_PER_BYTE = 2e-8  # a guess at the time of arithmetic on arrays or a table

T = TypeVar("T")


class Busy(InputError):
    """No worker was free in time."""


@dataclass
class _Order:
    """The calls that a line has queued. Each turn's `first` comes back with its results or its error."""

    cancelled: threading.Event
    replies: SimpleQueue[tuple[int, list[Any] | BaseException]] = field(default_factory=SimpleQueue)


class Pool:
    """Workers that many jobs share. Its lock is held only to choose a turn, and never while anything is computed.

    `ask` raises `Busy` if no worker has taken its call after `patience` seconds.
    """

    def __init__(self, workers: Sequence[Worker], patience: float = math.inf) -> None:
        self.workers = workers
        self._patience = patience
        self._schedule = Schedule(len(workers))
        self._changed = threading.Condition()
        self._orders: dict[Line, _Order] = {}
        self._fed: set[int] = set()  # the workers that have a thread now

    def results(
        self,
        line: Line,
        calls: list[Call],
        cancelled: threading.Event,
        while_waiting: Callable[[], None] | None = None,
    ) -> Generator[Any, None, None]:
        """The result of each call, in order. To end this early from another thread, set `cancelled` and `interrupt`.

        Calls that had to give way are queued again.
        """
        given = 0
        while given < len(calls):
            replies = self._replies(line, calls[given:], _Order(cancelled), while_waiting)
            with suppress(GaveWay), closing(replies):
                for reply in replies:
                    given += len(reply)
                    yield from reply

    def ask(self, function: Callable[[], T], *, size: int = 0) -> T:
        """Return `function()` from a worker. The call is stopped if `cancel.WHILE_WAITING` raises meanwhile.

        The `size` of its input, in bytes, only sets its place in the queue.
        """
        line = Line()
        cancelled = threading.Event()
        deadline = time.monotonic() + self._patience

        def while_waiting() -> None:
            cancel.WHILE_WAITING.get()()
            if not line.calls_taken and time.monotonic() > deadline:
                raise Busy("The server is busy. Try again in a moment.")

        try:
            (result,) = self.results(line, [Call(call, function, size * _SECONDS_PER_BYTE)], cancelled, while_waiting)
        finally:
            cancelled.set()
        return result

    def interrupt(self, line: Line) -> None:
        """Wake the thread that waits for the line's results, so that it sees its flag."""
        with self._changed:
            if line in self._orders:
                self._orders[line].replies.put((-1, []))

    def place(self, line: Line) -> tuple[int, int]:
        """The line's place in the queue, from 1, and the length of the queue."""
        with self._changed:
            return self._schedule.place(line)

    def start(self) -> list[threading.Thread]:
        """Have every worker made ready. If no call is queued, each of the new threads ends when its worker is."""
        with self._changed:
            unfed = set(range(len(self.workers))) - self._fed
            self._fed |= unfed
        threads = [
            threading.Thread(target=self._feed, args=[number], name="pfnviz-worker", daemon=True)
            for number in sorted(unfed)
        ]
        for thread in threads:
            thread.start()
        return threads

    def _replies(
        self, line: Line, calls: list[Call], order: _Order, while_waiting: Callable[[], None] | None
    ) -> Generator[list[Any], None, None]:
        """Queue the calls, and yield the results of one turn after another."""
        with self._changed:
            self._orders[line] = order
            self._schedule.add(line, calls)
            self._changed.notify_all()
        early: dict[int, list[Any] | BaseException] = {}
        given = 0
        try:
            self.start()
            while given < len(calls):
                while given not in early:
                    if order.cancelled.is_set():
                        raise cancel.Cancelled
                    early.update([_next_reply(order, while_waiting)])
                reply = early.pop(given)
                if isinstance(reply, BaseException):
                    raise reply
                given += len(reply)
                yield reply
        finally:
            with self._changed:
                self._schedule.remove(line)
                del self._orders[line]

    def _feed(self, number: int) -> None:
        """A thread's life: give that worker one turn after another, until no line is left.

        A worker whose process was killed gets no turn until the next has started, so the others serve meanwhile.
        """
        while True:
            with suppress(OSError):  # no process can be started, which the next call reports
                self.workers[number].prepare()
            if not self._serve(number):
                return

    def _serve(self, number: int) -> bool:
        """Give that worker its next turn. False if no line is left."""
        started = self._next_turn(number)
        if started is None:
            return False
        turn, order = started
        reply: list[Any] | BaseException
        try:
            reply = self.workers[number].compute(turn.calls, order.cancelled, partial(self._must_give_way, number))
        except BaseException as error:  # it is raised again in the thread that waits
            reply = error
        with self._changed:
            self._schedule.end_turn(number, gave_way=isinstance(reply, GaveWay))
            if isinstance(reply, BaseException) and self._orders.get(turn.line) is order:
                turn.line.waiting.clear()
            self._changed.notify_all()
        order.replies.put((turn.first, reply))
        return True

    def _next_turn(self, number: int) -> tuple[Turn, _Order] | None:
        with self._changed:
            while self._schedule.lines:
                if turn := self._schedule.start_turn(number):
                    return turn, self._orders[turn.line]
                self._changed.wait(_LOOK_AGAIN_SECONDS)
            self._fed.remove(number)
            return None

    def _must_give_way(self, number: int) -> bool:
        with self._changed:
            return self._schedule.must_give_way(number)


def _next_reply(order: _Order, while_waiting: Callable[[], None] | None) -> tuple[int, list[Any] | BaseException]:
    while while_waiting:
        try:
            return order.replies.get(timeout=_WAITING_SECONDS)
        except Empty:
            while_waiting()
    return order.replies.get()


# A server puts processes in the place of these threads.
shared = Pool([ThreadWorker(), ThreadWorker()])
quick = Pool([ThreadWorker()])


@contextmanager
def of_processes(count: int, modules: Sequence[str] = ()) -> Iterator[None]:
    """Within this, `shared` has that many worker processes, and `quick` half as many. Each imports the `modules`."""
    global shared, quick
    before = shared, quick
    workers = [ProcessWorker(modules) for _ in range(count)]
    quick_workers = [ProcessWorker(modules, seconds=QUICK_SECONDS, is_urgent=True) for _ in range(max(1, count // 2))]
    shared = Pool(workers)
    quick = Pool(quick_workers, patience=_QUICK_PATIENCE_SECONDS)
    try:
        yield
    finally:
        shared, quick = before
        for worker in (*workers, *quick_workers):
            worker.close()
