"""What /approximation promises."""

from pfnviz.lessons.reader import read
from tests.lessons.tries import tried


def narrow_gaps(finished):
    table = finished.result.table
    return table[table.predictor.str.contains("narrow")].value.to_numpy()


def test_far_beyond_its_sizes_the_short_network_strays():
    curves = tried("approximation", "Go far beyond the sizes seen in pre-training").result.curves
    standard, short, _ = ((rows.p1 - rows.ppd).abs().mean() for _, rows in curves.groupby("predictor", sort=False))
    assert short > 2 * standard


def test_simple_curves_suit_the_narrow_network():
    logistic = narrow_gaps(tried("approximation", "Choose the logistic prior"))
    assert (logistic[-2:] < narrow_gaps(read("/approximation"))[-2:] / 2).all()


def test_sharp_edges_do_not():
    histogram = narrow_gaps(tried("approximation", "Choose the histogram prior"))
    assert (histogram > narrow_gaps(read("/approximation"))).all()


def test_within_the_sizes_of_training_nothing_is_said_of_others():
    result = read("/approximation?sizes=2,8").result
    assert result.conclusion is None
    assert result.answer.startswith("With 8 rows, the log loss")
