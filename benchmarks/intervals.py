"""How often the intervals over all x hold the truth: `python -m benchmarks.intervals`, for docs/methods.md.

Each predictor's bias and variance are known in closed form on `step(d=1)`, where P(Y=1) is 0.1 below zero and 0.9
above. The table includes the intervals that pfnviz withholds, to show why it does.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy import stats

from pfnviz.arrays import Floats
from pfnviz.stats import pairs
from pfnviz.studies.error.bias_variance import BiasVariance

N = 60
RADIUS = 0.8
TAIL_BIAS = 0.3
DAMPING = 0.1
SEEDS = range(200)
RAREST = "bias at 0.27% of x"  # 7% of the runs with 20 data sets draw no such point, and cannot know of it


class Known(NamedTuple):
    """A predictor, with its squared bias and its variance over all x."""

    predictor: object
    bias2: float
    variance: float


def label_mean(x: Floats, y: Floats, query: Floats) -> Floats:
    """One number for all points, so that a pair's variance is as skewed as a chi-square with one degree of freedom."""
    return np.full(len(query), y.mean())


def wrong_in_the_tails(x: Floats, y: Floats, query: Floats, *, edge: float) -> Floats:
    """The truth with a little noise, and with a bias only beyond ±`edge`."""
    p0 = np.where(query[:, 0] > 0, 0.9, 0.1)
    bias = -TAIL_BIAS * np.sign(query[:, 0]) * (np.abs(query[:, 0]) > edge)
    return p0 + bias + DAMPING * (y.mean() - 0.5)


def known_window() -> Known:
    """The window holds K ~ Binomial(N, P) rows. Its moments are sums over K, integrated over x on a fine grid."""
    x = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    inside = stats.norm.cdf(x + RADIUS) - stats.norm.cdf(x - RADIUS)
    right = stats.norm.cdf(np.maximum(x + RADIUS, 0)) - stats.norm.cdf(np.maximum(x - RADIUS, 0))
    rate = 0.1 + 0.8 * right / inside
    counts = np.arange(1, N + 1)[:, None]
    empty = (1 - inside) ** N
    mean = empty / 2 + (1 - empty) * rate
    square = empty / 4 + (stats.binom.pmf(counts, N, inside) * (rate**2 + rate * (1 - rate) / counts)).sum(0)
    bias2 = np.mean((mean - np.where(x > 0, 0.9, 0.1)) ** 2)
    return Known(f"window({RADIUS})", bias2, np.mean(square - mean**2))


def known_tails(share: float) -> Known:
    predictor = partial(wrong_in_the_tails, edge=stats.norm.isf(share / 2))
    return Known(predictor, TAIL_BIAS**2 * share, DAMPING**2 * 0.25 / N)


def cases() -> dict[str, Known]:
    return {
        "window": known_window(),
        "label mean": Known(label_mean, 0.4**2, 0.25 / N),
        "bias at 1% of x": known_tails(0.01),
        RAREST: known_tails(2 * stats.norm.sf(3)),
    }


def coverage(counts: Sequence[int], seeds: Iterable[int] = SEEDS) -> pd.Series:
    """The share of seeds whose interval holds the true value, by predictor, quantity and number of data sets.

    A "difference" is that predictor's quantity minus the window's.
    """
    known = cases()
    predictors = {name: case.predictor for name, case in known.items()}
    true = {
        name: {"bias2": case.bias2, "variance": case.variance, "mse": case.bias2 + case.variance}
        for name, case in known.items()
    }
    rows = []
    for seed in seeds:
        study = BiasVariance(predictors=predictors, truth="step(d=1)", sizes=N, datasets=max(counts), seed=seed)
        whole = study.summarize({cell: work.task(range(work.count)) for cell, work in study.plan().items()})
        assert whole is not None
        for count in counts:
            rounded_up = count + count % 2
            result = replace(whole, predictions={cell: p1[:rounded_up] for cell, p1 in whole.predictions.items()})
            for name, values in true.items():
                for quantity, value in values.items():
                    average = result.average(quantity, name, N)
                    rows.append((name, quantity, count, average.low <= value <= average.high))
                    if name != "window":
                        difference = result.difference(quantity, name, "window", N)
                        holds = difference.low <= value - true["window"][quantity] <= difference.high
                        rows.append((name, f"{quantity}, difference", count, holds))
    table = pd.DataFrame(rows, columns=["predictor", "quantity", "datasets", "holds"])
    return table.groupby(["predictor", "quantity", "datasets"], sort=False).holds.mean()


def main() -> None:
    with patch.object(pairs, "FEWEST_PAIRS", 2):
        print(coverage([3, 5, 10, 20, 100]).unstack().to_string(float_format="{:.1%}".format))


if __name__ == "__main__":
    main()
