"""Telling from the losses that a run has gone wrong, and why."""

import math
from collections.abc import Sequence
from statistics import median

from pfnviz.errors import InputError
from pfnviz.pretraining.recipe import Recipe

_LABEL_GUESSING = math.log(2)  # the loss of always predicting 1/2
_WINDOW = 10  # steps
_DIVERGED = 5  # times the loss of guessing, or of the first step if that is higher


def check(losses: Sequence[float], loss: float, gradient_norm: float, recipe: Recipe) -> None:
    """Raise an `InputError` if the step with this `loss`, which follows those `losses`, shows a failure."""
    step = len(losses) + 1
    remedy = f"Lower learning_rate, which is {recipe.learning_rate:g}."
    if not math.isfinite(loss) and step == 1:
        raise InputError("The network returned NaN or an infinite number before any training. Check its forward pass.")
    if not math.isfinite(loss):
        raise InputError(
            f"The loss became NaN or infinite at step {step:,}, so the training diverged or the network divides by "
            f"zero, as the spread of a single row does. {remedy}"
        )
    if not math.isfinite(gradient_norm):
        raise InputError(
            f"The gradient became NaN or infinite at step {step:,}, though the loss is finite. Look for a square "
            f"root, a norm or a logarithm at zero. If there is none, the training diverged. {remedy}"
        )
    recent = median([*losses[-_WINDOW + 1 :], loss])
    units = recipe.guessing - _LABEL_GUESSING  # the units of a real response add a constant to every loss
    if step > _WINDOW and recent - units > _DIVERGED * max(_LABEL_GUESSING, losses[0] - units):
        rise = f"by step {step:,} the loss rose from {losses[0]:.2f} to {recent:.3g}"
        raise InputError(f"The training diverged: {rise}. {remedy}")
