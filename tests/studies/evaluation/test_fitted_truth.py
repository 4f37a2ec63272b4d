import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from pfnviz.figures import figures_of
from pfnviz.studies.evaluation.bias_on_table import BiasOnTable
from pfnviz.studies.evaluation.fitted_truth import fitted_truth
from pfnviz.tables.problem import Problem
from tests.tables.problems import FRAME


@pytest.mark.parametrize("model", ["logistic", "forest"])
def test_the_fitted_truth_is_close_to_the_one_that_made_the_table(model):
    rng = np.random.default_rng(0)
    income = rng.normal(50_000, 10_000, 2000)
    p1 = expit((income - 50_000) / 5000)
    labels = rng.random(2000) < p1
    labels[0] = False  # classes are numbered as they appear
    truth = fitted_truth(Problem.of(pd.DataFrame({"income": income, "y": labels}), "y", []), model, seed=0)
    x = truth.test_points(0, 500)
    assert np.abs(truth.p1(x) - expit(2 * x[:, 0])).mean() < (0.03 if model == "logistic" else 0.12)


def test_both_models_get_the_same_rows_and_no_data_set_holds_a_test_point():
    problem = Problem.of(pd.concat([FRAME] * 3, ignore_index=True), "Label", [])
    forest, logistic = (fitted_truth(problem, model, seed=0) for model in ("forest", "logistic"))
    data, _ = forest.datasets(0, [0], 2000)
    points = forest.test_points(0, 1000)
    np.testing.assert_array_equal(logistic.datasets(0, [0], 2000)[0], data)
    np.testing.assert_array_equal(logistic.test_points(0, 1000), points)
    assert not set(data[0, :, 0]) & set(points[:, 0])


def test_both_models_are_drawn_on_one_scale():
    study = BiasOnTable(problem=Problem.of(FRAME, "Label", ["site", "day"]), network="knn")
    done = {label: work.task(range(work.count)) for label, work in study.plan().items()}
    figure = figures_of(study)["curves"](study.summarize(done))
    assert figure.layout.yaxis.range == figure.layout.yaxis2.range
    assert {"Truth: a random forest", "Truth: logistic regression"} <= {series.name for series in figure.data}
