"""Bayesian logistic regression with an offset, whose groups of coefficients choose their own prior variances.

    logit P(Y=1) = offset + Σ_j β_j f_j,    β_j ~ N(0, τ_g) for each feature j of group g

The posterior is approximated by a normal law at its mode (Laplace). Each τ_g is moved towards the maximum of the
evidence by MacKay's update. A useless group shrinks to zero, so no rows are needed for validation.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, lapack
from scipy.special import expit, log_expit

from pfnviz.arrays import Booleans, Floats, Integers
from pfnviz.engine.cancel import blocks

LEAST_ROUNDS = 4
UPDATES = 3  # of the prior variances, in each round
_MOST_ROUNDS = 12
_SETTLED = 5e-4  # a round that raises the log posterior by less for each row is the last
_FIRST_VARIANCE = 0.1
_VARIANCES = (1e-9, 1e3)  # the least and the most
_LEAST_FREEDOM = 0.02  # a group with fewer effective parameters is dropped
_JITTER = 1e-5  # relative, on the diagonal of the curvature, whose terms are added up in single precision
_STEP_SIZES = 0.5 ** np.arange(8)
_BLOCK_ENTRIES = 2_000_000


@dataclass(frozen=True)
class Regression:
    """The normal posterior of the coefficients. Those of the features that are not among the `columns` are zero."""

    columns: Integers  # [p]
    coefficients: Floats  # [p]
    covariance_root: Floats  # [p, p]; times its own transpose, it is the covariance
    gain: float  # the log likelihood, less that of the offset alone, and less the effective number of parameters

    def __call__(self, features: Floats) -> tuple[Floats, Floats]:
        """The mean and the variance, each [m], of what is added to the offset, for `features` [m, all columns]."""
        used = features[:, self.columns]
        return used @ self.coefficients, ((used @ self.covariance_root) ** 2).sum(axis=1)


@dataclass(frozen=True)
class Sample:
    """What is regressed. The matrix of features may fill much of the memory, so it is never copied as a whole."""

    features: Floats  # [all rows, all columns], in single precision
    rows: Integers  # [n]; those that count
    offset: Floats  # [n]
    targets: Floats  # [n], from 0 to 1

    def logits(self, columns: Integers, coefficients: Floats) -> Floats:
        padded = np.zeros(self.features.shape[1], self.features.dtype)
        padded[columns] = coefficients
        return self.offset + (self.features @ padded)[self.rows]

    def log_likelihood(self, logits: Floats) -> float:
        return float(self.targets @ log_expit(logits) + (1 - self.targets) @ log_expit(-logits))

    def derivatives(self, columns: Integers, logits: Floats) -> tuple[Floats, Floats]:
        """The gradient [p] of the log likelihood at these `logits`, and its curvature [p, p], the negated Hessian."""
        p1 = expit(logits)
        residuals = (self.targets - p1).astype(self.features.dtype)
        root_weights = np.sqrt(p1 * (1 - p1)).astype(self.features.dtype)
        gradient = np.zeros(len(columns))
        curvature = np.zeros((len(columns), len(columns)))
        for block in blocks(len(self.rows), self.features.shape[1], _BLOCK_ENTRIES):
            features = self.features[self.rows[block]].take(columns, axis=1)
            gradient += residuals[block] @ features
            features *= root_weights[block, None]
            curvature += features.T @ features
        curvature[np.diag_indices(len(columns))] *= 1 + _JITTER
        return gradient, curvature


def regress(sample: Sample, groups: Integers, never_negative: Booleans, starts: Floats) -> Regression:
    """Fit by rounds of Newton's method. `groups` [all columns] numbers each feature's group, from 0.

    Group 0 always stays. A feature that is marked as `never_negative` is dropped once its coefficient is negative.
    The first round begins at the likeliest of the `starts` [any number, all columns].
    """
    columns = np.arange(len(groups))
    coefficients = max(starts, key=lambda start: sample.log_likelihood(sample.logits(columns, start)))
    variances = np.full(groups.max() + 1, _FIRST_VARIANCE)
    for rounds in range(1, _MOST_ROUNDS + 1):
        group_of = groups[columns]
        logits = sample.logits(columns, coefficients)
        gradient, curvature = sample.derivatives(columns, logits)
        pull = gradient + curvature @ coefficients  # the linear term of the quadratic log likelihood

        mode, root, freedom = _normal_posterior(curvature, pull, variances, group_of)
        for _ in range(UPDATES):
            squares = np.bincount(group_of, mode**2, len(variances))
            variances = (squares / freedom.clip(min=_VARIANCES[0])).clip(*_VARIANCES)
            mode, root, freedom = _normal_posterior(curvature, pull, variances, group_of)

        coefficients, rise = _step_towards(mode, sample, columns, coefficients, variances[group_of])
        is_wrong_way = never_negative[columns] & (coefficients < 0)
        is_settled = rounds >= LEAST_ROUNDS and rise < _SETTLED * len(sample.rows) and not is_wrong_way.any()
        if is_settled or rounds == _MOST_ROUNDS:
            break
        stays = (group_of == 0) | ((freedom[group_of] > _LEAST_FREEDOM) & ~is_wrong_way)
        columns = columns[stays]
        coefficients = coefficients[stays]

    fit = sample.log_likelihood(sample.logits(columns, coefficients)) - sample.log_likelihood(sample.offset)
    return Regression(columns, coefficients, root.astype(np.float32), float(fit - freedom.sum()))


def _normal_posterior(
    curvature: Floats, pull: Floats, variances: Floats, group_of: Integers
) -> tuple[Floats, Floats, Floats]:
    """The mode [p], a root [p, p] of the covariance, and each group's effective number of parameters.

    That number is Σ_j (1 - posterior variance of β_j / τ_g), and MacKay's next τ_g is Σ_j β_j² divided by it.
    """
    prior_variances = variances[group_of]
    factor = cholesky(curvature + np.diag(1 / prior_variances), check_finite=False)
    root, _ = lapack.dtrtri(factor)
    determined = 1 - (root**2).sum(axis=1) / prior_variances
    return root @ (root.T @ pull), root, np.bincount(group_of, determined, len(variances)).astype(float)


def _step_towards(
    mode: Floats, sample: Sample, columns: Integers, start: Floats, prior_variances: Floats
) -> tuple[Floats, float]:
    """The best of a few points on the way from `start` to `mode`, and by how much it raises the log posterior."""
    first_logits = sample.logits(columns, start)
    change = sample.logits(columns, mode) - first_logits

    def log_posterior(size: float) -> float:
        coefficients = start + size * (mode - start)
        return sample.log_likelihood(first_logits + size * change) - (coefficients**2 / prior_variances).sum() / 2

    best_size = 1.0
    best_value = -np.inf
    for size in _STEP_SIZES:
        value = log_posterior(size)
        if value <= best_value:  # the log posterior is concave, so shorter steps are worse still
            break
        best_size = size
        best_value = value
    return start + best_size * (mode - start), best_value - log_posterior(0)
