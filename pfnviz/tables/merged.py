"""A sheet's merged cells. A workbook holds the value of each in its top left corner, and leaves the rest blank."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pfnviz.errors import InputError
from pfnviz.tables import layout
from pfnviz.tables.grid import BLANK, Grid
from pfnviz.tables.levels import spelling

_MOST_LAYERS = 2  # sound merged cells do not overlap, so they cover a sheet at most once


class Merge(NamedTuple):
    """The cells [top:bottom, left:right], counted from 0."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, eq=False)
class Sheet:
    """A sheet's `cells`, and the `merges` among them."""

    cells: Grid
    merges: Collection[Merge]

    def table(self, header: int | None, notes: list[str]) -> tuple[layout.Row, Grid]:
        """The columns' names, and the rows below them with every merged value in place."""
        rows = _first_rows(self.cells)  # as stored, so that a merged title is one cell
        if not self.merges:
            names, start = layout.find_header(rows, header, notes)
            return names, replace(self.cells, codes=self.cells.codes[start:])

        filled = _Filled(self.cells, self.merges)
        is_guessed = header is None
        names_row = layout.guess_header(rows)[0] if header is None else header
        while is_guessed and names_row and _heads_further_names(filled, rows, names_row - 1):
            names_row += 1
            header = names_row
        if 0 < names_row <= len(rows):
            rows = _with_complete_names(filled, rows, names_row - 1, notes)

        names, start = layout.find_header(rows, header, notes)
        while is_guessed and names and start < len(rows) and filled.runs_down[start - 1]:
            if any(rows[start]):
                notes.append(f"Left out, as a part of the header: {layout.excerpt(_joined(rows[start]))!r}.")
            start += 1
        return names, _without_banners(filled, start, notes)


class _Filled:
    """The `cells` with each merged value in all the rows and columns that it spans.

    A row or column without any value of its own only widens its neighbour, so it stays blank. For each row,

    `runs_down`     says whether one of its cells is merged with the next row's,
    `runs_across`   whether one of its values fills several columns, and
    `is_banner`     whether that value is its only one, as in a title, a subheading or a footnote.
    """

    def __init__(self, cells: Grid, merges: Collection[Merge]) -> None:
        values = cells.codes.copy(order="F")
        has_value = values != BLANK
        used_rows = has_value.any(axis=1)
        used_columns = has_value.any(axis=0)
        self.runs_down = np.zeros(len(values), bool)
        copies = np.zeros(len(values), int)  # in each row, the cells that repeat the one to their left

        cells_left = _MOST_LAYERS * values.size
        for top, left, bottom, right in sorted(merges):
            block = values[top:bottom, left:right]
            cells_left -= block.size
            if cells_left < 0:
                raise InputError("The sheet's merged cells overlap. Open the workbook in a spreadsheet, and save it.")
            if block.size == 0 or block[0, 0] == BLANK:
                continue
            columns = used_columns[left:right]
            block[used_rows[top:bottom, None] & columns] = block[0, 0]
            self.runs_down[top : bottom - 1] = True
            copies[top:bottom] += np.count_nonzero(columns) - 1

        self.cells = replace(cells, codes=values)
        self.runs_across = used_rows & (copies > 0)
        self.is_banner = self.runs_across & ((values != BLANK).sum(axis=1) - copies == 1)


def _first_rows(cells: Grid) -> list[layout.Row]:
    return [[spelling(value) for value in cells.values(row)] for row in cells.codes[: layout.SAMPLE_ROWS]]


def _heads_further_names(filled: _Filled, rows: list[layout.Row], index: int) -> bool:
    """Whether this row of names has one for a group of columns, whose own names stand in the next row."""
    if index + 1 >= len(rows) or not filled.runs_across[index]:
        return False
    return bool(filled.runs_down[index]) or layout.is_unlike_the_cells_below(rows, index + 1)


def _with_complete_names(filled: _Filled, rows: list[layout.Row], index: int, notes: list[str]) -> list[layout.Row]:
    """The rows with whole names in row `index`. A name that is blank or comes twice gets its group's name in front."""
    shown = _first_rows(filled.cells)
    rows = list(rows)
    names = shown[index]
    for above in reversed(range(index)):
        if not any(rows[above]):
            continue
        if not filled.runs_across[above] or filled.is_banner[above]:
            break
        counts = Counter(names)
        longer = [
            _joined([group, name]) if group != lower and (not name or counts[name] > 1) else name
            for group, lower, name in zip(shown[above], shown[above + 1], names, strict=True)
        ]
        if longer != names:
            notes.append(f"Names that are blank or come twice were completed from the merged cells of row {above + 1}.")
            names = longer
            rows[above] = [""] * len(names)
    rows[index] = names
    return rows


def _without_banners(filled: _Filled, start: int, notes: list[str]) -> Grid:
    """The rows from `start` on, but for subheadings and footnotes."""
    body = filled.cells.codes[start:]
    is_banner = filled.is_banner[start:]
    if is_banner.any():
        first = filled.cells.values(body[is_banner.argmax()])
        example = layout.excerpt(next(spelling(value) for value in first if value != ""))
        notes.append(f"Left out: {is_banner.sum():,} rows that hold only one merged cell, such as {example!r}.")
        body = body[~is_banner]
    return replace(filled.cells, codes=body)


def _joined(texts: layout.Row) -> str:
    return " ".join(text for text in texts if text)
