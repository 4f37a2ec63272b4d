"""How large a table may be."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pfnviz.errors import InputError

MEGABYTES = 100
LIMITS = {"bytes": MEGABYTES * 2**20, "rows": 1_000_000, "columns": 2000, "cells": 50_000_000}
XML_SHARE = 8  # a workbook's XML may be this many times the limit in bytes

_lower_limits: ContextVar[dict[str, int] | None] = ContextVar("lower limits", default=None)


@contextmanager
def at_most_cells(cells: int) -> Iterator[None]:
    """Within this, a table may have only so many cells, if that is below the usual limit."""
    token = _lower_limits.set({"cells": min(cells, LIMITS["cells"])})
    try:
        yield
    finally:
        _lower_limits.reset(token)


def allow(**sizes: float) -> bool:
    """Whether a table of so many bytes, rows or columns is within the limits."""
    return _first_exceeded(sizes) is None


def check(**sizes: float) -> None:
    """Refuse a table that has more bytes, rows or columns than the limits allow."""
    what = _first_exceeded(sizes)
    if what:
        limit = f"{MEGABYTES} MB, once unpacked" if what == "bytes" else f"{_limit(what):,} {what}"
        raise InputError(f"The table is over the limit of {limit}. Save a random sample, or fewer columns.")


def _first_exceeded(sizes: dict[str, float]) -> str | None:
    cells = sizes.get("rows", 0) * sizes.get("columns", 0)
    return next((what for what, size in {**sizes, "cells": cells}.items() if size > _limit(what)), None)


def _limit(what: str) -> int:
    return (_lower_limits.get() or {}).get(what, LIMITS[what])
