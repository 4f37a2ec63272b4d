"""The average log loss L(w), its optimal set, and the log density ratio f(x, w) = log p0(x) - log p(x | w)."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.ndimage import minimum_filter
from scipy.optimize import minimize

from pfnviz.arrays import Floats
from pfnviz.bayes.expectation import rule_for
from pfnviz.bayes.family import Family
from pfnviz.engine.cancel import blocks

ROUNDING = 1e-12  # losses closer than this, relative to their size, count as equal
_STARTS = 12


@dataclass(frozen=True)
class Landscape:
    family: Family
    x: Floats  # the nodes of E_X
    weights: Floats
    error: float  # of E_X

    def loss(self, w: Floats) -> Floats:
        """L(w)."""
        parts = blocks(len(w), len(self.x), 1_000_000)
        return -np.concatenate([self.weights @ self.family.log_likelihood(self.x, w[part]) for part in parts])

    @cached_property
    def search(self) -> tuple[Floats, Floats, Floats]:
        """The grid, then all that descents from its local minima visited; L there; and where the descents ended."""
        grid, box = self.family.grid, self.family.box
        count, losses, visited = grid.shape[1], self.loss(grid), [grid]
        square = losses.reshape([round(len(grid) ** (1 / count))] * count)
        lowest = np.flatnonzero(square <= minimum_filter(square, 3, mode="nearest") + self._rounding(losses))
        lowest = lowest[np.argsort(losses[lowest], kind="stable")]
        starts = {*lowest[: _STARTS // 2], *lowest[np.linspace(0, len(lowest) - 1, _STARTS // 2).astype(int)]}

        def objective(shares: Floats) -> float:
            visited.append(self.family.place(shares[None]))
            return self.loss(visited[-1]).item()

        ends = []
        for start in (grid[sorted(starts)] - box[0]) / np.ptp(box, axis=0):
            simplex = start + np.eye(count + 1, count) * np.where(start > 0.5, -0.005, 0.005)
            options = {"initial_simplex": simplex, "xatol": 1e-9, "fatol": np.inf, "maxfev": 600}
            ends.append(minimize(objective, start, method="Nelder-Mead", bounds=[(0, 1)] * count, options=options).x)
        points = np.concatenate(visited)
        return points, np.r_[losses, self.loss(points[len(grid) :])], self.family.place(np.array(ends))

    @staticmethod
    def _rounding(losses: Floats) -> float:
        return ROUNDING * max(1.0, abs(losses.min()))

    @cached_property
    def rounding(self) -> float:
        return self._rounding(self.search[1])

    @cached_property
    def optimal(self) -> Floats:
        """The points of the optimal set that were found, from the box's centre outwards; grid points first."""
        _, losses, ends = self.search
        grid, centre, level = self.family.grid, self.family.box.mean(0), losses.min() + self.rounding / 100
        parts = grid[losses[: len(grid)] <= level], ends[self.loss(ends) <= level]
        return np.concatenate([part[np.argsort(np.abs(part - centre).sum(1), kind="stable")] for part in parts])

    @property
    def w0(self) -> Floats:
        """[1, p]."""
        return self.optimal[:1]

    @cached_property
    def least_loss(self) -> float:
        """L(w0)."""
        return self.loss(self.w0).item()

    def ratio_moments(self, w: Floats) -> Floats:
        """K(w) = E f and E f², as [2, G]."""
        best = self.family.log_likelihood(self.x, self.w0)
        parts = (best - self.family.log_likelihood(self.x, w[part]) for part in blocks(len(w), len(self.x), 1_000_000))
        return np.hstack([[self.weights @ f, self.weights @ f**2] for f in parts])


@lru_cache(maxsize=32)
def landscape(family: Family) -> Landscape:
    probes = family.grid[:: len(family.grid) // 50]
    rule, error = rule_for(family, lambda x: family.log_likelihood(x, probes).T, ROUNDING)
    return Landscape(family, *rule, error)
