"""How much memory a server's worker may use, and how much of large results and tables the server itself holds."""

import gc
import os
import threading
from typing import Protocol
from weakref import WeakKeyDictionary, WeakSet

from pfnviz.engine import device
from pfnviz.errors import InputError, whole_number

VARIABLE = "PFNVIZ_WORKER_MB"
LARGE_BYTES = 5_000_000  # the server counts what it holds of more than this, and leaves its arithmetic to a worker
_WORKER_MEGABYTES = 1500
_WORKER_MEGABYTES_WITH_GPU = 6000  # whose libraries take much of it
_LEAST_MEGABYTES = 700  # a worker needs most of this for its libraries
_HELD_SHARE = 1 / 3  # of a worker's limit, as a worker must hold a copy, its libraries, and what it derives
_ORDINARY_BYTES = 50_000_000  # a holding of up to this size may also use the reserve
_RESERVE_SHARE = 0.4  # on top of the server's limit, so that those who fill it with large results shut out nobody else


class Cache(Protocol):
    def make_room(self) -> bool:
        """Let go of the large holdings that nobody is using, and tell whether there were any. Any thread may ask."""


_held: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_caches: WeakSet[Cache] = WeakSet()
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
    free = _free(owner)
    with_reserve = free + int(_RESERVE_SHARE * held_limit())
    return max(free, min(with_reserve, _ORDINARY_BYTES), LARGE_BYTES)


def hold(owner: object, size: int) -> None:
    """Count `size` bytes as taken for as long as `owner` lives, or raise `OutOfMemory`. A later size replaces it."""
    if size > LARGE_BYTES:
        check_room(size, owner)
        with _lock:
            _held[owner] = size


def add_cache(cache: Cache) -> None:
    """For as long as `cache` lives, ask it to make room whenever room is short."""
    with _lock:
        _caches.add(cache)


def check_room(size: int, owner: object = None) -> None:
    """Raise `OutOfMemory` unless that many bytes fit. The caches are emptied before the reserve is used."""
    has_let_go = size > _free(owner) and _empty_caches()
    if has_let_go or size > room(owner):
        gc.collect()  # an owner that nobody needs may live on in a cycle
    if size > room(owner):
        raise _no_room(size)


def _free(owner: object) -> int:
    """The server's limit, less what it holds for others. It is negative while the reserve is in use."""
    with _lock:
        taken = sum(size for other, size in _held.items() if other is not owner)
    return held_limit() - taken


def _empty_caches() -> bool:
    with _lock:
        caches = list(_caches)
    answers = [cache.make_room() for cache in caches]
    return any(answers)


def _no_room(size: int) -> OutOfMemory:
    """The error for a result of that many bytes, which the server cannot hold."""
    takes = f"This takes at least {size / 1e6:,.0f} MB"
    limit = f"the server holds at most {held_limit() / 1e6:,.0f} MB of large results and tables"
    if size > held_limit():
        return OutOfMemory(f"{takes}, and {limit}.")
    return OutOfMemory(f"{takes}, which is not free just now: {limit}, for all visitors together.")


def held_limit() -> int:
    """The most bytes of large results and tables that the server holds, for all visitors together."""
    return int(_HELD_SHARE * worker_limit())
