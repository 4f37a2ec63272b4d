"""Inference from text keeps what it cannot read safely, and names the column wherever it changes something."""

import pandas as pd
import pytest

from pfnviz import InputError
from tests.tables.files import read


def column_and_notes(texts, **options):
    table = read(pd.DataFrame({"x": texts, "y": 1}).to_csv(index=False), **options)
    return table.frame.x.tolist(), " ".join(note for note in table.notes if "'x'" in note)


@pytest.mark.parametrize(
    "texts",
    [
        ["None", "1", "2"],
        ["none", "50", "100"] * 3,
        ["3", "3-", "4-"],
        ["(1)", "(2)", "3"],
        ["5", "05", "6"],
        ["01/02/24", "03/04/24"],
        ["13/01/2024", "01/13/2024"],
        ["2024-01-31", "2024-02-30"],
        ["3. März 2024", "4. März 2024"],
    ],
    ids=str,
)
def test_what_would_lose_its_meaning_stays_text(texts):
    column, notes = column_and_notes(texts)
    assert column == texts
    assert "text" in notes


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["120.50-", "3"], [-120.5, 3]),
        (["01067", "10115"], [1067, 10115]),
        (["2E3", "7"], [2000, 7]),
        (["1.1", "1.10"], [1.1, 1.1]),
        (["1.5", "None", "#REF!"], [1.5, None, None]),
        (["DE", "NA"], ["DE", None]),
        (["1", "null"], [1, None]),
        (["2024-01-31T23:00-05:00"], [pd.Timestamp(2024, 2, 1, 4)]),
        (["Orle\u0301ans", "Orléans"], ["Orléans", "Orléans"]),
        (["New York", "new\u00a0york"], ["New York", "new\u00a0york"]),
        (["31/01/24"], [pd.Timestamp(2024, 1, 31)]),
    ],
    ids=str,
)
def test_a_change_is_noted_with_its_column(texts, expected):
    column, notes = column_and_notes(texts)
    assert [None if pd.isna(value) else value for value in column] == expected
    assert notes


def test_none_can_be_declared_missing():
    assert column_and_notes(["1", "2", "none"], missing="none")[0][:2] == [1, 2]


@pytest.mark.parametrize(
    "form",
    ["%m/%d/%Y %I:%M %p", "%d-%b-%y %H:%M", "%Y-%m-%d %H:%M:%S UTC", "%a, %B %d, %Y %H:%M", "%d%b%Y:%H:%M:%S"],
)
def test_times_in_many_forms(form):
    times = pd.to_datetime(["2024-05-03 00:05", "2024-01-31 15:30"])
    assert column_and_notes(times.strftime(form))[0] == list(times)


@pytest.mark.parametrize("texts", [["1.2.3", "1.13.10"], ["10.0.10.1", "10.0.20.1"], ["555-123-4567"]], ids=str)
def test_other_codes_are_no_dates(texts):
    assert column_and_notes(texts) == (texts, "")


@pytest.mark.parametrize("header", [",0,1,2", "site,2021,2022,2024", "site,400,410,420"])
def test_a_header_of_numbers(header):
    frame = read(f"{header}\na,1.5,2.5,0.1\nb,2.5,1.5,0.2\nc,0.5,3.5,0.3\n").frame
    assert (len(frame), list(frame)[-3:]) == (3, header.split(",")[1:])


def test_a_first_row_of_years_among_years_is_data():
    assert len(read("a,2001,2002\nb,1999,2005\nc,2010,2011\n").frame) == 3


@pytest.mark.parametrize("first_row", ["unknown,absent", "a,b"])
def test_a_given_header_keeps_the_row_below_it(first_row):
    frame = read(f"a,b\n{first_row}\n1,2\n3,4\n5,6\n", header=1).frame
    assert frame.a.tolist() == [first_row.split(",")[0], "1", "3", "5"]


@pytest.mark.parametrize("header", [None, 1, 2])
def test_a_surveys_own_records_are_no_answers(header):
    text = 'Q1\tQ2\nYour pet?\tYour town?\n{"ImportId":"QID1"}\t{"ImportId":"QID2"}\ncat\tOslo\ndog\tRome\n'
    assert read(text, header=header).frame.to_numpy().tolist() == [["cat", "Oslo"], ["dog", "Rome"]]


def test_rows_may_leave_out_their_last_cells():
    frame = read('a;b;c;d\n1;2\n3;4;"x;y"\n5;6;z;7\n8;9\n').frame
    assert frame.astype(object).fillna(0).to_numpy().tolist() == [
        [1, 2, 0, 0],
        [3, 4, "x;y", 0],
        [5, 6, "z", 7],
        [8, 9, 0, 0],
    ]
    with pytest.raises(InputError, match="Line 3 has 2 cells"):
        read("a,b,c\n1,2,3\n4,5\n6,7,8\n")


@pytest.mark.parametrize(("cell", "expected"), [(r'"a 5\" nail"', 'a 5" nail'), ('"C:\\data\\"', "C:\\data\\")])
@pytest.mark.parametrize("delimiter", [" ", ","])
def test_a_backslash_before_a_quotation_mark(cell, expected, delimiter):
    text = f'"item"{delimiter}"y"\n' + f"{cell}{delimiter}1\n" * 3
    assert read(text).frame.item.tolist() == [expected] * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "windows-1252", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("word", ["é", "€", "Ærø"])
def test_short_files_in_the_usual_encodings(word, encoding):
    assert read(f"name,x\n{word},1\n{word},2\n".encode(encoding)).frame.name[0] == word


@pytest.mark.parametrize("character", ["\v", "\x1b", "\x1c", "\u2028"], ids=ascii)
def test_a_control_character_stays_in_its_cell(character):
    assert read(f"name,x\né{character}b,1\nc,2\n").frame.name[0] == f"é{character}b"


def test_a_file_that_looks_binary_is_read_once_its_encoding_is_set():
    text = "name,x\na\x1bb,1\nc,2\n"
    with pytest.raises(InputError, match=r"control characters.*set its encoding"):
        read(text)
    assert read(text, encoding="utf-8").frame.name[0] == "a\x1bb"


@pytest.mark.parametrize(
    ("word", "encoding", "is_a_guess"), [("a", "ascii", False), ("é", "utf-8", False), ("é", "windows-1252", True)]
)
def test_the_encoding_is_noted_with_advice_only_if_it_is_a_guess(word, encoding, is_a_guess):
    notes = read(f"name,x\n{word},1\nb,2\n".encode(encoding)).notes
    (note,) = [note for note in notes if note.startswith(f"Encoding: {encoding}.")]
    assert ("set the encoding" in note) == is_a_guess


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_a_single_late_accent_decides_the_encoding(encoding):
    text = "name,x\n" + f"{'a' * 999},1\n" * 300 + "é,2\n"
    assert read(text.encode(encoding)).frame.name.iloc[-1] == "é"
