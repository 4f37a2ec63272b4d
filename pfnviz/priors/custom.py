"""A prior made of the user's sampling function."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pfnviz.arrays import Floats
from pfnviz.engine.keys import key
from pfnviz.engine.seeds import stream
from pfnviz.errors import InputError, whole_number
from pfnviz.priors import base
from pfnviz.truths import by_row
from pfnviz.truths.custom import Truth, as_means, as_probabilities
from pfnviz.truths.own_features import Rows
from pfnviz.truths.responses import check_noise

Function = Callable[[Floats], ArrayLike]

_WHO = "A function that the prior drew"
_CHECKED_DRAWS = 20  # a prior may mix several kinds of function


class Prior(base.Prior):
    """Your own prior: `draw(rng)` returns a function from x [n, d] to P(Y=1 | x) as [n].

    `rng` is a NumPy generator. Take all randomness from it, so that a seed repeats a run. The function that is
    returned must not be random itself, and its answer for a row must follow from that row alone. `features` is as
    for `Truth`. Nothing that is computed from such a prior is stored.

    With `noise`, the response is real: the function gives its mean, and `noise` its standard deviation around that.
    """

    max_d = 1000
    title = "Your prior"

    def __init__(
        self,
        draw: Callable[[np.random.Generator], Function],
        *,
        d: int,
        features: Any = "gaussian",
        noise: float | None = None,
    ) -> None:
        if not callable(draw):
            raise InputError(f"Prior needs a function draw(rng) that returns a function of x[n, d], not {draw!r}.")
        self.d = whole_number("d", d, 1, self.max_d)
        check_noise(noise)
        self.noise = None if noise is None else float(noise)
        self._draw_function = draw
        truth = Truth(np.zeros_like, d=d, features=features)  # only its features are used
        has_rows = isinstance(truth.features, Rows)  # a prior has no test points to keep rows for
        self._draw_features = truth.features.draw_any if has_rows else truth.draw_features
        self._checked_draws = 0

    @property
    def response_noise(self) -> float | None:
        return self.noise

    def __repr__(self) -> str:
        name = getattr(self._draw_function, "__name__", "draw")
        noise = "" if self.noise is None else f", noise={self.noise:g}"
        return f"Prior({name}, d={self.d}{noise})"

    @property
    def draws_hash(self) -> str | None:
        """A hash of one draw's answers on its own features. It tells this prior from another in a report."""
        rng = np.random.default_rng(0)
        drawn = self.draw(rng, self.d)
        x = drawn.draw_features(rng, 16)
        return key([x.round(6), drawn.p1(x).round(6)])

    @property
    def fixed_d(self) -> int:
        return self.d

    def draw(self, rng: np.random.Generator, d: int) -> base.Draw:
        if d != self.d:
            raise InputError(f"{self} has {self.d} features, and this study needs a prior with d = {d}.")
        try:
            function = self._draw_function(rng)
        except Exception as error:
            raise InputError(f"The prior's draw(rng) failed: {error!r}") from error
        if not callable(function):
            returned = type(function).__name__
            raise InputError(f"The prior's draw(rng) must return a function of x[n, d], and returned a {returned}.")
        if self._checked_draws < _CHECKED_DRAWS:
            self._check_by_row(function)
            self._checked_draws += 1
        mean = partial(_checked_mean, function, self.noise)
        return base.Draw(d=self.d, function=mean, sampler=self._draw_features, noise=self.noise)

    def _check_by_row(self, function: Function) -> None:
        """The rows come from a generator of their own, so the check changes no draw."""
        x = self._draw_features(stream(0, "checked rows"), by_row.ROWS)
        answers = partial(_answers, function, self.noise)
        by_row.check_by_row(answers, x, answers(x), _WHO, self.noise)


def _checked_mean(function: Function, noise: float | None, x: Floats) -> Floats:
    return _answers(function, noise, x)[:, -1] if len(x) else np.empty(0)


def _answers(function: Function, noise: float | None, x: Floats) -> Floats:
    """Return the probabilities [n, 2] of both classes for x [n, d], or with `noise` the means [n, 1]."""
    try:
        answer = np.asarray(function(x.copy()), dtype=float)
    except Exception as error:
        raise InputError(f"{_WHO} failed on x of shape {x.shape}: {error!r}") from error
    return as_probabilities(answer, len(x), 2, _WHO) if noise is None else as_means(answer, len(x), _WHO)
