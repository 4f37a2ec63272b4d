"""What /size-prior promises."""

from pfnviz.lessons.reader import read
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.wording import CANNOT_TELL
from tests.lessons.tries import tried


def test_longer_data_sets_pick_a_narrower_window():
    result = tried("size-prior", "Pre-train on up to 1,023 rows, as the paper's TabPFN did").result
    assert result.pretrained_bandwidth.high < read("/size-prior").result.pretrained_bandwidth.low
    assert result.against_best(4) is Comparison.LOWER


def test_truths_that_turn_more_often_want_narrower_windows():
    result = tried("size-prior", "Choose a prior whose truths turn more often").result
    assert result.best_bandwidths[4096].high < read("/size-prior").result.best_bandwidths[4096].low


def test_few_draws_decide_nothing():
    assert read("/size-prior?datasets=5").result.answer.startswith(CANNOT_TELL)
