import numpy as np
import pytest

from pfnviz.lessons.reader import read
from pfnviz.studies.playground.inside import Agreement
from tests.lessons.tries import tried


@pytest.fixture(scope="module")
def opening():
    return read("/inside")


def test_it_opens_on_the_playgrounds_prediction_and_decides_the_guess(opening):
    assert opening.result.p1 == pytest.approx(read("/playground").result.p1("pfn"), abs=1e-5)
    assert opening.result.conclusion is Agreement.LOOSE
    assert opening.right_choice == 1


def test_shuffled_rows_change_no_map(opening):
    result = tried("inside", "Shuffle the rows").result
    assert (result.rows.x1[:8] != opening.result.rows.x1[:8]).all()
    np.testing.assert_allclose(result.maps.p1, opening.result.maps.p1, atol=1e-5)
    assert not result.moved


def test_an_added_row_draws_the_prediction_towards_its_label(opening):
    result = tried("inside", "Add a row beside the query").result
    assert len(result.rows) == len(opening.result.rows) + 1
    towards_the_label = (result.p1 - opening.result.p1) * (2 * result.rows.y.iloc[-1] - 1)
    assert towards_the_label > 0.02


def test_the_farthest_label_still_counts_a_little(opening):
    result = tried("inside", "Flip the label of the farthest row").result
    (row,) = np.flatnonzero(result.rows.y != opening.result.rows.y)
    assert row == np.hypot(result.rows.x1 - 0.9, result.rows.x2 + 0.8).argmax()
    assert result.p1 - result.p1_before == pytest.approx(opening.result.rows.effect[row], abs=1e-5)
    assert 0.001 < abs(result.p1 - result.p1_before) < 0.05
