"""What a family and its posterior offer.

Throughout this package, rows are x [n, k], where k is the number of parts of a row. Parameters are
w [G, p], which holds G points of a model that has p = 1 or 2 parameters.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np

from pfnviz.arrays import Floats, mesh
from pfnviz.engine.cancel import blocks
from pfnviz.engine.seeds import stream

Law: TypeAlias = Any  # a frozen univariate scipy.stats distribution, for which SciPy has no public type

_BLOCK_ENTRIES = 200_000  # of a log likelihood [rows, G] that is held at once
_EDGE = 1e-13  # parameters stay this share of the box away from its edge, where a density may vanish
_GRID_POINTS = {1: 401, 2: 101}  # along each axis, by the number of parameters


def is_discrete(law: Law) -> bool:
    return hasattr(law, "pmf")


class Posterior(ABC):
    """The posterior at inverse temperature β, which is proportional to φ(w) Π p(X_i | w)^β. Its mean is E_w."""

    log_evidence: float  # log ∫ φ(w) Π p(X_i | w)^β dw
    error: float = 0.0  # how far the last refinement of a quadrature moved the log evidence

    @abstractmethod
    def cgf(self, x: Floats, alphas: Sequence[float]) -> Floats:
        """The cumulant generating function g_x(α) = log E_w p(x | w)^α, as [alphas, rows]."""

    @abstractmethod
    def moments(self, x: Floats) -> Floats:
        """The posterior mean and variance of log p(x | w), as [2, rows]. They are g_x'(0) and g_x''(0)."""


class Family(ABC):
    """A truth q(x), a model p(x | w) and a prior φ(w), as in the post's section "The Formal Relation".

    Subclasses are frozen dataclasses. One that has no closed form for its posterior inherits from `ByQuadrature`.
    """

    stored_version: ClassVar[int] = 1
    kind: ClassVar[str] = ""  # what the theory says of the family, for a label; the diagnosis does not read it

    @property
    @abstractmethod
    def title(self) -> str:
        """How legends and sentences call the family."""

    @property
    @abstractmethod
    def laws(self) -> Sequence[Law]:
        """The truth, as one distribution for each of the k independent parts of a row."""

    @property
    @abstractmethod
    def box(self) -> Floats:
        """The parameters' lower and upper ends, as [2, p]."""

    @abstractmethod
    def log_likelihood(self, x: Floats, w: Floats) -> Floats:
        """log p(x | w), as [n, G]."""

    @abstractmethod
    def posterior(self, x: Floats, beta: float = 1.0) -> Posterior:
        """The posterior given the rows `x`, at inverse temperature `beta`."""

    @property
    def learning_coefficient(self) -> float | None:
        """λ, where the theory gives it. It is drawn beside measurements, and the diagnosis does not read it."""
        return None

    @property
    def parameter_count(self) -> int:
        return self.box.shape[1]

    @property
    def widths(self) -> Floats:
        """The lengths of the box's sides, as [p]."""
        return np.ptp(self.box, axis=0)

    @property
    def log_volume(self) -> float:
        """The logarithm of the box's volume."""
        return np.log(self.widths).sum()

    def from_unit_cube(self, shares: Floats) -> Floats:
        """The parameters that lie at these shares of the box's sides. They are kept just inside the box."""
        return self.box[0] + shares.clip(_EDGE, 1 - _EDGE) * self.widths

    def to_unit_cube(self, w: Floats) -> Floats:
        """The shares of the box's sides at which these parameters lie."""
        return (w - self.box[0]) / self.widths

    def edge_distance(self, w: Floats) -> Floats:
        """How far each parameter [G, p] is from the box's nearest edge, as a share of that side, as [G]."""
        low, high = self.box
        return (np.minimum(w - low, high - w) / self.widths).min(1)

    @property
    def grid(self) -> Floats:
        """Evenly spaced parameters [G, p], at which pictures are drawn and searches start."""
        axis = np.linspace(0, 1, _GRID_POINTS[self.parameter_count])
        return self.from_unit_cube(mesh([axis] * self.parameter_count))

    def log_prior_density(self, w: Floats) -> Floats:
        """log φ(w), as [G]. By default the prior is uniform on the box."""
        return np.full(len(w), -self.log_volume)

    def log_likelihood_blocks(self, x: Floats, w: Floats) -> Iterator[Floats]:
        """The log likelihood of a few rows at a time, so that it fits in memory."""
        for rows in blocks(len(x), len(w), _BLOCK_ENTRIES):
            yield self.log_likelihood(x[rows], w)

    def total_log_likelihood(self, x: Floats, w: Floats) -> Floats:
        """Σ log p(X_i | w) = -n L_n(w), as [G]."""
        total = np.zeros(len(w))
        for block in self.log_likelihood_blocks(x, w):
            total += block.sum(0)
        return total

    def log_truth(self, x: Floats) -> Floats:
        """log q(x), as [n]."""
        terms = []
        for law, part in zip(self.laws, x.T, strict=True):
            terms.append(law.logpmf(part) if is_discrete(law) else law.logpdf(part))
        return np.sum(terms, axis=0)

    def dataset(self, seed: int, index: int, n: int) -> Floats:
        """Rows [n, k] from the truth. They depend on (seed, index) alone, and a larger n only adds rows."""
        uniforms = stream(seed, "family", index).random((n, len(self.laws)))
        parts = [law.ppf(column) for law, column in zip(self.laws, uniforms.T, strict=True)]
        return np.stack(parts, axis=-1)
