"""Tabs among spaces are white space, and a true TSV keeps its spaces and blanks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tables.files import read

LINES = [["id", "town", "dose", "y"], *([str(i), ['"New York"', "Ulm"][i % 2], f"{i}.5", "1"] for i in range(6))]
ROWS = [[i, ["New York", "Ulm"][i % 2], i + 0.5, 1] for i in range(6)]
GAPS = st.sampled_from([" ", "   ", "\t", " \t", "\t ", "\t\t"])


def check(text, **options):
    frame = read(text, **options).frame
    assert list(frame) == LINES[0]
    assert frame.to_numpy().tolist() == ROWS


@given(st.lists(GAPS, min_size=21, max_size=21), st.sampled_from([None, "space"]))
def test_any_white_space_may_stand_between_cells(gaps, delimiter):
    text = "\n".join(" ".join(line).replace(" ", "{}").replace("New{}York", "New York") for line in LINES)
    check(text.format(*gaps), delimiter=delimiter)


@pytest.mark.parametrize("with_tabs", ["0111111", "1000000", "1110111", "1111110", "0001111", "1111000"])
@pytest.mark.parametrize("title", ["", "A trial\n\n"])
def test_some_lines_may_have_tabs_and_others_spaces(with_tabs, title):
    check(title + "".join(" \t"[int(tabs)].join(line) + "\n" for tabs, line in zip(with_tabs, LINES, strict=True)))


def test_a_title_and_a_footnote_with_a_word_for_each_column_are_no_rows():
    check("\n".join(["Doses in two towns", *map("\t".join, LINES), "Source: our own trial"]))


def test_a_title_does_not_replace_a_header_that_has_a_number():
    assert list(read("Ages and doses\nid\tage\t2020\n1\t30\t0.5\n2\t41\t1.5\n").frame) == ["id", "age", "2020"]


def test_names_with_spaces_between_them_head_a_true_tsv():
    frame = read("id town dose\n1\tNew York\t0.5\n2\t\t1.5\n3\tUlm\t2.5\n").frame.fillna("-")
    assert frame.to_dict("list") == {"id": [1, 2, 3], "town": ["New York", "-", "Ulm"], "dose": [0.5, 1.5, 2.5]}


def test_where_both_split_evenly_the_tab_wins_and_a_note_says_so():
    table = read("full name\tage\nAnn Lee\t30\nBo Ek\t41\n")
    assert table.frame.to_dict("list") == {"full name": ["Ann Lee", "Bo Ek"], "age": [30, 41]}
    assert "Both a tab and a space would split the rows evenly." in table.notes


def test_rs_header_may_lack_the_name_of_the_row_names():
    assert read("my x\ty\n1\t5\t6\n2\t7\t8\n").frame.to_dict("list") == {"my x": [5, 7], "y": [6, 8]}


def test_a_quoted_tab_stays():
    assert read('a b\n"x\ty" 1\nz\t2\n').frame.a.tolist() == ["x\ty", "z"]
