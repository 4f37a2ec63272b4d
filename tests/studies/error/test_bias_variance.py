import numpy as np
import pytest
from scipy import stats

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.engine.store import Store
from pfnviz.studies.error.bias_variance import BiasVariance
from pfnviz.truths import as_truth
from tests.reference import cases


def label_mean(x, y, query):
    return np.full(len(query), y.mean())


def test_corrected_squared_bias_of_an_unbiased_predictor_averages_to_zero():
    flat = pfnviz.Truth(lambda x: np.full(len(x), 0.3), d=1)
    rows = [
        pfnviz.bias_variance(label_mean, flat, sizes=20, datasets=5, test_points=2, seed=seed).table.iloc[0]
        for seed in range(600)
    ]
    bias2 = np.array([row.bias2 for row in rows])
    assert abs(bias2.mean()) < 3 * stats.sem(bias2)
    assert 3 * stats.sem(bias2) < 0.3 * 0.7 / 20 / 5 / 2  # the uncorrected estimate would fail by far


def exact_window(x, bandwidth, n):
    """Mean and variance of the window smoother at x for step(d=1), summed over the window's count."""
    inside = stats.norm.cdf(x + bandwidth) - stats.norm.cdf(x - bandwidth)
    right = stats.norm.cdf(np.maximum(x + bandwidth, 0)) - stats.norm.cdf(np.maximum(x - bandwidth, 0))
    rate = 0.1 + 0.8 * right / inside
    counts = np.arange(1, n + 1)[:, None]
    empty = (1 - inside) ** n
    mean = empty / 2 + (1 - empty) * rate
    square = empty / 4 + (stats.binom.pmf(counts, n, inside) * (rate**2 + rate * (1 - rate) / counts)).sum(0)
    return mean, square - mean**2


def test_95_percent_intervals_cover_the_exact_values():
    points = np.linspace(-1.9, 1.9, 20)
    mean, variance = exact_window(points, 0.8, 60)
    exact = {"bias2": np.mean((mean - np.where(points > 0, 0.9, 0.1)) ** 2), "variance": variance.mean()}
    exact["mse"] = exact["bias2"] + exact["variance"]
    truth = pfnviz.Truth(lambda x: np.where(x[:, 0] > 0, 0.9, 0.1), d=1)
    results = [
        pfnviz.bias_variance("window(0.8)", truth, sizes=60, datasets=50, test_points=points[:, None], seed=seed)
        for seed in range(400)
    ]
    rows = [result.table.iloc[0] for result in results]
    for name, value in exact.items():
        covered = [abs(row[name] - value) <= 1.96 * row[f"{name}_se"] for row in rows]
        assert 0.9 <= np.mean(covered) <= 0.99, name


@cases("c_constant")
def test_the_constant_has_its_closed_form_bias_and_no_variance(case):
    for d, exact in zip(case["inputs"]["d"], case["outputs"]["integrated_squared_bias"], strict=True):
        result = pfnviz.bias_variance("constant", f"sine(d={d})", sizes=5, datasets=20, test_points=2000)
        row = result.table.iloc[0]
        assert abs(row.bias2 - exact) < 4 * row.bias2_se < 0.005
        assert (row.variance, row.variance_se) == (0, 0)


def test_differences_are_paired():
    predictors = {"a": "window(2)", "same": "window(2)", "near": "window(2.05)"}
    result = pfnviz.bias_variance(predictors, sizes=200, datasets=40)
    gaps = result.tables["differences"].set_index(["predictor", "quantity"])
    assert (gaps.loc["same", ["difference", "se"]] == 0).all(axis=None)
    assert gaps.loc[("near", "mse"), "difference"] == pytest.approx(result.table.mse[2] - result.table.mse[0])
    assert gaps.loc[("near", "mse"), "se"] < result.table.mse_se[0] / 2
    assert "squared bias is not clearly different" in result.findings[1]
    assert "squared bias is higher" in result.findings[2]


def test_the_spread_over_test_points_matches_the_normal_approximation():
    tables = pfnviz.bias_variance("constant", sizes=5, datasets=3, test_points=400, shared_points=True).tables
    spread = tables["test_point_spread"].iloc[0]
    assert spread.high - spread.low == pytest.approx(2 * 1.96 * tables["points"].bias2.sem(), rel=0.15)


def test_a_partial_result_equals_a_run_of_that_length():
    study = BiasVariance(predictors=["window(2)", "knn"], sizes=[50, 100], datasets=30)
    datasets = dict(zip(study.plan(), (30, 23, 5, 2), strict=True))
    done = {cell: work.task(range(datasets[cell])) for cell, work in study.plan().items()}
    partial = study.summarize(done)
    assert list(partial.table.datasets) == [30, 22, 4]
    shorter = pfnviz.bias_variance("window(2)", sizes=[50, 100], datasets=22)
    assert list(partial.slopes.slope) == pytest.approx(list(shorter.tables["slopes"].slope))
    assert len(partial.slopes) == 3
    assert len(partial.findings) == 2


