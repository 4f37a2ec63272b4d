"""A sheet from its blocks of cells, in time and memory that follow the filled ones."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from pfnviz.arrays import Integers
from pfnviz.errors import InputError
from pfnviz.tables import layout, limits
from pfnviz.tables.books import Block
from pfnviz.tables.grid import BLANK, Coder, Codes
from pfnviz.tables.merged import Merge, Sheet

_FREE_CELLS = 1_000_000  # this many cells are always cheap enough
_USUAL_BLANKS_PER_CELL = 12  # a sheet with more loses its blank rows and columns at once
_MOST_BLANKS_PER_CELL = 100  # even without those


class _Filled(NamedTuple):
    """The `codes` of those `rows` and `columns` of a block that have a value."""

    rows: Integers
    columns: Integers
    codes: Codes


def assemble(name: str, blocks: Iterable[Block], merges: Collection[Merge]) -> Sheet:
    """The sheet from A1 to its furthest cell. If that is far from the others, blank rows and columns are left out.

    Early blank rows always stay, so that the header keeps its number.
    """
    coder = Coder()
    parts = []
    height = width = values = cells = 0
    for block in blocks:
        codes = coder.encode(block.rows)
        rows = np.flatnonzero(codes.any(axis=1))
        columns = np.flatnonzero(codes.any(axis=0))
        parts.append(_Filled(block.top + rows, block.left + columns, codes[np.ix_(rows, columns)]))
        height = max(height, block.top + codes.shape[0])
        width = max(width, block.left + codes.shape[1])
        values += int(np.count_nonzero(codes))
        cells += len(rows) * len(columns)
        _check_density(name, cells, values)

    is_compact = height * width <= _FREE_CELLS + _USUAL_BLANKS_PER_CELL * values and width <= limits.LIMITS["columns"]
    rows = np.arange(height if is_compact else min(height, layout.SAMPLE_ROWS))
    columns = np.arange(width if is_compact else 0)
    rows = np.unique(np.concatenate([rows, *(part.rows for part in parts)]))
    columns = np.unique(np.concatenate([columns, *(part.columns for part in parts)]))
    limits.check(rows=max(len(rows) - layout.SAMPLE_ROWS, 0), columns=len(columns))
    _check_density(name, len(rows) * len(columns), values)

    codes = np.full((len(rows), len(columns)), BLANK, np.int32, order="F")
    for part in parts:
        codes[np.ix_(rows.searchsorted(part.rows), columns.searchsorted(part.columns))] = part.codes
    return Sheet(coder.grid(codes, columns), {_among(merge, rows, columns) for merge in merges})


def _check_density(name: str, cells: int, values: int) -> None:
    if cells > _FREE_CELLS + _MOST_BLANKS_PER_CELL * values:
        raise InputError(f"The cells of the sheet {name!r} are too scattered. Copy the table to a new workbook.")


def _among(merge: Merge, rows: Integers, columns: Integers) -> Merge:
    """The merged cell, counted among the `rows` and `columns` that were kept."""
    top, bottom = rows.searchsorted([merge.top, merge.bottom]).tolist()
    left, right = columns.searchsorted([merge.left, merge.right]).tolist()
    return Merge(top, left, bottom, right)
