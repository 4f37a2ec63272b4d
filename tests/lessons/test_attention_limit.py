from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.lessons import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import read_settings
from pfnviz.stats.decisions import Comparison
from tests.lessons.tries import tried


def test_random_weights_lose_their_variance_and_keep_a_large_bias():
    table = tried("attention-limit", "Give the network random weights").result.table
    widths = table.upper - table.lower
    assert widths.is_monotonic_decreasing
    assert widths.iloc[-1] < widths.iloc[0] / 10
    assert abs(table.value - table.p0).min() > 0.3


def test_a_strong_tilt_leaves_the_weight_on_one_row():
    result = tried("attention-limit", "Tilt Gaussian features strongly").result
    assert 0.4 < result.weights.query("quantity == 'largest' and n == 4096").value.item() < 0.6
    assert (result.table.upper - result.table.lower).min() > 0.5
    assert result.conclusion.output is Comparison.HIGHER
    assert result.gap.low > 0.1


def test_the_example_of_the_page_before_opens_from_stored_results():
    values = read_settings(Address.of("attention")).form.values
    carried = lesson_of("attention").continues["attention-limit"](values)
    study = read_settings(Address.of("attention-limit", **carried)).setups[0].study
    assert Run(study.plan(), Store.from_environment()).was_stored
