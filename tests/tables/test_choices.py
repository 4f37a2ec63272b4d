"""Ticked choices stay text, and decimal commas stay numbers."""

import pandas as pd
import pytest

from pfnviz import InputError
from tests.tables.files import read, saved

CLEAR = [["1", "1,2", "3", "1,10"], ["1,2", "1,3", "1,4", "2,3", "2,4", "3,4"]]
LIKELY = [["1", "2", "1,2"], ["1", "2,10", "3"]]
POSSIBLE = [["3,1", "2", "1,4"], ["1", "2", "1,99"]]
DECIMALS = [
    ["1,5", "2,5", "5"],
    ["0,1", "0,2", "1", "2"],
    ["1,6", "1,7", "1,8"],
    ["1,3", "2,0", "3,3"],
    ["1,10", "2,20"],
]


def table(cells, other="a", delimiter=",", **options):
    return read(pd.DataFrame({"x": cells, "other": other}).to_csv(index=False, sep=delimiter), **options)


def as_numbers(cells):
    return [float(cell.replace(",", ".")) for cell in cells]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("cells", CLEAR + LIKELY + POSSIBLE, ids=" ".join)
def test_beside_decimal_points_pairs_are_choices(cells, delimiter):
    found = table(cells, "0.5", delimiter)
    assert found.frame.x.tolist() == cells
    assert "Decimal mark: point." in found.notes
    assert "'x' was read as text" in " ".join(found.notes)


@pytest.mark.parametrize("method", ["to_csv", "to_excel"])
@pytest.mark.parametrize("cells", CLEAR + LIKELY, ids=" ".join)
def test_choices_are_known_without_other_decimals(cells, method):
    frame = pd.DataFrame({"x": cells, "y": 1})
    assert read(saved(getattr(frame, method), index=False)).frame.x.tolist() == cells


@pytest.mark.parametrize("cells", CLEAR, ids=" ".join)
def test_clear_choices_are_text_even_beside_decimal_commas(cells):
    assert table(cells, "0,25", ";").frame.to_dict("list") == {"x": cells, "other": [0.25] * len(cells)}


@pytest.mark.parametrize("cells", LIKELY, ids=" ".join)
def test_beside_decimal_commas_a_doubt_is_named(cells):
    found = table(cells, "0,25", ";")
    assert found.frame.x.tolist() == as_numbers(cells)
    assert "In column 'x'" in next(note for note in found.notes if "ticked choices" in note)


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("cells", DECIMALS, ids=" ".join)
def test_decimal_commas_stay_numbers(cells, delimiter):
    found = table(cells, delimiter=delimiter)
    assert found.frame.x.tolist() == as_numbers(cells)
    assert "ticked" not in " ".join(found.notes)


def test_what_cannot_be_choices_is_numbers_beside_points_too():
    assert table(["71,5", "60,25"], "0.5").frame.x.tolist() == [71.5, 60.25]


def test_a_decimal_mark_that_is_set_decides():
    assert table(CLEAR[0], decimal=",").frame.x.tolist() == as_numbers(CLEAR[0])
    assert table(LIKELY[0], delimiter=";", decimal=".").frame.x.tolist() == LIKELY[0]


def test_choices_are_no_sign_that_points_group_thousands():
    assert table(CLEAR[0], "1.234", "\t").frame.other[0] == 1.234
    with pytest.raises(InputError, match="ambiguous"):
        table(CLEAR[0], "1.234", ";")
