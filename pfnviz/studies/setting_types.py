"""Fields of a study that take what a user types, and give back a checked, typed value.

A study declares one as it would any field, with its default as a user would write it:

    truth: TruthSetting = TruthSetting("sine(d=5)")

Then `MyStudy(truth="step(d=1)").truth` is a `TruthModel`, and `MyStudy.truth` is the default text, which
a page shows in its control. Plain numbers and words need none of this, and are declared with `fields.py`.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Number
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from pfnviz.arrays import Floats
from pfnviz.errors import InputError, whole_number
from pfnviz.predictors import as_predictor, as_predictors
from pfnviz.predictors.base import Predictor
from pfnviz.priors import as_prior
from pfnviz.priors.base import Prior
from pfnviz.studies.fields import Declaration
from pfnviz.studies.named import Named
from pfnviz.truths import as_truth
from pfnviz.truths.base import TruthModel

MAX_SIZE = 1_000_000
_NEEDS_LABELS = (
    "This study needs labels, so leave out the noise. Real responses are for bias_variance, decomposition, "
    "sensitivity, locality, regression, the audit and pretrain."
)

Given = TypeVar("Given")
Value = TypeVar("Value")


class Setting(Declaration, Generic[Given, Value]):
    """A dataclass field that is set with a `Given` and read as a `Value`. It is a Python descriptor.

    The conversion happens once, on first reading, so it may read the study's other settings. A study
    reads all its settings when it is made, so a bad one is refused at once.
    """

    label = ""  # a subclass gives its usual one
    takes = ""

    def __init__(self, default: Given, label: str = "", *, help: str | None = None) -> None:
        self.default = default
        self.label = label or self.label
        self.help = help

    @abstractmethod
    def convert(self, given: Given, study: Any) -> Value:
        """The typed value, or an `InputError`. A value that is typed already must pass through unchanged."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, study: object, given: Given) -> None:
        vars(study)[f"given_{self.name}"] = given

    @overload
    def __get__(self, study: None, owner: type) -> Any: ...

    @overload
    def __get__(self, study: object, owner: type) -> Value: ...

    def __get__(self, study: object, owner: type) -> Any:
        if study is None:
            return self.default
        values = vars(study)
        if self.name not in values:
            values[self.name] = self.convert(values[f"given_{self.name}"], study)
        return values[self.name]


def given_settings(study: Any) -> dict[str, Any]:
    """Every setting of `study` as it was given, with specs still as text."""
    return {field.name: vars(study).get(f"given_{field.name}", getattr(study, field.name)) for field in fields(study)}


class TruthSetting(Setting[str | TruthModel, TruthModel]):
    """A spec or a `Truth`, of a kind that the study takes. `OnTruth` says how a study declares that.

    A page takes at most `shown_d` features.
    """

    label = "Truth"
    takes = "a truth or its spec"

    def __init__(self, default: str | TruthModel, *, shown_d: int = 1) -> None:
        super().__init__(default)
        self.shown_d = shown_d

    def convert(self, given: str | TruthModel, study: Any) -> TruthModel:
        truth = as_truth(given)
        if truth.d > study.max_d:
            raise InputError(f"This study takes a truth with d up to {study.max_d}, not {truth.d}.")
        if truth.is_real and not study.takes_real:
            raise InputError(_NEEDS_LABELS)
        if truth.class_count > 2 and not study.takes_many_classes:
            raise InputError(
                f"This study takes a truth with two classes, not {truth.class_count}. "
                "bias_variance and the audit take any number."
            )
        if truth.has_own_features and not study.takes_own_features:
            raise InputError(
                "This study needs the density or the range of the features, so they must be gaussian or bounded. "
                "bias_variance and the audit take your own rows or sampler."
            )
        return truth


class PriorSetting(Setting[str | Prior, Prior]):
    """A prior or its spec. A page takes those that are `offered`, by their names, with any parameters."""

    label = "Prior"
    takes = "a prior or its spec"

    def __init__(self, default: str | Prior, label: str = "", *, offered: Sequence[str] = ()) -> None:
        super().__init__(default, label)
        self.offered = tuple(offered)

    def convert(self, given: str | Prior, study: Any) -> Prior:
        prior = as_prior(given)
        if prior.response_noise is not None and not study.takes_real:
            raise InputError(_NEEDS_LABELS)
        return prior


