"""A file is read a piece at a time, and plain columns by short cuts. Neither changes what comes out."""

import re
import zipfile
from datetime import datetime
from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pfnviz import InputError
from pfnviz.tables import arff, books, cells, delimited, limits, plain
from tests.tables.files import read, saved, zipped

SHEET = "xl/worksheets/sheet1.xml"
FRAME = pd.DataFrame(
    {
        "x": np.random.default_rng(0).normal(size=400).round(4),
        "word": pd.array(np.resize(["a  b", "arrow>", 'say "c"\n  twice'], 400), dtype="str"),
        "day": pd.date_range(datetime(2024, 1, 1), periods=400, unit="us"),
    }
)
REWRITES = {
    "as written": lambda xml: xml,
    "no references": lambda xml: re.sub(rb' r="\w+"', b"", xml),
    "rows without numbers": lambda xml: re.sub(rb' r="\d+"', b"", xml),
    "cells without references": lambda xml: re.sub(rb' r="[A-Z]\d+"', b"", xml),
    "some rows numbered": lambda xml: re.sub(rb' r="([A-Z]\d+|\d*[1-9])"', b"", xml),
    "prefixed": lambda xml: re.sub(rb"<(/?)(\w)", rb"<\1x:\2", xml).replace(b"xmlns=", b"xmlns:x="),
}


def parts_of(content):
    archive = zipfile.ZipFile(BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def parts():
    return parts_of(saved(FRAME.to_excel, index=False))


@pytest.mark.parametrize("rewrite", REWRITES)
def test_a_sheet_in_pieces_keeps_every_row_in_its_place(parts, rewrite, monkeypatch):
    monkeypatch.setattr(books, "_PIECE_BYTES", 500)
    table = read(zipped(**parts | {SHEET: REWRITES[rewrite](parts[SHEET])}))
    pd.testing.assert_frame_equal(table.frame, FRAME)
    assert table.notes[1:] == ["Sheet: 'Sheet1'.", "Header: row 1."]


def test_a_sheet_that_breaks_off_is_refused(parts):
    cut = parts[SHEET].partition(b'<row r="300"')[0]
    with pytest.raises(InputError, match="breaks off"):
        read(zipped(**parts | {SHEET: cut}))


def test_a_shared_text_counts_for_each_use_before_any_cell_is_built(monkeypatch):
    book = openpyxl.Workbook()
    book.active.append(["shared"])
    parts = parts_of(saved(book.save))
    rows = '<row><c t="s"><v>0</v></c></row>' * 1000
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'x' * 1000}</t></si></sst>"
    parts[SHEET] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    monkeypatch.setitem(limits.LIMITS, "bytes", 100_000)
    monkeypatch.setattr(books, "CalamineWorkbook", None)
    with pytest.raises(InputError, match="once unpacked"):
        read(zipped(**parts))


@pytest.mark.parametrize("between", ["  \t ", ",  "])
def test_padding_goes_in_steps_and_spares_what_is_quoted(between, monkeypatch):
    monkeypatch.setattr(delimited, "_STEP_BYTES", 30)
    quoted = FRAME.word.str.replace('"', '""').str.replace("\n  ", "\n")
    lines = [f'{x}{between}"{word}"\n' for x, word in zip(FRAME.x, quoted, strict=True)]
    frame = read(f"x{between}word\n" + "".join(lines)).frame
    assert frame.x.tolist() == FRAME.x.tolist()
    assert frame.word.tolist() == FRAME.word.str.replace("\n  ", "\n").tolist()


def test_arff_in_blocks_keeps_its_rows_and_its_line_numbers(monkeypatch):
    monkeypatch.setattr(arff, "_FEWEST_BLOCK_CELLS", 1)
    text = "@relation r\n@attribute x real\n@attribute y real\n@data\n" + "".join(f"{x},1\n\n% c\n" for x in FRAME.x)
    assert read(text).frame.x.tolist() == FRAME.x.tolist()
    with pytest.raises(InputError, match="line 1,205 has 1 values"):
        read(text + "7\n")


def outcome(text, options):
    try:
        table = read(text, delimiter=";", header=1, **options)
    except InputError as error:
        return str(error)
    return table.frame.map(repr).to_dict("list"), list(table.frame.dtypes), table.notes


def test_the_short_cuts_for_plain_numbers_and_words_give_what_inference_gives(monkeypatch):
    spellings = ["0", "-0", "7", "12", "017", "999999999999999", "9999999999999999", "", "NA", "?", "none"]
    spellings += ["1.5", "1.50", "1.234", "0.125", "0.1234567890123456789", "1,5", "1,10", "1,234", "-2,75"]
    spellings += ["1e5", "1e-05", "2.5E+03", "1.234e+02"]
    spellings += ["ab", "A b", "x1", "true", "$5", "2-", "Jan 3, 2024", "inf"]
    random = np.random.default_rng(0)
    cases = []
    for options in [{}, {}, {"decimal": ","}, {"decimal": "."}, {"not_missing": "NA"}] * 12:
        columns = {name: random.choice(random.choice(spellings, 2), 5) for name in "abc"}
        cases.append((pd.DataFrame(columns).to_csv(sep=";", index=False), options))

    monkeypatch.setattr(plain, "_BLOCK_ROWS", 2)
    taken = []
    short_cut = plain.read
    monkeypatch.setattr(plain, "read", lambda *arguments: taken.append(short_cut(*arguments)) or taken[-1])
    with_short_cut = [outcome(*case) for case in cases]
    assert sum(map(bool, taken)) > 30
    monkeypatch.setattr(plain, "read", lambda *arguments: None)
    monkeypatch.setattr(cells, "_holds_only_words", lambda column: False)
    assert with_short_cut == [outcome(*case) for case in cases]


def test_a_long_title_is_quoted_in_whole_words():
    notes = read("measurements " * 10 + "\na,y\n1,2\n3,4\n", delimiter=",").notes
    assert f"Left out above the table: '{'measurements ' * 4}…'." in notes
