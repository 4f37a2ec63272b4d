"""Predictors that count labels in a ball around the query, at all sizes of a ladder at once.

The sizes share one float32 matrix product for their squared distances. Whatever its rounding could
decide is computed again in float64, so the answers are those of `predict`.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import blocks
from pfnviz.predictors.base import Context, Predictor

Rough = NDArray[np.float32]
_BLOCK_ENTRIES = 500_000
_LARGEST = 1e15  # of a feature whose squares float32 can add up


class Counting(Predictor):
    @abstractmethod
    def count(self, context: Context, points: Floats, sizes: Sequence[int], squares: Rough) -> Floats:
        """`p1_by_size`, given the rough squared distances [B, m, n]. NaN where they leave a doubt."""

    def p1_by_size(self, context: Context, points: Floats, sizes: Sequence[int]) -> Floats:
        """P(Y=1) [sizes, B, m], from the first n rows for each n of `sizes`. Those rise from at least 1."""
        p1 = np.full((len(sizes), len(context.x), len(points)), np.nan)
        for sets in blocks(len(context.x), len(points) * context.n, _BLOCK_ENTRIES):
            part = _pick(context, sets)
            if np.abs(part.x).max() >= _LARGEST:
                continue
            for near in blocks(len(points), context.n, _BLOCK_ENTRIES):
                if np.abs(points[near]).max() < _LARGEST:
                    p1[:, sets, near] = self.count(part, points[near], sizes, _squares(part.x, points[near]))
        for size, index in np.argwhere(np.isnan(p1).any(-1)):
            doubtful, rows = np.isnan(p1[size, index]), _pick(context, slice(index, index + 1)).cut(slice(sizes[size]))
            p1[size, index, doubtful] = self.p1(rows, points[doubtful])[0]
        return p1


def _pick(context: Context, sets: slice) -> Context:
    return replace(context, x=context.x[sets], y=context.y[sets], seeds=context.seeds[sets])


def _squares(x: Floats, points: Floats) -> Rough:
    count, n, d = x.shape
    rows = np.ones((count, d + 2, n), np.float32)
    rows[:, :d], rows[:, d] = x.mT, np.einsum("bnd,bnd->bn", x, x)
    return np.column_stack([-2 * points, np.ones(len(points)), (points**2).sum(1)]).astype(np.float32) @ rows


def slack(points: Floats, square: Floats | float) -> Floats:
    """A bound [..., m] on the rounding of a squared distance near `square`: its terms sum to at most reach²."""
    reach = 2 * np.sqrt((points**2).sum(1)) + np.sqrt(np.abs(square))
    return (points.shape[1] + 6) * 2.0**-24 * reach**2 + 1e-30


def how_many(chosen: NDArray[np.uint8]) -> Integers:
    """The count of set bits along the last axis, for what `np.packbits` made."""
    return np.bitwise_count(chosen).sum(-1, dtype=np.int32)
