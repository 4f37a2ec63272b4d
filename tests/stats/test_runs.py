import numpy as np
import pytest
from scipy import stats

from pfnviz.stats import estimates, pairs, runs


def difference(first, second, mean=estimates.mean):
    """That of two sets, from their errors [runs, data sets]."""
    counts = {"first": len(first), "second": len(second)}
    means = [
        runs.mean(list(map(mean, values)), name, counts) for name, values in zip(counts, (first, second), strict=True)
    ]
    return estimates.combine(np.subtract, *means)


def test_without_noise_in_the_data_the_interval_is_welchs():
    first, second = np.array([1.0, 1.4, 0.7]), np.array([2.0, 2.1, 2.6, 3.5, 1.9])
    found = difference(np.tile(first[:, None], 10), np.tile(second[:, None], 10))
    expected = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("mean", [estimates.mean, pairs.mean])
def test_equal_runs_give_the_interval_of_one(mean):
    first, second = np.random.default_rng(0).exponential(size=(2, 15))
    expected = estimates.combine(np.subtract, mean(first), mean(second))
    assert difference([first] * 3, [second] * 2, mean).interval == pytest.approx(expected.interval)


def test_an_array_gets_the_intervals_of_its_entries():
    values = np.random.default_rng(0).normal(size=(3, 12, 2))
    whole = runs.mean(list(map(estimates.mean, values)), "set", {"set": 3})
    entry = runs.mean(list(map(estimates.mean, values[..., 1])), "set", {"set": 3})
    assert whole.margin[1] == pytest.approx(entry.margin)


def test_no_error_at_all_gives_a_margin_of_zero():
    assert difference(np.ones((2, 5)), np.ones((3, 5))).interval == (0, 0, 0, 0)


@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize("spread", [0.3, 3])
def test_sets_trained_alike_are_rarely_called_different(count, spread):
    rng = np.random.default_rng(count)
    called = []
    for _ in range(300):
        by_run = spread * rng.normal(size=(2, count, 1))
        found = difference(*(by_run + rng.normal(size=20) + rng.normal(size=(2, count, 20))))
        called.append(abs(found.value) > found.margin)
    assert np.mean(called) <= 0.1


def test_runs_and_data_sets_each_get_students_interval():
    by_run = np.array([0.0, 0.1])
    by_dataset = np.random.default_rng(0).normal(size=20)
    found = runs.mean([estimates.mean(by_dataset + offset) for offset in by_run], "set", {"set": 2})
    half_widths = [np.ptp(stats.ttest_1samp(values, 0).confidence_interval()) / 2 for values in (by_run, by_dataset)]
    assert found.margin == pytest.approx(np.hypot(*half_widths))


@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize("spread", [0.3, 1, 3])
def test_a_sets_interval_covers_its_mean(count, spread):
    trials = 10_000
    rng = np.random.default_rng(count)
    values = spread * rng.normal(size=(count, 1, trials)) + rng.normal(size=(20, trials))  # [runs, data sets, trials]
    found = runs.mean(list(map(estimates.mean, values)), "set", {"set": count})
    standard_error = np.sqrt(0.95 * 0.05 / trials)
    assert np.mean(abs(found.value) <= found.margin) > 0.95 - 3 * standard_error
