import numpy as np
import pytest
from scipy import stats

import pfnviz
from pfnviz.studies.bayes.factorization import predictive


def test_the_non_factorizing_ppd_is_bayes_rule():
    x = np.array([0.3, -1.0, 0.4])
    y = np.array([1, 1, 0])
    query = np.array([0.9])
    shift = 0.7
    rates = np.array([0.25, 0.75])
    means = np.array([-shift, shift])
    feature_likelihood = stats.norm.pdf(x[:, None], means).prod(axis=0)
    label_likelihood = stats.bernoulli.pmf(y[:, None], rates).prod(axis=0)
    likelihood = feature_likelihood * label_likelihood
    query_likelihood = stats.norm.pdf(query, means)

    p1 = predictive(shift, x, y, query)
    assert p1["formula_1"] == pytest.approx(np.average(rates, weights=likelihood))
    assert p1["ppd"] == pytest.approx(np.average(rates, weights=likelihood * query_likelihood))


def test_the_formula_loses_nothing_without_a_shift():
    table = pfnviz.run("factorization", shift=0, datasets=5).table
    assert (table.value == 0).all()
