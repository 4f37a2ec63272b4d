"""The ratio E f² / E f, which is bounded in a family of relatively finite variance (the post's Definition 4).

The ratio can blow up only towards the optimal set or the box's edge. So it is probed ever closer to both,
and its largest value is compared with the largest value elsewhere.
"""

from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Floats, mesh
from pfnviz.bayes.family import Family
from pfnviz.bayes.landscape import Landscape

_CLOSE = 1e-4  # where "close to the optimal set" and "close to the edge" begin, in relative terms
_ANCHORS = 3  # this many optimal points are approached
_DISTANCES = np.geomspace(0.3, 1e-7, 27)  # from such a point, as shares of the box
_EDGE_DISTANCES = np.geomspace(_CLOSE, 1e-12, 5)


@dataclass(frozen=True)
class VarianceRatio:
    """The moments of f at many parameters, of which the family's grid comes first. The arrays are [points]."""

    excess: Floats  # K(w) = E f
    mean_square: Floats  # E f²
    ratio: Floats  # E f² / max(E f, floor)
    floor: float  # an excess below this is lost in rounding
    growth: float  # the largest ratio, divided by the largest that is not close to the optimal set or the edge


def probe_variance_ratio(landscape: Landscape) -> VarianceRatio:
    family = landscape.family
    shares = np.concatenate([_towards_optimal_set(landscape), _towards_edge(family)])
    points = np.concatenate([landscape.search.points, family.from_unit_cube(shares)])
    excess, mean_square = landscape.ratio_moments(points)
    floor = 100 * landscape.rounding
    ratio = mean_square / np.maximum(excess, floor)

    median_excess = np.median(excess[: len(family.grid)])
    far_from_optimum = excess > _CLOSE * median_excess + floor
    far_from_edge = family.edge_distance(points) > _CLOSE / 2
    growth = _growth(ratio, ratio[far_from_optimum & far_from_edge])
    return VarianceRatio(excess, mean_square, ratio, floor, growth)


def _towards_optimal_set(landscape: Landscape) -> Floats:
    """Points of the unit cube on rays that lead to a few optimal parameters, as [points, p]."""
    dimension = landscape.family.parameter_count
    chosen = np.linspace(0, len(landscape.optimal) - 1, _ANCHORS).astype(int)
    anchors = landscape.family.to_unit_cube(landscape.optimal[chosen])
    directions = mesh([np.linspace(-1, 1, 2 * dimension + 1)] * dimension)
    offsets = (_DISTANCES[:, None, None] * directions).reshape(-1, dimension)
    return (anchors[:, None] + offsets).reshape(-1, dimension)


def _towards_edge(family: Family) -> Floats:
    """A grid on the unit cube that crowds towards its edges, as [points, p]."""
    axis = np.concatenate([_EDGE_DISTANCES, np.linspace(0.1, 0.9, 5), 1 - _EDGE_DISTANCES])
    return mesh([axis] * family.parameter_count)


def _growth(ratios: Floats, far_ratios: Floats) -> float:
    if len(far_ratios):
        return ratios.max() / far_ratios.max()
    # Every parameter is optimal, so the ratio is E f² over the floor. It is large unless all densities are the same.
    return np.inf if ratios.max() > 1 else 1.0
