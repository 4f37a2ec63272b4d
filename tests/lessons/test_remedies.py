from pfnviz.lessons.reader import read
from pfnviz.stats import decisions
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.localizing.remedies import PLAIN
from tests.lessons.tries import tried


def against_plain(result, name, quantity):
    return decisions.by_ratio(*result.bias_variance.paired(quantity, [(name, 1000), (PLAIN, 1000)]))


def plain_errors(result):
    return result.table.set_index(["predictor", "n"]).loc[PLAIN, 1000]


def test_focusing_and_correcting_remove_bias_on_the_papers_truth():
    assert read("/remedies").result.lowering("mse", "bias2") == ["Focused", "Corrected"]


def test_with_fewer_rows_localizing_raises_the_error():
    result = tried("remedies", "Stop at 1,000 rows").result
    assert plain_errors(result).variance > plain_errors(result).bias2
    assert against_plain(result, "Localized", "mse") is Comparison.HIGHER


def test_on_rings_focusing_gains_nothing():
    assert read("/remedies?sizes=250,1000&sweep=").result.ratio("Focused", "mse").high < 0.8
    assert tried("remedies", "Take rings").result.ratio("Focused", "mse").low > 0.9


def test_on_a_linear_truth_localizing_adds_variance():
    result = tried("remedies", "Take a linear truth").result
    assert plain_errors(result).bias2 < plain_errors(result).variance / 3
    assert against_plain(result, "Localized", "variance") is Comparison.HIGHER
