"""Merged cells give each row its value, and each column its name."""

import io
import struct
import zipfile

import openpyxl
import pandas as pd
import pytest

from pfnviz import InputError
from tests.tables.files import read, saved, zipped

_ = None


@pytest.fixture(params=["compact", "scattered"])
def sheet(request):
    """Reads rows with merged ranges. A far cell makes the sheet lose its blank rows and columns, and is a blank."""

    def read_sheet(rows, *ranges, **options):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in ranges:
            book.active.merge_cells(cells)
        if request.param == "scattered":
            book.active["XFD900"] = "#NULL!"
        return read(saved(book.save), **options)

    return read_sheet


def columns(table):
    return table.frame.astype(object).fillna("-").to_dict("list")


def test_every_row_gets_its_value_and_a_true_blank_stays(sheet):
    rows = [["ward", "beds", "age"], ["A", 12, 30], [_, _, 41], [_, _, 52], [_, 8, 63], ["B", _, 74]]
    table = sheet(rows, "A2:A4", "B2:B3", "B5:B6")
    assert columns(table) == {"ward": list("AAA-B"), "beds": [12, 12, "-", 8, 8], "age": [30, 41, 52, 63, 74]}


def test_a_value_fills_a_block(sheet):
    table = sheet([["id", "left", "right"], [1, 7, _], [2, _, _], [3, 4, 5]], "B2:C3")
    assert columns(table) == {"id": [1, 2, 3], "left": [7, 7, 4], "right": [7, 7, 5]}


def test_cells_that_are_merged_for_their_size_add_no_rows_or_columns(sheet):
    rows = [["name", _, "age"], [], ["Ann", _, 30], [], ["Bo", _, 41], []]
    table = sheet(rows, "A1:B2", "C1:C2", "A3:B4", "C3:C4", "A5:B6", "C5:C6")
    assert columns(table) == {"name": ["Ann", "Bo"], "age": [30, 41]}


def test_merges_keep_their_place_below_many_blank_rows(sheet):
    rows = [["ward", "age"], ["A", 1], *[[]] * 300, ["B", 2], [_, 3], [_, 4]]
    assert columns(sheet(rows, "A303:A304"))["ward"] == ["A", "B", "B", "-"]


@pytest.mark.parametrize("title", ["A1:B1", "A1:C1", "A1:F1"])
def test_titles_subheadings_and_footnotes_are_no_rows(sheet, title):
    rows = [["Trial"], ["id", "dose", "y"], ["Men"], [1, 0.5, 0], [2, 1.5, 1], ["Source: the clinic"]]
    table = sheet(rows, title, "A3:C3", "A6:C6")
    assert columns(table) == {"id": [1, 2], "dose": [0.5, 1.5], "y": [0, 1]}
    assert "Left out above the table: 'Trial'." in table.notes
    assert "Left out: 2 rows that hold only one merged cell, such as 'Men'." in table.notes


@pytest.mark.parametrize("first_column", [["A2:A3"], []], ids=["merged", "plain"])
@pytest.mark.parametrize("cells", [[1.5, 2.5], ["yes", "no"]], ids=["numbers", "text"])
def test_a_group_tells_equal_names_apart(sheet, cells, first_column):
    body = [[f"p{row}", *[cells[row % 2]] * 4] for row in range(6)]
    rows = [["Trial"], ["id", "Before", _, "After", _], [_, "left", "right", "left", "right"], *body]
    table = sheet(rows, "A1:E1", "B2:C2", "D2:E2", *first_column)
    assert list(table.frame) == ["id", "Before left", "Before right", "After left", "After right"]
    assert table.frame.to_numpy().tolist() == body


def test_three_rows_of_names(sheet):
    rows = [["id", "A", _, _, _, "B", _], [_, "x", _, "y", _, "x", _], [_, *"lrlrlr"], [*range(7)], [*range(2, 9)]]
    table = sheet(rows, "A1:A3", "B1:E1", "F1:G1", "B2:C2", "D2:E2", "F2:G2")
    assert list(table.frame) == ["id", "A x l", "A x r", "y l", "y r", "B x l", "B x r"]
    assert len(table.frame) == 2


@pytest.mark.parametrize("header", [None, 2])
def test_distinct_names_stay_as_they_are(sheet, header):
    rows = [["id", "age", "Pressure", _], [_, _, "high", "low"], [1, 30, 120, 80], [2, 41, 130, 85]]
    table = sheet(rows, "A1:A2", "B1:B2", "C1:D1", header=header)
    assert columns(table) == {"id": [1, 2], "age": [30, 41], "high": [120, 130], "low": [80, 85]}


def test_one_name_over_two_columns_takes_no_row_for_names(sheet):
    rows = [["name", _, "cured"], ["Ann", "Lee", "yes"], ["Bo", "Ek", "no"], ["Cy", "Oh", "yes"]]
    table = sheet(rows, "A1:B1")
    assert list(table.frame) == ["name", "name (2)", "cured"]
    assert len(table.frame) == 3


def test_a_unit_within_a_tall_header_is_no_row(sheet):
    table = sheet([["id", "town", "height"], [_, _, "cm"], [1, "Ulm", 170], [2, "Ulm", 180]], "A1:A2", "B1:B2")
    assert columns(table) == {"id": [1, 2], "town": ["Ulm", "Ulm"], "height": [170, 180]}


def test_a_table_without_a_header_keeps_its_first_rows(sheet):
    table = sheet([["A", 1.5], [_, 2.5], ["B", 3.5], [_, 4.5]], "A1:A2", "A3:A4")
    assert columns(table) == {"V1": list("AABB"), "V2": [1.5, 2.5, 3.5, 4.5]}


def test_the_index_that_pandas_merges_comes_back():
    frame = pd.DataFrame({"site": list("aaabbb"), "arm": list("xxyxyy"), "id": range(6), "y": 0.5})
    content = saved(frame.set_index(["site", "arm", "id"]).to_excel)
    pd.testing.assert_frame_equal(read(content).frame, frame, check_dtype=False)


def test_overlapping_merges_are_refused():
    archive = zipfile.ZipFile(io.BytesIO(saved(pd.DataFrame({"a": range(9), "b": 1}).to_excel, index=False)))
    merges = "".join(f'<mergeCell ref="A2:B{row}"/>' for row in range(3, 10))
    ending = f"</sheetData><mergeCells>{merges}</mergeCells>".encode()
    parts = {name: archive.read(name).replace(b"</sheetData>", ending) for name in archive.namelist()}
    with pytest.raises(InputError, match="merged cells overlap"):
        read(zipped(**parts))


def test_merged_cells_in_a_binary_workbook_are_refused():
    records = b"\xb1\x01\x04" + struct.pack("<I", 1) + b"\xb0\x01\x10" + struct.pack("<4I", 1, 4, 0, 0)
    with pytest.raises(InputError, match="xlsb workbook has merged cells"):
        read(zipped(**{"xl/worksheets/sheet1.bin": records}))
