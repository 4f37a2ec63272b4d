"""The size prior of objective (3)."""

import numpy as np

from pfnviz.arrays import Floats

_TINY_SHARE = 0.05
_TYPICAL_RANGE = 32  # ratio of the largest size to the smallest typical one


def draw_size(rng: np.random.Generator, largest: int) -> int:
    """A size in 1..largest: log-uniform from largest/32 up, and now and then below that."""
    split = max(1.0, largest / _TYPICAL_RANGE)
    low, high = (1.0, split) if rng.random() < _TINY_SHARE else (split, largest + 1.0)
    return min(largest, int(np.exp(rng.uniform(np.log(low), np.log(high)))))


def size_probabilities(largest: int) -> Floats:
    """P(n) for n = 1..largest under `draw_size`, if largest is above 32."""
    edges, split = np.log(np.arange(1, largest + 2)), np.log(largest / _TYPICAL_RANGE)
    return np.diff(np.interp(edges, [0, split, edges[-1]], [0, _TINY_SHARE, 1]))
