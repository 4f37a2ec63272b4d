"""What every prior offers, and what those with a computable posterior add."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Floats, Responses
from pfnviz.engine.seeds import stream
from pfnviz.stats.normal import Normal
from pfnviz.truths.base import TruthModel

_SCALE_DRAWS = 200  # from which the mean and the spread of a real response are estimated
_SCALE_ROWS = 20  # of each


@dataclass(frozen=True, kw_only=True)
class Draw(TruthModel):
    """One distribution p drawn from a prior. It can be used wherever a truth can.

    `function` maps x [n, d] to the mean of Y [n]. The features are N(0, I), unless there is a `sampler(rng, n)`
    that returns them as [n, d].
    """

    function: Callable[[Floats], Floats]
    sampler: Callable[[np.random.Generator, int], Floats] | None = None

    stored_name = "priors.base.Draw"

    def index(self, x: Floats) -> Floats:
        rows = x.reshape(-1, self.d)
        return self.function(rows).reshape(x.shape[:-1])

    def draw_features(self, rng: np.random.Generator, n: int) -> Floats:
        if self.sampler is None:
            return super().draw_features(rng, n)
        return self.sampler(rng, n)


class Prior(ABC):
    """A distribution Π over distributions p of (X, Y) (section 2.1).

    A data set comes from a prior in two steps: draw p from Π, and then draw independent rows from p.
    A subclass is a frozen dataclass, whose fields are the arguments of its spec.
    """

    stored_version: ClassVar[int] = 1
    max_d: ClassVar[int] = 8  # the most features that a draw can have
    title: ClassVar[str]  # the name in controls and legends

    @property
    def response_noise(self) -> float | None:
        """The standard deviation of a real response around its mean, or None for labels.

        A prior's field `noise` need not be this: the causal model's is an error in the features.
        """
        return None

    @property
    def fixed_d(self) -> int | None:
        """The number of features, if every draw has the same. A network may still take more, as zero columns."""
        return None

    @abstractmethod
    def draw(self, rng: np.random.Generator, d: int) -> Draw:
        """Draw one distribution p with d features."""

    def batch(self, rng: np.random.Generator, tasks: int, rows: int, d: int) -> tuple[Floats, Floats]:
        """Return features [tasks, rows, at most d] and the mean of Y [tasks, rows] at them, for pre-training.

        Each task has its own draw from the prior. A subclass may override this to draw many tasks at once,
        or to vary their numbers of features.
        """
        draws = [self.draw(rng, d) for _ in range(tasks)]
        x = np.stack([draw.draw_features(rng, rows) for draw in draws])
        p1 = np.stack([draw.p1(features) for draw, features in zip(draws, x, strict=True)])
        return x, p1

    def response_scale(self, d: int) -> tuple[float, float]:
        """Return the mean and the standard deviation of a real response Y before any data are seen."""
        _, means = self.batch(stream(0, "response scale"), _SCALE_DRAWS, _SCALE_ROWS, d)
        return float(means.mean()), float(np.hypot(means.std(), self.response_noise or 0))


class Posterior(ABC):
    """The distribution Π(p | D) of p given one data set D (section 2.2)."""

    @abstractmethod
    def predict(self, points: Floats) -> Floats:
        """Return the posterior predictive distribution (PPD) [m] at `points` [m, d], by formula (1):

        π(1 | x, D) = ∫ p(1 | x) dΠ(p | D)

        For a real response, the same formula gives the PPD's mean.
        """

    def distribution(self, points: Floats) -> Normal:
        """Return the whole PPD [m] of a real response at `points` [m, d]."""
        raise TypeError("The PPD of a label is its probability, which `predict` returns.")

    @abstractmethod
    def sample(self, rng: np.random.Generator, count: int, points: Floats) -> Floats:
        """Return the mean of Y [count, m] at `points` [m, d] under `count` draws from the posterior."""


class TractablePrior(Prior):
    """A prior whose posterior can be computed, for one feature."""

    method: ClassVar[str]  # how the posterior is computed, such as "by quadrature"

    @abstractmethod
    def posterior(self, x: Floats, y: Responses) -> Posterior:
        """Return the posterior given features x [n, 1] and responses y [n]."""

    def closest(self, truth: TruthModel) -> Callable[[Floats], Floats] | None:
        """Return p* as a function from x [m, 1] to P(Y=1) [m], or None if p* is not known.

        p* is the member of the prior's support that minimizes KL(p0 ‖ p), and so the log loss under `truth`.
        It is the limit of the PPD in Theorem 3.1.
        """
        return None