def test_the_shipped_result_shows_the_papers_pattern():
    result = pfnviz.run("bias_variance")
    bias2 = result.table.set_index(["predictor", "n"]).bias2
    slopes = result.tables["slopes"].set_index(["predictor", "quantity"])
    assert (result.table.datasets == 100).all()
    assert tuple(slopes.loc[("pfn", "variance"), ["n_from", "n_to"]]) == (500, 4000)
    assert -1.25 < slopes.slope["pfn", "variance"] < -0.75
    assert bias2["pfn", 1000] < bias2["pfn", 100] / 2
    assert bias2["pfn", 4000] > 0.75 * bias2["pfn", 2000]
    assert bias2["pfn", 1000] < 0.004
    assert result.table.set_index(["predictor", "n"]).mse["pfn", 1000] < 0.011
    assert result.answer.startswith("With 4,000 rows, the focused network has the least squared error")
    assert result.answer.endswith("its bias levels off, unlike that of the focused network.")
    assert slopes.high["localized(pfn, k=script)", "bias2"] < 0
    assert (result.tables["differences"].query("n == 4000 and quantity == 'bias2'").high < 0).all()


def test_the_papers_protocol_gives_the_released_figures_and_says_what_they_are_about():
    result = pfnviz.bias_variance("pfn", sizes=[1000, 4000], shared_points=True)
    assert list(result.table.datasets) == [500, 500]
    assert list(result.table.bias2) == pytest.approx([0.00117, 0.00124], abs=5e-6)
    assert "at the shared test points" in result.answer
    assert "Squared bias at the shared points" in [note.text for note in result.figure().layout.annotations]


def change_in_squared_bias_from_localizing(folder, *, k, **settings):
    """Localized minus plain for the bundled network. The store is empty, so every prediction is computed."""
    study = BiasVariance(predictors=["pfn", f"localized(pfn, k={k})"], datasets=8, shared_points=True, **settings)
    result = complete(study, store=Store(folder, shipped=None))
    (difference,) = result.tables["differences"].query("quantity == 'bias2'").itertuples()
    return difference


def test_localizing_helps_at_the_remote_points_of_the_papers_truth(tmp_path):
    """Remote points carry most of the bias. Showing the gain on the average over all points takes minutes."""
    truth = as_truth("sine(d=5)")
    points = truth.test_points(0, 1000)
    remoteness = np.abs(truth.index(points))
    remote_points = points[np.argsort(remoteness)[-50:]]
    difference = change_in_squared_bias_from_localizing(
        tmp_path, k="scaled", truth=truth, sizes=4000, test_points=remote_points
    )
    assert difference.high < 0


def test_localizing_helps_on_a_truth_with_fine_structure(tmp_path):
    difference = change_in_squared_bias_from_localizing(
        tmp_path, k="paper", truth="sine(d=1, frequency=8)", sizes=1000, test_points=50
    )
    assert difference.high < 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sizes": []}, "at least one size"),
        ({"sizes": [100, -1]}, "Each size"),
        ({"sizes": "100"}, "Each size"),
        ({"sizes": [10**9]}, "1,000,000"),
        ({"datasets": 2}, "datasets must"),
        ({"datasets": 10**6}, "limit is"),
        ({"test_points": 0}, "test_points must"),
        ({"test_points": np.zeros((4, 3))}, r"shape \(m, 5\)"),
        ({"test_points": np.full((1, 5), np.nan)}, "finite"),
        ({"seed": -1}, "seed must"),
        ({"workers": 0}, "workers must"),
        ({"truth": np.sin}, "pfnviz.Truth"),
        ({"truth": "sine(d=17)"}, "at most 16 features"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.bias_variance("pfn", **settings)


def test_a_perfect_predictor_has_no_bias_and_no_slope():
    result = pfnviz.bias_variance(lambda x, y, q: 0.5 + np.sin(q.sum(1)) / 2, sizes=np.logspace(1, 2, 2), datasets=5)
    assert (result.table[["bias2", "variance"]] == 0).all(axis=None)
    assert result.tables["slopes"].empty


def test_editing_a_table_leaves_the_result_alone():
    result = pfnviz.run("bias-variance", predictors="knn", truth="step(d=1)", sizes=9, datasets=5, test_points=[0, 1])
    del result.table["n"]
    assert list(result.tables["table"].n) == [9]


def test_the_curves_are_labelled_with_their_slopes():
    result = pfnviz.run("bias_variance")
    labels = [annotation.text for annotation in result.figure("curves").layout.annotations]
    slopes = result.tables["slopes"].query("quantity != 'mse'")
    assert labels.count("slope") == 2
    assert len(slopes) == 6
    for row in slopes.itertuples():
        assert f"{row.slope:z.2f} ± {row.high - row.slope:.2f}" in labels
