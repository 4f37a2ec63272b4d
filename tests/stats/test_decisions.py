"""Typed decisions, on cases whose answers are known, over many seeds."""

from collections import Counter

import numpy as np
import pytest
from scipy.special import stdtrit

from pfnviz.stats import decisions, estimates, pairs
from pfnviz.stats.decisions import Comparison, Trend
from pfnviz.stats.estimates import Interval

SEEDS = 400
SIZES = np.array([100, 200, 400])


def shares(decide, seeds=SEEDS):
    counts = Counter(decide(np.random.default_rng(seed)) for seed in range(seeds))
    return Counter({outcome: count / seeds for outcome, count in counts.items()})


def normal(rng, mean, spread=1.0, datasets=25):
    return estimates.mean(rng.normal(mean, spread, datasets))


def power_law(rng, slope, noise):
    return [estimates.mean(n**slope * rng.gamma(noise**-2, noise**2, 30)) for n in SIZES.astype(float)]


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.1, 0.8, Comparison.LOWER),
        (0.1, 0.95, Comparison.UNCLEAR),
        (0.92, 0.98, Comparison.ABOUT_EQUAL),
        (0.5, 1.5, Comparison.UNCLEAR),
        (1.05, 1.5, Comparison.UNCLEAR),
        (1.2, 1.5, Comparison.HIGHER),
        (np.nan, np.nan, Comparison.UNCLEAR),
    ],
)
def test_a_finding_names_the_range_that_holds_the_whole_interval(low, high, expected):
    interval = Interval((low + high) / 2, (high - low) / 4, low, high)
    assert decisions.against(interval, 1, margin=0.1) is expected


def test_a_missing_interval_is_unclear():
    few = pairs.mean(np.array([5.0, 5.1, 5.2]))
    for missing in (None, np.nan, few):
        assert decisions.against(missing, 0, margin=1, among=2) is Comparison.UNCLEAR
        assert decisions.against_zero(missing, negligible=9) is Comparison.UNCLEAR
        assert decisions.trend_of_slope(missing) is Trend.UNCLEAR
    assert decisions.trend([1, 2], [few, few]) is Trend.UNCLEAR
    assert decisions.trend([1], [few]) is Trend.UNCLEAR


def test_a_standard_error_of_zero_is_believed_only_if_the_quantity_is_exact():
    zeros, ones = estimates.mean(np.zeros(30)), estimates.mean(np.ones(30))
    assert decisions.by_ratio(zeros, ones) is Comparison.UNCLEAR
    assert decisions.against_zero(zeros, negligible=0.01) is Comparison.UNCLEAR
    assert decisions.trend([1, 2], [ones, ones]) is Trend.UNCLEAR
    assert decisions.by_ratio(zeros, ones, exact=True) is Comparison.LOWER
    assert decisions.against_zero(zeros, negligible=0.01, exact=True) is Comparison.ABOUT_EQUAL
    assert decisions.trend([1, 2], [ones, ones], exact=True) is Trend.LEVEL
    assert decisions.against(2.0, 1, margin=0.5) is Comparison.HIGHER


def test_a_difference_is_paired():
    def decide(rng):
        shared = rng.normal(0, 100, 25)
        first = estimates.mean(shared + rng.normal(-1, 0.5, 25))
        return decisions.by_difference(first, estimates.mean(shared), margin=0.1)

    assert shares(decide, 50) == {Comparison.LOWER: 1}


def test_at_the_edge_of_the_margin_either_finding_is_rare():
    seen = shares(lambda rng: decisions.against(normal(rng, 1), 0, margin=1), 1000)
    assert seen[Comparison.HIGHER] == pytest.approx(0.025, abs=0.015)
    assert seen[Comparison.ABOUT_EQUAL] == pytest.approx(0.025, abs=0.015)


@pytest.mark.parametrize("datasets", [4, 30, 5000])
def test_several_comparisons_use_students_quantile_at_bonferronis_level(datasets):
    estimate = normal(np.random.default_rng(0), 0, datasets=datasets)
    edge = estimate.value - stdtrit(datasets - 1, 1 - 0.025 / 6) * estimate.se
    assert decisions.against(estimate, edge - 1e-3 * estimate.se, margin=0, among=6) is Comparison.HIGHER
    assert decisions.against(estimate, edge + 1e-3 * estimate.se, margin=0, among=6) is Comparison.UNCLEAR


def test_a_sentence_with_several_comparisons_is_as_safe_as_one():
    def finds_something(rng, among):
        found = {decisions.against(normal(rng, 0), 0, margin=0, among=among) for _ in range(6)}
        return found != {Comparison.UNCLEAR}

    assert shares(lambda rng: finds_something(rng, 1))[True] > 0.2
    assert shares(lambda rng: finds_something(rng, 6))[True] < 0.08


@pytest.mark.parametrize(
    ("first", "second", "spread", "expected"),
    [
        (0, 1, 0.5, Comparison.LOWER),
        (1, 0, 0.5, Comparison.HIGHER),
        (1, 1, 0.02, Comparison.ABOUT_EQUAL),
        (1, 1, 0.5, Comparison.UNCLEAR),
        (0, 0, 0.5, Comparison.UNCLEAR),
    ],
)
def test_a_ratio_is_decided_even_if_a_quantity_may_be_zero(first, second, spread, expected):
    seen = shares(lambda rng: decisions.by_ratio(normal(rng, first, spread), normal(rng, second, spread)))
    assert seen[expected] >= 0.93


def test_a_quantity_that_is_zero_is_never_lower_and_hardly_ever_higher():
    seen = shares(lambda rng: decisions.against_zero(normal(rng, 0), negligible=0.5))
    assert set(seen) == {Comparison.ABOUT_EQUAL, Comparison.UNCLEAR}


@pytest.mark.parametrize(("slope", "right"), [(-0.5, Trend.FALLS), (0, Trend.LEVEL), (0.5, Trend.RISES)])
def test_a_trend_is_found_in_little_noise_and_is_rarely_wrong_in_much(slope, right):
    assert shares(lambda rng: decisions.trend(SIZES, power_law(rng, slope, 0.1)), 100)[right] >= 0.95
    noisy = shares(lambda rng: decisions.trend(SIZES, power_law(rng, slope, 1.5)), 200)
    assert noisy[right] + noisy[Trend.UNCLEAR] >= 0.95


@pytest.mark.parametrize(
    ("means", "expected"), [((1, 0.3, 0), Trend.FALLS), ((0, 0.3, 1), Trend.RISES), ((1, 3, 1), Trend.UNCLEAR)]
)
def test_a_trend_may_reach_zero_and_a_hump_is_not_level(means, expected):
    seen = shares(lambda rng: decisions.trend(SIZES, [normal(rng, mean, 0.1) for mean in means]), 50)
    assert seen == {expected: 1}
