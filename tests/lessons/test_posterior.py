"""What /posterior promises."""

import numpy as np
import pytest

from pfnviz.lessons import Address, Edit
from pfnviz.lessons.editing import edited
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import open_page, read_settings
from pfnviz.lessons.reader import read
from pfnviz.priors.histogram import Histogram
from pfnviz.studies.bayes.posterior import Update
from tests.lessons.tries import tried


def click(address, x):
    """The address after a click on the rail of the label 1."""
    return after(address, {"type": "click", "value": "1", "x": x})


def after(link, gesture):
    address = Address.parse(link)
    setup = read_settings(address).setups[0]
    changes = lesson_of("posterior").edit(Edit(gesture, setup.study, setup.values, lambda: None))
    return edited(address, changes).address


def handles(address):
    (figure,) = read(address).outcomes[0].figures
    return {handle["name"]: list(handle["value"]) for handle in figure.view.data["handles"]}


def test_with_no_rows_the_average_is_flat():
    result = tried("posterior", "Take all the rows away").result
    assert result.conclusion is Update.NO_ROWS
    np.testing.assert_allclose(result.p1, 0.5, atol=1e-6)


def test_under_a_histogram_a_flip_moves_one_cell():
    before = tried("posterior", "Use a histogram as the prior").result
    flipped = read("/posterior?prior=histogram&flip=3").result
    cell_of = before.study.prior.cell_of
    is_in_cell = cell_of(before.table.x1) == cell_of(before.rows.x1.iloc[2])
    np.testing.assert_array_equal(flipped.p1 != before.p1, is_in_cell)


def test_a_logistic_prior_is_sure_and_wrong_about_a_bump():
    assert tried("posterior", "Give the logistic prior a truth with a bump").result.conclusion is Update.TOO_SURE


def test_the_guess_is_decided():
    finished = read("/posterior")
    choice = lesson_of("posterior").guess.choices[finished.right_choice]
    assert choice.conclusion is Update.NEARER


@pytest.mark.parametrize("split", Histogram().splits)
@pytest.mark.parametrize("offset", [-0.04, -0.004, -1e-7, 0, 1e-7, 0.004, 0.04])
def test_a_click_stays_in_its_cell(split, offset):
    address = click("/posterior?prior=histogram", split + offset)
    ((x, label),) = read_settings(address).setups[0].study.add
    assert Histogram().cell_of(x) == Histogram().cell_of(split + offset)
    assert x == pytest.approx(split + offset, abs=0.005)
    assert label == 1


@pytest.mark.parametrize(
    ("link", "gesture", "settings"),
    [
        ("/posterior", {"type": "click", "value": "0", "x": -0.00123}, {"add": "0:0"}),
        ("/posterior", {"type": "press", "setting": "move", "index": 3}, {"flip": "3"}),
        ("/posterior?flip=3", {"type": "press", "setting": "move", "index": 3}, {}),
        ("/posterior?remove=3", {"type": "press", "setting": "move", "index": 3}, {}),
        (
            "/posterior?click=remove",
            {"type": "press", "setting": "move", "index": 3},
            {"click": "remove", "remove": "3"},
        ),
        ("/posterior", {"type": "delete", "setting": "move", "index": 3}, {"remove": "3"}),
        ("/posterior", {"type": "release", "setting": "move", "index": 3, "value": [0.5]}, {"move": "3:0.5"}),
        ("/posterior", {"type": "release", "setting": "n", "value": [30]}, {"n": "30"}),
    ],
)
def test_a_gesture_changes_the_address(link, gesture, settings):
    assert after(link, gesture).settings == settings


def test_three_equal_rows_make_three_rows():
    names = list(handles("/posterior?prior=histogram&n=0&add=0.5:1,0.5:1,0.5:1"))
    assert names == ["Row -1, y = 1", "Row -2, y = 1", "Row -3, y = 1"]


def test_deleting_a_chip_removes_no_other_row():
    address = Address.parse("/posterior?n=0&add=1:1,2:0,3:1&remove=-2")
    (field,) = [control for control in read_settings(address).form.controls if control.name == "add"]
    changed = edited(address, field.change(address, ["2:0", "3:1"])).address
    assert handles(changed) == {"Row -1, removed": [2], "Row -2, y = 1": [3]}


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [("flip=99", "There is no row 99"), ("add=7:1", "An added x"), ("move=3", "Write a moved row")],
)
def test_an_edit_out_of_range_is_explained(edit, complaint):
    (notice,) = open_page(Address.parse(f"/posterior?{edit}")).notices
    assert complaint in notice.markdown
