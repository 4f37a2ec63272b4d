"""The XML of a workbook's sheet, cut into pieces of whole rows, and what can be told from it without parsing it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import IO

import numpy as np

from pfnviz.arrays import Integers
from pfnviz.errors import InputError
from pfnviz.tables import layout, limits
from pfnviz.tables.merged import Merge

_FREE_CELLS = 250_000  # a block of this many cells is always cheap enough
_CELLS_PER_TAG = 4  # beyond that, how many cells of a block each tag of the XML pays for
_LETTERS = 26

_ROWS_START = re.compile(rb"<((?:[\w.-]+:)?)sheetData[^>]*>")  # with the prefix that all the tags have
_ROW_NUMBER = rb"""\s(?:[^>]*\s)?r=["'](\d+)"""
_FORMULA_WITHOUT_VALUE = rb'<c r="([A-Z]+)\d+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
_MERGED_RANGE = rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)"""
_SHARED_TEXT = rb"""t=["']s["'][^<]*<[\w.:-]*v>\s*(\d+)"""


@dataclass(frozen=True)
class Piece:
    """Whole rows of a sheet. A row or cell has a reference such as r="AB12", or else follows the one before it."""

    xml: bytes
    prefix: bytes  # of each tag's name
    rows_above: int

    @property
    def _row_start(self) -> bytes:
        return b"<%brow" % self.prefix

    @property
    def _row_end(self) -> bytes:
        return b"</%brow>" % self.prefix

    @property
    def last_row(self) -> int:
        """The number of the last row, from 1."""
        numbered = re.compile(re.escape(self._row_start) + _ROW_NUMBER)
        start = self.xml.rfind(self._row_start)
        last = numbered.match(self.xml, max(start, 0))
        if last:
            return int(last[1])
        for found in numbered.finditer(self.xml):
            last = found
        if last:
            return int(last[1]) + self.xml.count(self._row_start, last.end())
        return self.rows_above + self.xml.count(self._row_start)

    @property
    def values(self) -> int:
        """How many cells have a value."""
        return self.xml.count(b"</%bv>" % self.prefix) + self.xml.count(b"</%bis>" % self.prefix)

    def filled_rows(self) -> list[bytes]:
        """The XML of each row that has a value, stored as <v> or as <is>."""
        return [row for row in self.xml.split(self._row_end) if b"v>" in row or b"is>" in row]

    @property
    def ends_sheet(self) -> bool:
        return not self.xml.endswith(self._row_end)

    def cut_at(self, position: int) -> tuple["Piece", "Piece"]:
        above = Piece(self.xml[:position], self.prefix, self.rows_above)
        return above, Piece(self.xml[position:], self.prefix, above.last_row)

    def first_rows(self) -> Iterator["Piece"]:
        """Each of the rows that are among the sheet's first, by which its layout is judged."""
        rows_above = self.rows_above
        for xml in self.xml.split(self._row_end, maxsplit=layout.SAMPLE_ROWS)[: layout.SAMPLE_ROWS]:
            row = Piece(xml, self.prefix, rows_above)
            rows_above = row.last_row
            if rows_above > layout.SAMPLE_ROWS:
                return
            yield row

    def compact_parts(self) -> Iterator["Piece"]:
        """The rows with values, in parts of which each can be held as one block. A far cell gets a small part."""
        if b"v>" not in self.xml and b"is>" not in self.xml:
            return
        if self._is_compact():
            yield self
            return
        last_start = self.xml.rfind(self._row_start)
        if last_start <= self.xml.find(self._row_start):
            raise InputError("A row of the sheet has cells that belong to other rows. Open the workbook, and save it.")
        middle = self.xml.find(self._row_start, len(self.xml) // 2)
        for part in self.cut_at(last_start if middle <= self.xml.find(self._row_start) else middle):
            yield from part.compact_parts()

    def _is_compact(self) -> bool:
        """Whether the block between the furthest cells is in proportion to the XML."""
        tags_by_row = [row.count(b"<") for row in self.xml.split(self._row_start)]
        letters = set(re.findall(rb"""r=(?<=\sr=)["']([A-Za-z]{2,})\d""", self.xml))  # columns beyond Z
        width = max([_LETTERS, *map(_column_number, letters), *tags_by_row])
        numbers = [int(digits) for digits in set(re.findall(rb"""r=(?<=\sr=)["'][A-Za-z]*(\d+)""", self.xml))]
        if not re.match(re.escape(self._row_start) + _ROW_NUMBER, self.xml[self.xml.find(self._row_start) :]):
            numbers.append(self.rows_above + 1)
        numbers.append(self.last_row)
        height = max(max(numbers) - min(numbers) + 1, len(tags_by_row) - 1)
        return height == 1 or width * height <= _FREE_CELLS + _CELLS_PER_TAG * sum(tags_by_row)

    def as_sheet(self) -> bytes:
        """The XML of a sheet that has only these rows, each in its place."""
        above = b'<row r="%d"></row>' % self.rows_above if self.rows_above else b""
        rows = self.xml.partition(b"</%bsheetData" % self.prefix)[0]
        return b"<worksheet><sheetData>%b%b</sheetData></worksheet>" % (above, rows)


def pieces(file: IO[bytes], size: int) -> Iterator[Piece]:
    """A sheet in pieces of about `size` bytes. The last also holds all that follows the rows."""
    xml = b""
    while not (start := _ROWS_START.search(xml)):
        more = file.read(max(size, len(xml)))
        if not more:
            return
        xml += more
    if start[0].endswith(b"/>"):  # the sheet is empty
        return
    rest = Piece(xml[start.end() :], start[1], rows_above=0)
    row_end = b"</%brow>" % rest.prefix
    while more := file.read(max(size, len(rest.xml))):
        rest = Piece(rest.xml + more, rest.prefix, rest.rows_above)
        end = rest.xml.rfind(row_end)
        if end < 0:
            limits.check(columns=rest.values)  # they are all in one row
            continue
        piece, rest = rest.cut_at(end + len(row_end))
        yield piece
    if b"</%bsheetData" % rest.prefix not in rest.xml:
        raise ValueError("a sheet breaks off before its end.")
    yield rest


@dataclass
class Survey:
    """What a sheet holds. calamine tells its size only once it has built every cell, and gives errors as blanks."""

    rows: int = 0  # that have a value
    columns: int = 0  # the most values in the first row of a piece
    first_values: int = 0  # in the rows by which the layout is judged
    shared_bytes: int = 0  # of the texts that are stored once, counted for each use
    errors: int = 0
    uncalculated_column: str = ""  # the first with a formula that has no value
    merges: set[Merge] = field(default_factory=set)

    def add(self, piece: Piece, shared_lengths: Integers | None) -> None:
        """Take in the next piece. Shared texts are added up only if their lengths are given."""
        xml = piece.xml
        rows = piece.filled_rows()
        self.rows += len(rows)
        if rows:
            self.columns = max(self.columns, replace(piece, xml=rows[0]).values)
        self.first_values += sum(row.values - row.xml.count(b' t="e"') for row in piece.first_rows())
        self.errors += xml.count(b' t="e"')
        if shared_lengths is not None:
            used = np.array([int(index) for index in re.findall(_SHARED_TEXT, xml)], dtype=int)
            self.shared_bytes += shared_lengths.take(used, mode="clip").sum()
        formula = re.search(_FORMULA_WITHOUT_VALUE, xml) if b"<f>" in xml and not self.uncalculated_column else None
        if formula:
            self.uncalculated_column = formula[1].decode()
        for left, top, right, bottom in re.findall(_MERGED_RANGE, xml) if piece.ends_sheet else ():
            self.merges.add(Merge(int(top) - 1, _column_number(left) - 1, int(bottom), _column_number(right)))

    @property
    def sizes(self) -> dict[str, float]:
        """The least that the table has, even if all the first rows turn out to be titles and headers."""
        rows = max(self.rows - layout.SAMPLE_ROWS, 0)
        return {"rows": rows, "columns": self.columns, "bytes": self.shared_bytes / limits.XML_SHARE}


def _column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    return reduce(lambda number, letter: number * _LETTERS + letter - ord("A") + 1, letters.upper(), 0)
