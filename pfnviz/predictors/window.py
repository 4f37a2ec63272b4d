"""The window smoother of section 6.1."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pfnviz.arrays import Floats, Integers
from pfnviz.errors import one_of, real_number
from pfnviz.predictors.base import Context, InputLimits, frequencies
from pfnviz.predictors.counting import Counting, RoughSquares, count_bits, rounding_bound
from pfnviz.predictors.distance import distances

SCALINGS = {"fixed": 0, "growing": 1, "shrinking": -1}  # the sign of the exponent in a_n


@dataclass(frozen=True)
class Window(Counting):
    """The label frequencies among the rows in a window around the query (section 6.1).

        q(y | x, D) = (#{i: |X_i - x| < r, Y_i = y} + c) / (#{i: |X_i - x| < r} + classes * c)

    Here c is the `pseudo_count`, and the radius r is a_n * `bandwidth`. The factor a_n is 1 if `scaling` is
    fixed, n^(-1/(4+d)) if it is shrinking, and n^(1/(4+d)) if it is growing. An empty window gives every
    class the same probability. It takes any d and any number of classes.

    For a real response it gives the mean in the window, which gets c further rows that have the mean of all rows.
    An empty window gives that mean too, so the answer follows any change in the units of Y.
    """

    bandwidth: float = 1.0
    pseudo_count: float = 0.0
    scaling: str = "fixed"

    stored_name = "predictors.window.Window"

    def __post_init__(self) -> None:
        real_number("bandwidth", self.bandwidth, 0, strict=True)
        real_number("pseudo_count", self.pseudo_count, 0, 1e9)
        one_of("scaling", self.scaling, SCALINGS)

    @property
    def title(self) -> str:
        kind = "Window" if self.scaling == "fixed" else f"{self.scaling.capitalize()} window"
        title = f"{kind} {self.bandwidth:g}"
        if self.pseudo_count:
            title += f", pseudo-count {self.pseudo_count:g}"
        return title

    @property
    def phrase(self) -> str:
        if self.scaling == "fixed":
            phrase = f"a window of radius {self.bandwidth:g}"
        else:
            phrase = f"a {self.scaling} window with the factor {self.bandwidth:g}"
        if self.pseudo_count:
            phrase += f" {'with' if self.scaling == 'fixed' else 'and'} pseudo-count {self.pseudo_count:g}"
        return phrase

    @property
    def limits(self) -> InputLimits:
        return InputLimits(takes_real=True)

    def radius(self, n: int, d: int) -> float:
        """The window's radius a_n * `bandwidth`, for n rows."""
        exponent = SCALINGS[self.scaling] / (4 + d)
        return self.bandwidth * max(n, 1) ** exponent

    def neighbourhood(self, x: Floats, y: Integers, query: Floats) -> Integers:
        return np.flatnonzero(np.linalg.norm(x - query, axis=1) < self.radius(*x.shape))

    def predict(self, context: Context, query: Floats) -> Floats:
        if not context.is_real:
            return frequencies(self._sums(context, query, context.one_hot()), self.pseudo_count)
        overall = context.y.sum(axis=1, keepdims=True) / max(context.n, 1)  # [B, 1]
        terms = np.stack([context.y - overall, np.ones_like(context.y)], axis=-1)
        excess, rows = np.moveaxis(self._sums(context, query, terms), -1, 0)  # each [B, m]
        weight = rows + self.pseudo_count
        return (overall + excess / np.where(weight > 0, weight, 1))[..., None]

    def _sums(self, context: Context, query: Floats, terms: Floats) -> Floats:
        """The sums [B, m, k] of the rows' `terms` [B, n, k] within each query's window."""
        radius = self.radius(context.n, context.d)
        sums = np.zeros((*query.shape[:2], terms.shape[-1]))
        for index, own_terms in enumerate(terms):
            for block, distance in distances(context.x[index], query[index]):
                sums[index, block] = (distance < radius) @ own_terms
        return sums

    def count(self, context: Context, points: Floats, sizes: Sequence[int], squares: RoughSquares) -> Floats:
        labels = np.arange(2)[:, None, None]
        counts = []  # for each size, [2, B, m]
        for radius, group in groupby(sizes, lambda n: self.radius(n, context.d)):
            sizes_with_radius = list(group)
            inside = _inside(context.x, points, squares[..., : sizes_with_radius[-1]], np.float64(radius))
            packed = np.packbits(inside, axis=-1)
            for n in sizes_with_radius:
                has_label = np.packbits(context.y[:, :n] == labels, axis=-1)[:, :, None]  # [2, B, 1, bytes]
                counts.append(count_bits(packed[..., : has_label.shape[-1]] & has_label))
        labels_last = np.moveaxis(np.array(counts, float), 1, -1)  # [sizes, B, m, 2]
        return frequencies(labels_last, self.pseudo_count)[..., 1]


def _inside(x: Floats, points: Floats, squares: RoughSquares, radius: np.float64) -> NDArray[np.bool_]:
    """Whether each row lies in each point's window, [B, m, n]. Rows near the edge are measured again exactly."""
    margin = rounding_bound(points, radius**2)[:, None]
    inside = squares < (radius**2 - margin).astype(np.float32)
    outside = squares > (radius**2 + margin).astype(np.float32)
    neither = np.flatnonzero(inside == outside)
    dataset, point, row = np.unravel_index(neither, inside.shape)
    inside[dataset, point, row] = np.linalg.norm(x[dataset, row] - points[point], axis=-1) < radius
    return inside
