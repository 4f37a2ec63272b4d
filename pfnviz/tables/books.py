"""Workbooks, as calamine reads them: each sheet as blocks of cells.

calamine holds a whole sheet as one block, from its first cell to its furthest, in over ten times the memory of the
table. So of an xlsx file it is given a few rows at a time, each time as a small workbook of their own.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from pfnviz.arrays import Integers
from pfnviz.errors import InputError
from pfnviz.tables import layout, limits, sheet_xml
from pfnviz.tables.merged import Merge

_PIECE_BYTES = 2**20
_SHORTEST_SHARED_CELL = len('<c t="s"><v>0</v></c>')
_BINARY_MERGES = rb"(?s)\xb1\x01\x04.{4}\xb0\x01\x10"  # in xlsb, the records BrtBeginMergeCells and BrtMergeCell


class Block(NamedTuple):
    """Rows of cells, of which the first is at [top, left], from 0. Blank cells and errors are ""."""

    top: int
    left: int
    rows: list[list[Any]]


def load(content: bytes, notes: list[str]) -> "XmlBook | BinaryBook":
    """The workbook. Filled cells that look blank from here on are noted."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    if any("worksheets/" in path and path.endswith(".bin") for path in parts):
        return BinaryBook(content, archive)
    return XmlBook(archive, parts, notes)


class XmlBook:
    """An xlsx file. `parts` gives the name of each file in the archive by its path in lower case."""

    def __init__(self, archive: zipfile.ZipFile, parts: dict[str, str], notes: list[str]) -> None:
        self._archive = archive
        self._parts = parts
        main = next((path for kind, path in self._related("").values() if kind == "officeDocument"), "xl/workbook.xml")
        related = self._related(main)
        self._paths = {}  # of each sheet, by its name
        for sheet in self._parsed(main).iterfind("{*}sheets/{*}sheet"):
            kind, path = next(related[value] for key, value in sheet.items() if key.endswith("}id"))
            if kind == "worksheet":
                self._paths[sheet.attrib["name"]] = parts[path]

        folder = posixpath.dirname(main)
        shared_texts = f"{folder}/sharedstrings.xml"
        common = ("[content_types].xml", _relations(""), main, _relations(main), f"{folder}/styles.xml", shared_texts)
        names = [parts[path] for path in common if path in parts]
        self._without_sheets = _with_only(archive, names)
        common_bytes = sum(archive.getinfo(name).file_size for name in names)
        self._piece_bytes = max(_PIECE_BYTES, common_bytes)  # calamine reads the common parts again for each piece

        lengths = _shared_lengths(archive.read(parts[shared_texts]) if shared_texts in parts else b"")
        self._surveys = {name: self._survey(path, lengths) for name, path in self._paths.items()}
        _note_blank_looking_cells(self._surveys.values(), notes)

    @property
    def names(self) -> list[str]:
        return list(self._paths)

    def first_values(self, name: str) -> int:
        """How many cells of the sheet's first rows are filled."""
        return self._surveys[name].first_values

    def merges(self, name: str) -> set[Merge]:
        return self._surveys[name].merges

    def blocks(self, name: str) -> Iterator[Block]:
        """The sheet's cells. One that is over a limit is refused before any is built."""
        limits.check(**self._surveys[name].sizes)
        with self._archive.open(self._paths[name]) as file:
            for piece in sheet_xml.pieces(file, self._piece_bytes):
                for part in piece.compact_parts():
                    yield from _as_blocks(self._small_workbook(name, part).get_sheet_by_name(name))

    def _small_workbook(self, name: str, piece: sheet_xml.Piece) -> CalamineWorkbook:
        file = io.BytesIO(self._without_sheets)
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr(self._paths[name], piece.as_sheet())
        file.seek(0)
        return CalamineWorkbook.from_filelike(file)

    def _survey(self, path: str, shared_lengths: Integers) -> sheet_xml.Survey:
        most_uses = self._archive.getinfo(path).file_size // _SHORTEST_SHARED_CELL
        may_swell = most_uses * shared_lengths.max() > limits.XML_SHARE * limits.LIMITS["bytes"]
        survey = sheet_xml.Survey()
        with self._archive.open(path) as file:
            for piece in sheet_xml.pieces(file, _PIECE_BYTES):
                survey.add(piece, shared_lengths if may_swell else None)
                if not limits.allow(**survey.sizes):
                    break
        return survey

    def _parsed(self, path: str) -> ElementTree.Element:
        if path not in self._parts:
            raise ValueError(f"it has no part {path}.")
        return ElementTree.fromstring(self._archive.read(self._parts[path]))

    def _related(self, path: str) -> dict[str, tuple[str, str]]:
        """The kind and the path of each part to which this one refers, by its identifier. The archive itself is ""."""
        related = {}
        for relation in self._parsed(_relations(path)) if _relations(path) in self._parts else ():
            target = relation.attrib["Target"].lower()
            if target not in self._parts:
                target = posixpath.normpath(posixpath.join(posixpath.dirname(path), target)).lstrip("/")
            related[relation.attrib["Id"]] = (posixpath.basename(relation.attrib["Type"]), target)
        return related


class BinaryBook:
    """An xlsb file, whose sheets can be read only whole."""

    def __init__(self, content: bytes, archive: zipfile.ZipFile) -> None:
        if any("worksheets/" in name and re.search(_BINARY_MERGES, archive.read(name)) for name in archive.namelist()):
            raise InputError("This xlsb workbook has merged cells, which can be read only from xlsx. Save it as xlsx.")
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.names = [sheet.name for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]

    def first_values(self, name: str) -> int:
        rows = self._book.get_sheet_by_name(name).to_python(skip_empty_area=False, nrows=layout.SAMPLE_ROWS)
        return sum(cell != "" for row in rows for cell in row)

    def merges(self, name: str) -> set[Merge]:
        return set()

    def blocks(self, name: str) -> Iterator[Block]:
        sheet = self._book.get_sheet_by_name(name)
        limits.check(rows=max(sheet.height - layout.SAMPLE_ROWS, 0), columns=sheet.width)
        return _as_blocks(sheet)


def _as_blocks(sheet: CalamineSheet) -> Iterator[Block]:
    """The sheet as one block, or as none if it is empty."""
    if sheet.start is not None:
        yield Block(*sheet.start, sheet.to_python(skip_empty_area=True))


def _relations(path: str) -> str:
    """The path of the part that lists those to which this one refers."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _with_only(archive: zipfile.ZipFile, names: list[str]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as smaller:
        for name in names:
            smaller.writestr(name, archive.read(name))
    return file.getvalue()


def _shared_lengths(xml: bytes) -> Integers:
    """The bytes of each shared text, with its markup."""
    starts = np.fromiter((found.start() for found in re.finditer(rb"<(?:[\w.-]+:)?si[\s/>]", xml)), int)
    return np.diff(starts, append=len(xml)) if len(starts) else np.zeros(1, int)


def _note_blank_looking_cells(surveys: Collection[sheet_xml.Survey], notes: list[str]) -> None:
    """Programs other than spreadsheets write formulas and do not calculate them."""
    for survey in surveys:
        if survey.uncalculated_column:
            notes.append(
                f"Taken as missing: formulas that were never calculated, as in column {survey.uncalculated_column} of "
                "a sheet. Open the workbook in a spreadsheet program, and save it."
            )
    errors = sum(survey.errors for survey in surveys)
    if errors:
        notes.append(f"Taken as missing: the workbook's cells that hold an error such as #DIV/0!, {errors:,} in all.")
