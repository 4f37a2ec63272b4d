"""Lets a background job be abandoned in the middle of a long chunk."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from threading import Event

FLAG: ContextVar[Event | None] = ContextVar("cancelled", default=None)  # of the job that this thread is serving
# This is called again and again while the thread waits in `Pool.ask`. It raises if the answer is no longer wanted.
WHILE_WAITING: ContextVar[Callable[[], None]] = ContextVar("while waiting", default=lambda: None)


class Cancelled(BaseException):
    """Not an error, so no handler of errors may swallow it."""


def check() -> None:
    """Call this between the pieces of a long computation."""
    flag = FLAG.get()
    if flag and flag.is_set():
        raise Cancelled


def blocks(count: int, size: int, budget: int) -> Iterator[slice]:
    """Cut `count` items into slices that, at `size` for each item, come to about `budget`.

    This bounds the memory of a loop, and lets a cancelled job stop before each slice.
    """
    step = max(1, budget // max(1, size))
    for start in range(0, count, step):
        check()
        yield slice(start, min(start + step, count))
