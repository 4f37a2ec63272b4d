from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.reader import read
from pfnviz.studies.error.decomposition import Split
from tests.lessons.tries import tried


def test_the_default_query_shows_both_parts_and_decides_the_guess():
    result = read("/decomposition").result
    first, *_, last = result.table.itertuples()
    assert first.variance > 2 * first.bias2
    assert last.bias2 > 10 * last.variance
    assert result.conclusion is Split.MOSTLY_BIAS
    assert lesson_of("decomposition").guess.right_choice(result) == 1


def test_the_nearest_row_is_right_on_average_and_keeps_its_variance():
    result = tried("decomposition", "Ask only the nearest row").result
    assert set(result.predictions.p1) == {0, 1}
    assert (abs(result.table["mean"] - result.p0) < 0.1).all()
    assert (result.table.variance > 0.15).all()
    assert result.conclusion is Split.MOSTLY_VARIANCE


def test_a_wide_window_settles_on_the_wrong_value():
    result = tried("decomposition", "Use a wide window").result
    first, *_, last = result.table.itertuples()
    assert last.variance < first.variance / 20
    assert last.bias2 > 0.8 * first.bias2
    assert result.conclusion is Split.MOSTLY_BIAS


def test_scarce_rows_leave_the_variance():
    result = tried("decomposition", "Ask a narrow window where rows are scarce").result
    assert result.conclusion is Split.MOSTLY_VARIANCE
    assert result.table.variance.iloc[-1] > result.p0 * (1 - result.p0) / 12  # that of a mean of 12 labels
