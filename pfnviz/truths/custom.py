"""A truth made of the user's function."""

import copy
import warnings
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pfnviz.arrays import Floats, Responses
from pfnviz.engine.keys import key, outline
from pfnviz.engine.seeds import stream
from pfnviz.errors import InputError, ReliabilityWarning, whole_number
from pfnviz.truths.base import TruthModel
from pfnviz.truths.by_row import check_by_row
from pfnviz.truths.fitted_models import fitted_model_in
from pfnviz.truths.own_features import Rows, as_own_features
from pfnviz.truths.responses import LARGEST, REAL

_MAX_CLASSES = 100
_SUM_TOLERANCE = 1e-4  # a float32 model's probabilities do not sum to exactly 1
_PROBED_POINTS = 200
_CHECKED_ROWS = 2000
_FLAT = 0.02  # the range of a probability that counts as constant, over the middle 90% of the points


@dataclass(frozen=True)
class Truth(TruthModel):
    """Your own truth: `function(x[n, d])` returns P(Y=1 | x) as [n], or all the probabilities as [n, `classes`].

    With `noise`, the response is real: Y = function(x) + noise * a standard normal, and the function may return any
    real numbers. The answer for a row must follow from that row alone.

    `features` is "gaussian", "bounded", an array or frame whose rows are resampled, or a function `sampler(rng, n)`
    that returns [n, d]. It is "gaussian" if you leave it out, which you may not if `function` uses a fitted model.
    Results are stored only if you give a `cache_key`.
    """

    function: Callable[[Floats], ArrayLike]
    _: KW_ONLY
    d: int = field()  # no default
    features: Any = None  # a word, or else a `Rows` or a `Sampler` once the truth is made
    cache_key: str | None = None
    classes: int = 2

    stored_name = "truths.custom.Truth"

    def __post_init__(self) -> None:
        object.__setattr__(self, "_were_features_given", self.features is not None)
        if self.features is None:
            object.__setattr__(self, "features", "gaussian")
        super().__post_init__()
        whole_number("classes", self.classes, 2, _MAX_CLASSES)
        if self.is_real and self.classes != 2:
            raise InputError("A truth with noise has a real response, and no classes. Leave out classes or noise.")
        if not callable(self.function):
            raise InputError(f"Truth needs a function of x[n, d], not {self.function!r}.")
        if self.has_own_features:
            _check_column_order(self.function, self.features)
            object.__setattr__(self, "features", as_own_features(self.features, self.d))

    def __str__(self) -> str:
        name = getattr(self.function, "__name__", "function")
        return f"{name}(d={self.d}, noise={self.noise:g})" if self.is_real else f"{name}(d={self.d})"

    @property
    def class_count(self) -> int:
        return REAL if self.is_real else self.classes

    @property
    def index_label(self) -> str:  # type: ignore[override]
        return f"true {self.mean_label}"

    @property
    def has_own_features(self) -> bool:
        return not isinstance(self.features, str)

    @property
    def identity(self) -> tuple[object, ...] | None:
        """What stands for this truth in a store key. Without a `cache_key` there is none.

        It holds the function's answers, because a small change in them seldom shows in one data set's labels.
        """
        former = self.former_identity
        return None if former is None else (*former, key(self._rounded(self._checked_answers)))

    @property
    def former_identity(self) -> tuple[object, ...] | None:
        """What stood for this truth in the keys of earlier releases."""
        if self.cache_key is None:
            return None
        if self.class_count == 2 and not self.has_own_features:  # the first release had no others
            return (self.cache_key, outline(self.function), self.d, self.features)
        features = self.features.identity if self.has_own_features else self.features
        parts = (self.cache_key, outline(self.function), self.d, features, self.answers_hash)
        return (*parts, self.noise) if self.is_real else parts

    @property
    def answers_hash(self) -> str | None:
        """A hash of the function's answers on some fixed rows. It tells one fitted model from another."""
        return key(self._rounded(self._probed))

    def _rounded(self, answers: Floats) -> Floats:
        """Without the digits that differ between platforms: six are kept of a probability, or of the noise."""
        return (answers / (self.noise or 1)).round(6)

    @cached_property
    def _probed(self) -> Floats:
        """The `_answers` at some fixed rows."""
        return self._answers(self.test_points(0, _PROBED_POINTS))

    @cached_property
    def _checked_answers(self) -> Floats:
        """The `_answers` at many fixed rows, once the function has shown that it answers by row."""
        x = self._checked_rows()
        answers = self._answers(x)
        check_by_row(self._answers, x, answers, "The truth's function", self.noise)
        return answers

    def _checked_rows(self) -> Floats:
        return self.draw_features(stream(0, "checked rows"), _CHECKED_ROWS)

    def draw_features(self, rng: np.random.Generator, n: int) -> Floats:
        return self.features.draw(rng, n) if self.has_own_features else super().draw_features(rng, n)

    def draw_test_features(self, rng: np.random.Generator, count: int) -> Floats:
        return self.features.draw_test(rng, count) if self.has_own_features else super().draw_features(rng, count)

    def for_group(self, seed: int, group: int) -> TruthModel:
        if not isinstance(self.features, Rows):
            return self
        _ = self.scale  # now, so that every group has the same
        split = copy.copy(self)  # and not a new truth, which would be checked again
        object.__setattr__(split, "features", self.features.split(stream(seed, "test rows", group)))
        return split

    def index(self, x: Floats) -> Floats:
        """Return the function's P(Y=1 | x), or its mean of Y, as [...] for x [..., d]."""
        return self._answers(x)[..., 0 if self.is_real else 1]

    def scored(self, x: Floats) -> Floats:
        return self.p1(x) if self.classes == 2 else self._answers(x)

    def labels(self, x: Floats, uniforms: Floats) -> Responses:
        if self.classes == 2:
            return super().labels(x, uniforms)
        upper_ends = self._answers(x).cumsum(axis=-1)[..., :-1]
        return (uniforms[..., None] >= upper_ends).sum(axis=-1)

    def _answers(self, x: Floats) -> Floats:
        """Return the probability of each class [..., classes], or the mean of a real Y [..., 1], for x [..., d]."""
        rows = x.reshape(-1, self.d).copy()  # The user's function may write to its argument.
        shape = (*x.shape[:-1], self.class_count or 1)
        if len(rows) == 0:
            return np.empty(shape)
        try:
            answer = np.asarray(self.function(rows), dtype=float)
        except Exception as error:
            raise InputError(f"The truth's function failed on x of shape {rows.shape}: {error!r}") from error
        if self.is_real:
            return as_means(answer, len(rows), "The truth's function").reshape(shape)
        return as_probabilities(answer, len(rows), self.classes, "The truth's function").reshape(shape)

    def check(self) -> None:
        """Refuse a function that is no P(Y | x) on these features, as it is now. Each study calls this once."""
        self._refuse_fitted_model_without_features()
        self._forget_outdated_answers()
        answers = self._checked_answers
        if not self.is_real:
            self._warn_of_wrong_scale(answers)

    def _refuse_fitted_model_without_features(self) -> None:
        if vars(self)["_were_features_given"]:
            return
        model = fitted_model_in(self.function, self.test_points(0, _PROBED_POINTS))
        if model is not None:
            raise InputError(
                f"The truth {self} uses a fitted {type(model).__name__}, and has no `features`. Pass the rows that the "
                'model was fitted to as features=rows, or features="gaussian" if you do mean standard normal ones.'
            )

    def _forget_outdated_answers(self) -> None:
        """The function may read a variable that has changed since this truth was last used."""
        remembered = vars(self).get("_checked_answers")
        if remembered is not None and not np.array_equal(remembered, self._answers(self._checked_rows())):
            for name in ("_checked_answers", "_probed", "scale"):
                vars(self).pop(name, None)

    def _warn_of_wrong_scale(self, answers: Floats) -> None:
        """Warn if the features seem to be far from the data that the function was fitted to."""
        low, high = np.quantile(answers, [0.05, 0.95], axis=0)
        is_flat = (high - low).max() < _FLAT
        if self.has_own_features:
            is_suspect = is_flat and low.max() > 1 - _FLAT
            message = "gives one class nearly all the probability on these features. Are they on its own scale?"
        else:
            is_suspect = is_flat
            message = (
                f"is nearly constant on {self.features} features with mean 0 and variance 1. "
                "If it was fitted to a table, pass that table's rows as `features`."
            )
        if is_suspect:
            warnings.warn(f"The truth {self} {message}", ReliabilityWarning, stacklevel=1)


