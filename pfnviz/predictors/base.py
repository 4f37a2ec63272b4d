"""The predictor protocol. A predictor q(y | x, D) answers for many data sets at once, and keeps no state.

Shapes use the same letters everywhere: B data sets, each of n rows with d features, and m queries.

What a predictor returns is the mean of `Context.one_hot`. For labels that is the probability of each class. A real
response has one column there, which is Y itself, so wherever P(Y=1) is named it gives the mean of Y.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from pfnviz.arrays import Floats, Integers, Responses
from pfnviz.engine import cancel
from pfnviz.engine.seeds import child_seed, stream
from pfnviz.errors import InputError
from pfnviz.predictors.calls import Calls, pooled
from pfnviz.predictors.keeping import Allowance, Kept
from pfnviz.predictors.naming import Change, changed_phrase, changed_title
from pfnviz.specs import NESTED
from pfnviz.stats.normal import Normal
from pfnviz.truths.base import TruthModel
from pfnviz.truths.responses import REAL

if TYPE_CHECKING:
    from pfnviz.networks.inside import Inside
    from pfnviz.predictors.correcting.correction import ErrorBars

_SELECTING_SECONDS = 2e-8  # a wrapper's own time for each row, when it picks the rows of one call
_FOR_REAL_RESPONSES = (
    "Use window, knn, ppd(gp(noise=0.3)), small_pfn(prior=gp(noise=0.3)), a regressor, or a network that was "
    "pre-trained on a prior with noise; localized and bagged can wrap these. For labels, leave out the truth's noise."
)


@dataclass(frozen=True)
class Context:
    """The data that a predictor learns from: B data sets of n rows each. n may be 0."""

    x: Floats  # [B, n, d]
    y: Responses  # [B, n], from 0 to classes - 1, or real
    classes: int  # REAL for real responses
    seeds: Integers  # [B], for predictors that draw random numbers

    @classmethod
    def draw(cls, truth: TruthModel, seed: int, indices: Iterable[int], n: int) -> "Context":
        """The first n rows of the truth's data sets with these `indices`."""
        indices = list(indices)
        seeds = np.array([child_seed(seed, "predictor", index) for index in indices])
        x, y = truth.datasets(seed, indices, n)
        return cls(x, y, truth.class_count, seeds)

    @property
    def n(self) -> int:
        return self.x.shape[1]

    @property
    def d(self) -> int:
        return self.x.shape[2]

    @property
    def is_real(self) -> bool:
        return self.classes == REAL

    @property
    def columns(self) -> int:
        """How many numbers answer one query: one for each class, or the mean of a real response."""
        return 1 if self.is_real else self.classes

    def one_hot(self) -> Floats:
        """The labels as indicators [B, n, classes], or the real responses as [B, n, 1]."""
        return self.y[..., None] if self.is_real else np.eye(self.classes)[self.y]

    def cut(self, rows: slice | Integers) -> "Context":
        """These `rows` of every data set."""
        return replace(self, x=self.x[:, rows], y=self.y[:, rows])

    def select(self, datasets: slice) -> "Context":
        """These `datasets`, with all their rows."""
        return replace(self, x=self.x[datasets], y=self.y[datasets], seeds=self.seeds[datasets])

    def shuffles(self, purpose: str) -> Iterator["Context"]:
        """The same data sets in random row orders, without end. Each `purpose` has its own random numbers.

        The orders permute the sorted rows, so the order in which the rows were given has no effect at all.
        """
        columns = np.moveaxis(self.x, -1, 0)  # [d, B, n]
        sorted_rows = np.lexsort((*columns, self.y))  # [B, n]
        streams = [stream(seed, purpose) for seed in self.seeds]
        datasets = np.arange(len(sorted_rows))[:, None]
        while True:
            cancel.check()
            order = np.stack([rng.permutation(rows) for rng, rows in zip(streams, sorted_rows, strict=True)])
            yield replace(self, x=self.x[datasets, order], y=self.y[datasets, order])

    def uniform(self, query: Floats) -> Floats:
        """The answer [B, m, columns] when there is nothing to go on: equal probabilities, or a mean of zero."""
        return np.full((*query.shape[:2], self.columns), 0.0 if self.is_real else 1 / self.classes)


