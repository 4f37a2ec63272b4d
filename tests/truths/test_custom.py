import warnings
from dataclasses import fields

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.special import expit, softmax
from scipy.stats import chisquare
from sklearn.linear_model import LogisticRegression

import pfnviz
from pfnviz.engine.keys import key
from pfnviz.studies import STUDIES
from pfnviz.studies.settings import OnTruth
from pfnviz.truths import as_truth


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


ROWS = np.array([[100.0, 1], [200, 2], [300, 3]])
SHARES = np.array([0.2, 0.3, 0.5])


def steep(x):
    return expit((x[:, 0] - 200) / 50)


def three_classes(x):
    return softmax(x[:, :1] * [-2, 0, 2], axis=1)


def label_shares(x, y, query):
    return np.tile(np.bincount(y, minlength=3) / len(y), (len(query), 1))


@pytest.mark.parametrize("rows", [ROWS, ROWS.tolist(), pd.DataFrame(ROWS).convert_dtypes(), pl.DataFrame(ROWS)])
def test_rows_are_resampled_evenly_from_any_container(rows):
    x, y = pfnviz.Truth(steep, d=2, features=rows).datasets(0, [0], 9000)
    found, counts = np.unique(x[0], axis=0, return_counts=True)
    np.testing.assert_array_equal(found, ROWS)
    assert chisquare(counts).pvalue > 0.001
    np.testing.assert_allclose([y[x[..., 1] == row].mean() for row in (1, 2, 3)], steep(ROWS), atol=0.03)


def by_column(rng, n):
    return np.column_stack([rng.normal(200, 50, n), rng.random(n)])


@pytest.mark.parametrize("features", [ROWS, by_column])
def test_fewer_rows_are_a_prefix_of_more(features):
    truth = pfnviz.Truth(steep, d=2, features=features)
    for few, many in zip(truth.datasets(0, [3], 300), truth.datasets(0, [3], 2000), strict=True):
        np.testing.assert_array_equal(few, many[:, :300])


def test_a_truth_from_another_scale_warns_unless_it_gets_its_rows():
    with pytest.warns(pfnviz.ReliabilityWarning, match="pass that table's rows"):
        pfnviz.bias_variance("constant", pfnviz.Truth(steep, d=2), sizes=10, datasets=3)
    with warnings.catch_warnings(action="error"):
        truth = pfnviz.Truth(steep, d=2, features=ROWS)
        table = pfnviz.bias_variance("constant", truth, sizes=10, datasets=3, test_points=ROWS).table
    assert table.bias2[0] == pytest.approx(np.mean((steep(ROWS) - 0.5) ** 2))


