import numpy as np
import pytest
from scipy import stats

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.figures.localizing.coverage import intervals
from pfnviz.predictors.base import Context
from pfnviz.studies.base import Cell
from pfnviz.studies.localizing.coverage import CONTROL, Control, Coverage, Promise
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
    assert result.conclusion == {COIN: Promise.BROKEN}


def test_three_data_sets_that_all_cover_prove_nothing():
    result = finished(truth="step(d=1, height=0)", sizes=4000, datasets=3, shared_points=True)
    coverage = result.coverage(Cell(COIN, 4000))
    assert coverage.value == 1
    assert coverage.low == pytest.approx(stats.binomtest(3, 3).proportion_ci().low)
    assert result.answer.startswith(CANNOT_TELL)


@pytest.mark.parametrize(
    ("claimed", "words"),
    [
        (0.01, "No, not for"),
        (0.02 * 1.96 / 2.179, "Yes, for"),  # Student's quantile then gives the normal interval
        (0.03, "is safe but too wide"),
    ],
)
def test_the_answer_compares_the_claimed_error_with_the_actual_one(claimed, words):
    study = Coverage(predictors=COIN, truth="step(d=1, height=0)", sizes=100)
    p1 = np.random.default_rng(0).normal(0.5, 0.02, (study.datasets, study.test_points))
    bars = {"p1": p1, "variance": np.full_like(p1, claimed**2)}
    result = study.summarize({Cell(COIN, 100): bars, Control(100): {"covered": np.ones(3)}})
    assert words in result.answer
    expected = 2 * stats.norm.cdf(2.179 * claimed / 0.02) - 1
    assert float(result.numbers.coverage[0].rstrip("%")) == pytest.approx(100 * expected, abs=3)


def test_a_partial_run_answers_for_the_sizes_that_are_ready():
    whole = finished(truth="step(d=1)", datasets=20)
    partial = whole.study.summarize({**whole.done, Control(4000): {}})
    assert "with 1,000 rows" in partial.answer
    assert "with 4,000 rows" in whole.answer
    with pytest.raises(pfnviz.InputError, match="n must be one of"):
        intervals(partial, n=4000)


def test_where_the_control_fails_no_predictor_is_blamed():
    result = finished(predictors="knn", sizes=20, datasets=20, control_datasets=100)
    assert result.answer.startswith(CANNOT_TELL)
    assert "even an exact" in result.answer


def test_the_answer_gives_every_predictor_its_own_verdict():
    study = Coverage(predictors=dict.fromkeys("abc", COIN), truth="step(d=1, height=0)", sizes=100)
    p1 = np.random.default_rng(0).normal(0.5, 0.02, (study.datasets, study.test_points))
    claimed = {"a": 0.005, "b": 0.03, "c": 0.005}
    done = {Cell(name, 100): {"p1": p1, "variance": np.full_like(p1, claimed[name] ** 2)} for name in claimed}
    answer = study.summarize(done | {Control(100): {"covered": np.ones(3)}}).answer
    assert answer.startswith("No, not for “a”")
    assert answer.endswith("The bars also miss too often for “c”, and the bars are safe but too wide for “b”.")


def test_a_predictor_with_error_bars_of_its_own_is_judged_by_those():
    result = finished(predictors="corrected(constant)", truth="step(d=1)", sizes=300, datasets=3)
    study = result.study
    context = Context.draw(study.truth, study.seed, [0], 300)
    points = study.averaging.points_of(0)
    bars = pfnviz.as_predictor("corrected(constant)").error_bars(context, points)
    np.testing.assert_allclose(result.intervals[["low", "high"]].T, [bars.low[0], bars.high[0]], atol=1e-6)
    p0 = study.truth.p1(points)
    assert list(result.intervals.covered) == list((bars.low[0] <= p0) & (p0 <= bars.high[0]))


def test_a_constant_has_no_error_bar_and_covers_nothing():
    result = finished(predictors="constant", truth="step(d=1)", datasets=3)
    assert result.coverage(Cell("constant", 4000)).value == 0
    assert "nan" not in " ".join(result.findings)


@pytest.mark.parametrize("setting", [{"updates": 0}, {"span": "rows"}, {"test_points": 0}])
def test_bad_settings_are_named(setting):
    with pytest.raises(pfnviz.InputError, match=next(iter(setting))):
        Coverage(**setting)
