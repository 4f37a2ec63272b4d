from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pfnviz
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context
from pfnviz.predictors.knn import Knn
from pfnviz.predictors.window import Window
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.truths import as_truth
from tests.predictors.examples import TRUTH, sine_problem


@pytest.mark.parametrize(
    "spec", ["knn", "knn(k=1)", "knn(k=scaled)", "window(1)", "window(2, pseudo_count=1)", "window(scaling=shrinking)"]
)
@given(
    seed=st.integers(0, 999),
    sizes=st.sets(st.integers(1, 300), min_size=1, max_size=4),
    on_grid=st.booleans(),
    offset=st.sampled_from([0, 30, 1e4, 1e14, 1e19, 1e25]),
)
def test_counting_gives_each_sizes_own_answers(spec, seed, sizes, on_grid, offset):
    """A grid has ties and rows on a window's edge, and an offset leaves float32 too few digits."""
    truth = as_truth("sine(d=2)")
    sizes = sorted(sizes)
    predictor = as_predictor(spec)
    assert predictor.sizes_share_work
    context = Context.draw(truth, seed, range(3), sizes[-1])
    x = context.x
    points = truth.test_points(seed, 9)
    if on_grid:
        x = x.round()
        points = points.round()
    context = Context(x + offset, context.y, 2, context.seeds)
    points = points + offset
    expected = [predictor.p1(context.cut(slice(n)), points) for n in sizes]
    np.testing.assert_array_equal(predictor.p1_by_size(context, points, sizes), expected)


@dataclass(frozen=True)
class UniformWindow(Window):
    def predict(self, context, query):
        return context.uniform(query)


@dataclass(frozen=True)
class UniformKnn(Knn):
    def predict(self, context, query):
        return context.uniform(query)


@dataclass(frozen=True)
class GrandchildOfWindow(UniformWindow):
    pass


@dataclass(frozen=True)
class WindowWithOwnP1(Window):
    def p1(self, context, points):
        return np.full((len(context.x), len(points)), 0.5)


@dataclass(frozen=True)
class WindowWithOwnRadius(Window):
    def radius(self, n, d):
        return 0.5


@pytest.mark.parametrize("subclass", [UniformWindow, UniformKnn, GrandchildOfWindow, WindowWithOwnP1])
def test_a_subclass_gets_its_own_answers_in_a_study(subclass):
    settings = {"truth": TRUTH, "sizes": [20, 40], "datasets": 4, "test_points": 5}
    got = pfnviz.bias_variance(subclass(), **settings).table
    expected = pfnviz.bias_variance("constant", **settings).table
    np.testing.assert_array_equal(got.mse, expected.mse)
    np.testing.assert_array_equal(got.variance, 0)


def test_a_subclass_that_keeps_predict_keeps_the_fast_path():
    context, points = sine_problem(0)
    assert WindowWithOwnRadius().sizes_share_work
    got = WindowWithOwnRadius().p1_by_size(context, points, [60])
    np.testing.assert_array_equal(got[0], Window(0.5).p1(context, points))


def test_sizes_are_bundled_only_where_they_share_work():
    def shared_work(predictor, n):
        return Predictions(predictor, TRUTH, n, points=5, seed=0).shared_work

    assert shared_work(Window(), 10) is not None
    assert shared_work(Window(), 10) == shared_work(Window(), 20) != shared_work(Window(2), 20)
    assert shared_work(UniformWindow(), 10) is None
    assert shared_work(as_predictor("pfn"), 10) is None
