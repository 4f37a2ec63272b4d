"""A PFN with two parameters, whose best parameter and its sampling error are known exactly (Appendix B)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from scipy.stats import betabinom, binom

from pfnviz.arrays import Floats
from pfnviz.priors.newton import fit_logistic

_CELLS = 4


class States(NamedTuple):
    """The S things that the query's cell can hold. A state is a number of rows, with the number of ones among them."""

    design: Floats  # [S, 2]: the constant 1, and the ones minus the zeros
    probability: Floats  # [S]: of the state, under the prior
    ppd: Floats  # [S]: P(Y=1) at the query, given the state


class Optimum(NamedTuple):
    """The best parameter theta*, and the limiting covariance of sqrt(m) (theta - theta*)."""

    theta: Floats  # [2]
    sandwich: Floats  # [2, 2]


@dataclass(frozen=True)
class CellModel:
    """A smooth model with one optimum, as Theorems B.1 and B.2 need. Windows, trees and networks are not.

    The prior is a histogram with four equally likely cells, and each cell's P(Y=1) is Beta(a, b). The model is

        q(1 | x, D) = expit(theta_1 + theta_2 * (ones - zeros in the query's cell)).

    A data set of n rows matters only through that cell's counts, so every expectation is a finite sum.
    """

    a: float
    b: float
    n: int

    stored_name = "studies.monte_carlo.CellModel"

    @cached_property
    def states(self) -> States:
        rows, ones = np.tril_indices(self.n + 1)  # every pair with 0 <= ones <= rows <= n
        design = np.column_stack([np.ones(len(rows)), 2 * ones - rows])
        mass = binom.pmf(rows, self.n, 1 / _CELLS) * betabinom.pmf(ones, rows, self.a, self.b)
        ppd = (ones + self.a) / (rows + self.a + self.b)
        return States(design, mass / mass.sum(), ppd)

    @cached_property
    def optimum(self) -> Optimum:
        """The maximizer theta* of objective (3), and the sandwich I^-1 V I^-1 of Theorem B.1.

        I is the Hessian of the expected log loss at theta*, and V is the covariance of the score.
        """
        design, probability, ppd = self.states
        theta, hessian = fit_logistic(design, probability * ppd, probability, precision=1e-14)
        q = expit(design @ theta)
        squared_residual = ppd * (1 - q) ** 2 + (1 - ppd) * q**2  # E (Y - q)^2 in each state
        weighted_design = design.T * probability * squared_residual  # V is weighted_design @ design
        inverse_hessian = np.linalg.inv(hessian)
        return Optimum(theta, inverse_hessian @ weighted_design @ design @ inverse_hessian)
