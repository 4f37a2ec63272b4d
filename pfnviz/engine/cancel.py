"""Lets a background job be abandoned in the middle of a long chunk."""

from contextvars import ContextVar
from threading import Event

FLAG: ContextVar[Event | None] = ContextVar("cancelled", default=None)  # of the job that this thread is serving


class Cancelled(BaseException):
    """Not an error, so no handler of errors may swallow it."""


def check() -> None:
    """Call this between the pieces of a long computation."""
    if (flag := FLAG.get()) and flag.is_set():
        raise Cancelled