@dataclass(frozen=True)
class InputLimits:
    """The data that a predictor accepts. None means that there is no limit to the features or the classes."""

    features: int | None = None
    classes: int | None = None
    takes_labels: bool = True
    takes_real: bool = False  # responses


class Predictor(ABC):
    """q(y | x, D): the probability of the label y at the query x, given the data set D (section 5.1).

    A subclass is a frozen dataclass, whose fields are the arguments of its spec. It must define `predict`
    and `title`. Everything else has a plain default.
    """

    # The text under which the store knows this class, so it never changes. Each class declares its own and
    # inherits none. A class without one works, but its results are not stored. See `engine/keys.py`.
    stored_name: ClassVar[str]
    # Raise this number when the predictions change, so that stored ones are not reused.
    stored_version: ClassVar[int] = 1

    @abstractmethod
    def predict(self, context: Context, query: Floats) -> Floats:
        """Class probabilities [B, m, classes] at `query` [B, m, d], or the mean [B, m, 1] of a real response."""

    @property
    @abstractmethod
    def title(self) -> str:
        """A short name for legends and tables, such as "Network"."""

    @property
    def phrase(self) -> str:
        """The name in the middle of a sentence, such as "the network". It takes a verb in the singular.

        The default is the title, which suits a proper name.
        """
        return self.title

    def keep(self, context: Context, allowance: Allowance | None = None) -> Kept:
        """A function that gives `predict(context, query)` for any `query`. Use it if there are several batches.

        A predictor that can do its work on the rows once overrides this, and holds that work within the
        `allowance`, which is a new one by default. The arrays of `context` must not change meanwhile.
        """
        return partial(self.predict, context)

    def p1(self, context: Context, points: Floats) -> Floats:
        """P(Y=1) as [B, m], at the same `points` [m, d] for every data set."""
        query = np.broadcast_to(points, (len(context.x), *points.shape))
        return self.predict(context, query)[..., 0 if context.is_real else 1]

    def scored(self, context: Context, points: Floats) -> Floats:
        """What is compared with a truth: `p1` [B, m], or with over two classes the probabilities [B, m, classes]."""
        if context.classes in (2, REAL):
            return self.p1(context, points)
        return self.predict(context, np.broadcast_to(points, (len(context.x), *points.shape)))

    def p1_by_size(self, context: Context, points: Floats, sizes: Sequence[int]) -> Floats:
        """P(Y=1) as [sizes, B, m], from the first n rows for each n of the rising `sizes`.

        A predictor that has a faster way to the same numbers overrides this and `sizes_share_work`.
        """
        return np.stack([self.p1(context.cut(slice(n)), points) for n in sizes])

    @property
    def sizes_share_work(self) -> bool:
        """Whether `p1_by_size` costs about as much as its largest size alone. Studies then ask for all at once."""
        return False

    @property
    def has_distribution(self) -> bool:
        """Whether it predicts the whole `distribution` of a real response, and not only the mean."""
        return False

    def distribution(self, context: Context, query: Floats) -> Normal:
        """The distribution [B, m] of a real response at `query` [B, m, d]. Its mean is what `predict` gives."""
        raise InputError(f"{self.title} predicts no distribution of a real response.")

    @property
    def has_error_bars(self) -> bool:
        """Whether it has `error_bars` of its own."""
        return False

    def error_bars(self, context: Context, points: Floats) -> "ErrorBars":
        """Its error bars for P(Y=1), each array as [B, m], at the same `points` [m, d] for every data set."""
        raise InputError(f"{self.title} has no error bars of its own.")

    @property
    def symmetric(self) -> bool:
        """Whether the order of the rows is known not to matter (section 5.2)."""
        return True

    @property
    def limits(self) -> InputLimits:
        """The most features and classes that the predictor accepts, and which kinds of response."""
        return InputLimits()

    @property
    def pretrained_up_to(self) -> int | None:
        """The largest n seen in pre-training, if there was any."""
        return None

    @property
    def provenance(self) -> dict[str, str]:
        """What decides the predictions beside the spec, such as a checkpoint's hash."""
        return {}

    @property
    def attribution(self) -> str:
        """What a licence asks to be shown beside the results."""
        return ""

    def operations(self, n: int, m: int, d: int) -> float:
        """The floating-point operations in a network's matrix products, for one data set; NaN if not counted."""
        return np.nan

    def seconds(self, n: int, m: int, d: int) -> float:
        """A rough time for one data set on one core. It sizes chunks and bounds a visitor's work."""
        return 3e-5 + n * m * (8 + d) * 1e-9

    def attention(self, context: Context, query: Floats) -> Floats | None:
        """The queries' weights on the rows, [B, layers, heads, m, n], if the predictor has attention."""
        return None

    def inside(self, x: Floats, y: Integers, query: Floats) -> "Inside | None":
        """Every step of the pass over x [n, d], y [n] and `query` [m, d], if the predictor is one of our networks."""
        return None

    def neighbourhood(self, x: Floats, y: Integers, query: Floats) -> Integers | None:
        """The rows that the answer at one `query` [d] rests on, in their order, of x [n, d] and y [n] with n > 0.

        It is None unless the predictor keeps only rows near the query.
        """
        return None

    @property
    def reader(self) -> "Predictor":
        """The predictor that is shown the `neighbourhood`, or all rows if there is none."""
        return self

    @property
    def resolved(self) -> "Predictor":
        """The predictor that this one is only a name for. As a rule, that is itself."""
        return self

    @property
    def is_posterior(self) -> bool:
        """Whether it is the posterior predictive distribution of a prior, be that exact or approximate."""
        return False

    @property
    def approximation(self) -> str | None:
        """How the posterior that it is, or wraps, is approximated. None if that is exact, or there is none."""
        return None

    @property
    def is_bundled_network(self) -> bool:
        """Whether it is the bundled network, unchanged and unwrapped."""
        return False

    def retrained(self) -> "Predictor | None":
        """The same network after more training on neighbourhoods (section 7), if there is one."""
        return None

    def sharpened(self) -> "Predictor | None":
        """The same network with attention that grows sharper with n (section 7), if it can have that."""
        return None

    def check(self, *, d: int, classes: int = 2) -> None:
        """Raise an `InputError` unless the predictor can take d features and that many classes, which may be REAL."""
        self._check_responses(classes)
        self._check_limit("features", d, self.limits.features, can_widen=classes != REAL)
        self._check_limit("classes", classes, self.limits.classes)

    def _check_responses(self, classes: int) -> None:
        if classes == REAL and not self.limits.takes_real:
            raise InputError(f"{self.title} needs labels, and these responses are real. {_FOR_REAL_RESPONSES}")
        if classes != REAL and not self.limits.takes_labels:
            raise InputError(
                f"{self.title} predicts real responses, and these data have labels. {self._way_to_labels} "
                "For real responses, give the truth a noise, as in sine(d=1, noise=0.3)."
            )

    @property
    def _way_to_labels(self) -> str:
        """What to do about a predictor that takes no labels."""
        return "For labels, use a classifier."

    def _check_limit(self, noun: str, wanted: int, limit: int | None, *, can_widen: bool = True) -> None:
        if limit is not None and wanted > limit:
            widening = ", or extend this one with widened(...)" if can_widen else ""
            remedy = f"Use fewer, or another predictor{widening}."
            raise InputError(f"{self.title} takes at most {limit} {noun}, not {wanted}. {remedy}")


