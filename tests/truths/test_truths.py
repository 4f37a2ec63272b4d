import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import pfnviz
from pfnviz.truths import TRUTHS, as_truth


@pytest.mark.parametrize(
    ("spec", "x", "p1"),
    [
        ("sine(d=2, frequency=3)", [0.2, 0.1], 0.5 + math.sin(0.9) / 2),
        ("linear(d=4)", [1, 1, 0, -1], 1 / (1 + math.exp(-1))),
        ("step(d=2)", [0.1, -5], 0.9),
        ("step(d=1, height=1)", [-0.1], 0),
        ("rings(d=2)", [0.3, 0.4], 0.5 + math.cos(1.5) / 2),
        ("xor(d=3)", [1, -2, 7], 0.9),
        ("xor(d=2)", [-1, -2], 0.1),
    ],
)
def test_formulas(spec, x, p1):
    assert as_truth(spec).p1(np.array([x], dtype=float)) == pytest.approx([p1])


@given(
    st.sampled_from(list(TRUTHS.entries)),
    st.integers(2, 9),
    st.sampled_from(["gaussian", "bounded"]),
    st.integers(0, 30),
    st.integers(0, 99),
)
def test_a_data_set_depends_on_its_index_alone_and_grows_by_rows(name, d, features, n, seed):
    truth = TRUTHS.create(name, d=d, features=features)
    (x, y), (more_x, more_y) = truth.datasets(seed, [3], n), truth.datasets(seed, range(5), 40)
    np.testing.assert_array_equal(x[0], more_x[3, :n])
    np.testing.assert_array_equal(y[0], more_y[3, :n])
    assert len(np.unique([*more_x[:, 0, 0], truth.test_points(seed, 1)[0, 0]])) == 6


@pytest.mark.parametrize(
    ("features", "law"), [("gaussian", stats.norm()), ("bounded", stats.uniform(-(3**0.5), 12**0.5))]
)
def test_data_follow_the_truth(features, law):
    truth = as_truth(f"sine(d=2, features={features})")
    (x,), (y,) = truth.datasets(0, [0], 50_000)
    assert stats.kstest(x.ravel(), law.cdf).pvalue > 1e-3
    residual = (y - 0.5 - np.sin(x.sum(1)) / 2) * np.sin(x.sum(1))
    assert stats.ttest_1samp(residual, 0).pvalue > 1e-3


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x[:, 0], r"in \[0, 1\]"),
        (lambda x: np.full(len(x), np.nan), "not nan"),
        (lambda x: 0.5, "one value per row"),
        (lambda x: x[:, 7], "IndexError"),
    ],
)
def test_a_bad_function_is_named(function, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.bias_variance("constant", pfnviz.Truth(function, d=2), sizes=10, datasets=3)


@pytest.mark.parametrize("spec", ["xor(d=1)", "sine(d=0)", "sine(d=2.5)", "step(height=2)", "sine(features=odd)"])
def test_bad_parameters_are_refused(spec):
    with pytest.raises(pfnviz.InputError, match="must be"):
        as_truth(spec)
