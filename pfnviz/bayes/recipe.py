"""The observables of one data set, from the two cumulant generating functions.

𝒢(α) = E_X g_X(α)      𝒯(α) = mean of g_Xi(α)      g_x(α) = log E_w p(x | w)^α
G = -𝒢(1)      T = -𝒯(1)      C = 𝒯(-1)      W = T + 𝒯''(0)
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.bayes.expectation import rule_for
from pfnviz.bayes.family import Family, Posterior, Rule
from pfnviz.bayes.landscape import landscape
from pfnviz.bayes.quadrature import WORST_ERROR
from pfnviz.errors import InputError

REMAINDERS = ("G", "T", "C", "C − W")
AVERAGED = ("F", "G", "T", "C", "W", "V")  # over data sets, in this order
NAMES = {
    "F": "free energy",
    "G": "generalization loss",
    "T": "training loss",
    "C": "leave-one-out loss",
    "W": "WAIC",
    "V": "functional variance",
    "WBIC": "WBIC",
}


@dataclass(frozen=True, eq=False)
class Fit:
    """A family and n >= 1 rows."""

    family: Family
    x: Floats

    @cached_property
    def posterior(self) -> Posterior:
        return self.family.posterior(self.x)

    @cached_property
    def _truth(self) -> tuple[Rule, float]:
        rule, error = rule_for(self.family, lambda x: self.posterior.cgf(x, [1]), 1e-8)
        if not error < WORST_ERROR:
            raise InputError(
                f"The generalization loss of {self.family.title} cannot be resolved: it still moves by {error:.1g}. "
                "The truth's tails may be so heavy that it is infinite."
            )
        return rule, error

    @property
    def error(self) -> float:
        """The most that a log evidence or G moved at the last refinement of its quadrature."""
        return max(self.posterior.error, self._truth[1])

    def cgfs(self, alphas: Sequence[float]) -> Floats:
        """𝒢 and 𝒯, as [2, alphas]."""
        nodes, weights = self._truth[0]
        return np.array([self.posterior.cgf(nodes, alphas) @ weights, self.posterior.cgf(self.x, alphas).mean(1)])

    @cached_property
    def derivatives(self) -> Floats:
        """The first and second derivative at 0: [[𝒢', 𝒢''], [𝒯', 𝒯'']]."""
        nodes, weights = self._truth[0]
        return np.array([self.posterior.moments(nodes) @ weights, self.posterior.moments(self.x).mean(1)])

    @cached_property
    def losses(self) -> dict[str, float]:
        nodes, weights = self._truth[0]
        general, (left_out, training) = (
            self.posterior.cgf(nodes, [1])[0] @ weights,
            self.posterior.cgf(self.x, [-1, 1]).mean(1),
        )
        variance = self.derivatives[1, 1]
        losses = {"G": -general, "T": -training, "C": left_out, "W": variance - training}
        return {"F": -self.posterior.log_evidence, **losses, "V": len(self.x) * variance}

    @property
    def wbic(self) -> float:
        """E_w n L_n(w) at the inverse temperature 1 / log n; NaN for one row."""
        n = len(self.x)
        return -self.family.posterior(self.x, 1 / np.log(n)).moments(self.x)[0].sum() if n > 1 else np.nan

    @cached_property
    def baselines(self) -> dict[str, float]:
        """What normalizing takes from each observable: the part that the best density alone would give."""
        ground = landscape(self.family)
        total = -self.family.total(self.x, ground.w0).item()
        return {
            "F": total,
            "G": ground.least_loss,
            **dict.fromkeys("TCW", total / len(self.x)),
            "V": 0.0,
            "WBIC": total,
        }

    @property
    def remainders(self) -> dict[str, float]:
        """What the basic theorem's second-order expansions leave, and C - W."""
        (g1, g2), (t1, t2) = self.derivatives
        expansions = {"G": -g1 - g2 / 2, "T": -t1 - t2 / 2, "C": -t1 + t2 / 2}
        gaps = {name: self.losses[name] - value for name, value in expansions.items()}
        return gaps | {"C − W": self.losses["C"] - self.losses["W"]}

    def log_predictive(self, x: Floats, alpha: float) -> Floats:
        """The log of the α-predictive (E_w p^α)^(1/α), which at α = 0 is the geometric mean."""
        return self.posterior.cgf(x, [alpha])[0] / alpha if abs(alpha) > 1e-6 else self.posterior.moments(x)[0]
