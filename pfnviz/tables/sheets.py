"""The cells of an xlsx file's sheets, in time and memory that follow the filled ones.

calamine is fast, but holds a sheet as one block from A1 to its furthest cell. So a workbook with cells far from the
others goes to openpyxl, which is slower and reads row by row. calamine tells a sheet's extent only once it has built
the block, and gives errors as blanks, so both are looked up in the XML beforehand.
"""

import io
import re
import warnings
import zipfile
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.utils import column_index_from_string, range_boundaries
from python_calamine import CalamineWorkbook, SheetTypeEnum

from pfnviz.errors import InputError
from pfnviz.tables import layout, limits
from pfnviz.tables.merged import Merge, Sheet

_FREE_CELLS = 1_000_000  # a block of this many cells is always cheap enough
_CELLS_PER_TAG = 4  # beyond that, how many cells of a block each tag of the XML pays for
_MOST_BLANKS_PER_CELL = 100
_FORMULA_WITHOUT_VALUE = rb'<c r="([A-Z]+)\d+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
_MERGED_RANGE = rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)"""
_BINARY_MERGES = rb"(?s)\xb1\x01\x04.{4}\xb0\x01\x10"  # in xlsb, the records BrtBeginMergeCells and BrtMergeCell


def load(content: bytes, notes: list[str]) -> dict[str, Callable[[], Sheet]]:
    """For each sheet's name, a function that reads it. Blank cells and errors are "", and numbers are floats.

    The columns are labelled by their places in the sheet, from 0. A formula gives its value.
    """
    if _survey(content, notes):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        return {name: partial(_block, book, name) for name in names}

    with warnings.catch_warnings(action="ignore"):
        sheets = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
    return {sheet.title: partial(_filled_rows_and_columns, sheet) for sheet in sheets}


def _survey(content: bytes, notes: list[str]) -> bool:
    """Whether every sheet can be held as a block. Filled cells that look blank from here on are noted."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    all_compact = True
    errors = 0
    for member in archive.infolist():
        xml = archive.read(member)
        if b"sheetData" in xml:
            all_compact &= _is_compact(xml)
            errors += xml.count(b' t="e"')
            _note_formulas_without_values(xml, notes)
        elif "worksheets/" in member.filename and re.search(_BINARY_MERGES, xml):
            raise InputError("This xlsb workbook has merged cells, which can be read only from xlsx. Save it as xlsx.")
    if errors:
        notes.append(f"Taken as missing: the workbook's cells that hold an error such as #DIV/0!, {errors:,} in all.")
    return all_compact


def _note_formulas_without_values(xml: bytes, notes: list[str]) -> None:
    """Programs other than spreadsheets write formulas and do not calculate them."""
    found = re.search(_FORMULA_WITHOUT_VALUE, xml) if b"<f>" in xml else None
    if found:
        notes.append(
            f"Taken as missing: formulas that were never calculated, as in column {found[1].decode()} of a sheet. "
            "Open the workbook in a spreadsheet program, and save it."
        )


def _is_compact(xml: bytes) -> bool:
    """Whether the block up to a sheet's furthest cell is in proportion to its XML. Its declared size is often wrong.

    A cell has a reference such as r="AB12", or else follows the one before it.
    """
    tags_per_row = [row.count(b"<") for row in xml.split(b"row>")]
    tags_per_row[0] = xml.partition(b"row>")[0].rpartition(b"sheetData")[2].count(b"<")  # without the sheet's preamble
    letters = set(re.findall(rb"""r=["']([A-Za-z]{2,3})\d""", xml))  # columns beyond Z
    columns = [column_index_from_string(column.decode()) for column in letters]
    more_digits = len(str(len(tags_per_row))) + 1  # a row's number with fewer digits is not far from the others
    far_rows = re.findall(rb"""r=["'][A-Za-z]*(\d{%d,})""" % more_digits, xml)
    width = max(columns + tags_per_row[:-1], default=0)  # no row follows the last "row>"
    height = max([len(tags_per_row), xml.count(b"<row"), *map(int, far_rows)])
    return width * height <= _FREE_CELLS + _CELLS_PER_TAG * sum(tags_per_row)


def _block(book: CalamineWorkbook, name: str) -> Sheet:
    sheet = book.get_sheet_by_name(name)
    limits.check(columns=sheet.width)
    cells = pd.DataFrame(sheet.to_python(skip_empty_area=False), dtype=object)
    corners = sheet.merged_cell_ranges or []
    return Sheet(cells, {Merge(top, left, bottom + 1, right + 1) for (top, left), (bottom, right) in corners})


def _filled_rows_and_columns(sheet: Any) -> Sheet:
    """An openpyxl sheet without its blank columns and rows. Early blank rows stay, so the header keeps its number."""
    sheet.reset_dimensions()
    rows: list[dict[int, object]] = []
    row_places = []
    for row_place, cells in enumerate(sheet.iter_rows()):
        filled = [cell for cell in cells if cell.value is not None and cell.data_type != "e"]
        if filled or len(rows) < layout.SAMPLE_ROWS:
            row_places.append(row_place)
            rows.append(
                {cell.column - 1: float(cell.value) if cell.data_type == "n" else cell.value for cell in filled}
            )

    places = sorted({place for row in rows for place in row})
    limits.check(rows=len(rows), columns=len(places))
    if len(rows) * len(places) > _FREE_CELLS + _MOST_BLANKS_PER_CELL * sum(map(len, rows)):
        raise InputError(f"The cells of the sheet {sheet.title!r} are too scattered. Copy the table to a new workbook.")
    frame = pd.DataFrame([[row.get(place, "") for place in places] for row in rows], columns=places, dtype=object)
    return Sheet(frame, _merges_among(sheet, row_places, places))


def _merges_among(sheet: Any, rows: list[int], columns: list[int]) -> set[Merge]:
    """An openpyxl sheet's merged cells, counted among the `rows` and `columns` that were kept."""
    with sheet._get_source() as source:  # openpyxl itself lists them only after it has built every cell
        references = re.findall(_MERGED_RANGE, source.read())
    merges = set()
    for reference in references:
        left, top, right, bottom = range_boundaries(reference.decode())  # from 1, with both ends
        merges.add(
            Merge(
                top=bisect_left(rows, top - 1),
                left=bisect_left(columns, left - 1),
                bottom=bisect_left(rows, bottom),
                right=bisect_left(columns, right),
            )
        )
    return merges
