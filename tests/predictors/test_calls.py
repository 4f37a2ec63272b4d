"""The cost of wrappers inside wrappers, against a sum over every single call."""

from importlib import import_module

import numpy as np
import pytest

from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.base import Wrapper
from pfnviz.predictors.boosted import Boosted
from pfnviz.predictors.focused import Focused
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.order import Latest, Symmetrized
from pfnviz.predictors.pfn import Pfn
from pfnviz.predictors.remedies import Averaged, Bagged
from pfnviz.predictors.widened import Widened

WRAPPERS = [Averaged, Bagged, Boosted, Focused, Latest, Localized, Symmetrized, Widened]


def every_operation(predictor, n, m, d):
    if not isinstance(predictor, Wrapper):
        return predictor.operations(n, m, d)
    return sum(each.datasets * every_operation(predictor.base, each.n, each.m, d) for each in predictor.calls(n, m, d))


@pytest.mark.parametrize("outer", WRAPPERS)
@pytest.mark.parametrize("inner", WRAPPERS)
def test_two_wrappers_are_counted_exactly(outer, inner):
    predictor = outer(inner(Pfn()))
    assert predictor.operations(5000, 100, 5) == pytest.approx(every_operation(predictor, 5000, 100, 5), rel=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_five_wrappers_are_counted_within_a_factor_of_two(seed):
    rng = np.random.default_rng(seed)
    predictor = Pfn()
    for wrapper in rng.choice([Averaged, Focused, Boosted, *WRAPPERS], 5):
        predictor = wrapper(predictor)
    n = int(rng.integers(100, 20_000))
    assert 0.5 < predictor.operations(n, 100, 5) / every_operation(predictor, n, 100, 5) < 2


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_the_work_of_an_estimate_grows_only_with_the_depth(wrapper, monkeypatch):
    asked = []
    calls = wrapper.calls
    monkeypatch.setattr(wrapper, "calls", lambda *arguments: asked.append(1) or calls(*arguments))
    predictor = Pfn()
    for _ in range(12):
        predictor = wrapper(predictor)
    assert 0 < predictor.seconds(100_000, 100, 5) < np.inf
    assert len(asked) <= 12 * 16


def test_wrappers_that_make_many_calls_are_followed_with_few(monkeypatch):
    asked = []
    calls = Averaged.calls
    monkeypatch.setattr(Averaged, "calls", lambda *arguments: asked.append(1) or calls(*arguments))
    predictor = Pfn()
    for depth in range(7):
        predictor = Averaged(predictor, shares=tuple(tenths / 10 - depth / 100 for tenths in range(1, 11)))
    assert 0 < predictor.seconds(90_000, 100, 5) < np.inf
    assert len(asked) <= 7 * 7  # one to learn that it makes 20 calls, and 6 kinds


def test_no_wrapper_has_an_estimate_of_its_own_that_a_wrapper_around_it_would_miss():
    for entry in PREDICTORS.entries.values():
        import_module(entry.partition(":")[0])
    for wrapper in Wrapper.__subclasses__():
        assert wrapper.seconds is Wrapper.seconds
        assert wrapper.operations is Wrapper.operations
