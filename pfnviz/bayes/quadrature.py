"""Posteriors of one or two parameters, by Gauss-Legendre quadrature in log space.

The unit cube is cut into cells, which are halved until the evidence and every leave-one-out evidence
stop moving. Cells in which none of them has mass are dropped, so a narrow posterior stays cheap.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.bayes.family import Family, Posterior, mesh
from pfnviz.errors import InputError

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_SAFE_SHIFT = 3.0  # in posterior standard deviations
_NEGLIGIBLE = 50.0  # nats below the peak
_TOLERANCE = 1e-7
WORST_ERROR = 1e-4  # a result that moves by more at the finest resolution is refused
_MOST_NODES = 100_000
_MOST_HALVINGS = 30
Tilt = tuple[Floats, Sequence[float]]  # rows and powers α: each pair multiplies the posterior by p(row | w)^α


def log_sum_exp(values: Floats) -> Floats:
    """Along the last axis, for finite values. SciPy's takes several times as long."""
    top = values.max(-1)
    return top + np.log(np.exp(values - top[..., None]).sum(-1))


def rule(corners: Floats, side: float) -> tuple[Floats, Floats]:
    """The nodes in the cells that have these lower corners [cells, p], and their log weights."""
    count = corners.shape[1]
    nodes = (corners[:, None] + side * mesh([(_NODES + 1) / 2] * count)).reshape(-1, count)
    return nodes, np.tile(np.log(mesh([side * _WEIGHTS / 2] * count)).sum(1), len(corners))


@dataclass(frozen=True)
class OnNodes(Posterior):
    family: "ByQuadrature"
    x: Floats
    beta: float
    nodes: Floats
    log_weights: Floats  # they sum to 1
    log_evidence: float
    error: float

    def cgf(self, x: Floats, alphas: Sequence[float]) -> Floats:
        """A factor p(x | w)^α may carry the mass away from these nodes. Then it gets nodes that follow it."""
        strong = max(map(abs, alphas)) * np.sqrt(self.moments(x)[1]) > _SAFE_SHIFT
        own = self.family.posterior(self.x, self.beta, (x[strong], alphas)) if strong.any() else self
        parts = self.family.in_blocks(x, own.nodes)
        return np.hstack([[log_sum_exp(alpha * part + own.log_weights) for alpha in alphas] for part in parts])

    def moments(self, x: Floats) -> Floats:
        weights, parts = np.exp(self.log_weights), self.family.in_blocks(x, self.nodes)
        return np.hstack([[mean := part @ weights, (part - mean[:, None]) ** 2 @ weights] for part in parts])


class ByQuadrature(Family):
    """A family without a closed form."""

    @property
    def dimension(self) -> int:
        """Of the unit cube that is integrated over."""
        return self.box.shape[1]

    @property
    def first_cells(self) -> int:
        """Along each axis."""
        return 8

    def pull(self, shares: Floats) -> tuple[Floats, Floats]:
        """The parameters at these points of the unit cube, and the prior's log density on that cube."""
        w = self.place(shares)
        return w, self.log_prior_density(w) + np.log(np.ptp(self.box, axis=0)).sum()

    def posterior(self, x: Floats, beta: float = 1.0, also: Tilt | None = None) -> OnNodes:
        count, side = self.dimension, 1 / self.first_cells
        tilts = [*([(x, [-1.0])] if beta == 1 else []), *([also] if also else [])]
        corners, before = mesh([np.arange(self.first_cells) * side] * count), np.array(np.inf)
        for _ in range(_MOST_HALVINGS):
            shares, log_rule = rule(corners, side)
            nodes, log_prior = self.pull(shares)
            log_mass = log_prior + beta * self.total(x, nodes) + log_rule
            evidences, alive = self._survey(tilts, nodes, log_mass, len(corners))
            error, before = float(np.abs(evidences - before).max()), evidences
            if error < _TOLERANCE or alive.sum() * (2 * len(_NODES)) ** count > _MOST_NODES:
                break
            side /= 2
            corners = (corners[alive, None] + side * mesh([np.arange(2.0)] * count)).reshape(-1, count)
        if not error < WORST_ERROR:
            raise InputError(
                f"The posterior of {self.title} on {len(x):,} rows cannot be resolved: its log evidence still moves by "
                f"{error:.1g} on {len(nodes):,} nodes. Use fewer rows, narrower bounds or a smoother model."
            )
        used = np.repeat(alive, len(_NODES) ** count)
        return OnNodes(self, x, beta, nodes[used], log_mass[used] - evidences[0], float(evidences[0]), error)

    def _survey(self, tilts: list[Tilt], nodes: Floats, log_mass: Floats, cells: int) -> tuple[Floats, np.ndarray]:
        """The log evidence, then that under each tilt; and the cells in which any of these may have mass."""
        evidences, height = [], np.full(len(nodes), -np.inf)
        factors = (alpha * part for x, alphas in tilts for part in self.in_blocks(x, nodes) for alpha in alphas)
        for factor in chain([np.zeros((1, 1))], factors):
            masses = log_mass + factor
            evidences.append(log_sum_exp(masses))
            height = np.maximum(height, (masses - evidences[-1][:, None]).max(0))
        by_cell = height.reshape(cells, -1)
        return np.concatenate(evidences), by_cell.max(1) + np.ptp(by_cell, axis=1) > -_NEGLIGIBLE  # a peak may hide
