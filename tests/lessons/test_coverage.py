import pytest

from pfnviz.lessons.reader import read
from pfnviz.studies.base import Cell
from pfnviz.studies.localizing.coverage import Promise
from tests.lessons.tries import tried


def widths(result, n):
    rows = result.intervals[result.intervals.n == n]
    return (rows.high - rows.low).groupby(rows.predictor).mean()


def test_on_few_rows_the_bars_are_wide_and_hold_the_truth():
    finished = tried("coverage", "Draw the bars for few rows")
    result = finished.result
    assert finished.outcomes[0].figures[1].shown.options == {"n": 250}
    assert (widths(result, 250) > 1.5 * widths(result, 4000)).all()
    drawn = result.intervals.query("n == 250").groupby("predictor").head(80)
    assert drawn.groupby("predictor").covered.mean()[["pfn", "focused(pfn)"]].min() >= 0.95


def test_the_corrected_networks_bars_miss_where_the_truth_is_near_0_or_1():
    rows = read("/coverage").result.intervals.query("predictor == 'corrected(pfn)'")
    is_extreme = (rows.p0 - 0.5).abs() > 0.45
    assert rows.covered[is_extreme].mean() < 0.5
    assert rows.covered[~is_extreme].mean() > 0.9


def test_with_little_bias_the_claimed_error_is_near_the_actual_one():
    result = tried("coverage", "Take a truth that leaves little bias").result
    for cell in result.cells:
        spreads = result.spreads(cell)
        assert spreads["claimed"].value == pytest.approx(spreads["error"].value, rel=0.15)
        assert result.coverage(cell).value > 0.88


def test_a_fixed_window_misses_near_the_step():
    result = tried("coverage", "Use a fixed window, whose bias never shrinks").result
    assert result.conclusion == {"window": Promise.BROKEN}
    assert result.spreads(Cell("window", 4000))["claimed"].high < result.spreads(Cell("window", 250))["claimed"].low / 3
    rows = result.intervals.query("n == 4000")
    is_near = rows["index"].abs() < 0.9  # the window's radius is 1
    assert rows.covered[is_near].mean() < 0.05
    assert rows.covered[~is_near].mean() > 0.7