def _check_column_order(function: object, features: object) -> None:
    """A model's method gets a bare array, so it could not notice that a frame has its columns in another order."""
    given = list(getattr(features, "columns", []))
    fitted = list(getattr(getattr(function, "__self__", None), "feature_names_in_", given))
    if given and given != fitted:
        raise InputError(f"The model was fitted on the columns {fitted}, and features has {given}. Give the same.")


def as_means(answer: Floats, n: int, who: str) -> Floats:
    """Check the means of a real response that a user's function returned for n rows, and return them as [n, 1]."""
    if answer.shape not in ((n,), (n, 1)):
        raise InputError(f"{who} must return one mean of Y per row, ({n},), not {answer.shape}.")
    is_usable = np.abs(answer) <= LARGEST  # This is false for NaN too.
    if not is_usable.all():
        raise InputError(f"{who} must return finite means, of at most {LARGEST:g}; not {answer[~is_usable][0]:g}.")
    return answer.reshape(n, 1)


def as_probabilities(answer: Floats, n: int, classes: int, who: str) -> Floats:
    """Check what a user's function returned for n rows, and return it as [n, classes]. `who` begins each message."""
    is_p1 = classes == 2 and answer.shape in ((n,), (n, 1))
    if not is_p1 and answer.shape != (n, classes):
        wanted = f"one value per row, ({n},)" if classes == 2 else f"one column per class, ({n}, {classes})"
        has_columns = answer.ndim == 2 and len(answer) == n and answer.shape[1] > 1
        hint = f" A truth with that many classes needs classes={answer.shape[1]}." if has_columns else ""
        raise InputError(f"{who} must return {wanted}, not {answer.shape}.{hint}")
    is_probability = (answer >= 0) & (answer <= 1)  # This is false for NaN too.
    if not is_probability.all():
        found = answer[~is_probability][0]
        hint = " For a real response, give its standard deviation as `noise`." if np.isfinite(found) else ""
        raise InputError(f"{who} must return probabilities in [0, 1], not {found:g}.{hint}")
    if is_p1:
        return np.column_stack([1 - answer, answer])
    if np.abs(answer.sum(axis=1) - 1).max() > _SUM_TOLERANCE:
        raise InputError(f"{who} must return class probabilities that sum to 1 in each row.")
    return answer
