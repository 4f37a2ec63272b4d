"""One row's leave-one-out loss, from its log likelihood log p_s at each of the posterior's S draws.

Weights w_s ∝ 1 / p_s turn the posterior into that without the row, so the loss is -log Σ w_s p_s. The largest weights
are noisy, and arviz-stats replaces them by the quantiles of a generalized Pareto law that it fits to them. That law's
shape k tells whether the result can be trusted, as the weights have moments of order below 1 / k only.
"""

import numpy as np
from scipy.special import logsumexp

from pfnviz.arrays import Floats

FEWEST_DRAWS = 25  # these give a tail of five weights, which is the least that arviz-stats fits

_FLOAT32_ROUNDING = 1e-6  # relative, after a few operations
_LARGEST_ROUNDING = 1e-4  # of a log likelihood, however large it is
_EVEN_WEIGHTS = 2  # if no weight is above this many times their mean, the draws count for at least S / 2
_NEARLY_INDEPENDENT = 0.7  # chance alone seldom puts the efficiency of independent draws below this


def largest_reliable_shape(draws: int) -> float:
    """min(0.7, 1 - 1 / log10 S) for S draws, which is ArviZ's threshold for smoothed weights."""
    return min(0.7, 1 - 1 / np.log10(max(draws, FEWEST_DRAWS)))


def unsmoothed(log_likelihood: Floats) -> Floats:
    """Watanabe's log E (1 / p), which uses the weights as they are. The first axis runs over the draws."""
    return logsumexp(-log_likelihood, axis=0) - np.log(len(log_likelihood))


def smoothed(log_likelihood: Floats) -> tuple[float, float]:
    """The loss under Pareto smoothed weights, and their shape k, from [draws].

    Where no tail can be fitted, the loss is unsmoothed. Then k is 0 if the weights are even, and otherwise infinite.
    """
    plain_loss = float(unsmoothed(log_likelihood))
    if len(log_likelihood) < FEWEST_DRAWS:
        return plain_loss, np.inf
    if _is_constant(log_likelihood):
        return plain_loss, 0.0
    is_stuck = len(np.unique(log_likelihood)) < FEWEST_DRAWS
    if is_stuck:
        return plain_loss, np.inf

    fitted = _with_fitted_tail(log_likelihood)
    if fitted is not None:
        return fitted
    largest_over_mean = np.exp(-log_likelihood.min() - plain_loss)
    return plain_loss, 0.0 if largest_over_mean <= _EVEN_WEIGHTS else np.inf


def _is_constant(log_likelihood: Floats) -> bool:
    """Whether the values differ by rounding alone."""
    size = max(1, np.abs(log_likelihood).max())
    return bool(np.ptp(log_likelihood) <= min(_FLOAT32_ROUNDING * size, _LARGEST_ROUNDING))


def _with_fitted_tail(log_likelihood: Floats) -> tuple[float, float] | None:
    """The loss and k from arviz-stats. It has none if many of the largest weights are equal, or one swamps the rest.

    Correlated draws need a longer tail. Their efficiency is the likelihood's effective sample size over S, with the
    chains laid end to end.
    """
    from arviz_stats.base import array_stats  # it takes a while to import

    chain = log_likelihood[None]  # [1, draws]
    efficiency = array_stats.ess(np.exp(chain - chain.max()), method="mean", relative=True)
    if efficiency > _NEARLY_INDEPENDENT:
        efficiency = 1
    try:
        with np.errstate(all="ignore"):
            log_density, shape, _ = array_stats.loo(chain, r_eff=efficiency)
    except ValueError:  # all of the largest weights are equal
        return None
    if not np.isfinite([log_density, shape]).all():
        return None
    return -float(log_density), float(shape)
