"""Files as people save them give the same frame as a clean one."""

import pandas as pd
import pytest

from pfnviz import InputError
from tests.tables.files import ARFF, CLEAN, CSV, GERMAN, VARIANTS, read, zipped


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_as_the_clean_file(name):
    pd.testing.assert_frame_equal(read(VARIANTS[name]).frame, CLEAN)


def test_the_notes_say_how_it_was_read():
    notes = " ".join(read(("Survey\n" + GERMAN).encode("windows-1252")).notes)
    for part in ("5 rows and 4 columns", "windows-1252", "semicolon", "row 2", "'Survey'", "'?', 'NA'", "mark: comma"):
        assert part in notes


def test_overrides():
    assert list(read("1,2\n3,4\n5,6\n").frame) == ["V1", "V2"]
    assert list(read("1,2\n3,4\n5,6\n", header=1).frame) == ["1", "2"]
    assert read("a,b\nx,-999\ny,2\n", missing="-999").frame.b.isna().tolist() == [True, False]
    assert list(read("é;b,c\n1;2,3\n".encode("mac-roman"), encoding="mac-roman", delimiter=",").frame) == ["é;b", "c"]


def test_a_file_without_a_header_keeps_its_first_row():
    assert read("P0,60,0\nP1,70,1\nP2,65,0\n").frame.shape == (3, 3)
    assert read("5.1,setosa\n4.9,setosa\n6.3,virginica\n").frame.shape == (3, 2)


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
        ("a,b\n1,x\0y\n2,z\n", "control characters"),
        ("a,b\n1,x\0y\n" + "2,z\n" * 50, "line 2 holds a NUL"),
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
