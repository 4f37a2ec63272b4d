"""Parquet, ARFF and workbooks keep the types that they declare."""

import io
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from pfnviz import InputError
from pfnviz.tables import books
from tests.tables.files import read, saved, zipped


def workbook(rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for reference, value in cells.items():
        book.active[reference] = value
    return saved(book.save)


def test_parquet_keeps_its_types():
    frame = pd.DataFrame(
        {
            "code": ["1", "01", "NA"],
            "wait": pd.to_timedelta([1, None, 3], unit="h"),
            "local": pd.date_range("2024-03-30", periods=3, tz="Europe/Paris", unit="us"),
            "size": pd.Categorical(["small", "large", "small"], ["small", "large"], ordered=True),
            "long": pd.array([2**60 + 1, None, 2**60 + 2], dtype="Int64"),
        }
    )
    pd.testing.assert_frame_equal(read(saved(frame.to_parquet)).frame, frame, check_exact=True)


def test_parquet_from_elsewhere_keeps_its_digits():
    table = pa.table({"long": [2**60 + 1, None], "single": pa.array([0.1, -999], pa.float32())})
    frame = read(saved(lambda file: parquet.write_table(table, file)), missing=-999, decimal=",").frame
    assert frame.iloc[1].isna().all()
    assert (frame.long[0], frame.single[0]) == (2**60 + 1, 0.1)


@pytest.mark.parametrize("keys", [[Decimal(10**20), Decimal(10**20 + 1)], [UUID(int=1), UUID(int=2)]], ids=str)
def test_parquets_long_keys_are_text(keys):
    content = saved(lambda file: parquet.write_table(pa.table({"key": keys}), file))
    assert read(content).frame.key.tolist() == [str(key) for key in keys]


def test_declared_dates_and_long_numbers_can_be_named_as_missing():
    given = pd.DataFrame({"day": [date(2024, 1, 31), date(9999, 12, 31)], "long": [2**60 + 1, -999]})
    frame = read(saved(given.to_parquet), missing=["9999-12-31", -999]).frame
    assert frame.iloc[0].tolist() == [datetime(2024, 1, 31), 2**60 + 1]
    assert frame.iloc[1].isna().all()


@pytest.mark.parametrize("number", [1.234, 1.5, 1e16])
@pytest.mark.parametrize(("text", "value"), [("2,5", 2.5), ("2.5", 2.5), ("1.000.000", 1e6)])
def test_text_cells_never_change_a_workbooks_numbers(number, text, value):
    frame = read(workbook([["x", "y"], [number, 0], [text, 1], ["-", 0]])).frame
    assert frame.x.dropna().tolist() == [number, value]


@pytest.mark.parametrize("income", ["8.855", "8\u00a0855"])
def test_a_workbooks_decimal_commas_decide_its_thousands(income):
    frame = read(workbook([["weight", "income", "y"], ["71,5", income, 0], ["60", "900", 1]])).frame
    assert frame.income.tolist() == [8855, 900]


def test_decimal_commas_elsewhere_never_change_a_workbooks_numbers():
    frame = read(workbook([["weight", "dose"], ["71,5", 1.234], ["60", "-"]])).frame
    assert frame.dose[0] == 1.234


def test_formulas_that_were_never_calculated_are_noted():
    assert "never calculated, as in column B" in " ".join(read(workbook([["a", "b"], [1, "=A2"], [2, 3]])).notes)


@pytest.mark.parametrize("far_cell", [{}, {"E900000": " "}], ids=["compact", "scattered"])
def test_a_workbook_keeps_its_types(far_cell):
    rows = [
        ["code", "day", "wait", "dose"],
        ["1", date(2024, 1, 31), timedelta(hours=30), "#NULL!"],
        ["2", datetime(2024, 2, 1, 12), timedelta(minutes=5), 1.234],
        ["3", "NA", None, 2],
    ]
    table = read(workbook(rows, **far_cell))
    assert table.frame.code.tolist() == ["1", "2", "3"]
    assert table.frame.day[:2].tolist() == [datetime(2024, 1, 31), datetime(2024, 2, 1, 12)]
    assert table.frame.wait[:2].tolist() == [timedelta(hours=30), timedelta(minutes=5)]
    assert table.frame.dose.fillna(0).tolist() == [0, 1.234, 2]
    for part in ("'code' is stored as text", "'day', 'NA'", "an error"):
        assert part in " ".join(table.notes)


def test_a_decimal_mark_reads_a_workbooks_text_and_spares_its_numbers():
    rows = [["text", "mixed", "number", "at"], ["1,5", "2,5", 1.234, time(6)], ["2", 1.234, 2.5, time(7)]]
    frame = read(workbook(rows), decimal=",").frame
    assert frame.to_numpy().tolist() == [[1.5, 2.5, 1.234, timedelta(hours=6)], [2, 1.234, 2.5, timedelta(hours=7)]]


def test_decimals_stored_as_text_are_numbers_unless_that_merges_them():
    frame = read(workbook([["price", "version", "y"], ["7,5", "1.1", 0], ["12", "1.10", 1]])).frame
    assert frame.to_dict("list") == {"price": [7.5, 12], "version": ["1.1", "1.10"], "y": [0, 1]}


def test_dates_that_a_spreadsheet_half_converted_are_named():
    table = read(workbook([["visit", "y"], ["25/03/2024", 1], [date(2024, 2, 3), 2]]))
    assert table.frame.visit.tolist() == [datetime(2024, 3, 25), datetime(2024, 2, 3)]
    assert "'visit' mixes dates with text" in " ".join(table.notes)


@pytest.mark.parametrize("reference", ["XFD1", "XFD1048576"])
def test_a_far_cell_does_not_make_a_block(reference, monkeypatch):
    as_blocks = books._as_blocks

    def small_blocks(sheet):
        assert sheet.height * sheet.width < 300_000
        return as_blocks(sheet)

    monkeypatch.setattr(books, "_as_blocks", small_blocks)
    frame = read(workbook([["a", "y"], *([row, 1] for row in range(300))], **{reference: "stray"})).frame
    assert frame.a.dropna().tolist() == list(range(300))


def test_a_workbooks_main_part_may_have_any_name():
    archive = zipfile.ZipFile(io.BytesIO(workbook([["a", "y"], [1, 2]])))
    parts = {
        name.replace("workbook.xml", "main.xml"): archive.read(name).replace(b"workbook.xml", b"main.xml")
        for name in archive.namelist()
    }
    assert read(zipped(**parts)).frame.to_dict("list") == {"a": [1], "y": [2]}


ARFF_HEAD = """@relation r
@attribute candidate integer [0, 9] % a range
@attribute\t'due date' date "dd/MM/yyyy"
@attribute code string
@attribute y{none, 'it\\'s'}
@data
% a comment
"""


@pytest.mark.parametrize(
    "rows",
    [
        "0,01/02/2024,017,none\n2.5,?,NA,'it\\'s'",
        "0 01/02/2024 017 none % checked\n2.5\t?\t'NA'\t\"it's\"",
        "{1 01/02/2024, 2 017}\n{0 2.5, 1 ?, 2 NA, 3 'it\\'s'}",
    ],
    ids=["commas", "spaces", "sparse"],
)
def test_arff_keeps_its_names_and_types(rows):
    expected = {
        "candidate": [0, 2.5],
        "due date": [datetime(2024, 2, 1), pd.NaT],
        "code": ["017", "NA"],
        "y": ["none", "it's"],
    }
    assert read(ARFF_HEAD + rows).frame.to_dict("list") == expected


def one_attribute(kind, rows):
    return read(f"@relation r\n@attribute x {kind}\n@attribute y {{p,q}}\n@data\n{rows}\n")


def test_arff_keeps_long_whole_numbers():
    frame = one_attribute("integer", f"{2**60 + 1},p\n?,q\n{2**60},q").frame
    assert frame.x.dropna().tolist() == [2**60 + 1, 2**60]


@pytest.mark.parametrize(
    ("kind", "cell", "expected", "note"),
    [
        ("{u,v}", "w", "w", "not among the declared levels"),
        ("date 'EEE dd/MM/yyyy H:mm Z'", "'Thu 01/02/2024 9:00 +0500'", datetime(2024, 2, 1, 4), "converted to UTC"),
        ("date dd/MM/yyyy", "2024-02-01", datetime(2024, 2, 1), "its type was inferred"),
    ],
)
def test_arff_notes_what_departs_from_its_declaration(kind, cell, expected, note):
    table = one_attribute(kind, f"{cell},p")
    assert table.frame.x[0] == expected
    assert note in " ".join(table.notes)


@pytest.mark.parametrize(
    ("kind", "row", "message"),
    [
        ("numeric", "1,p,{2}", "line 5 ends in a weight"),
        ("numeric", "{0 1}, {2}", "line 5 ends in a weight"),
        ("numeric", "{-1 q}", "line 5 must list pairs"),
        ("numeric", "{2 q}", "line 5 must list pairs"),
        ("numeric", "{0}", "line 5 must list pairs"),
        ("numeric", "many,p", "'x' must hold numbers.*'many'"),
        ("", "1,p", "line 2 needs a name and a type"),
    ],
)
def test_a_faulty_arff_file_is_explained(kind, row, message):
    with pytest.raises(InputError, match=message):
        one_attribute(kind, row)


@pytest.mark.parametrize(
    "content",
    [workbook([["a", "y"]]), saved(pd.DataFrame({"a": [1], "y": ["b"]})[:0].to_parquet), ARFF_HEAD],
    ids=["xlsx", "Parquet", "ARFF"],
)
def test_a_table_without_rows_is_explained(content):
    with pytest.raises(InputError, match="no rows"):
        read(content)
