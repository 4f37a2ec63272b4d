"""What /regression promises."""

import pytest

from pfnviz.lessons import Address, Edit
from pfnviz.lessons.editing import edited
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import open_page, read_settings
from pfnviz.lessons.reader import read
from pfnviz.studies.training.regression import Growth, Match
from tests.lessons.tries import tried


def test_the_network_matches_on_the_opening_rows_and_lags_beyond_its_training_sizes():
    assert read("/regression").result.conclusion == (Match.CLOSE, Growth.LAGS)


def test_one_row_narrows_both_bands_near_it_alone():
    result = tried("regression", "Keep a single row").result
    distance = (result.curves.x1 - result.rows.x1.item()).abs()
    for name in ("exact_sd", "predictor_sd"):
        assert result.curves[name][distance.idxmin()] < 0.5
        assert result.curves[name][distance > 2].to_numpy() == pytest.approx(1.53, rel=0.1)


def test_contradicting_rows_part_the_means():
    assert tried("regression", "Add rows that contradict each other").result.conclusion.match is Match.OTHER_MEAN


def test_the_network_is_too_sure_of_noisier_data():
    result = tried("regression", "Make the data noisier than the network expects").result
    assert result.conclusion.match is Match.TOO_SURE
    assert result.curves.exact_sd.min() > 1


def row(kind, index, *value):
    return {"type": kind, "setting": "move", "index": index, "value": list(value)}


@pytest.mark.parametrize(
    ("link", "gesture", "settings"),
    [
        ("/regression", {"type": "click", "value": "", "x": -0.00123, "y": 1.256}, {"add": "0:1.26"}),
        ("/regression", row("release", 3, 4.2, -1), {"move": "3:3:-1"}),
        ("/regression?move=3:1:1", row("press", 3), {"remove": "3"}),
        ("/regression?add=1:1,1:1", row("release", -2, 0.5, 2), {"add": "1:1,0.5:2"}),
        ("/regression?add=1:1,2:2", row("delete", -1), {"add": "2:2"}),
        ("/regression", {"type": "release", "setting": "query", "value": [0.5]}, {"x1": "0.5"}),
        ("/regression", {"type": "release", "setting": "n", "value": [32]}, {"n": "32"}),
    ],
)
def test_a_gesture_changes_the_address(link, gesture, settings):
    address = Address.parse(link)
    setup = read_settings(address).setups[0]
    changes = lesson_of("regression").edit(Edit(gesture, setup.study, setup.values, lambda: None))
    assert edited(address, changes).address.settings == settings


@pytest.mark.parametrize(
    ("link", "complaint"),
    [
        ("/regression?add=1", "Write an added row"),
        ("/regression?prior=gp", "needs a prior with noise"),
        ("/figure-1?truth=sine(d=1, noise=1)", "is about labels"),
        ("/posterior?prior=gp(noise=1)", "is about labels"),
    ],
)
def test_a_refusal_names_the_remedy(link, complaint):
    (notice,) = open_page(Address.parse(link)).notices
    assert complaint in notice.markdown


def test_the_playground_refuses_a_truth_with_noise():
    problems = read_settings(Address.parse("/playground?truth=sine(d=2, noise=1)")).form.problems
    assert "leave out the noise" in problems["truth"]
