"""Known conclusions for windows, trees and attention."""

import numpy as np
from scipy.optimize import brentq

from benchmarks.answers import Case
from pfnviz.stats.decisions import Comparison, Trend
from pfnviz.studies.learners import limiting_output
from pfnviz.studies.learners.attention import AttentionWeights
from pfnviz.studies.learners.attention_limit import AttentionLimit, Ending
from pfnviz.studies.learners.deep_attention import DeepAttention
from pfnviz.studies.learners.trees import BiasLeft, Trees
from pfnviz.studies.learners.windows import Windows


def _windows(name: str, right: Comparison, **settings: object) -> Case:
    """At 4,096 rows the shrinking window is the narrower one, and on this smooth prior the fixed one is wide."""
    study = Windows(prior="logistic", sizes=4096, datasets=60, test_points=20).with_settings(**settings)
    return Case(f"windows: {name}", study, right, undecided=[Comparison.UNCLEAR])


def _trees(name: str, right: BiasLeft, **settings: object) -> Case:
    """The histogram prior has the edge of a cell at 0, so the ensemble's finest tree has a split there."""
    return Case(f"trees: {name}", Trees(prior="histogram", sizes=16, datasets=3).with_settings(**settings), right)


def _one_head(factor: float) -> str:
    """A head that tilts standard normal features to the mean `factor` times the query."""
    return f"attention(heads=1, w_q=[[0, 0], [0, {factor}]])"


def _limit(name: str, right: Ending, **settings: object) -> Case:
    study = AttentionLimit(sizes=(64, 4096), datasets=40).with_settings(**settings)
    return Case(f"attention_limit: {name}", study, right, undecided=[right._replace(output=Comparison.UNCLEAR)])


def _query_without_bias() -> float:
    """The limit is above the truth in its trough and below it at its peak, so the two cross in between."""
    study = AttentionLimit()

    def bias(x: float) -> float:
        point = np.array([[x]])
        return float(limiting_output.limit(study.layer, study.truth, point)[0] - study.truth.p1(point)[0])

    return brentq(bias, -1.2, 1.2, xtol=1e-4)


def _deep(name: str, right: Trend, **settings: object) -> Case:
    study = DeepAttention(n=2, datasets=40).with_settings(**settings)
    return Case(f"deep_attention: {name}", study, right, undecided=[Trend.UNCLEAR])


CASES = [
    _windows("a wide fixed window on waves", Comparison.LOWER),
    _windows(
        "a flat truth, where only the variance counts", Comparison.HIGHER, truth="step(d=1, height=0, features=bounded)"
    ),
    _windows("windows that hold every row", Comparison.ABOUT_EQUAL, stretch=100),
    _trees("waves, which no staircase fits", BiasLeft.OF_BOTH),
    _trees("a step that the single tree misses", BiasLeft.OF_THE_TREE, truth="step(d=1)", split_at=1),
    _trees("a split on the step", BiasLeft.NOT_OF_THE_TREE, truth="step(d=1)", split_at=0),
    Case("attention: equal weights at the origin", AttentionWeights(query=0), 0),
    Case("attention: a tilt to a query in the tail", AttentionWeights(network=_one_head(1), query=2, n=2000), 1),
    # Under their tilted laws, these heads give the top tenth of the rows 91%, 47%, 35% and 3% of their weight.
    Case(
        "attention: three heads tilt towards the query",
        AttentionWeights(network="attention(w_q=[[0, 0], [0, 1]])", query=3, n=4000),
        3,
    ),
    _limit("the network at the truth's peak", Ending(Comparison.LOWER, Comparison.ABOUT_EQUAL)),
    _limit("one half, at the peak", Ending(Comparison.LOWER, Comparison.LOWER), predictor="constant", datasets=3),
    _limit(
        "one half, in the trough",
        Ending(Comparison.HIGHER, Comparison.HIGHER),
        predictor="constant",
        query=-1.2,
        datasets=3,
    ),
    _limit(
        "where the limit crosses the truth",
        Ending(Comparison.ABOUT_EQUAL, Comparison.ABOUT_EQUAL),
        query=_query_without_bias(),
        datasets=100,
    ),
    _deep("few rows reach a tilt to the query", Trend.RISES, predictor=_one_head(1), query=2, radius=1, sizes=(2, 512)),
    _deep("a tilt far past the query", Trend.FALLS, predictor=_one_head(6), query=0.5, sizes=(2, 512)),
    _deep("equal weights", Trend.LEVEL, predictor=_one_head(0), sizes=(1024, 4096)),
]
