import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from pfnviz.studies.training.cell_model import CellModel

DATASETS = 200_000


def simulate():
    """For data sets of 12 rows: the ones minus the zeros in the query's cell, and the query's label."""
    rng = np.random.default_rng(0)
    rates = rng.beta(1, 2, (DATASETS, 4))
    cells = rng.integers(4, size=(DATASETS, 13))  # the first column is the query
    y = rng.random((DATASETS, 13)) < np.take_along_axis(rates, cells, 1)
    in_query_cell = cells[:, 1:] == cells[:, :1]
    signs = 2 * y[:, 1:] - 1
    return (signs * in_query_cell).sum(axis=1), y[:, 0]


def test_the_exact_optimum_and_sandwich_match_a_fit_to_real_data_sets():
    theta, sandwich = CellModel(1, 2, 12).optimum
    ones_minus_zeros, labels = simulate()

    fit = LogisticRegression(C=1e9, tol=1e-8).fit(ones_minus_zeros[:, None], labels)
    fitted_theta = np.array([fit.intercept_[0], fit.coef_[0, 0]])
    standard_errors = np.sqrt(np.diag(sandwich) / DATASETS)
    assert (np.abs(fitted_theta - theta) < 4 * standard_errors).all()

    design = np.column_stack([np.ones(DATASETS), ones_minus_zeros])
    q = expit(design @ theta)
    inverse_hessian = np.linalg.inv((design.T * q * (1 - q)) @ design / DATASETS)
    score_covariance = np.cov(design.T * (labels - q))
    np.testing.assert_allclose(inverse_hessian @ score_covariance @ inverse_hessian, sandwich, rtol=0.04)
