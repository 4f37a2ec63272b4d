import numpy as np
import pytest

from pfnviz.stats import estimates, floors, rules
from pfnviz.stats.estimates import Estimate

SIZES = (64, 256, 1024, 4096)
POINTS = np.linspace(-2, 2, 100)[:, None]


def squared_biases(law, noise=0.0, seed=0):
    """Estimates from 30 data sets, whose predictions are off by √law(n) at each point, plus noise that falls with n."""
    rng = np.random.default_rng(seed)
    errors = [np.sqrt(law(n)) + noise * n**-0.4 * rng.standard_normal((30, 100)) for n in SIZES]
    return [estimates.decompose(error, np.zeros(100))["bias2"] for error in errors]


def judge(errors, **more):
    return floors.vanishes(SIZES, floors.Errors.at(POINTS, errors), floors.SQUARED_BIAS, **more)


@pytest.mark.parametrize("seed", range(10))
def test_the_bounds_hold_a_known_floor_and_a_power_law_has_none(seed):
    rng = np.random.default_rng(seed)
    level = rng.uniform(0.002, 0.02)
    rate = rng.uniform(0.6, 1)
    floor = judge(squared_biases(lambda n: level + 0.05 * n**-rate, noise=0.3, seed=seed))
    assert floor.judgement.verdict == "disagrees"
    assert 0 < floor.low <= level <= floor.high
    no_floor = judge(squared_biases(lambda n: n**-rate, noise=0.3, seed=seed))
    assert (no_floor.judgement.verdict, no_floor.low) == ("agrees", 0)


def test_remote_points_that_still_improve_do_not_hide_a_floor():
    is_remote = np.abs(POINTS[:, 0]) > 1
    floor = judge(squared_biases(lambda n: 0.003 + is_remote * 20 / n))
    assert floor.judgement.verdict == "disagrees"
    assert floor.low <= 0.003 <= floor.high


def test_one_point_that_keeps_its_bias_is_no_evidence_either_way():
    assert judge(squared_biases(lambda n: 0.16 * (np.arange(100) == 50))).judgement.verdict == "inconclusive"


def test_a_small_floor_is_a_floor_and_a_rising_bias_has_no_upper_bound():
    assert judge(squared_biases(lambda n: 5e-4)).judgement.verdict == "disagrees"
    assert np.isnan(judge(squared_biases(lambda n: 1e-3 * n**0.1)).high)


def test_a_fall_proves_nothing_while_it_is_high_or_the_reach_or_one_rows_effect_stays():
    falling = squared_biases(lambda n: n**-0.7)
    assert judge(falling).judgement.verdict == "agrees"
    assert judge(squared_biases(lambda n: 20 * n**-0.7)).judgement.verdict == "inconclusive"
    assert judge(falling, locality="disagrees").judgement.verdict == "inconclusive"
    stalled = Estimate(0.0, np.zeros(10))
    variance = floors.vanishes(SIZES, floors.Errors.at(POINTS, falling), floors.VARIANCE, exponent=stalled)
    assert variance.judgement.verdict == "inconclusive"


def test_a_fixed_reach_sharpens_the_lower_bound():
    errors = squared_biases(lambda n: 0.003 + 4 / n)
    assert judge(errors).low == 0
    floor = judge(errors, locality="disagrees")
    assert floor.judgement.verdict == "disagrees"
    assert 0 < floor.low <= 0.003 <= floor.high


def test_an_insensitive_predictors_variance_need_only_fall_in_its_estimates():
    def verdict(law, **more):
        shifts = np.random.default_rng(0).standard_normal((len(SIZES), 12, 1))  # shared by all points, so s² is noisy
        shifts /= shifts.std(axis=1, keepdims=True)
        predictions = [np.sqrt(law(n)) * shift * np.ones(100) for n, shift in zip(SIZES, shifts, strict=True)]
        variances = [estimates.decompose(p1, np.zeros(100))["variance"] for p1 in predictions]
        return floors.vanishes(SIZES, floors.Errors.at(POINTS, variances), floors.VARIANCE, **more).verdict

    assert verdict(lambda n: 0.01 * n**-0.4) == "inconclusive"
    assert verdict(lambda n: 0.01 * n**-0.4, is_insensitive=True) == "agrees"
    assert verdict(lambda n: 0.01 * n**-0.4, is_insensitive=True, exponent_drops=True) == "inconclusive"
    assert verdict(lambda n: 0.001, is_insensitive=True) != "agrees"


def test_the_exponent_drops_if_n_passes_k_in_the_last_stretch_and_not_under_a_power_law():
    assert rules.exponent_drops(SIZES, np.tile(1 / np.minimum(SIZES, 2000), (10, 1)))
    assert not rules.exponent_drops(SIZES, np.tile(np.power(SIZES, -0.4), (10, 1)))


def test_the_exponent_is_that_of_the_largest_sizes():
    changes = np.tile(1 / np.minimum(SIZES, 500), (10, 1))  # 500 neighbours
    assert rules.exponent(SIZES, changes).value == pytest.approx(0)
    assert rules.exponent(SIZES, np.tile(np.power(SIZES, -0.8), (10, 1))).value == pytest.approx(0.8)


def test_shared_points_give_the_verdict_but_not_the_bounds_and_may_miss_a_floor():
    low_floor = judge(squared_biases(lambda n: 0.001))
    high_floor = judge(squared_biases(lambda n: 0.01))
    falling = judge(squared_biases(lambda n: n**-0.7))
    joined = floors.with_levels_of(everywhere=high_floor, shared=low_floor)
    assert (joined.verdict, joined.low, joined.high) == ("disagrees", pytest.approx(0.01), pytest.approx(0.01))
    assert "over all x, the squared bias at n = 4,096 is 0.01 " in joined.judgement.measured
    assert floors.with_levels_of(everywhere=high_floor, shared=falling).verdict == "inconclusive"
    assert floors.with_levels_of(everywhere=low_floor, shared=high_floor).low == pytest.approx(0.001)
    assert floors.with_levels_of(everywhere=falling, shared=falling).verdict == "agrees"
