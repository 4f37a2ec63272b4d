"""The observables from a sampler's draws."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax

from pfnviz.arrays import Floats
from pfnviz.errors import InputError, ReliabilityWarning

_LARGEST_VARIANCE = 0.4  # of one row's log likelihood, beyond which WAIC's expansion fails (Vehtari et al., 2017)
_FEWEST_DRAWS = 25  # for a tail of five


@dataclass(frozen=True)
class Observables:
    """Losses are in nats per row; the functional variance and the elpd are sums over the rows.

    A standard error is over the rows, as in ArviZ, and leaves out the sampler's own error. `pointwise` has each
    row's terms, its `pareto_k`, and whether its `loo` and `waic` are reliable.
    """

    training: float
    training_se: float
    loo: float
    loo_se: float
    waic: float
    waic_se: float
    functional_variance: float
    functional_variance_se: float
    elpd_loo: float
    elpd_loo_se: float
    elpd_waic: float
    elpd_waic_se: float
    pointwise: pd.DataFrame = field(repr=False, compare=False)


def _listed(rows: Any) -> str:
    numbers = np.flatnonzero(rows)
    more = f" and {len(numbers) - 20:,} more" * (len(numbers) > 20)
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:20]))}{more} (counted from 0)"


def _as_draws(log_likelihood: ArrayLike) -> Floats:
    try:
        if np.iscomplexobj(log_likelihood):
            raise TypeError("they are complex")
        values: Floats = np.ma.filled(np.ma.asarray(log_likelihood, dtype=float), np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"log_likelihood must be an array of real numbers: {error}") from None
    if values.ndim not in (2, 3) or values.shape[-1] < 2 or values.size < 2 * values.shape[-1]:
        raise InputError(
            "log_likelihood must be [draws, rows] or [chains, draws, rows], with at least two draws and two rows; "
            f"not of shape {values.shape}. Give each row's own log likelihood, and not their sum."
        )
    values = values.reshape(-1, values.shape[-1])
    if (broken := ~(np.abs(values) < 1e100).all(0)).any():
        raise InputError(
            f"log_likelihood is NaN, infinite or absurdly large in {_listed(broken)}. Check the model there."
        )
    return values


def pareto_shape(log_ratios: Floats) -> float:
    """The tail's shape k of one row's importance ratios, by Zhang and Stephens' (2009) estimate as PSIS uses it."""
    if 1 < len(np.unique(log_ratios)) < _FEWEST_DRAWS:  # a stuck chain has no tail to judge
        return np.inf
    count = int(min(len(log_ratios) / 5, 3 * len(log_ratios) ** 0.5))
    top = np.exp(np.sort(log_ratios)[-count - 1 :] - log_ratios.max())
    tail = top[1:] - top[0]
    if (quartile := tail[int(count / 4 + 0.5) - 1]) < 1e-300:  # equal ratios, or a few that swamp the rest
        return np.inf if top[0] < 1 / count else 0.0
    size = 30 + int(count**0.5)
    rates = 1 / tail[-1] + (1 - np.sqrt(size / (np.arange(size) + 0.5))) / (3 * quartile)
    shapes = np.log1p(-rates[:, None] * tail).mean(1)
    rate = softmax(count * (np.log(-rates / shapes) - shapes - 1)) @ rates
    return (np.log1p(-rate * tail).sum() + 5) / (count + 10)  # drawn towards 1/2 by ten pseudo-draws


def observables(log_likelihood: ArrayLike) -> Observables:
    """Training loss, leave-one-out loss and WAIC, from log p(row | draw) as [draws, rows] or [chains, draws, rows].

    Leave-one-out is by plain importance sampling. A `ReliabilityWarning` names the rows where it or WAIC fails.
    """
    values = _as_draws(log_likelihood)
    draws, n = values.shape
    training, variance = np.log(draws) - logsumexp(values, axis=0), values.var(axis=0, ddof=1)
    terms = {"training": training, "loo": logsumexp(-values, axis=0) - np.log(draws), "waic": training + variance}
    shapes = np.array([pareto_shape(-row) if draws >= _FEWEST_DRAWS else np.inf for row in values.T])
    limit = min(0.7, 1 - 1 / np.log10(max(draws, _FEWEST_DRAWS)))
    rows = pd.DataFrame(terms).assign(variance=variance, pareto_k=shapes)
    rows = rows.assign(loo_reliable=shapes <= limit, waic_reliable=variance <= _LARGEST_VARIANCE)
    cause = f"Pareto k is above {limit:.2f}" if draws >= _FEWEST_DRAWS else f"{draws} draws are too few to check it"
    problems = [
        f"{name} is unreliable in {_listed(~reliable)}: {why}."
        for name, reliable, why in (
            ("Leave-one-out", rows.loo_reliable, cause),
            ("WAIC", rows.waic_reliable, f"the log likelihood's variance is above {_LARGEST_VARIANCE}"),
        )
        if not reliable.all()
    ]
    if problems:
        warnings.warn(" ".join([*problems, "Draw more, or refit without each such row."]), ReliabilityWarning, 2)
    terms |= {"functional_variance": n * variance, "elpd_loo": -n * terms["loo"], "elpd_waic": -n * terms["waic"]}
    errors = {f"{name}_se": float(term.std(ddof=1) / n**0.5) for name, term in terms.items()}
    return Observables(**{name: float(term.mean()) for name, term in terms.items()}, **errors, pointwise=rows)
