"""Files as people save them give the same frame as a clean one."""

import bz2
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pfnviz import InputError, read_table
from pfnviz.tables import limits

CLEAN = pd.DataFrame(
    {
        "größe": [1.5, -0.25, np.nan, 1234.5, 7.0],
        "count": [1200.0, 3.0, 45.0, 1_000_000.0, 0.0],
        "town": pd.array(["Köln", "São Paulo, SP", "a;b", None, "Köln"], dtype="str"),
        "sick": pd.array([True, False, True, None, False], dtype="boolean"),
    }
)
CSV = CLEAN.to_csv(index=False)
GERMAN = 'größe;count;town;sick\n1,5;1.200;Köln;TRUE\n-0,25;3;São Paulo, SP;FALSE\nNA;45;"a;b";TRUE\n1.234,5;1.000.000;?;\n7;0; Köln ;FALSE\n'  # noqa: E501
ARFF = """% a comment
@RELATION towns
@attribute größe numeric
@attribute count integer
@attribute town {Köln, 'São Paulo, SP', 'a;b'}
@attribute 'sick' {true,false}
@DATA
1.5,1200,Köln,true
-0.25,3,'São Paulo, SP',false
?,45,'a;b',TRUE
1234.5,1000000,?,?
7,0,Köln,false
"""


def saved(method, **options):
    file = io.BytesIO()
    method(file, **options)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(file):
    with pd.ExcelWriter(file) as writer:
        pd.DataFrame({"About this file": ["It is a test."]}).to_excel(writer, sheet_name="notes", index=False)
        CLEAN.to_excel(writer, sheet_name="data", index=False, startrow=2, startcol=1)
        writer.sheets["data"]["B1"] = "A title"


def read(content, **options):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


VARIANTS = {
    "clean": CSV,
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "German": GERMAN,
    "thousands": CSV.replace("1234.5", '"1,234.5"').replace("1200.0", '"1,200"'),
    "spaced thousands": GERMAN.replace("1.200", "1\u00a0200").replace("1.234,5", "1 234,5"),
    "mark": CSV.encode("utf-8-sig"),
    "UTF-16": GERMAN.encode("utf-16"),
    "UTF-16 without a mark": CSV.encode("utf-16-be"),
    "Windows": GERMAN.replace("\n", "\r\n").encode("windows-1252"),
    "title": "Survey of towns\n\n" + CSV,
    "padded title": "Survey;;;\n;;;\n" + GERMAN,
    "title with commas": "Towns, sizes, counts\n" + CSV,
    "Excel's hint": "sep=;\n" + GERMAN,
    "empty rows": CSV.replace("\n", "\n\n,,,\n"),
    "total": CSV + "Total,1001248,,\n",
    "brackets": CSV.replace("-0.25", "(0.25)"),
    "title with a year": "Study 3, cohort B, part 2, 2024\n" + CSV,
    "units": CSV.replace("sick\n", "sick\ncm,people,name,yes/no\n"),
    "currency": GERMAN.replace(";1.200;", ";1.200 €;")
    .replace(";3;", ";3 €;")
    .replace(";45;", ";45 €;")
    .replace("000;", "000 €;")
    .replace(";0;", ";0 €;"),
    "bzip2": bz2.compress(CSV.encode(), 5),
    "footnote": CSV + "\nSource: a survey\n",
    "trailing delimiter": GERMAN.replace("\n", ";\n"),
    "space after commas": CSV.replace(",", ", ").replace("Paulo,  ", "Paulo, "),
    "write.csv": CLEAN.set_axis(list("12345")).to_csv(na_rep="NA"),
    "write.table": CLEAN.set_axis(list("12345")).to_csv(sep=" ", na_rep="NA", index_label=False, quoting=2),
    "gzip": gzip.compress(CSV.encode(), mtime=0),
    "zip": zipped(table=CSV),
    "xlsx": saved(workbook),
    "Parquet": saved(CLEAN.to_parquet),
    "ARFF": ARFF,
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_as_the_clean_file(name):
    pd.testing.assert_frame_equal(read(VARIANTS[name]).frame, CLEAN)


def test_the_notes_say_how_it_was_read():
    notes = " ".join(read(("Survey\n" + GERMAN).encode("windows-1252")).notes)
    for part in ("5 rows and 4 columns", "windows-1252", "semicolon", "row 2", "'Survey'", "'?', 'NA'", "mark: comma"):
        assert part in notes


@given(st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=8), st.sampled_from([",.", ";,", "\t,", "\t."]))
def test_numbers_keep_every_digit(values, marks):
    frame = pd.DataFrame({"x": values, "half": 0.5})
    pd.testing.assert_frame_equal(
        read(frame.to_csv(index=False, sep=marks[0], decimal=marks[1])).frame, frame, check_exact=True
    )