@dataclass(frozen=True)
class Wrapper(Predictor):
    """A predictor made of another, its `base`. It keeps the base's properties unless it says otherwise."""

    base: Predictor = field(metadata=NESTED)

    needs_labels: ClassVar[bool] = True  # False if it takes real responses whenever its base does

    @abstractmethod
    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        """What `base` is asked, in order to answer for one data set. The wrapper's cost follows from this.

        A wrapper does not override `seconds` or `operations`, as a wrapper around it would not ask them.
        """

    def own_seconds(self, n: int, m: int, d: int) -> float:
        """The time of what the wrapper computes itself for one data set, beside picking rows."""
        return 0.0

    @property
    def change(self) -> Change:
        """What the wrapper does, in words, from which its title and phrase follow. The default is its class's name."""
        return Change(type(self).__name__.lower())

    @property
    def title(self) -> str:
        return changed_title(self.change, self.base.title, self.base.phrase)

    @property
    def phrase(self) -> str:
        ends_in_clause = False
        inner = self.base
        while isinstance(inner, Wrapper):
            ends_in_clause = ends_in_clause or bool(inner.change.clause)
            inner = inner.base
        return changed_phrase(self.change, self.base.phrase, ends_in_clause=ends_in_clause)

    @property
    def symmetric(self) -> bool:
        return self.base.symmetric

    @property
    def limits(self) -> InputLimits:
        return replace(self.base.limits, takes_real=False) if self.needs_labels else self.base.limits

    @property
    def pretrained_up_to(self) -> int | None:
        return self.base.pretrained_up_to

    @property
    def provenance(self) -> dict[str, str]:
        return self.base.provenance

    @property
    def attribution(self) -> str:
        return self.base.attribution

    @property
    def approximation(self) -> str | None:
        return self.base.approximation

    def operations(self, n: int, m: int, d: int) -> float:
        innermost, asked, _ = self._unwrapped(n, m, d)
        return sum(calls.datasets * innermost.operations(calls.n, calls.m, d) for calls in asked)

    def seconds(self, n: int, m: int, d: int) -> float:
        innermost, asked, wrapping = self._unwrapped(n, m, d)
        predicting = sum(calls.datasets * innermost.seconds(calls.n, calls.m, d) for calls in asked)
        return wrapping + predicting

    def _unwrapped(self, n: int, m: int, d: int) -> tuple[Predictor, list[Calls], float]:
        """The predictor inside all wrappers, what it is asked, and the seconds that they take themselves.

        This goes through the wrappers one by one, and pools like calls on the way. So its time grows with their
        number, where asking each base for its own cost would take exponential time.
        """
        predictor: Predictor = self
        asked = [Calls(datasets=1, n=n, m=m)]
        wrapping = 0.0
        while isinstance(predictor, Wrapper):
            passed_on = []
            for outer in pooled(asked, calls_for_each=len(predictor.calls(n, m, d))):
                wrapping += outer.datasets * predictor.own_seconds(outer.n, outer.m, d)
                for inner in predictor.calls(outer.n, outer.m, d):
                    datasets = outer.datasets * inner.datasets
                    passed_on.append(Calls(datasets, inner.n, inner.m))
                    wrapping += datasets * outer.n * _SELECTING_SECONDS
            predictor = predictor.base
            asked = passed_on
        return predictor, asked, wrapping

    def check(self, *, d: int, classes: int = 2) -> None:
        self.base.check(d=d, classes=classes)
        self._check_responses(classes)


def rows_in(share: float, n: int) -> int:
    """That share of n rows, rounded up. A product such as 0.07 * 100, a hair above 7, counts as whole."""
    return math.ceil(round(share * n, 9))


def frequencies(counts: Floats, pseudo_count: float = 0.0) -> Floats:
    """(count + a) / (total + classes * a) along the last axis, with a the `pseudo_count`; uniform where that is 0/0."""
    counts = counts + pseudo_count
    total = counts.sum(-1, keepdims=True)
    uniform = np.full(counts.shape, 1 / counts.shape[-1])
    return np.divide(counts, total, out=uniform, where=total > 0)
