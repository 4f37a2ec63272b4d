"""The contract: what any predictor must do before its bias and variance mean anything."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.seeds import stream
from pfnviz.predictors.base import Context, Predictor
from pfnviz.studies.audit.margins import Margins
from pfnviz.studies.audit.messages import as_bytes
from pfnviz.truths.base import TruthModel

_DATASETS = 3
_QUERIES = 20
_EXTRA_QUERIES = 9
_EXTRA_QUERY_SHIFT = 2  # added to every feature, so that the extra queries change the queries' mean and range
_FITS = 40  # about this many fits are made, over all checks


@dataclass(frozen=True)
class _Trial:
    """A predictor, with the few data sets and queries on which it is checked."""

    predictor: Predictor
    context: Context
    queries: Floats  # [m, d]
    minority: NDArray[np.bool_]  # [B, n], true in a random sixth of each data set's rows
    truth: TruthModel

    @property
    def margins(self) -> Margins:
        return Margins.on(self.truth)

    def p1(self, *, labels: NDArray[np.generic] | None = None, queries: Floats | None = None) -> Floats:
        """P(Y=1) as [B, m], with other labels or at other queries if those are given.

        For real responses, the truth's low and high stand in for the labels 0 and 1.
        """
        scale = self.truth.scale
        y = self.context.y if labels is None else np.where(labels, scale.high, scale.low)
        if queries is None:
            queries = self.queries
        context = replace(self.context, y=y.copy())
        return self.predictor.p1(context, queries)


def _check_shape_and_range(trial: _Trial) -> str:
    trial.p1()  # the bridge to a user's object raises if the shape or the range is wrong
    return ""


def _check_class_order(trial: _Trial) -> str:
    on_ones = trial.p1(labels=~trial.minority).mean()
    on_zeros = trial.p1(labels=trial.minority).mean()
    if not on_ones < on_zeros - trial.margins.swap:
        return ""
    if trial.truth.is_real:
        return f"It predicts {on_zeros - on_ones:.2g} less on mostly high responses than on low ones. Check its sign."
    return (
        f"P(Y=1) is {on_ones:.2f} on rows that are mostly ones, and {on_zeros:.2f} on rows that are mostly "
        "zeros. The classes look swapped: return P(Y=1), or the columns in the order 0, 1."
    )


def _change_between_identical_calls(trial: _Trial) -> float:
    return np.abs(trial.p1() - trial.p1()).max()


def _check_determinism(trial: _Trial) -> str:
    change = _change_between_identical_calls(trial)
    if change > trial.margins.rounding:
        return f"Two identical calls differ by {change:.2g}. Fix its seed; that noise counts as variance."
    return ""


def _check_one_class(trial: _Trial) -> str:
    on_ones = trial.p1(labels=np.ones_like(trial.minority)).mean()
    on_zeros = trial.p1(labels=np.zeros_like(trial.minority)).mean()
    if not on_ones < on_zeros:
        return ""
    if trial.truth.is_real:
        return "If all rows have the same response, it predicts less for a high one than for a low one."
    return "On rows of one class, it favours the other."


def _check_other_queries(trial: _Trial) -> str:
    noise = _change_between_identical_calls(trial)
    extra_queries = trial.queries[:_EXTRA_QUERIES] + _EXTRA_QUERY_SHIFT
    alone = trial.p1()
    among_others = trial.p1(queries=np.concatenate([trial.queries, extra_queries]))[:, :_QUERIES]
    change = np.abs(alone - among_others).max()
    if change > trial.margins.rounding + 3 * noise:
        return f"Other queries move a prediction by {change:.2g}. Scale by the training rows alone."
    return ""


# Each check returns what is wrong, or an empty text. The stored faults are in this order.
CHECKS: dict[str, Callable[[_Trial], str]] = {
    "shape and range": _check_shape_and_range,
    "class order": _check_class_order,
    "determinism": _check_determinism,
    "one class": _check_one_class,
    "other queries": _check_other_queries,
}
ESSENTIAL_CHECKS = ("shape and range", "class order")  # if one of these fails, the audit stops


@dataclass(frozen=True)
class Contract:
    """The task that runs the `CHECKS` on a few data sets of `n` rows. It has a single index.

    It returns `faults` [1, checks, bytes], which holds a message for each check. An empty one means no fault.
    """

    predictor: Predictor
    truth: TruthModel
    n: int
    seed: int

    stored_name = "studies.probes.Contract"
    stored_version: ClassVar[int] = 1
    comes_first = True  # nothing is shown before it

    def __call__(self, indices: range) -> Arrays:
        faults = [as_bytes(self._fault(check)) for check in CHECKS.values()]
        return {"faults": np.array([faults])}

    def seconds(self, count: int) -> float:
        return _FITS * self.predictor.seconds(self.n, _QUERIES, self.truth.d)

    def _fault(self, check: Callable[[_Trial], str]) -> str:
        trial = self._new_trial()
        try:
            return check(trial)
        except Exception as error:  # a user's predictor may raise anything
            return str(error)

    def _new_trial(self) -> _Trial:
        context = Context.draw(self.truth, self.seed, range(_DATASETS), self.n)
        queries = self.truth.test_points(self.seed, _QUERIES)
        permutations = stream(self.seed, "contract").random(context.y.shape).argsort(axis=1)
        return _Trial(self.predictor, context, queries, minority=permutations < self.n // 6, truth=self.truth)