class PredictorSetting(Setting[object, Predictor]):
    """A spec, a scikit-learn classifier or a function `f(x, y, query)`."""

    label = "Predictor"
    takes = "a predictor or its spec"

    def convert(self, given: object, study: Any) -> Predictor:
        return as_predictor(given)


@dataclass(frozen=True)
class NamedPredictors(Named[Predictor]):
    """Predictors in the user's order, by the names that tables give them."""

    def phrase(self, name: str) -> str:
        """For the middle of a sentence, such as "the network". One that has no title of its own goes by its name."""
        predictor = self[name]
        return predictor.phrase if self.title(name) == predictor.title and not self.named_by_user else f"“{name}”"


class PredictorsSetting(Setting[object, NamedPredictors]):
    """One predictor, a list of them, or {name: predictor}. None asks the study for its `default_predictors`."""

    label = "Predictors"
    takes = "one predictor, a list, or a dictionary by name"

    def convert(self, given: object, study: Any) -> NamedPredictors:
        if isinstance(given, NamedPredictors):
            return given
        predictors = as_predictors(study.default_predictors() if given is None else given)
        return NamedPredictors(tuple(predictors.items()), named_by_user=isinstance(given, Mapping))


class SizesSetting(Setting[int | Iterable[int], tuple[int, ...]]):
    """One number of rows or several, from the study's `smallest_size` on. They are sorted, without repeats.

    A page asks for at least `fewest_shown` of them.
    """

    label = "Numbers of rows, n"
    takes = "a whole number or several"

    def __init__(self, default: int | Iterable[int], label: str = "", *, fewest_shown: int = 1) -> None:
        super().__init__(default, label)
        self.fewest_shown = fewest_shown

    def convert(self, given: int | Iterable[int], study: Any) -> tuple[int, ...]:
        listed: list[object] = [given]
        if isinstance(given, Iterable) and not isinstance(given, str):
            listed = list(given)
        if not listed:
            raise InputError("Give at least one size, such as 1000.")
        sizes = set()
        for size in listed:
            if isinstance(size, float) and size.is_integer():  # such as 1e3
                size = int(size)
            sizes.add(whole_number("Each size", size, study.smallest_size, MAX_SIZE))
        return tuple(sorted(sizes))


class QuerySetting(Setting[float | Sequence[float], tuple[float, ...]]):
    """A point with as many features as the study's truth. One number stands for every feature."""

    label = "Query"
    takes = "one number, or one for each feature"

    def convert(self, given: float | Sequence[float], study: Any) -> tuple[float, ...]:
        d = study.truth.d
        values = [given] * d if np.isscalar(given) else given
        if not hasattr(values, "__len__") or len(values) != d:
            raise InputError(f"query must be one number, or d = {d} of them; not {given!r}.")
        return tuple(as_points("query", [values], d)[0].tolist())


class TestPointsSetting(Setting[int | ArrayLike, int | Floats]):
    """How many test points to draw from the study's truth, or the points themselves as [m, d].

    A page's slider has these `steps`.
    """

    label = "Test points"
    takes = "a whole number up to 100,000, or an array of points"

    def __init__(self, default: int | ArrayLike, *, steps: Sequence[int] = ()) -> None:
        super().__init__(default)
        self.steps = tuple(steps)

    def convert(self, given: int | ArrayLike, study: Any) -> int | Floats:
        if isinstance(given, Number):
            return whole_number(self.name, given, 1, 100_000)
        return as_points(self.name, given, study.truth.d)


def as_points(name: str, points: object, d: int) -> Floats:
    """`points` as a finite array [m, d]."""
    try:
        array = np.array(points, dtype=float, order="C")
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold numbers, not {points!r}.") from None
    if array.ndim == d == 1:
        array = array[:, None]
    if array.ndim != 2 or array.shape[1] != d or not len(array):
        raise InputError(f"{name} must have shape (m, {d}), as the truth has d = {d}; not {array.shape}.")
    if not (np.abs(array) <= 1e6).all():
        raise InputError(f"{name} must be finite, without NaN, and within a million of zero.")
    return array
