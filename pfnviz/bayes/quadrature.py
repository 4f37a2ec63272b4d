"""Posteriors of one or two parameters, by Gauss-Legendre quadrature in log space.

The evidence is Z = ∫ φ(w) Π p(X_i | w)^β dw. The integral is taken over a unit cube, which is cut into cells.
The cells are halved until the evidence and every leave-one-out evidence stop moving. Cells in which none of
these has mass are dropped, so a narrow posterior stays cheap.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pfnviz.arrays import Floats, mesh
from pfnviz.bayes.family import Family, Posterior
from pfnviz.errors import InputError

WORST_ERROR = 1e-4  # a result that moves by more at the finest resolution is refused

_ORDER = 8  # nodes along each side of a cell
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(_ORDER)  # on [-1, 1]
_SAFE_SHIFT = 3.0  # a tilt may move the posterior by this many standard deviations and keep its nodes
_NEGLIGIBLE = 50.0  # a node whose mass is this many nats below the evidence does not count
_TOLERANCE = 1e-7
_MOST_NODES = 100_000
_MOST_HALVINGS = 30


def log_sum_exp(values: Floats) -> Floats:
    """log Σ exp(values) along the last axis, for finite values. SciPy's takes several times as long."""
    top = values.max(-1)
    return top + np.log(np.exp(values - top[..., None]).sum(-1))


class LikelihoodPowers(NamedTuple):
    """Rows and powers. Each pair of a row and a power α multiplies the posterior by p(row | w)^α."""

    x: Floats
    alphas: Sequence[float]


@dataclass(frozen=True)
class Cells:
    """Cubes of equal size inside the unit cube."""

    corners: Floats  # the lower ones, [cells, dimension]
    side: float

    @property
    def dimension(self) -> int:
        return self.corners.shape[1]

    @property
    def node_count(self) -> int:
        return len(self.corners) * _ORDER**self.dimension

    def rule(self) -> tuple[Floats, Floats]:
        """The Gauss-Legendre nodes [nodes, dimension], cell after cell, and their log weights [nodes]."""
        offsets = self.side * mesh([(_NODES + 1) / 2] * self.dimension)
        nodes = (self.corners[:, None] + offsets).reshape(-1, self.dimension)
        log_weights = np.log(mesh([self.side * _WEIGHTS / 2] * self.dimension)).sum(1)
        return nodes, np.tile(log_weights, len(self.corners))

    def halved(self, kept: NDArray[np.bool_]) -> Self:
        """The cells that are `kept`, each cut in two along every axis."""
        side = self.side / 2
        offsets = side * mesh([np.arange(2.0)] * self.dimension)
        corners = (self.corners[kept, None] + offsets).reshape(-1, self.dimension)
        return type(self)(corners, side)


@dataclass(frozen=True)
class OnNodes(Posterior):
    """A posterior as weights on nodes, so that E_w g(w) = Σ_j exp(log_weights[j]) g(nodes[j])."""

    family: "ByQuadrature"
    x: Floats  # the rows that the posterior is given
    beta: float
    nodes: Floats  # [G, p]
    log_weights: Floats  # [G]; the weights sum to 1
    log_evidence: float
    error: float

    def cgf(self, x: Floats, alphas: Sequence[float]) -> Floats:
        posterior = self._with_nodes_for(x, alphas)
        parts = []
        for block in self.family.log_likelihood_blocks(x, posterior.nodes):
            parts.append([log_sum_exp(alpha * block + posterior.log_weights) for alpha in alphas])
        return np.hstack(parts)

    def moments(self, x: Floats) -> Floats:
        weights = np.exp(self.log_weights)
        parts = []
        for block in self.family.log_likelihood_blocks(x, self.nodes):
            mean = block @ weights
            variance = (block - mean[:, None]) ** 2 @ weights
            parts.append([mean, variance])
        return np.hstack(parts)

    def _with_nodes_for(self, x: Floats, alphas: Sequence[float]) -> "OnNodes":
        """The same posterior, with more nodes wherever a factor p(x | w)^α carries the mass away from these."""
        _, variance = self.moments(x)
        shift = max(map(abs, alphas)) * np.sqrt(variance)
        strong = shift > _SAFE_SHIFT
        if not strong.any():
            return self
        return self.family.posterior(self.x, self.beta, LikelihoodPowers(x[strong], alphas))


