"""Known conclusions for localizing, correcting, the remedies, boosting and error bars."""

from benchmarks.answers import Case
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.localizing.boosting import Boosting
from pfnviz.studies.localizing.correction import Correcting
from pfnviz.studies.localizing.coverage import Coverage, Promise
from pfnviz.studies.localizing.localization import Localization
from pfnviz.studies.localizing.remedies import Relief, Remedies

_FLAT = "step(d=1, height=0)"
_STEP = "step(d=1)"
_SHARE_OF_ONES = "window(99)"  # it ignores the feature
_COIN = "ppd(histogram(splits=[]))"  # so does this posterior


def _localization(name: str, right: Comparison, **settings: object) -> Case:
    study = Localization(predictor=_SHARE_OF_ONES, n=200).with_settings(**settings)
    return Case(f"localization: {name}", study, right)


def _correction(name: str, right: Comparison, truth: str, n: int) -> Case:
    return Case(f"correction: {name}", Correcting(predictor="constant", truth=truth, n=n), right)


def _remedies(name: str, right: Relief, predictor: str, truth: str) -> Case:
    study = Remedies(predictor=predictor, truth=truth, sizes=100, sweep=(), datasets=40, test_points=20)
    undecided = [Relief.UNCLEAR, Relief.LESS_ERROR] if right is Relief.LESS_BIAS else [Relief.UNCLEAR]
    return Case(f"remedies: {name}", study, right, undecided)


def _boosting(name: str, right: Comparison, predictor: str, truth: str) -> Case:
    study = Boosting(predictor=predictor, truth=truth, n=4000, size=200, passes=4, datasets=30, test_points=50)
    return Case(f"boosting: {name}", study, right, undecided=[Comparison.UNCLEAR])


def _coverage(name: str, right: Promise, predictor: str, truth: str, datasets: int) -> Case:
    study = Coverage(
        predictors=predictor, truth=truth, sizes=1000, datasets=datasets, control_datasets=30, test_points=20
    )
    undecided = [Promise.UNCLEAR, Promise.KEPT] if right is Promise.KEPT_BY_WIDTH else [Promise.UNCLEAR]
    return Case(f"coverage: {name}", study, right, undecided, conclude=lambda result: result.conclusion[predictor])


CASES = [
    _localization("the share of ones, on a step", Comparison.LOWER, truth=_STEP),
    _localization("one neighbour, on a flat truth", Comparison.HIGHER, truth=_FLAT, k=1),
    _localization("a rule that keeps every row", Comparison.ABOUT_EQUAL, k=200),
    _correction("one half, on a step", Comparison.LOWER, _STEP, 400),
    _correction("one half, where that is the truth", Comparison.HIGHER, _FLAT, 400),
    _correction("waves too fast to learn", Comparison.ABOUT_EQUAL, "sine(d=1, frequency=100)", 200),
    _remedies("the share of ones, on a step", Relief.LESS_BIAS, _SHARE_OF_ONES, _STEP),
    _remedies("one neighbour, which has no bias on a flat truth", Relief.LESS_ERROR, "knn(k=1)", _FLAT),
    _remedies("a constant, which no choice of rows changes", Relief.NONE, "constant", _STEP),
    _boosting("a window that flattens the waves", Comparison.LOWER, "window(1)", "sine(d=1, frequency=2)"),
    _boosting("one neighbour, which has only variance", Comparison.HIGHER, "knn(k=1)", _FLAT),
    _boosting("a constant, which no choice of rows changes", Comparison.ABOUT_EQUAL, "constant", "sine(d=1)"),
    _coverage("a coin's posterior, on a step", Promise.BROKEN, _COIN, _STEP, 20),
    _coverage("a posterior without bias", Promise.KEPT, "ppd(histogram)", _FLAT, 300),
    _coverage("a new subsample at every update", Promise.KEPT_BY_WIDTH, f"bagged({_COIN}, bags=1)", _FLAT, 200),
]
