"""Logistic regression with Gaussian coefficients."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp

from pfnviz.arrays import Floats, Integers, mesh
from pfnviz.errors import one_of, real_number
from pfnviz.priors.base import Draw, Posterior, TractablePrior
from pfnviz.priors.newton import fit_logistic
from pfnviz.truths import integrals
from pfnviz.truths.base import TruthModel

_BLOCK_ROWS = 256  # The likelihood is summed over this many rows at a time, to bound the memory.
_NEGLIGIBLE_LOG_WEIGHT = -30  # Nodes with less posterior weight are dropped.
_COEFFICIENT_STEP = 0.16  # the distance aimed for between nodes near the mode
# These three are in units of t, which near the mode counts posterior standard deviations.
_GRID_REACH = 6
_FINEST_STEP = 0.08
_COARSEST_STEP = 0.5


@dataclass(frozen=True, kw_only=True)
class Logistic(TractablePrior):
    """A prior (section 2.1) of logistic regressions. The features are N(0, I).

        P(Y=1 | x) = expit(intercept + slopes'x),    each slope ~ N(`slope`, sd²)

    The intercept is N(0, sd²) if it is "free", and 0 if it is "zero". Below, k counts the coefficients.
    """

    sd: float = 2.0
    slope: float = 0.0
    intercept: str = "free"

    title = "Logistic"
    method = "by quadrature"

    stored_name = "priors.logistic.Logistic"

    def __post_init__(self) -> None:
        real_number("sd", self.sd, 0.01, 5)
        real_number("slope", self.slope, -20, 20)
        one_of("intercept", self.intercept, ("free", "zero"))

    def design(self, x: Floats) -> Floats:
        """Return the design matrix [n, k] for x [n, d]. A free intercept adds a first column of ones."""
        if self.intercept == "free":
            return np.c_[np.ones(len(x)), x]
        return x

    def _mean(self, d: int) -> Floats:
        """Return the prior mean [k] of the coefficients."""
        slopes = [self.slope] * d
        if self.intercept == "free":
            return np.array([0.0, *slopes])
        return np.array(slopes)

    def draw(self, rng: np.random.Generator, d: int) -> Draw:
        coefficients = rng.normal(self._mean(d), self.sd)
        return Draw(d=d, function=lambda x: expit(self.design(x) @ coefficients))

    def posterior(self, x: Floats, y: Integers) -> "Nodes":
        """Integrate prior times likelihood by the trapezoid rule, on a grid around the posterior's mode."""
        design = self.design(x)
        mean = self._mean(d=1)
        mode, hessian = fit_logistic(design, y.astype(float), np.ones(len(y)), centre=mean, precision=self.sd**-2)
        coefficients, widths = _grid_around(mode, hessian)

        # A node's mass is the volume of its cell, times the prior's density, times the likelihood.
        log_mass = np.log(widths / (self.sd * np.sqrt(2 * np.pi))).sum(1)
        log_mass -= (((coefficients - mean) / self.sd) ** 2).sum(1) / 2
        for start in range(0, len(y), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            log_mass -= _negative_log_likelihood(design[block], y[block], coefficients)

        log_evidence = logsumexp(log_mass)
        kept = log_mass > log_evidence + _NEGLIGIBLE_LOG_WEIGHT
        weights = np.exp(log_mass[kept] - log_evidence)
        return Nodes(self, coefficients[kept], weights, float(log_evidence))

    def closest(self, truth: TruthModel) -> Callable[[Floats], Floats]:
        """p* is the logistic regression fitted to the whole population, with next to no penalty."""
        x, mass = integrals.measure(truth)
        coefficients, _ = fit_logistic(self.design(x), mass * truth.p1(x), mass, precision=1e-12)
        return lambda points: expit(self.design(points) @ coefficients)


def _grid_around(mode: Floats, hessian: Floats) -> tuple[Floats, Floats]:
    """Return nodes [nodes, k] around `mode` [k], and widths [nodes, k] whose product is a node's volume.

    The nodes are mode + root 2 sinh(t / 2) for evenly spaced t, where root root' inverts the Hessian.
    So they follow the posterior's curvature near the mode, and are sparse far from it.
    """
    k = len(mode)
    root = np.linalg.cholesky(np.linalg.inv(hessian))
    # A wide posterior needs a finer grid, since the logistic function turns within its width.
    step = float(np.clip(_COEFFICIENT_STEP / np.abs(root).max(), _FINEST_STEP, _COARSEST_STEP))
    axes = [np.arange(-_GRID_REACH, _GRID_REACH, step)] * k
    t = mesh(axes)
    nodes = mode + 2 * np.sinh(t / 2) @ root.T
    widths = step * np.cosh(t / 2) * np.diag(root)
    return nodes, widths


def _negative_log_likelihood(design: Floats, y: Integers, coefficients: Floats) -> Floats:
    """Return Σ_i -log P(y_i | x_i) [nodes] for `design` [n, k], y [n] and `coefficients` [nodes, k]."""
    signed_design = design * (1 - 2 * y)[:, None]
    against = signed_design @ coefficients.T  # the log odds against the observed label
    losses = np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))  # log(1 + exp(against)), with no overflow
    return losses.sum(0)


@dataclass(frozen=True)
class Nodes(Posterior):
    """A posterior held as weighted coefficient vectors. The PPD is Σ_j weights_j expit(design(x)'coefficients_j)."""

    prior: Logistic
    coefficients: Floats  # [nodes, k]
    weights: Floats  # [nodes]
    log_evidence: float  # the log probability of the labels given the features, under the prior

    def predict(self, points: Floats) -> Floats:
        p1_by_node = expit(self.prior.design(points) @ self.coefficients.T)  # [m, nodes]
        return p1_by_node @ self.weights

    def sample(self, rng: np.random.Generator, count: int, points: Floats) -> Floats:
        chosen = rng.choice(self.coefficients, count, p=self.weights / self.weights.sum())
        return expit(chosen @ self.prior.design(points).T)