class ByQuadrature(Family):
    """A family whose posterior has no closed form."""

    @property
    def cube_dimension(self) -> int:
        """The dimension of the unit cube that is integrated over."""
        return self.parameter_count

    @property
    def first_cells(self) -> int:
        """The number of cells along each axis before any halving."""
        return 8

    def prior_on_cube(self, shares: Floats) -> tuple[Floats, Floats]:
        """The parameters [G, p] at these points of the unit cube, and the prior's log density [G] on that cube."""
        w = self.from_unit_cube(shares)
        return w, self.log_prior_density(w) + self.log_volume

    def posterior(self, x: Floats, beta: float = 1.0, also: LikelihoodPowers | None = None) -> OnNodes:
        """The posterior, on nodes that also resolve it under `also` and, at β = 1, with any one row left out."""
        tilts = []
        if beta == 1:
            tilts.append(LikelihoodPowers(x, [-1.0]))
        if also is not None:
            tilts.append(LikelihoodPowers(*also))

        side = 1 / self.first_cells
        cells = Cells(mesh([np.arange(self.first_cells) * side] * self.cube_dimension), side)
        previous = np.array(np.inf)
        for _ in range(_MOST_HALVINGS):
            shares, log_rule_weights = cells.rule()
            nodes, log_prior = self.prior_on_cube(shares)
            log_mass = log_prior + beta * self.total_log_likelihood(x, nodes) + log_rule_weights
            log_evidences, log_shares = self._integrate(nodes, log_mass, tilts)
            kept = _may_have_mass(log_shares.reshape(len(cells.corners), -1))
            error = float(np.abs(log_evidences - previous).max())
            if error < _TOLERANCE:
                break
            previous = log_evidences
            cells = cells.halved(kept)
            if cells.node_count > _MOST_NODES:
                break

        if not error < WORST_ERROR:
            raise InputError(
                f"The posterior of {self.title} on {len(x):,} rows cannot be resolved: its log evidence still moves by "
                f"{error:.1g} on {len(nodes):,} nodes. Use fewer rows, narrower bounds or a smoother model."
            )
        used = np.repeat(kept, _ORDER**self.cube_dimension)
        log_evidence = float(log_evidences[0])
        return OnNodes(self, x, beta, nodes[used], log_mass[used] - log_evidence, log_evidence, error)

    def _integrate(self, nodes: Floats, log_mass: Floats, tilts: list[LikelihoodPowers]) -> tuple[Floats, Floats]:
        """The log evidence followed by that under each tilt; and the log of each node's largest share in any."""
        log_evidences = []
        log_shares = np.full(len(nodes), -np.inf)
        for log_factor in self._log_factors(nodes, tilts):
            tilted_mass = log_mass + log_factor  # [rows, G]
            log_evidence = log_sum_exp(tilted_mass)
            log_evidences.append(log_evidence)
            log_shares = np.maximum(log_shares, (tilted_mass - log_evidence[:, None]).max(0))
        return np.concatenate(log_evidences), log_shares

    def _log_factors(self, nodes: Floats, tilts: list[LikelihoodPowers]) -> Iterator[Floats]:
        """Zero, for the posterior itself; then α log p(row | w) for each tilt, in blocks [rows, G]."""
        yield np.zeros((1, 1))
        for tilt in tilts:
            for block in self.log_likelihood_blocks(tilt.x, nodes):
                for alpha in tilt.alphas:
                    yield alpha * block


def _may_have_mass(log_shares: Floats) -> NDArray[np.bool_]:
    """Which cells to keep, given [cells, nodes of a cell].

    A peak may hide between the nodes, so each cell is credited with as much again as its nodes differ.
    """
    highest_possible = log_shares.max(1) + np.ptp(log_shares, axis=1)
    return highest_possible > -_NEGLIGIBLE
