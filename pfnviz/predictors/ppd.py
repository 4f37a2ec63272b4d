"""The posterior predictive distribution of a prior (section 2.2)."""

from dataclasses import dataclass, field

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.errors import InputError
from pfnviz.predictors.base import Context, InputLimits, Predictor
from pfnviz.priors import PRIORS, prior_title
from pfnviz.priors.base import Prior, TractablePrior
from pfnviz.priors.gaussian_process import GaussianProcess
from pfnviz.priors.histogram import Histogram
from pfnviz.stats.normal import Normal


def tractable(prior: Prior) -> TractablePrior:
    """`prior`, if its posterior can be computed."""
    if not isinstance(prior, TractablePrior):
        raise InputError(f"The posterior of {PRIORS.spec(prior)} is not known. Use gp, histogram or logistic.")
    return prior


@dataclass(frozen=True)
class Ppd(Predictor):
    """The posterior predictive distribution of `prior`, which is formula (1) in section 2.2.

        q(y | x, D) = integral of p(y | x) over the posterior of p given D

    It takes one feature and two classes, or real responses if the prior has `noise`.
    """

    prior: Prior = field(default=GaussianProcess(), metadata={"registry": PRIORS})

    stored_name = "predictors.ppd.Ppd"

    def __post_init__(self) -> None:
        tractable(self.prior)

    @property
    def title(self) -> str:
        return f"Posterior, {prior_title(PRIORS.spec(self.prior)).removeprefix('the ')}"

    @property
    def phrase(self) -> str:
        return f"the posterior prediction of {prior_title(PRIORS.spec(self.prior))}"

    @property
    def is_posterior(self) -> bool:
        return True

    @property
    def approximation(self) -> str | None:
        method = tractable(self.prior).method
        return None if method == "exact" else method

    @property
    def limits(self) -> InputLimits:
        is_real = self.prior.response_noise is not None
        return InputLimits(features=1, classes=2, takes_labels=not is_real, takes_real=is_real)

    @property
    def has_distribution(self) -> bool:
        return self.limits.takes_real

    def distribution(self, context: Context, query: Floats) -> Normal:
        if not self.has_distribution:
            return super().distribution(context, query)
        self.check(d=context.d, classes=context.classes)
        datasets = zip(context.x, context.y, query, strict=True)
        return Normal.stack([tractable(self.prior).posterior(x, y).distribution(points) for x, y, points in datasets])

    def seconds(self, n: int, m: int, d: int) -> float:
        if isinstance(self.prior, Histogram):  # its posterior only counts labels
            return 5e-5 + n * 5e-8
        if self.prior.response_noise is not None:  # its posterior is one linear regression
            return 5e-4 + (n + m) * 1e-6
        return 3e-3 + (n + m) * 8e-6

    def predict(self, context: Context, query: Floats) -> Floats:
        self.check(d=context.d, classes=context.classes)
        prior = tractable(self.prior)
        answers = []
        for x, y, points in zip(context.x, context.y, query, strict=True):
            answers.append(prior.posterior(x, y).predict(points))
        p1 = np.stack(answers)
        return p1[..., None] if context.is_real else np.stack([1 - p1, p1], axis=-1).clip(0, 1)
