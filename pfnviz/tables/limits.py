"""How large a table may be."""

from pfnviz.errors import InputError

MEGABYTES = 100
LIMITS = {"bytes": MEGABYTES * 2**20, "rows": 1_000_000, "columns": 2000, "cells": 50_000_000}


def check(**sizes: float) -> None:
    """Refuse a table that has more bytes, rows or columns than the limits allow."""
    sizes["cells"] = sizes.get("rows", 0) * sizes.get("columns", 0)
    for what, size in sizes.items():
        if size > LIMITS[what]:
            limit = f"{MEGABYTES} MB, once unpacked" if what == "bytes" else f"{LIMITS[what]:,} {what}"
            raise InputError(f"The table is over the limit of {limit}. Save a random sample, or fewer columns.")
