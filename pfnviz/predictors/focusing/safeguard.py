"""How far to trust the local answer, judged on held-out rows."""

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.predictors.base import Context
from pfnviz.predictors.focusing.order import random_order
from pfnviz.stats import copies

_GAIN = 1.5  # Any gain below 2 keeps the mix better than the plain answer, if the least-squares weight is exact.


def halves(data: Context, most: int) -> tuple[Context, Context, Integers]:
    """Split one data set, whose rows are in random order, into a half to learn from and up to `most` held-out rows.

    The copies of a row stay in one half. The third result numbers the held-out rows, and copies share a number.
    """
    observations = copies.observations(data.x[0], data.y[0])
    if not copies.has_copies(observations):
        return data.cut(slice(data.n // 2)), data.cut(slice(-most, None)), observations[-most:]
    shuffled = random_order(data.cut(copies.first_rows(observations)))  # so that many copies give no head start
    is_held = np.isin(observations, shuffled[len(shuffled) // 2 :])
    held = np.flatnonzero(is_held)[-most:]
    return data.cut(np.flatnonzero(~is_held)), data.cut(held), observations[held]


def local_weight(local: Floats, plain: Floats, labels: Floats, observations: Integers | None = None) -> float:
    """The weight w of `local` in w local + (1 - w) plain. All three arrays are [held-out rows, classes].

        w = 1.5 (b - se), clipped to [0, 1]

    b is the weight that fits the one-hot `labels` best by least squares, and se is its standard error. So weak
    evidence gives the plain answer, and strong evidence gives the local one. Rows that share a number in
    `observations` are copies, and count as one piece of evidence.
    """
    change = local - plain
    size = (change**2).sum()
    if size == 0:
        return 0.0
    best = (change * (labels - plain)).sum() / size
    noise = labels - (local + plain) / 2
    terms = (change * noise).sum(axis=1)
    if observations is not None:
        terms = np.bincount(np.unique(observations, return_inverse=True)[1], terms)
    standard_error = np.linalg.norm(terms) / size
    return float(np.clip(_GAIN * (best - standard_error), 0, 1))
