"""The studies of a predictor's error (section 5) and of Figure 1, on cases whose outcome is known.

Most stand-ins are the truth plus a bias and a noise of a chosen size. On the flat truth, the mean of n labels has no
bias and the variance 1 / (4 n).
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.answers import Case
from pfnviz.arrays import Floats, Integers
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.error.across_truths import AcrossTruths
from pfnviz.studies.error.bias_variance import BiasVariance
from pfnviz.studies.error.conclusions import Fate, Outcome, Ranking
from pfnviz.studies.error.decomposition import Decomposition, Split
from pfnviz.studies.error.locality import Locality, Notice
from pfnviz.studies.error.sensitivity import Effect, Sensitivity
from pfnviz.studies.error.symmetry import Averaged, Symmetry
from pfnviz.studies.error.trade_off import Link, TradeOff
from pfnviz.studies.localizing.remote_points import RemotePoints

FLAT = "step(d=1, height=0)"
SHRINKING_WINDOW = "window(bandwidth=0.8, scaling=shrinking)"


def off_by(bias: Callable[[int, Floats], Any], noise: float = 1.0) -> Callable[..., Floats]:
    """On the flat truth it has the `bias(n, x)`, and the variance `noise`² / (4 n)."""

    def predict(x: Floats, y: Integers, query: Floats) -> Floats:
        return np.clip(0.5 + bias(len(y), query[:, 0]) + noise * (y.mean() - 0.5) + 0 * query[:, 0], 0, 1)

    return predict


def shifted(bias: float, noise: float = 1.0) -> Callable[..., Floats]:
    return off_by(lambda n, x: bias, noise)


def first_label(x: Floats, y: Integers, query: Floats) -> Floats:
    return np.full(len(query), float(y[0]))


def mean_of_root_n_labels(x: Floats, y: Integers, query: Floats) -> Floats:
    """One row moves it by n^(-1/2)."""
    return np.full(len(query), y[: round(len(y) ** 0.5)].mean())


def nudged_by_first_label(x: Floats, y: Integers, query: Floats) -> Floats:
    """On the flat truth, the order adds the variance 1e-6 / 4 to that of the mean label."""
    return np.full(len(query), 0.9 * y.mean() + 0.001 * y[0])


def knows_the_fast_sine(x: Floats, y: Integers, query: Floats) -> Floats:
    """It is unbiased on that truth, whose mean label is 1/2, and yet it listens to every row."""
    return np.clip(0.5 + np.sin(3 * query.sum(1)) / 2 + 0.3 * (y.mean() - 0.5), 0, 1)


def fate_case(
    name: str, predictor: object, right: Fate, quantity: str = "bias", truth: str = FLAT, datasets: int = 40
) -> Case:
    study = BiasVariance(predictors=predictor, truth=truth, sizes=(50, 200, 800), datasets=datasets, test_points=20)
    return Case(f"bias_variance: {name}", study, right, [Fate.UNCLEAR], lambda r: getattr(r.conclusion, quantity))


def standing(ranking: Ranking) -> tuple[Outcome, tuple[str, ...]]:
    """The predictors that are said to lose. Which of two equal ones is named as the best is no statement."""
    return ranking.outcome, ranking.beaten


def ranking_case(name: str, predictors: object, right: tuple[Outcome, tuple[str, ...]]) -> Case:
    study = BiasVariance(predictors=predictors, truth=FLAT, sizes=200, datasets=40, test_points=5)
    undecided = [(Outcome.UNCLEAR, ())]
    return Case(f"bias_variance: {name}", study, right, undecided, lambda r: standing(r.conclusion.ranking))


def split_case(
    name: str, predictor: object, right: Split, datasets: int = 100, truth: str = FLAT, query: float = 0.9
) -> Case:
    study = Decomposition(predictor=predictor, sizes=100, datasets=datasets, truth=truth, query=query)
    return Case(f"decomposition: {name}", study, right, [Split.UNCLEAR])


def symmetry_case(name: str, predictor: object, right: Averaged, orders: int = 4) -> Case:
    study = Symmetry(predictor=predictor, truth=FLAT, n=20, orders=orders, datasets=60)
    return Case(f"symmetry: {name}", study, right, [Averaged.UNCLEAR])


def effect_case(name: str, predictor: object, right: Effect) -> Case:
    study = Sensitivity(predictors=predictor, sizes=(25, 100), datasets=20)
    return Case(f"sensitivity: {name}", study, right, [Effect.UNCLEAR])


def notice_case(name: str, predictor: object, right: Notice) -> Case:
    """The truth is 1 around the query, so the labels there that are redrawn all change."""
    truth = "step(d=1, height=1, features=bounded)"
    study = Locality(predictors={"it": predictor}, truth=truth, query=0.9, radius=0.2, shrink=0, sizes=500, datasets=20)
    return Case(f"locality: {name}", study, right, [Notice.UNCLEAR], lambda result: result.conclusion["it"])


def link_case(name: str, predictor: object, right: Link) -> Case:
    study = TradeOff(predictors=predictor, sizes=(256, 1024, 4096), datasets=20)
    return Case(f"trade_off: {name}", study, right, [Link.UNCLEAR_REACH, Link.NO_FADING_BIAS])


def remote_case(name: str, predictors: object, part: str, right: Comparison) -> Case:
    study = RemotePoints(predictors=predictors, truth=FLAT, sizes=200, datasets=40, points_per_band=200)
    return Case(f"remote_points: {name}", study, right, [Comparison.UNCLEAR], lambda r: getattr(r.conclusion, part))


CASES = [
    fate_case("a bias like n^(-1/4)", off_by(lambda n, x: 0.6 * n**-0.25), Fate.FALLS),
    fate_case("a fixed bias", shifted(0.2), Fate.LEVELS_OFF),
    fate_case("the constant", "constant", Fate.LEVELS_OFF, truth="sine(d=1)"),
    fate_case("a bias like n^(1/4)", off_by(lambda n, x: 0.04 * n**0.25), Fate.RISES),
    fate_case("a growing window", "window(bandwidth=0.4, scaling=growing)", Fate.RISES, truth="sine(d=1)"),
    fate_case("no bias", shifted(0), Fate.NEGLIGIBLE),
    fate_case("the variance of a mean", shifted(0), Fate.FALLS, "variance", datasets=200),
    fate_case("the variance of one neighbour", "knn(k=1)", Fate.LEVELS_OFF, "variance", datasets=60),
    ranking_case("the second is better", {"a": shifted(0.2), "b": shifted(0.1)}, (Outcome.BEATS_ALL, ("a",))),
    ranking_case("two mirror images", {"a": shifted(0.3, 0.1), "b": shifted(-0.3, 0.1)}, (Outcome.ALL_EQUAL, ())),
    ranking_case(
        "two mirror images beat a third",
        {"a": shifted(0.1), "b": shifted(-0.1), "c": shifted(0.3)},
        (Outcome.BEATS_SOME, ("c",)),
    ),
    Case(
        "bias_variance: each predictor wins on one truth",
        AcrossTruths.of(
            [FLAT, "step(d=1)"], predictors=["constant", "knn(k=9)"], sizes=100, datasets=20, test_points=20
        ),
        ("constant", "knn(k=9)"),
        [(None, "knn(k=9)"), ("constant", None), (None, None)],
        lambda result: tuple(ranking.winner for ranking in result.conclusion.values()),
    ),
    split_case("a far shift", shifted(0.2), Split.MOSTLY_BIAS),
    split_case("the constant", "constant", Split.MOSTLY_BIAS, truth="step(d=1)"),
    split_case("the mean label", shifted(0), Split.MOSTLY_VARIANCE),
    split_case("a shift of one standard deviation", shifted(0.05), Split.BOTH, datasets=1000),
    split_case("the constant on the flat truth", "constant", Split.NO_ERROR),
    # It is unbiased, so "mostly bias" is wrong. But its variance comes from one data set in 500, which is rarely seen.
    split_case(
        "one neighbour where the truth is 0.002", "knn(k=1)", Split.UNCLEAR, truth="step(d=1, height=0.996)", query=-1
    ),
    symmetry_case("a window", "window", Averaged.UNCHANGED),
    symmetry_case("the first label", first_label, Averaged.LESS_VARIANCE, orders=8),
    symmetry_case("a mean that the first label nudges", nudged_by_first_label, Averaged.SAME_VARIANCE),
    effect_case("the mean label", shifted(0), Effect.FALLS_FAST),
    effect_case("one neighbour", "knn(k=1)", Effect.TOO_SLOW),
    effect_case("the mean of √n labels", mean_of_root_n_labels, Effect.BORDERLINE),
    effect_case("the constant", "constant", Effect.NONE),
    notice_case("a wide window", "window(bandwidth=0.8)", Notice.MOVED),
    notice_case("a window with 1% of its rows outside", "window(bandwidth=0.202)", Notice.HARDLY_MOVED),
    notice_case("a window inside the radius", "window(bandwidth=0.2)", Notice.NEVER_MOVED),
    link_case("a shrinking window", SHRINKING_WINDOW, Link.ALL_LOCAL),
    link_case("a rule that knows the truth", knows_the_fast_sine, Link.FIXED_REACH),
    link_case("a fixed window", "window", Link.NO_FADING_BIAS),
    remote_case("a bias like x²", off_by(lambda n, x: 0.03 * x**2, 0.1), "remote", Comparison.HIGHER),
    remote_case("the same bias everywhere", shifted(0.2), "remote", Comparison.ABOUT_EQUAL),
    remote_case("a bias in the centre", off_by(lambda n, x: 0.3 * np.exp(-(x**2))), "remote", Comparison.LOWER),
    remote_case("a rival with less bias", {"a": shifted(0.2), "b": shifted(0.1)}, "rival", Comparison.LOWER),
    remote_case("a rival with more bias", {"a": shifted(0.1), "b": shifted(0.2)}, "rival", Comparison.HIGHER),
    remote_case("a mirror image", {"a": shifted(0.3, 0.1), "b": shifted(-0.3, 0.1)}, "rival", Comparison.ABOUT_EQUAL),
]
