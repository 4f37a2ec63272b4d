"""How much memory a server's worker may use, and how much of large results and tables the server itself holds."""

import gc
import os
import threading
from weakref import WeakKeyDictionary

from pfnviz.engine import device
from pfnviz.errors import InputError, whole_number

VARIABLE = "PFNVIZ_WORKER_MB"
LARGE_BYTES = 5_000_000  # the server leaves all arithmetic on more than this to a worker
_WORKER_MEGABYTES = 1500
_WORKER_MEGABYTES_WITH_GPU = 6000  # whose libraries take much of it
_LEAST_MEGABYTES = 700  # a worker needs most of this for its libraries
_HELD_SHARE = 1 / 3  # of a worker's limit, as a worker must hold a copy, its libraries, and what it derives
_ALWAYS_HELD_BYTES = 50_000_000  # so that those who fill the server with large results shut out nobody else

_held: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_lock = threading.Lock()


class OutOfMemory(InputError):
    """A computation or its result needs more memory than the server allows."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason} Choose smaller sizes or a smaller table. The operator can raise {VARIABLE}.")


def worker_limit() -> int:
    """The most bytes that one worker process may have in memory."""
    text = os.environ.get(VARIABLE)
    if not text:
        return 10**6 * (_WORKER_MEGABYTES if device.wanted() == "cpu" else _WORKER_MEGABYTES_WITH_GPU)
    try:
        megabytes = int(text)
    except ValueError:
        raise InputError(f"{VARIABLE} must be a whole number of megabytes, not {text!r}.") from None
    return 10**6 * whole_number(VARIABLE, megabytes, _LEAST_MEGABYTES)


def room(owner: object = None) -> int:
    """The most bytes that the server can hold for `owner`, beside what it holds for others."""
    with _lock:
        taken = sum(size for other, size in _held.items() if other is not owner)
    return max(_ALWAYS_HELD_BYTES, _held_limit() - taken)


def hold(owner: object, size: int) -> None:
    """Count `size` bytes as taken for as long as `owner` lives, or raise `OutOfMemory`. A later size replaces it."""
    if size > _ALWAYS_HELD_BYTES:
        check_room(size, owner)
        with _lock:
            _held[owner] = size


def check_room(size: int, owner: object = None) -> None:
    """Raise `OutOfMemory` unless that many bytes fit."""
    if size > room(owner):
        gc.collect()  # an owner that nobody needs may live on in a cycle
        if size > room(owner):
            raise no_room(size)


def no_room(size: int) -> OutOfMemory:
    """The error for a result of that many bytes, which the server cannot hold."""
    takes = f"This takes at least {size / 1e6:,.0f} MB"
    limit = f"the server holds at most {_held_limit() / 1e6:,.0f} MB of large results and tables"
    if size > _held_limit():
        return OutOfMemory(f"{takes}, and {limit}.")
    return OutOfMemory(f"{takes}, which is not free just now: {limit}, for all visitors together.")


def _held_limit() -> int:
    return int(_HELD_SHARE * worker_limit())
