import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors, RadiusNeighborsClassifier

import pfnviz
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.rules import NeighbourRule
from pfnviz.truths import as_truth
from tests.reference import assert_matches, cases


def problem(seed, n=60, d=3):
    truth = as_truth(f"sine(d={d})")
    return Context.draw(truth, seed, [0], n), truth.test_points(seed, 7)


@cases("c_neighbours")
def test_the_papers_rule(case):
    rule = NeighbourRule(k="paper")
    assert_matches(case, "k_n", [rule.neighbours(n, case["inputs"]["d"]) for n in case["inputs"]["n"]])


@given(st.integers(1, 12), st.integers(1, 12), st.integers(-1, 1))
def test_the_papers_rule_is_exact_around_whole_powers(root, d, shift):
    n = max(1, min(root ** (d + 4), 10**9) + shift)
    k = NeighbourRule(k="paper").neighbours(n, d)
    assert (k - 1) ** (d + 4) < n**4
    assert k == 500 or k ** (d + 4) >= n**4


@pytest.mark.parametrize(
    ("rule", "ks"),
    [
        ({"k": "script"}, [0, 100, 926, 1260, 5268]),
        ({"k": "localpfn"}, [0, 100, 448, 633, 1000]),
        ({"k": "scaled", "prefactor": 2}, [0, 16, 59, 80, 334]),
        ({"k": 200}, [0, 100, 200, 200, 200]),
    ],
)
def test_the_other_rules(rule, ks):
    assert [NeighbourRule(**rule).neighbours(n, 5) for n in (0, 100, 2000, 4000, 100_000)] == ks


@given(st.integers(0, 999), st.integers(1, 60))
def test_knn_equals_scikit_learns(seed, k):
    context, points = problem(seed)
    expected = KNeighborsClassifier(k).fit(context.x[0], context.y[0]).predict_proba(points)[:, 1]
    np.testing.assert_allclose(as_predictor(f"knn(k={k})").p1(context, points)[0], expected)


@given(st.integers(0, 999), st.floats(3.5, 5))
def test_window_equals_scikit_learns(seed, bandwidth):
    context, points = problem(seed)
    expected = RadiusNeighborsClassifier(bandwidth).fit(context.x[0], context.y[0]).predict_proba(points)[:, 1]
    np.testing.assert_allclose(as_predictor(f"window({bandwidth})").p1(context, points)[0], expected)


def test_a_window_is_open_and_falls_back_to_a_half():
    context = Context(np.array([[[0.0], [1.0]]]), np.array([[1, 0]]), 2, np.zeros(1))
    points = np.array([[0.0], [9.0]])
    assert list(as_predictor("window(1)").p1(context, points)[0]) == [1, 0.5]
    assert list(as_predictor("window(1, pseudo_count=1)").p1(context, points)[0]) == [2 / 3, 0.5]


@cases("c_window")
def test_simulated_windows_match_the_exact_bias_and_variance(case):
    inputs, outputs = case["inputs"], case["outputs"]
    result = pfnviz.bias_variance(
        f"window(bandwidth={inputs['bandwidth']})",
        f"sine(d={inputs['d']})",
        sizes=inputs["finite_n"],
        datasets=5000,
        test_points=[inputs["x"]],
    )
    point = result.tables["points"].iloc[0]
    assert_matches(case, "p0", point.p0)
    exact = outputs["finite_n"] | {"bias2": (outputs["finite_n"]["mean"] - outputs["p0"]) ** 2}
    for name in ("mean", "variance", "bias2"):
        assert abs(point[name] - exact[name]) < 4 * point[f"{name}_se"]


def test_tied_rows_give_their_share_of_each_label():
    context = Context(np.zeros((1, 100, 1)), (np.arange(100) < 30).astype(int)[None], 2, np.zeros(1))
    assert as_predictor("knn(k=10)").p1(context, np.ones((1, 1))) == 0.3


def test_localized_equals_one_fit_per_query():
    context, points = problem(0, n=200)
    x, y = context.x[0], context.y[0]
    neighbours = NearestNeighbors(n_neighbors=40).fit(x).kneighbors(points, return_distance=False)
    expected = [
        pfnviz.PFNClassifier().fit(x[rows], y[rows]).predict_proba([point])[0, 1]
        for rows, point in zip(neighbours, points, strict=True)
    ]
    np.testing.assert_allclose(as_predictor("localized(pfn, k=40)").p1(context, points)[0], expected, atol=1e-5)


def test_localized_keeps_the_row_order():
    context = Context(np.array([[[2.0], [9], [0], [1]]]), np.array([[1, 0, 0, 0]]), 2, np.zeros(1))
    seen = []
    Localized(as_predictor(lambda x, y, q: seen.append(list(x[:, 0])) or [0.5]), k=3).p1(context, np.zeros((1, 1)))
    assert seen == [[2, 0, 1]]


def test_blocks_change_nothing(monkeypatch):
    context, points = problem(1)
    predictor = as_predictor("localized(pfn, k=20)")
    whole = predictor.p1(context, points)
    for name in ("distance._BLOCK_ENTRIES", "localized._BLOCK_ENTRIES"):
        monkeypatch.setattr(f"pfnviz.predictors.{name}", 180)
    monkeypatch.setattr("pfnviz.predictors.pfn._BATCH_ROWS", 45)
    np.testing.assert_allclose(predictor.p1(context, points), whole, atol=1e-5)


@pytest.mark.parametrize(
    "spec", ["knn", "knn(k=1)", "knn(k=scaled)", "window(1)", "window(2, pseudo_count=1)", "window(scaling=shrinking)"]
)
@given(
    seed=st.integers(0, 999),
    sizes=st.sets(st.integers(1, 300), min_size=1, max_size=4),
    on_grid=st.booleans(),
    offset=st.sampled_from([0, 30, 1e4, 1e14, 1e19, 1e25]),
)
def test_a_whole_ladder_gives_each_sizes_own_answers(spec, seed, sizes, on_grid, offset):
    """A grid has ties and rows on a window's edge, and an offset leaves float32 too few digits."""
    truth, sizes, predictor = as_truth("sine(d=2)"), sorted(sizes), as_predictor(spec)
    context, points = Context.draw(truth, seed, range(3), sizes[-1]), truth.test_points(seed, 9)
    x, points = ((values.round() if on_grid else values) + offset for values in (context.x, points))
    context = Context(x, context.y, 2, context.seeds)
    expected = [predictor.p1(context.cut(slice(n)), points) for n in sizes]
    np.testing.assert_array_equal(predictor.p1_by_size(context, points, sizes), expected)
