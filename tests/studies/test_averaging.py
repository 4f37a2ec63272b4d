"""Averages over all x, against closed forms."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pfnviz
from benchmarks import intervals
from pfnviz.studies.averaging import fresh, shared
from pfnviz.studies.error.bias_variance import BiasVariance
from pfnviz.studies.wording import CANNOT_TELL
from pfnviz.truths import as_truth

QUANTITIES = ["bias2", "variance", "mse"]
QUICK = {
    "bias_variance": {"predictors": "knn", "truth": "sine(d=1)", "sizes": [30, 60]},
    "remedies": {"predictor": "knn", "truth": "sine(d=1)", "sizes": 40, "sweep": []},
    "boosting": {"predictor": "knn", "truth": "sine(d=1)", "n": 60, "size": 20, "passes": 2},
    "coverage": {"predictors": "knn", "truth": "sine(d=1)", "sizes": 200, "control_datasets": 3},
    "windows": {"sizes": [32, 128]},
}


def test_the_intervals_hold_the_exact_values():
    """A run that draws no point where the rarest bias lies cannot know of it. Every other run counts for that too."""
    shares = intervals.coverage([20, 100])
    step = as_truth("step(d=1)")
    drew_none = np.mean([np.abs(step.fresh_points(seed, range(10), 100)).max() <= 3 for seed in intervals.SEEDS])
    for quantity in ("bias2", "mse"):
        shares[intervals.RAREST, quantity, 20] /= 1 - drew_none
    assert len(shares) == 42
    assert shares.min() >= 0.9
    assert shares.mean() <= 0.98


@pytest.mark.parametrize("study", QUICK)
@pytest.mark.parametrize("datasets", [3, 10, 18])
def test_few_data_sets_give_estimates_but_no_interval(study, datasets):
    result = pfnviz.run(study, datasets=datasets, test_points=5, **QUICK[study])
    table = result.table.query("predictor == 'knn'") if study == "coverage" else result.table
    assert table.filter(regex="^(bias2|value)$").notna().all(axis=None)
    assert table.filter(regex="(^|_)se$").isna().all(axis=None)
    assert result.answer.startswith(CANNOT_TELL)
    assert "no intervals" in result.findings[-1]
    assert "nan" not in " ".join([result.answer, *result.findings]).split()
    assert result.figure().data


@pytest.mark.parametrize("study", QUICK)
def test_every_study_takes_shared_points_and_says_so(study):
    def run(**settings):
        return pfnviz.run(study, datasets=4, **QUICK[study], **settings)

    on_shared = run(test_points=7, shared_points=True)
    assert "about the 7 shared test points alone" in on_shared.findings[-1]
    points = on_shared._study_result.study.truth.test_points(0, 7)
    pd.testing.assert_frame_equal(run(test_points=points).table, on_shared.table)
    assert not run(test_points=7).table.equals(on_shared.table)


def test_a_pair_shares_its_points_with_no_other_and_an_odd_count_is_rounded_up():
    asked = []

    def listener(x, y, query):
        asked.append(tuple(query[:, 0]))
        return np.full(len(query), 0.5)

    table = pfnviz.bias_variance(listener, "sine(d=1)", sizes=5, datasets=5, test_points=3).table
    assert table.datasets.item() == len(asked) == 6
    assert asked[0::2] == asked[1::2]
    assert len(np.unique(asked)) == 9


@pytest.mark.parametrize("predictor", ["window", "localized(window, k=9)"])
def test_the_way_in_which_the_work_is_cut_changes_nothing(predictor):
    study = BiasVariance(predictors=predictor, truth="xor", sizes=[20, 40], datasets=6, test_points=4)
    tasks = [work.task for work in study.plan().values()]
    for task, together in zip(tasks, tasks[0].together(tasks, range(6)), strict=True):
        in_pieces = np.concatenate([task(piece)["p1"] for piece in (range(1), range(1, 4), range(4, 6))])
        np.testing.assert_array_equal(in_pieces, together["p1"])


def test_the_error_by_point_follows_its_closed_form_and_averages_to_the_curve():
    """The mean of n labels of the sine is 1/2 with variance 1/(4n), so its squared bias at x is sin²(x)/4."""
    result = pfnviz.bias_variance(intervals.label_mean, "sine(d=1)", sizes=25, datasets=400, test_points=50)
    points = result.tables["points"]
    assert points[QUANTITIES].mean().to_numpy() == pytest.approx(result.table[QUANTITIES].iloc[0].to_numpy())
    assert points["index"].to_numpy()[1:-1] == pytest.approx(stats.norm.ppf(np.arange(1.5, 49) / 50), abs=0.1)
    inner = points[1:-1]
    assert (abs(inner.bias2 - np.sin(inner["index"]) ** 2 / 4) < 4 * inner.bias2_se).all()
    assert (abs(points.variance - 0.01) < 4 * points.variance_se).all()
    assert points.variance_se.median() < 0.002


def test_single_fits_stand_at_their_own_points_and_an_unbiased_mean_lies_on_the_truth():
    def exact(x, y, query):
        return 0.5 + np.sin(8 * query[:, 0]) / 2

    result = pfnviz.bias_variance(exact, "sine(d=1, frequency=8)", sizes=5, datasets=20, test_points=10)
    fits = result.tables["fits"]
    assert fits["index"].nunique() == 30
    assert fits.p1.to_numpy() == pytest.approx(0.5 + np.sin(8 * fits["index"].to_numpy()) / 2, abs=1e-6)
    *_, means = result.figure("fits").data
    assert np.array(means.y) == pytest.approx(0.5 + np.sin(8 * np.array(means.x)) / 2, abs=1e-5)


def test_shared_points_must_be_true_or_false():
    with pytest.raises(pfnviz.InputError, match="shared_points must be True or False"):
        pfnviz.bias_variance("knn", shared_points="no")


@pytest.mark.parametrize("shared_points", [False, True])
def test_the_size_of_the_blocks_changes_nothing(shared_points, monkeypatch):
    def tables():
        settings = {"sizes": [20, 40], "datasets": 20, "test_points": 30, "shared_points": shared_points}
        result = pfnviz.bias_variance("knn", "sine(d=1)", **settings)
        return result.answer, result.tables

    answer, whole = tables()
    monkeypatch.setattr(shared if shared_points else fresh, "BLOCK_ENTRIES", 150)
    answer_from_blocks, from_blocks = tables()
    assert answer_from_blocks == answer
    for name, table in whole.items():
        pd.testing.assert_frame_equal(from_blocks[name], table)


@pytest.mark.parametrize("shared_points", [False, True])
def test_summarizing_takes_little_more_memory_than_the_predictions(shared_points, monkeypatch):
    monkeypatch.setattr(shared if shared_points else fresh, "BLOCK_ENTRIES", 10_000)
    monkeypatch.setattr(fresh, "_MOST_GROUPS", 40)
    study = BiasVariance(predictors="constant", sizes=5, datasets=400, test_points=2000, shared_points=shared_points)
    p1 = np.random.default_rng(0).random((400, 2000), dtype=np.float32)
    tracemalloc.start()
    result = study.summarize({cell: {"p1": p1} for cell in study.plan()})
    tables = [getattr(result, name) for name in result.tables]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(tables[0]) == 1
    assert peak < 5 * p1.nbytes
