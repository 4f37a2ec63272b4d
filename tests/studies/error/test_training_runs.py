import html
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pfnviz
from pfnviz.predictors.base import InputLimits
from pfnviz.predictors.window import Window
from pfnviz.studies.error.bias_variance import BiasVariance
from pfnviz.studies.wording import CANNOT_TELL

SMALL = {"truth": "step(d=1, height=0)", "sizes": [20, 80], "datasets": 20, "test_points": 4}


def off_by(*offsets):
    """Runs that ignore the data. On the flat truth, each has the squared error offset²."""
    return [lambda x, y, query, offset=offset: np.full(len(query), 0.5 + offset) for offset in offsets]


@dataclass(frozen=True)
class TwoFeatures(Window):
    @property
    def limits(self):
        return InputLimits(features=2)

    def predict(self, context, query):
        raise AssertionError("No work may be done.")


@pytest.fixture(scope="module")
def result():
    return pfnviz.bias_variance({"plain": off_by(0.1, 0.2, 0.3), "local": off_by(0.15, 0.05)}, **SMALL)


def test_a_sets_error_is_the_mean_over_its_runs_with_students_interval(result):
    errors = np.array([0.1, 0.2, 0.3]) ** 2
    row = result.table.iloc[0]
    assert (row.predictor, row.runs) == ("plain", 3)
    assert (row.mse, row.mse_se) == pytest.approx((errors.mean(), stats.sem(errors)), rel=1e-5)
    assert (row.mse_low, row.mse_high) == pytest.approx(
        tuple(stats.ttest_1samp(errors, 0).confidence_interval()), rel=1e-5
    )
    assert row.variance == 0  # it is that over data sets, which the variation between runs does not enter


def test_a_difference_has_welchs_interval_and_the_answer_is_no_firmer(result):
    row = result.tables["differences"].query("quantity == 'mse'").iloc[-1]
    welch = stats.ttest_ind(np.square([0.15, 0.05]), np.square([0.1, 0.2, 0.3]), equal_var=False)
    assert (row.low, row.high) == pytest.approx(tuple(welch.confidence_interval()), rel=1e-5)
    assert result.answer.startswith(CANNOT_TELL)


def test_sets_that_are_far_apart_are_told_apart():
    sets = {"plain": off_by(0.3, 0.31, 0.32), "local": off_by(0.1, 0.11, 0.12)}
    assert pfnviz.bias_variance(sets, **SMALL).answer.startswith(
        "With 80 rows, “local” has the least squared error, 13%"
    )


def test_the_report_and_the_printed_intervals_hold_every_run(result, tmp_path):
    result.save(tmp_path / "report.html")
    report = html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
    names = ["plain, run 1", "plain, run 2", "plain, run 3", "local, run 1", "local, run 2"]
    assert all(f"predictor {name}: spec" in report for name in names)
    assert "its runs have the mean squared errors 0.01, 0.04 and 0.09" in report
    assert list(result.tables["fits"].predictor.unique()) == names
    assert r"$0.05 \pm 0.10$" in result.to_latex()
    assert result.figure("fits", predictor="local, run 2").data[1].y[0] == pytest.approx(0.55)


def test_a_list_of_one_run_is_the_predictor_itself():
    listed = pfnviz.bias_variance({"it": ["knn"]}, **SMALL)
    plain = pfnviz.bias_variance({"it": "knn"}, **SMALL)
    pd.testing.assert_frame_equal(listed.table, plain.table)
    assert " ".join(plain.table) == "predictor n bias2 bias2_se variance variance_se mse mse_se datasets"


def test_a_single_run_beside_a_set_is_named_as_such():
    findings = pfnviz.bias_variance({"set": ["knn(k=3)", "knn(k=4)"], "one": "window"}, **SMALL).findings
    assert findings[-1].startswith("There is only one run of “one”")


def test_a_set_appears_once_all_its_runs_have_results():
    study = BiasVariance(predictors={"set": ["knn(k=3)", "knn(k=4)"]}, **SMALL)

    def after(*counts):
        by_cell = zip(study.plan().items(), counts, strict=True)
        return study.summarize({cell: work.task(range(count)) if count else {} for (cell, work), count in by_cell})

    assert after(20, 20, 0, 0) is None
    partial = after(20, 20, 6, 0)
    assert partial.table[["n", "datasets"]].to_numpy().tolist() == [[20, 6]]
    assert partial.answer.startswith(CANNOT_TELL)


@pytest.mark.parametrize(
    ("predictors", "message"),
    [
        ({"plain": []}, "under 'plain' is empty"),
        ({"plain": [TwoFeatures(), "window"]}, "different numbers of features: 2, any"),
        ({"a": ["knn", "window"], "a, run 1": "knn"}, "also that of a training run"),
        ({"a": ["knn(k=3)", "window", "knn(k=3)"]}, "holds one run twice"),
        ({"a": [["knn"]]}, "A predictor is a spec"),
        ({}, "at least one predictor"),
    ],
)
def test_bad_sets_are_refused(predictors, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.bias_variance(predictors, **SMALL)