@pytest.mark.parametrize("cell", ["1,234", "1.234"])
def test_an_ambiguous_number_is_named_and_can_be_settled(cell):
    text = f"price;y\n{cell};a\n5;b\n"
    with pytest.raises(InputError, match=f"'price', '{cell}' is ambiguous: it may be 1.234 or 1234"):
        read(text)
    assert {read(text, decimal=mark).frame.price[0] for mark in ".,"} == {1.234, 1234}


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%Y/%m/%d", "%d %b %Y"])
def test_dates(form):
    days = pd.to_datetime(["2024-01-31", "2024-02-03"])
    assert list(read(pd.DataFrame({"day": days, "y": [0, 1]}).to_csv(date_format=form)).frame.day) == list(days)


def test_ambiguous_dates_stay_text_and_are_named():
    table = read("day,y\n01/02/2024,0\n03/04/2024,1\n")
    assert table.frame.day[0] == "01/02/2024"
    assert "either the day or the month" in table.notes[-1]


def test_overrides():
    assert list(read("1,2\n3,4\n5,6\n").frame) == ["V1", "V2"]
    assert list(read("1,2\n3,4\n5,6\n", header=1).frame) == ["1", "2"]
    assert read("a,b\nx,-999\ny,2\n", missing="-999").frame.b.isna().tolist() == [True, False]
    assert list(read("é;b,c\n1;2,3\n".encode("mac-roman"), encoding="mac-roman", delimiter=",").frame) == ["é;b", "c"]


def test_a_file_without_a_header_keeps_its_first_row():
    assert read("P0,60,0\nP1,70,1\nP2,65,0\n").frame.shape == (3, 3)
    assert read("5.1,setosa\n4.9,setosa\n6.3,virginica\n").frame.shape == (3, 2)


@pytest.mark.parametrize("method", ["to_csv", "to_excel", "to_parquet"])
def test_a_text_column_with_commas_does_not_rescale_the_numbers(method):
    frame = pd.DataFrame({"density": [1.234, 2.345, 1.118], "visits": ["1,2", "3", "2,4"]})
    assert list(read(saved(getattr(frame, method), index=False)).frame.density) == [1.234, 2.345, 1.118]


def test_what_only_looks_like_a_number_or_a_gap_is_kept():
    text = "id,sign,place,x\n100000000000000001,+,Na,-\n100000000000000002,-,NA,-999.0\n100000000000000003,-,EU,3\n"
    frame = read(text, not_missing="NA", missing=[-999]).frame
    assert frame.nunique().tolist() == [3, 2, 3, 1]
    assert read("@relation r\n@attribute a {1,2}\n@attribute b real\n@data\n1,1\n2,2\n").frame.dtypes.tolist() == [
        "str",
        float,
    ]
    assert read("  x   y\n  1  20\n 30   4\n").frame.to_dict("list") == {"x": [1, 30], "y": [20, 4]}


def test_a_stray_word_among_numbers_is_named():
    table = read("x,y\n1,a\n2,b\nabsent,a\n4,b\n")
    assert "'x' is mostly numbers, but is text because of 'absent'" in " ".join(table.notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("just\nwords\n", "No table was found"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9\n", "Line 4 has 3 cells where the others have 2"),
        ('a,b\n1,2\n"3,4\n5,6\n', "Line 3"),
        ('x,y,note\n1,2,a\n3,4,"big\n5,6,b\n7,8,c\n', "takes in whole rows"),
        (bytes(range(256)), "not text"),
        (b"PAR1 broken", "cannot be read as Parquet"),
        (VARIANTS["xlsx"][:-40], "cannot be read"),
        (VARIANTS["gzip"][:-12], "cannot be read"),
        (zipped(a=CSV, b=CSV), "exactly one"),
        (ARFF + "1,2\n", "cannot be read as ARFF"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_explained(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("kind", ["clean", "xlsx", "Parquet"])
@pytest.mark.parametrize(("what", "limit"), [("rows", 4), ("columns", 3), ("cells", 19)])
def test_a_table_over_a_limit_is_refused(kind, what, limit, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, what, limit)
    with pytest.raises(InputError, match=f"over the limit of {limit} {what}"):
        read(VARIANTS[kind])


@pytest.mark.parametrize("kind", ["gzip", "zip", "xlsx", "Parquet"])
def test_a_small_file_that_unpacks_past_the_limit_is_refused(kind, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "bytes", 100_000)
    big = b"1,2\n" * 1_000_000
    content = {
        "gzip": lambda: gzip.compress(big),
        "zip": lambda: zipped(table=big),
        "xlsx": lambda: zipped(**{"xl/workbook.xml": big}),
        "Parquet": lambda: saved(pd.DataFrame({"a": ["x" * 1000] * 1000}).to_parquet),
    }[kind]()
    assert len(content) < 100_000
    with pytest.raises(InputError, match="once unpacked"):
        read(content)
