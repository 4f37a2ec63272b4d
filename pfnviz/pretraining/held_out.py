"""How good a network in training is on draws from its prior that are always the same, and that it never trains on.

    loss = mean of -log q(Y | x, D)        gap to Bayes = mean of KL(π(. | x, D) ‖ q(. | x, D))

π is the posterior predictive distribution, which has the least loss of all predictors (Theorem 2.2). The gap has the
expectation of the network's loss minus π's, with less noise than that difference.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import torch
from scipy.special import entr
from torch import Tensor

from pfnviz.arrays import Floats
from pfnviz.engine.seeds import stream
from pfnviz.pretraining.objective import Batch, draw_batch, draw_neighbourhoods
from pfnviz.pretraining.recipe import Recipe
from pfnviz.priors.base import Prior, TractablePrior
from pfnviz.stats import estimates

BATCHES = 32  # each has a size of its own, so they are the independent units of the intervals
_BATCH_ROWS = 256
_MOST_MEASUREMENTS = 20  # in one run
_FEWEST_STEPS_BETWEEN = 100

# The step, the `loss` and perhaps the `gap`, each with `_se`, `_low` and `_high`. A resume file can hold it.
Measurement = dict[str, float]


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
    def _bayes(self) -> list[Floats] | None:
        """π(1 | query, D) as [B, m] for each batch. A posterior is known for some priors, and for one feature."""
        if not isinstance(self._prior, TractablePrior) or self._recipe.architecture.features > 1:
            return None
        return [_posterior_p1(self._prior, batch) for batch in self.batches]

    @torch.no_grad()
    def measure(self, step: int, logits_of: Callable[[Batch], Tensor]) -> Measurement:
        """The loss and the gap of the network that gives these logits [B, m]."""
        logits = [logits_of(batch).double().cpu().numpy() for batch in self.batches]
        targets = [batch.target.double().numpy() for batch in self.batches]
        by_batch = {"loss": list(map(_cross_entropy, targets, logits))}
        if self._bayes is not None:
            by_batch["gap"] = list(map(_divergence, self._bayes, logits))
        measurement: Measurement = {"step": step}
        for name, values in by_batch.items():
            value, se, low, high = estimates.mean(np.array(values)).interval
            measurement |= {name: value, f"{name}_se": se, f"{name}_low": low, f"{name}_high": high}
        return measurement


def describe(measurement: Measurement) -> str:
    """Such as "held-out loss 0.6123 ± 0.0212, gap to Bayes 0.0031 ± 0.0005". A ± gives a 95% interval."""
    parts = []
    for name, words in (("loss", "held-out loss"), ("gap", "gap to Bayes")):
        if name in measurement:
            margin = measurement[f"{name}_high"] - measurement[name]
            parts.append(f"{words} {measurement[name]:.4f} ± {margin:.4f}")
    return ", ".join(parts)


def _posterior_p1(prior: TractablePrior, batch: Batch) -> Floats:
    datasets = zip(batch.x.double().numpy(), batch.y.long().numpy(), batch.query.double().numpy(), strict=True)
    return np.stack([prior.posterior(x, y).predict(query) for x, y, query in datasets]).clip(0, 1)


def _cross_entropy(p1: Floats, logits: Floats) -> float:
    with np.errstate(invalid="ignore"):  # logits that are not finite give NaN
        return float(np.mean(np.logaddexp(0, logits) - p1 * logits))


def _divergence(p1: Floats, logits: Floats) -> float:
    return _cross_entropy(p1, logits) - float(np.mean(entr(p1) + entr(1 - p1)))
