"""Smaller settings for a study that a slow predictor makes too large at its page's defaults.

The search prices the study many times, so a worker does it, and this module must not import Streamlit.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from pfnviz.engine import cancel
from pfnviz.engine.sizes import stored_counts
from pfnviz.engine.store import Store
from pfnviz.errors import InputError
from pfnviz.predictors.tabpfn import MEASURED_SPEEDS, Speed, TabPfn
from pfnviz.studies.averaging.base import FEWEST_DATASETS
from pfnviz.studies.base import MIN_DATASETS, Study

_ENOUGH_DATASETS = FEWEST_DATASETS  # fewer give no intervals, and are used only when nothing else can shrink
_LOWEST = {"test_points": 10, "test_rows": 100, "passes": 2, "orders": 2, "n": 20}  # each of these may be halved
_SMALLEST_SIZE = 16
_WORTHWHILE = 0.8  # test points go before rows if halving them leaves less than this share of the work
_WORDS = {
    "datasets": "data sets",
    "test_points": "test points",
    "test_rows": "test rows",
    "passes": "passes",
    "orders": "orders",
    "n": "rows",
    "sizes": "rows",
}

Changes = dict[str, Any]  # new values of a study's settings


class Cost(NamedTuple):
    """Estimated seconds: of all the work that is not stored, and of its longest single data set."""

    whole: float
    step: float


def to_first_limit(
    study: Study, free: Collection[str], limits: Sequence[Cost], speeds: dict[TabPfn, Speed]
) -> Changes | None:
    """The smaller settings for the first of the `limits` that can be met, at the server's measured `speeds`.

    Data sets that are stored, as by `pfnviz precompute`, are not given up for a study that is smaller in other ways.
    """
    MEASURED_SPEEDS.update(speeds)
    changes = next(filter(None, (smaller_settings(study, free, limit) for limit in limits)), None)
    stored = _stored_datasets(study) if "datasets" in free else 0
    builds_on_stored = changes is not None and set(changes) == {"datasets"} and changes["datasets"] >= stored
    return {"datasets": stored} if stored and not builds_on_stored else changes


def _stored_datasets(study: Study) -> int:
    """The number of data sets with which the study needs no work at all, or 0 if there is no such number."""
    stored = min(stored_counts(study.plan(), Store.from_environment()).values())
    if not MIN_DATASETS <= stored < getattr(study, "datasets", 0):
        return 0
    try:
        return stored if _cost(study.with_settings(datasets=stored)).whole == 0 else 0
    except InputError:  # the study has a higher floor
        return 0


def smaller_settings(study: Study, free: Collection[str], limit: Cost) -> Changes | None:
    """Lower the `free` settings one notch at a time, until the study is within the limit. None if it never is."""
    changes: Changes = {}
    while True:
        cost = _cost(study)
        if cost.whole <= limit.whole and cost.step <= limit.step:
            return changes
        change = _next_change(study, free, is_step_too_long=cost.step > limit.step)
        if change is None:
            return None
        changes |= change
        study = study.with_settings(**change)


def in_words(changes: Changes) -> str:
    """Say what is lowered, such as "fewer data sets and fewer rows"."""
    return " and ".join(dict.fromkeys(f"fewer {_WORDS[name]}" for name in changes))


def _cost(study: Study) -> Cost:
    cancel.check()
    plan = study.plan()
    stored = stored_counts(plan, Store.from_environment())
    whole = sum(work.seconds(stored[label]) for label, work in plan.items())
    steps = [work.task.seconds(1) for label, work in plan.items() if stored[label] < work.count]
    return Cost(whole, max(steps, default=0))


def _next_change(study: Study, free: Collection[str], *, is_step_too_long: bool) -> Changes | None:
    """Fewer data sets, if that helps and leaves enough. Next come fewer test points, and then what saves the most."""
    datasets = getattr(study, "datasets", 0) if "datasets" in free and not is_step_too_long else 0
    if datasets > _ENOUGH_DATASETS:
        return {"datasets": max(_ENOUGH_DATASETS, datasets // 2)}
    priced = []
    for change in _notches(study, free):
        try:
            priced.append((_cost(study.with_settings(**change)).whole, change))
        except InputError:  # the study has a higher floor for that setting
            continue
    for cost, change in priced:
        if "test_points" in change and cost < _WORTHWHILE * _cost(study).whole:
            return change
    if priced:
        return min(priced, key=lambda pair: pair[0])[1]
    return {"datasets": MIN_DATASETS} if datasets > MIN_DATASETS else None


def _notches(study: Study, free: Collection[str]) -> Iterator[Changes]:
    """Each way to make one data set of the study cheaper by a notch."""
    for name, lowest in _LOWEST.items():
        value = getattr(study, name, 0)
        if name in free and isinstance(value, int) and value > lowest:
            yield {name: max(lowest, value // 2)}
    sizes = getattr(study, "sizes", ()) if "sizes" in free else ()
    if len(sizes) > 3:
        yield {"sizes": sizes[:-1]}
    elif sizes and sizes[-1] // 2 > _SMALLEST_SIZE:
        yield {"sizes": tuple(sorted({max(_SMALLEST_SIZE, n // 2) for n in sizes}))}
