"""How good a network in training is on draws from its prior that are always the same, and that it never trains on.

    loss = mean of -log q(Y | x, D)        gap to Bayes = mean of KL(π(. | x, D) ‖ q(. | x, D))

π is the posterior predictive distribution, which has the least loss of all predictors (Theorem 2.2). The gap has the
expectation of the network's loss minus π's, with less noise than that difference.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy.special import entr
from torch import Tensor

from pfnviz.arrays import Floats
from pfnviz.engine.seeds import stream
from pfnviz.pretraining.measurement import Measurement
from pfnviz.pretraining.objective import Batch, draw_batch, draw_neighbourhoods, loss_of
from pfnviz.pretraining.recipe import Recipe
from pfnviz.priors.base import Posterior, Prior, TractablePrior
from pfnviz.stats import estimates
from pfnviz.stats.normal import Normal

BATCHES = 32  # each has a size of its own, so they are the independent units of the intervals
_BATCH_ROWS = 256
_MOST_MEASUREMENTS = 20  # in one run
_FEWEST_STEPS_BETWEEN = 100


class HeldOut:
    """The draws for runs with this prior, `features`, `max_size` and `localized`. No other setting changes them."""

    def __init__(self, recipe: Recipe, prior: Prior) -> None:
        self._recipe = recipe
        self._prior = prior

    def is_due(self, step: int) -> bool:
        """Whether to measure after this step, on the way to the last one."""
        steps = self._recipe.steps
        return step < steps and step % max(_FEWEST_STEPS_BETWEEN, steps // _MOST_MEASUREMENTS) == 0

    @cached_property
    def batches(self) -> list[Batch]:
        draw = draw_neighbourhoods if self._recipe.localized else draw_batch
        shape = {"features": self._recipe.architecture.features, "largest": self._recipe.max_size, "rows": _BATCH_ROWS}
        return [draw(stream(0, "held out", index), self._prior, **shape) for index in range(BATCHES)]

    @cached_property
    def _bayes(self) -> list[Any] | None:
        """π(. | query, D) as [B, m] for each batch. A posterior is known for some priors, and for one feature."""
        if not isinstance(self._prior, TractablePrior) or self._recipe.architecture.features > 1:
            return None
        predict = _posterior_p1 if self._prior.response_noise is None else _posterior_normal
        return [predict(self._prior, batch) for batch in self.batches]

    @torch.no_grad()
    def measure(self, step: int, output_of: Callable[[Batch], Tensor]) -> Measurement:
        """The loss and the gap of the network that gives these outputs, which are as for `loss_of`."""
        outputs = [output_of(batch).double().cpu() for batch in self.batches]
        by_batch = {"loss": [loss_of(*pair).item() for pair in zip(outputs, self.batches, strict=True)]}
        if self._bayes is not None:
            divergence = _label_divergence if self._prior.response_noise is None else _normal_divergence
            by_batch["gap"] = list(map(divergence, self._bayes, [output.numpy() for output in outputs]))
        measurement: Measurement = {"step": step}
        for name, values in by_batch.items():
            value, se, low, high = estimates.mean(np.array(values)).interval
            measurement |= {name: value, f"{name}_se": se, f"{name}_low": low, f"{name}_high": high}
        return measurement


def _posteriors(prior: TractablePrior, batch: Batch) -> list[tuple[Posterior, Floats]]:
    """The posterior of each data set, with its queries."""
    responses = batch.y.long() if batch.noise is None else batch.y.double()
    datasets = zip(batch.x.double().numpy(), responses.numpy(), batch.query.double().numpy(), strict=True)
    return [(prior.posterior(x, y), query) for x, y, query in datasets]


def _posterior_p1(prior: TractablePrior, batch: Batch) -> Floats:
    return np.stack([posterior.predict(query) for posterior, query in _posteriors(prior, batch)]).clip(0, 1)


def _posterior_normal(prior: TractablePrior, batch: Batch) -> Normal:
    return Normal.stack([posterior.distribution(query) for posterior, query in _posteriors(prior, batch)])


def _label_divergence(p1: Floats, logits: Floats) -> float:
    with np.errstate(invalid="ignore"):  # logits that are not finite give NaN
        cross_entropy = float(np.mean(np.logaddexp(0, logits) - p1 * logits))
    return cross_entropy - float(np.mean(entr(p1) + entr(1 - p1)))


def _normal_divergence(exact: Normal, output: Floats) -> float:
    with np.errstate(all="ignore"):  # outputs that are not finite give NaN
        return float(exact.divergence(Normal.from_output(output)).mean())
