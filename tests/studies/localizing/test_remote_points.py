import numpy as np
import pytest
from scipy.stats import norm

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.studies.base import Cell
from pfnviz.studies.localizing.remote_points import BANDS, RemotePoints, RemotePointsResult
from pfnviz.studies.wording import CANNOT_TELL

SEEDS = 200
LEAST_COVERAGE = 0.92  # two standard errors below 95%


def pulled_to_half(share):
    """The sine model's truth, pulled towards 1/2. Its squared bias is share² times that of a constant."""

    def predict(x, y, query):
        return 0.5 + (1 - share) * np.sin(query.sum(1)) / 2

    return predict


def wrong_far_out(x, y, query):
    """Right, except for an error of 0.3 where the sum of the features exceeds 6 in size."""
    total = query.sum(1)
    p0 = 0.5 + np.sin(total) / 2
    return p0 + np.where(np.abs(total) > 6, np.where(p0 > 0.5, -0.3, 0.3), 0)


def result_of(predictors, datasets=20, **settings):
    return complete(RemotePoints(predictors=predictors, sizes=10, datasets=datasets, **settings))._study_result


def test_the_bands_lie_between_the_quantiles_of_the_sum():
    study = RemotePoints()
    sums = np.abs(study.averaging.points_of_pairs(slice(None)).sum(-1))
    edges = np.sqrt(5) * norm.ppf((1 + np.array([0, 0.6, 0.9, 0.99, 1])) / 2)
    for place in range(len(BANDS)):
        assert edges[place] - 0.15 < sums[study.bands == place].min()
        assert sums[study.bands == place].max() < edges[place + 1] + 0.15


def test_a_bias_at_under_1_percent_of_the_points_gets_its_true_weight():
    result = result_of(wrong_far_out, datasets=200, points_per_band=200)
    exact = 0.3**2 * 2 * norm.sf(6 / np.sqrt(5))
    assert result.table.query("quantity == 'bias2'").value.iloc[-1] == pytest.approx(exact, rel=0.15)
    assert "hundredth of the points carries about 100%" in result.answer


def test_a_band_with_few_points_has_no_interval():
    result = result_of(pulled_to_half(0.5))
    assert list(result.table.query("quantity == 'bias2'").se.isna()) == [False, False, False, True, False]
    assert "too few of its test points are remote" in result.answer


def test_the_intervals_cover_an_average_a_ratio_and_the_farthest_band():
    """The errors are b(x) + noise that all points share. With s the sum of the features, E s² = 5 and E s⁴ = 75."""
    edge = norm.isf(0.005)
    farthest = 0.005**2 * 25 * (3 + (edge**3 + 3 * edge) * norm.pdf(edge) / 0.005)  # E[b² | the farthest 1%]
    covers = []
    for seed in range(SEEDS):
        study = RemotePoints(predictors=["constant", "window"], sizes=10, datasets=50, seed=seed)
        sums = study.averaging.index.repeat(2, axis=0)
        noise = np.random.default_rng(seed).normal(0, 0.02, (2, study.datasets, 1))
        p1 = study.truth.link(sums) + np.array([0.005 * sums**2, 0.015 * np.abs(sums)]) + noise
        cells = [Cell("constant", 10), Cell("window", 10)]
        result = RemotePointsResult(study, {cell: {"p1": values} for cell, values in zip(cells, p1, strict=True)})
        estimates_and_values = [
            (result.average("bias2", cells[0]), 0.005**2 * 75),
            (result.last_over_first("bias2"), 0.015**2 * 5 / (0.005**2 * 75)),
            (result.average("bias2", cells[0], "farthest 1%"), farthest),
        ]
        covers.append([estimate.low <= value <= estimate.high for estimate, value in estimates_and_values])
    assert np.mean(covers, axis=0).min() >= LEAST_COVERAGE


def test_the_answer_follows_the_ratio():
    def answer(first, last):
        return result_of({"A": pulled_to_half(first), "B": pulled_to_half(last)}).answer

    assert answer(0.4, 0.2).startswith("Over all points, “B” has less squared bias than “A”, about 25% as much.")
    assert "“B” has more squared bias than “A”, about 4.0 times as much." in answer(0.2, 0.4)
    assert "“B” has about as much squared bias as “A”." in answer(0.2, 0.2)
    assert "“B” has more squared bias than “A”." in answer(0, 0.2)
    assert answer(0, 0).startswith(CANNOT_TELL)


def test_the_bars_of_the_bands_add_up_to_the_last():
    (bias, _) = complete(RemotePoints(predictors="constant", sizes=10)).figure().data
    assert sum(bias.y[:-1]) == pytest.approx(bias.y[-1])
    assert bias.y[-1] == pytest.approx(1 / 8, abs=bias.error_y.array[-1])


def test_the_curves_show_the_averages_over_all_points():
    """The mean of sin²(s) / 4 is 1/8, so pulling the truth halfway to 1/2 gives a squared bias of 1/32."""
    study = RemotePoints(predictors={"A": pulled_to_half(0.5)}, sizes=(10, 20), datasets=3, points_per_band=200)
    bias, _ = (trace for trace in complete(study).figure("curves").data if trace.meta == "estimate")
    assert list(bias.x) == [10, 20]
    assert bias.y == pytest.approx([1 / 32, 1 / 32], rel=0.1)


@pytest.mark.parametrize("count", [1, 201])
def test_a_band_needs_two_points_and_has_200(count):
    with pytest.raises(pfnviz.InputError, match="points_per_band"):
        RemotePoints(points_per_band=count)
