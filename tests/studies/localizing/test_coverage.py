import numpy as np
import pytest
from scipy import stats

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.figures.localizing.coverage import intervals
from pfnviz.studies.base import Cell
from pfnviz.studies.localizing.coverage import CONTROL, Control, Coverage
from pfnviz.studies.wording import CANNOT_TELL

COIN = "ppd(histogram(splits=[]))"  # it ignores the feature, and estimates the share of ones
SETTINGS = {"predictors": COIN, "sizes": (1000, 4000), "datasets": 200, "control_datasets": 3, "test_points": 20}


def finished(**settings):
    study = Coverage(**SETTINGS | settings)
    return study.summarize(Run(study.plan(), Store.from_environment()).finish())


def test_the_control_covers_at_the_nominal_rate():
    table = finished(truth="step(d=1)", sizes=4000, datasets=3, control_datasets=500).table
    control = table.set_index("predictor").loc[CONTROL]
    assert control.se < 0.006
    assert abs(control.value - 0.95) < 3 * control.se


def test_without_bias_the_claimed_error_is_the_actual_one():
    unbiased = finished(truth="step(d=1, height=0)", sizes=4000)
    cell = Cell(COIN, 4000)
    coverage = unbiased.coverage(cell)
    assert abs(coverage.value - 0.95) < 3 * coverage.se
    for spread in unbiased.spreads(cell).values():
        assert abs(spread.value - np.sqrt(0.25 / 4000)) < 3 * spread.se


def test_a_bias_that_stays_takes_the_coverage_away():
    """The estimate tends to 1/2 and the truth is 1/2 ± 0.025, so the t statistic is non-central."""
    result = finished(truth="step(d=1, height=0.05)")
    quantile = stats.t(12).ppf(0.975)
    for n in result.sizes:
        statistic = stats.nct(12, 0.025 / np.sqrt(0.25 / n))
        coverage = result.coverage(Cell(COIN, n))
        assert abs(coverage.value - (statistic.cdf(quantile) - statistic.cdf(-quantile))) < 3 * coverage.se
    assert "less than promised" in result.answer


def test_three_data_sets_that_all_cover_prove_nothing():
    result = finished(truth="step(d=1, height=0)", sizes=4000, datasets=3, shared_points=True)
    coverage = result.coverage(Cell(COIN, 4000))
    assert coverage.value == 1
    assert coverage.low == pytest.approx(stats.binomtest(3, 3).proportion_ci().low)
    assert result.answer.startswith(CANNOT_TELL)


@pytest.mark.parametrize(
    ("claimed", "ending"),
    [
        (0.01, "less than promised."),
        (0.02 * 1.96 / 2.179, "about as promised."),  # Student's quantile then gives the normal interval
        (0.03, "more than promised, but they overstate its error."),
    ],
)
def test_the_answer_compares_the_claimed_error_with_the_actual_one(claimed, ending):
    study = Coverage(predictors=COIN, truth="step(d=1, height=0)", sizes=100)
    p1 = np.random.default_rng(0).normal(0.5, 0.02, (study.datasets, study.test_points))
    bars = {"p1": p1, "variance": np.full_like(p1, claimed**2)}
    result = study.summarize({Cell(COIN, 100): bars, Control(100): {"covered": np.ones(3)}})
    assert result.answer.endswith(ending)
    expected = 2 * stats.norm.cdf(2.179 * claimed / 0.02) - 1
    assert float(result.numbers.coverage[0].rstrip("%")) == pytest.approx(100 * expected, abs=3)


def test_a_partial_run_answers_for_the_sizes_that_are_ready():
    whole = finished(truth="step(d=1)", datasets=20)
    partial = whole.study.summarize({**whole.done, Control(4000): {}})
    assert partial.answer.startswith("With 1,000 rows")
    assert whole.answer.startswith("With 4,000 rows")
    with pytest.raises(pfnviz.InputError, match="n must be one of"):
        intervals(partial, n=4000)


def test_a_constant_has_no_error_bar_and_covers_nothing():
    result = finished(predictors="constant", truth="step(d=1)", datasets=3)
    assert result.coverage(Cell("constant", 4000)).value == 0
    assert "nan" not in " ".join(result.findings)


@pytest.mark.parametrize("setting", [{"updates": 0}, {"span": "rows"}, {"test_points": 0}])
def test_bad_settings_are_named(setting):
    with pytest.raises(pfnviz.InputError, match=next(iter(setting))):
        Coverage(**setting)
