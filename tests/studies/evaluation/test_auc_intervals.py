import numpy as np
import pytest
from scipy.stats import norm

from benchmarks.auc_coverage import Design
from pfnviz.studies.evaluation import measures
from pfnviz.studies.evaluation.auc_intervals import independent_rows

SAMPLES = 300
FOLDS = 5
LEAST_COVERAGE = 0.925  # two standard errors below 95%


def estimated_auc(scores, y):
    probabilities = np.c_[-scores, scores]
    folds = [(probabilities[fold::FOLDS], y[fold::FOLDS]) for fold in range(FOLDS)]
    return measures.estimate("auc", folds, np.arange(len(y)))


def scores_with_auc(auc, y, noise):
    """Two normal distributions that lie d apart have the AUC Φ(d / √2)."""
    return noise + y * np.sqrt(2) * norm.ppf(auc)


@pytest.mark.parametrize(("auc", "rows", "positives"), [(0.95, 40, 20), (0.99, 200, 20)])
def test_the_intervals_cover_an_auc_and_a_difference(auc, rows, positives):
    rng = np.random.default_rng(0)
    y = (np.arange(rows) < positives).astype(int)
    other_auc = auc - 0.02
    covers_auc = []
    covers_difference = []
    for shared, own in rng.normal(size=(SAMPLES, 2, rows)):
        first = estimated_auc(scores_with_auc(auc, y, shared), y)
        second = estimated_auc(scores_with_auc(other_auc, y, 0.8 * shared + 0.6 * own), y)
        gap = measures.difference(first, second)
        assert 0 <= first.low < first.high <= 1
        covers_auc.append(first.low <= auc <= first.high)
        covers_difference.append(gap.low <= auc - other_auc <= gap.high)
    assert np.mean(covers_auc) >= LEAST_COVERAGE
    assert np.mean(covers_difference) >= LEAST_COVERAGE


def test_a_perfect_ranking_of_few_rows_leaves_doubt():
    y = np.arange(100) // 50
    perfect = estimated_auc(y.astype(float), y)
    assert perfect.low == pytest.approx(0.9515, abs=0.002)  # Jeffreys's bound for 50 successes out of 50
    assert perfect.high == 1


def test_with_many_rows_the_interval_is_the_usual_one():
    y = np.arange(4000) % 2
    estimate = estimated_auc(scores_with_auc(0.75, y, np.random.default_rng(0).normal(size=len(y))), y)
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * estimate.se, rel=0.03)


@pytest.mark.parametrize("has_one_label", [False, True])
def test_ten_groups_that_mean_nothing_give_nearly_the_interval_of_independent_rows(has_one_label):
    found = Design(groups=10, has_one_label=has_one_label, shared=0, auc=0.8).measure(samples=100)
    of_rows = 2 * 1.96 * 0.0141  # Hanley and McNeil's standard error for 500 rows of each class
    assert found["auc width"] < 1.5 * of_rows
    assert found["difference width"] < 1.5 * of_rows
    assert min(found["auc coverage"], found["difference coverage"]) >= 0.9  # over two standard errors below 95%


def test_rows_that_nearly_repeat_their_group_count_once_and_unrelated_rows_nearly_in_full():
    rng = np.random.default_rng(0)
    groups = np.arange(2000) % 100
    assert independent_rows(rng.normal(size=100)[groups] + rng.normal(size=2000) / 100, groups) < 101
    assert independent_rows(rng.normal(size=2000), groups) > 1500
    assert independent_rows(np.ones(2000), groups) == 100
