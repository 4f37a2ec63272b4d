import numpy as np
import pytest

import pfnviz
from pfnviz.studies.bayes.row_edits import Edits


def run_with_one_cell(**edits):
    """Under this prior the PPD is (ones + 1) / (rows + 2) at every x."""
    return pfnviz.run("posterior", prior="histogram(splits=[])", n=4, **edits)


def ppd_after(**edits):
    return run_with_one_cell(**edits).table.ppd.iloc[-1]


def test_edits_reach_the_posterior():
    labels = run_with_one_cell().tables["rows"].y
    ones = labels.sum()
    assert ppd_after(add=[(0.5, 1), (1, 1)], flip=[-2]) == pytest.approx((ones + 2) / 8)
    assert ppd_after(flip=[2]) == pytest.approx((ones + 2 - 2 * labels[1]) / 6)
    assert ppd_after(remove=[3]) == pytest.approx((ones + 1 - labels[2]) / 5)


def test_equal_rows_each_count():
    result = pfnviz.run("posterior", prior="histogram(splits=[])", n=0, add=[(0.5, 1)] * 3)
    assert result.table.ppd.iloc[0] == pytest.approx(4 / 5)


def test_a_moved_row_informs_its_new_cell():
    result = pfnviz.run("posterior", prior="histogram(splits=[0])", n=0, add=[(1, 1)], move=[(-1, -2)])
    assert result.table.ppd.iloc[[0, -1]].tolist() == pytest.approx([2 / 3, 1 / 2])


def test_an_edit_of_a_row_that_is_not_there_is_reported():
    assert "There is no row -1, 0, 5," in run_with_one_cell(flip=[5, 4], remove=[0], move=[(-1, 0)]).findings[-1]
    assert "no row" not in run_with_one_cell(flip=[4]).findings[-1]


@pytest.mark.parametrize("seed", range(20))
def test_deleting_an_added_row_leaves_the_other_rows_as_they_were(seed):
    rng = np.random.default_rng(seed)
    numbers = [1, 2, -1, -2, -3, -4]
    flip, remove, moved = (tuple(rng.choice(numbers, 3, replace=False).tolist()) for _ in range(3))
    add = tuple((float(x), x % 2) for x in range(4))
    edits = Edits(add, flip, remove, move=tuple((row, row / 7) for row in moved))
    deleted = int(rng.integers(4))
    drawn = (np.array([0.1, 0.2]), np.array([0, 1]))

    after = edits.with_added(add[:deleted] + add[deleted + 1 :]).applied(*drawn)
    expected = edits.applied(*drawn).drop(index=2 + deleted)
    assert after.drop(columns="row").values.tolist() == expected.drop(columns="row").values.tolist()
