"""What the one-layer network predicts from infinitely many rows, plain and localized (sections 6.3 and 6.4)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.networks.one_layer import OneLayer, with_label
from pfnviz.predictors.attention import Attention
from pfnviz.truths import integrals
from pfnviz.truths.base import TruthModel

_LINE_INTEGRAL_SECONDS = 5e-4  # a rough time to find one tilted law
_PLANE_INTEGRAL_SECONDS = 5e-3  # the same with two features


def limit(layer: OneLayer, truth: TruthModel, points: Floats) -> Floats:
    """Theorem 6.3's limit of P(Y=1) at `points` [m, d], as [m].

    It is the network's output, with each head's weighted mean of the rows V replaced by E_g[V], the mean under
    the head's tilted law g(V) = exp(t'V) p0(V) / E exp(t'V).
    """
    queries = with_label(points)
    means = []  # [heads, m, 1 + d]
    for vectors in layer.tilts(queries):
        means.append([integrals.tilt(truth, vector).mean for vector in vectors])
    return layer.output(queries, np.array(means))[:, 1]


def localized_limit(layer: OneLayer, truth: TruthModel, points: Floats) -> Floats:
    """The limit [m] when the network sees only the rows in a shrinking neighbourhood of each of `points` [m, d].

    All those rows sit at the point x, with a share p = p0(1 | x) of ones, so a head can tilt their labels alone.
    If a is the label's entry of its tilt vector, the head sees the share p exp(a) / (p exp(a) + 1 - p).
    """
    queries = with_label(points)
    p1 = truth.p1(points)
    label_tilts = layer.tilts(queries)[..., 0]  # [heads, m]
    weight_of_ones = p1 * np.exp(label_tilts)
    share_of_ones = weight_of_ones / (weight_of_ones + 1 - p1)
    features = np.broadcast_to(points, (*share_of_ones.shape, truth.d))  # [heads, m, d]
    means = with_label(features, share_of_ones)
    return layer.output(queries, means)[:, 1]


@dataclass(frozen=True)
class LimitingOutput:
    """For point i, the arrays `limit` and `localized` hold the two limits of P(Y=1). No data set is drawn."""

    network: Attention
    truth: TruthModel
    points: Floats  # [m, d]

    stored_name = "studies.attention_limit.Limits"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        layer = self.network.network(self.truth.d)
        points = self.points[indices]
        return {"limit": limit(layer, self.truth, points), "localized": localized_limit(layer, self.truth, points)}

    def seconds(self, count: int) -> float:
        one_integral = _PLANE_INTEGRAL_SECONDS if self.truth.d == 2 else _LINE_INTEGRAL_SECONDS
        return count * self.network.heads * one_integral