def test_the_key_follows_the_rows_the_sampler_and_the_classes():
    def shifted(shift):
        return lambda rng, n: shift + rng.random((n, 2))

    settings = [
        {},
        {"classes": 3, "function": three_classes},
        *({"features": each} for each in (ROWS, ROWS + 1, shifted(0), shifted(1))),
    ]
    assert len({key(pfnviz.Truth(**{"function": steep} | each, d=2, cache_key="a")) for each in settings}) == len(
        settings
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"features": ROWS[:, :1]}, r"shape \(rows, 2\)"),
        ({"features": ROWS[:0]}, r"shape \(rows, 2\)"),
        ({"features": pd.DataFrame({"a": [1], "city": ["Oslo"]})}, "the column 'city'"),
        ({"features": pd.DataFrame({"a": [1, 2], "b": [1, None]}).convert_dtypes()}, "missing .* column 'b'"),
        ({"features": lambda rng, n: rng.random(n)}, "sampler's features must have the shape"),
        ({"features": lambda rng, n: ROWS}, "asked for 256 rows"),
        ({"features": lambda n: ROWS}, r"called as sampler\(rng, 256\)"),
        ({"features": "uniform"}, "gaussian, bounded"),
        ({"function": three_classes}, "needs classes=3"),
        ({"classes": 3}, "one column per class"),
        ({"function": lambda x: three_classes(x) / 2, "classes": 3}, "sum to 1"),
    ],
)
def test_bad_features_and_classes_are_named(settings, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.bias_variance("constant", pfnviz.Truth(**{"function": steep, "d": 2} | settings), sizes=10, datasets=3)


@pytest.mark.parametrize("shared_points", [True, False])
def test_with_three_classes_bias_and_variance_are_half_the_sums_of_the_closed_forms(shared_points):
    truth = pfnviz.Truth(lambda x: np.tile(SHARES, (len(x), 1)), d=1, features=[[0.0]], classes=3)
    result = pfnviz.bias_variance(
        ["constant", label_shares], truth, sizes=50, datasets=2000, test_points=2, shared_points=shared_points
    )
    constant, shares = result.table.itertuples()
    assert constant.bias2 == pytest.approx(((SHARES - 1 / 3) ** 2).sum() / 2, rel=1e-5)
    assert shares.variance == pytest.approx((SHARES * (1 - SHARES)).sum() / 50 / 2, abs=3 * shares.variance_se)
    assert abs(shares.bias2) < (2e-5 if shared_points else 3 * shares.bias2_se)
    assert set(result.tables["points"].p0.round(12)) == {0.3}
    assert all(result.figure(name).data for name in ("curves", "fits", "points"))


def test_two_columns_give_the_figures_of_one():
    def table(function):
        truth = pfnviz.Truth(function, d=2, features=ROWS)
        return pfnviz.bias_variance("knn", truth, sizes=30, datasets=4).table

    assert table(steep).equals(table(lambda x: np.column_stack([1 - steep(x), steep(x)])))


@pytest.mark.parametrize(
    ("predictor", "expected"),
    [
        ("knn(k=scaled, prefactor=0.5)", {"local": "agrees", "learns from the labels": "agrees"}),
        (label_shares, {"local": "disagrees", "bias vanishes": "disagrees", "variance vanishes": "agrees"}),
        ("constant", {"learns from the labels": "disagrees"}),
    ],
)
def test_the_audit_judges_three_classes_on_a_users_features(predictor, expected):
    truth = pfnviz.Truth(lambda x: three_classes(x - 10), d=1, features=lambda rng, n: rng.normal(10, 1, n), classes=3)
    audit = pfnviz.audit(predictor, truths=truth, sizes=[64, 256, 1024], progress=False)
    assert expected.items() <= dict(zip(audit.table.property, audit.table.verdict, strict=True)).items()
    assert audit.tables["failures"].empty


@pytest.mark.parametrize("name", [name for name in STUDIES.entries if issubclass(STUDIES.load(name), OnTruth)])
def test_a_study_takes_such_a_truth_or_says_that_it_cannot(name):
    study = STUDIES.load(name)
    if not study.takes_many_classes:
        with pytest.raises(pfnviz.InputError, match="two classes, not 3"):
            study(truth=pfnviz.Truth(three_classes, d=1, classes=3))
    truth = pfnviz.Truth(steep, d=1, features=ROWS[:, 0])
    if not study.takes_own_features:
        with pytest.raises(pfnviz.InputError, match="must be gaussian or bounded"):
            study(truth=truth)
        return
    small = {"predictor": "knn", "predictors": "knn", "sizes": [100, 200], "datasets": 3, "n": 300, "size": 50}
    settings = {field.name: small[field.name] for field in fields(study) if field.name in small}
    if name == "remedies":
        settings |= {"predictor": "pfn", "sizes": [100], "test_points": 3}
    result = pfnviz.run(name, truth=truth, **settings)
    assert result.answer
    assert result.figure().data


def test_a_fitted_model_is_told_from_another_and_its_scale_and_columns_are_checked():
    table = pd.DataFrame({"a": [100.0, 200, 300, 400], "b": [1.0, 0, 0, 1]})
    weak, strong = (LogisticRegression(C=C).fit(table.to_numpy(), [0, 0, 1, 1]) for C in (1e-4, 1))
    truths = [pfnviz.Truth(model.predict_proba, d=2, features=table, cache_key="a") for model in (weak, strong)]
    assert key(truths[0]) != key(truths[1])

    with pytest.warns(pfnviz.ReliabilityWarning, match="its own scale"):
        as_truth(pfnviz.Truth(strong.predict_proba, d=2, features=100 * table))
    with pytest.raises(pfnviz.InputError, match="fitted on the columns"):
        pfnviz.Truth(LogisticRegression().fit(table, [0, 0, 1, 1]).predict_proba, d=2, features=table[["b", "a"]])
