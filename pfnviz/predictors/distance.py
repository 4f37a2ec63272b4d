"""Euclidean distances and nearest rows, in blocks of queries so that memory stays bounded."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import blocks

_BLOCK_ENTRIES = 500_000


def distances(x: Floats, query: Floats) -> Iterator[tuple[slice, Floats]]:
    """Slices of `query` [m, d], each with its distances [slice, n] to the rows of x [n, d]."""
    for block in blocks(len(query), len(x), _BLOCK_ENTRIES):
        yield block, cdist(query[block], x)


def nearest(x: Floats, y: Integers, query: Floats, k: int) -> Iterator[tuple[slice, Integers]]:
    """Slices of `query`, each with the indices [slice, k] of its k nearest rows, in row order. 1 <= k <= n.

    Rows tied at the k-th distance are sorted by label and features, and taken at even spacing. So
    the choice depends on no row order, and keeps the tied rows' share of each label.
    """
    for block, distance in distances(x, query):
        radius = np.partition(distance, k - 1, axis=1)[:, k - 1, None]
        inside = distance <= radius
        for row in np.flatnonzero(inside.sum(1) > k):
            tied = np.flatnonzero(distance[row] == radius[row])
            tied = tied[np.lexsort((*x[tied].T, y[tied]))]
            inside[row, tied] = False
            places = k - inside[row].sum()
            inside[row, tied[(2 * np.arange(places) + 1) * len(tied) // (2 * places)]] = True
        yield block, np.flatnonzero(inside).reshape(-1, k) % len(x)
