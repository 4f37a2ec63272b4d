from pfnviz.studies.error.symmetry import Averaged
from tests.lessons.tries import tried


def test_shuffling_changes_nothing_for_a_window():
    assert tried("symmetry", "Choose a symmetric predictor").result.conclusion is Averaged.UNCHANGED


def test_a_short_memory_loses_most_of_its_variance():
    result = tried("symmetry", "Choose a predictor with a very short memory").result
    assert result.conclusion is Averaged.LESS_VARIANCE
    assert result.variance_ratio.high < 0.2
