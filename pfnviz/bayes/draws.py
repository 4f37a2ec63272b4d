"""The observables from a sampler's draws. They are those of `recipe`, with E_w as the mean over the draws."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from pfnviz.arrays import Floats
from pfnviz.bayes.leave_one_out import FEWEST_DRAWS, largest_reliable_shape, smoothed, unsmoothed
from pfnviz.bayes.named_draws import in_order
from pfnviz.errors import InputError, ReliabilityWarning

_LARGEST_VARIANCE = 0.4  # of one row's log likelihood, beyond which WAIC's expansion fails (Vehtari et al., 2017)
_LARGEST_LOG_LIKELIHOOD = 1e100  # in absolute value
_MOST_LISTED = 20  # rows in a message


@dataclass(frozen=True)
class Observables:
    """What `observables` returns.

    Losses are in nats per row; the functional variance and the elpd are sums over the rows.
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
    loo_unsmoothed: float
    loo_unsmoothed_se: float
    pointwise: pd.DataFrame = field(repr=False, compare=False)


def observables(log_likelihood: Any) -> Observables:
    """Training loss, leave-one-out loss and WAIC, from log p(row | draw) as [draws, rows] or [chains, draws, rows].

    It also takes ArviZ's `InferenceData` or `DataTree`, and xarray's arrays, whose dimensions it knows by name.
    With E and V for the mean and variance over the draws, the terms of row i are

        training = -log E p_i      loo_unsmoothed = log E (1 / p_i)      waic = training + V log p_i

    `loo` estimates the same loss as `loo_unsmoothed`, by Pareto smoothed importance sampling. A `ReliabilityWarning`
    names the rows where it or WAIC fails. Every draw counts equally, and each chain's draws are in order.
    """
    values = _as_draws(in_order(log_likelihood))
    draws, n = values.shape
    pointwise = _pointwise(values)

    problems = _problems(pointwise, draws)
    if problems:
        message = " ".join([*problems, "Draw more, or refit without each such row."])
        warnings.warn(message, ReliabilityWarning, stacklevel=2)

    terms = {
        "training": pointwise["training"],
        "loo": pointwise["loo"],
        "waic": pointwise["waic"],
        "functional_variance": n * pointwise["variance"],
        "elpd_loo": -n * pointwise["loo"],
        "elpd_waic": -n * pointwise["waic"],
        "loo_unsmoothed": pointwise["loo_unsmoothed"],
    }
    summary = {}
    for name, column in terms.items():
        term = column.to_numpy()
        summary[name] = float(term.mean())
        summary[f"{name}_se"] = float(term.std(ddof=1) / n**0.5)
    return Observables(**summary, pointwise=pointwise)


def _as_draws(log_likelihood: ArrayLike) -> Floats:
    """The user's array, checked, as [draws, rows]."""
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
    sound = (np.abs(values) < _LARGEST_LOG_LIKELIHOOD).all(0)
    if not sound.all():
        raise InputError(
            f"log_likelihood is NaN, infinite or absurdly large in {_name_rows(~sound)}. Check the model there."
        )
    return values


def _pointwise(log_likelihood: Floats) -> pd.DataFrame:
    """Each row's terms and diagnostics, from [draws, rows]."""
    draws = len(log_likelihood)
    training = np.log(draws) - logsumexp(log_likelihood, axis=0)
    variance = log_likelihood.var(axis=0, ddof=1)
    loo, pareto_k = np.transpose([smoothed(row) for row in log_likelihood.T])
    return pd.DataFrame(
        {
            "training": training,
            "loo": loo,
            "waic": training + variance,
            "variance": variance,
            "pareto_k": pareto_k,
            "loo_reliable": pareto_k <= largest_reliable_shape(draws),
            "waic_reliable": variance <= _LARGEST_VARIANCE,
            "loo_unsmoothed": unsmoothed(log_likelihood),
        }
    )


def _problems(pointwise: pd.DataFrame, draws: int) -> list[str]:
    """A sentence for each estimate that is unreliable in some row."""
    problems = []
    has_no_fit = np.isinf(pointwise.pareto_k)
    has_heavy_tail = ~pointwise.loo_reliable & ~has_no_fit
    if has_heavy_tail.any():
        reason = f"Pareto k is above {largest_reliable_shape(draws):.2f}"
        problems.append(f"Leave-one-out is unreliable in {_name_rows(has_heavy_tail)}: {reason}.")
    if has_no_fit.any():
        if draws < FEWEST_DRAWS:
            reason = f"{draws} draws are too few to smooth or check it"
        else:
            reason = "it cannot be smoothed or checked, as the draws repeat or a few of them have all the weight"
        problems.append(f"Leave-one-out is unreliable in {_name_rows(has_no_fit)}: {reason}.")
    if not pointwise.waic_reliable.all():
        reason = f"the log likelihood's variance is above {_LARGEST_VARIANCE}"
        problems.append(f"WAIC is unreliable in {_name_rows(~pointwise.waic_reliable)}: {reason}.")
    return problems


def _name_rows(chosen: ArrayLike) -> str:
    """The rows where `chosen` is true, as in "rows 3, 41 (counted from 0)"."""
    rows = np.flatnonzero(chosen)
    noun = "rows" if len(rows) > 1 else "row"
    listed = ", ".join(str(row) for row in rows[:_MOST_LISTED])
    if len(rows) > _MOST_LISTED:
        listed += f" and {len(rows) - _MOST_LISTED:,} more"
    return f"{noun} {listed} (counted from 0)"
