"""Points at which pictures are drawn, in one or two dimensions."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pfnviz.arrays import Floats, mesh
from pfnviz.truths.base import TruthModel
from pfnviz.truths.named import Sine

GAUSSIAN_LINE = Sine(d=1)  # stands for one N(0, 1) feature where there is no truth
_GRID_POINTS = {1: 161, 2: 33}  # along each axis, by dimension


def grid_axis(truth: TruthModel) -> Floats:
    """The grid's coordinates along one axis. They span where the features mostly lie."""
    return np.linspace(-truth.reach, truth.reach, _GRID_POINTS[truth.d])


def grid(truth: TruthModel = GAUSSIAN_LINE) -> Floats:
    """The grid as [points, d], with the first feature changing fastest."""
    return mesh([grid_axis(truth)] * truth.d)


def square_grid(truth: TruthModel, side: int) -> Floats:
    """The points [side², 2] of a map, with the first feature changing fastest."""
    axis = np.linspace(-truth.reach, truth.reach, side)
    return mesh([axis, axis])


def quantiles(truth: TruthModel, count: int = 100) -> Floats:
    """For d = 1: [count, 1] points that each stand for an equal share of the feature's law."""
    shares = (np.arange(count)[:, None] + 0.5) / count
    points = (2 * shares - 1) * truth.reach if truth.features == "bounded" else ndtri(shares)
    return points.round(8)  # they enter store keys, which must not depend on a platform's last digit


def feature_frame(x: Floats) -> pd.DataFrame:
    """Points [m, d] as a table with the columns x1, ..., xd."""
    return pd.DataFrame(x, columns=[f"x{column + 1}" for column in range(x.shape[1])])
