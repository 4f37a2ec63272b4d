"""Expectations under a truth, by quadrature: the exact values that simulations are drawn against.

They exist for any truth in one dimension (two, for a tilt), and in any dimension when the features
are Gaussian and P(Y=1 | x) varies along one direction only.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chndtr, logsumexp

from pfnviz.arrays import Floats
from pfnviz.errors import InputError
from pfnviz.truths.base import TruthModel

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)
_GAUSSIAN_REACH = 9.0  # standard deviations


def _gauss(low: float, high: float, breaks: Sequence[float], width: float) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes and weights, on pieces no wider than `width` that straddle no break."""
    edges = np.union1d(np.linspace(low, high, int((high - low) / width) + 2), np.clip(breaks, low, high))
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + _NODES)).ravel(), (half * _WEIGHTS).ravel()


def _piece(truth: TruthModel) -> float:
    """A width over which the truth is smooth enough for one piece."""
    return min(1.0, 4 / (1e-9 + truth.steepness))


def line(truth: TruthModel, breaks: Sequence[float] = (), centre: float = 0.0) -> tuple[Floats, Floats]:
    """Nodes and lengths along one feature, covering its law or a Gaussian moved to `centre`."""
    if truth.features == "bounded":
        return _gauss(-truth.reach, truth.reach, [0, *breaks], _piece(truth))
    return _gauss(centre - _GAUSSIAN_REACH, centre + _GAUSSIAN_REACH, [0, *breaks], _piece(truth))


def measure(truth: TruthModel, breaks: Sequence[float] = ()) -> tuple[Floats, Floats]:
    """For d = 1: nodes [N, 1] and their probabilities [N]. Integrands may jump at `breaks`."""
    nodes, lengths = line(truth, breaks)
    return nodes[:, None], lengths * np.exp(truth.log_density(nodes[:, None]))


def cells(truth: TruthModel, splits: Sequence[float]) -> tuple[Floats, Floats]:
    """For d = 1: the probability of each cell (left, right], and P(Y=1 | cell), which is 1/2 in a null cell."""
    x, mass = measure(truth, splits)
    cell = np.searchsorted(splits, x[:, 0])
    total, ones = (np.bincount(cell, weights, len(splits) + 1).astype(float) for weights in (mass, mass * truth.p1(x)))
    return total, np.divide(ones, total, out=np.full(len(total), 0.5), where=total > 0)


def _direction(truth: TruthModel) -> Floats | None:
    return truth.direction if truth.features == "gaussian" else None


def has_balls(truth: TruthModel) -> bool:
    return truth.d == 1 or _direction(truth) is not None


def ball(truth: TruthModel, centre: Floats, radius: float) -> tuple[float, float]:
    """P(|X - centre| < radius), and P(Y=1) given that; 1/2 if the ball is null. Needs `has_balls`."""
    if truth.d == 1:
        total, rate = cells(truth, [centre[0] - radius, centre[0] + radius])
        return min(1.0, float(total[1])), float(rate[1])
    direction = _direction(truth)
    assert direction is not None
    # Slice the ball across the direction. Each slice's probability is a noncentral chi-square's.
    along = float(centre @ direction)
    reach = np.clip([(end - along) / radius for end in (-_GAUSSIAN_REACH, _GAUSSIAN_REACH, 0)], -1, 1)
    low, high, middle = np.arcsin(reach)
    angle, lengths = _gauss(low, high, [middle], _piece(truth) / max(radius, 1))  # the sine smooths the ends
    t, half_chord = along + radius * np.sin(angle), radius * np.cos(angle)
    slices = chndtr(half_chord**2, truth.d - 1, max(0.0, centre @ centre - along**2))
    mass = lengths * half_chord * np.exp(-(t**2) / 2) / np.sqrt(2 * np.pi) * slices
    total_mass = float(mass.sum())
    return min(1.0, total_mass), float(mass @ truth.p1(t[:, None] * direction) / total_mass) if total_mass else 0.5


@dataclass(frozen=True)
class Tilt:
    """The law g(v) = exp(t'v) p0(v) / normaliser of v = (y, x), for a tilt vector t (Theorem 6.3)."""

    log_normaliser: float
    mean: Floats  # [1 + d], the label first
    spread: float  # the root of the features' mean variance


def tilt(truth: TruthModel, vector: Floats) -> Tilt:
    a, b = vector[0], vector[1:]
    x: Floats
    if (direction := _direction(truth)) is not None:
        # Tilting N(0, I) by b moves it to N(b, I). The label then reweights it along the direction alone.
        along = float(b @ direction)
        t, lengths = line(truth, centre=along)
        x, free = b + (t - along)[:, None] * direction, truth.d - 1
        log_mass = np.log(lengths) + (b @ b - (t - along) ** 2 - np.log(2 * np.pi)) / 2
    elif truth.d <= 2:
        axes = [line(truth, centre=shift) for shift in b]
        x = np.stack(np.meshgrid(*(nodes for nodes, _ in axes)), axis=-1).reshape(-1, truth.d)
        volumes = np.prod(np.meshgrid(*(lengths for _, lengths in axes)), axis=0).ravel()
        log_mass, free = np.log(volumes) + truth.log_density(x) + x @ b, 0
    else:
        raise InputError("Above d = 2, the tilt is known only for Gaussian features with a sine, linear or step truth.")
    p1 = truth.p1(x)
    with np.errstate(divide="ignore"):
        joint = log_mass + np.stack([np.log1p(-p1), a + np.log(p1)])  # [label, node]
    log_normaliser = logsumexp(joint)
    weights = np.exp(joint - log_normaliser)
    mean = weights.sum(0) @ x
    variance = weights.sum(0) @ ((x - mean) ** 2).sum(1) + free
    return Tilt(float(log_normaliser), np.r_[weights[1].sum(), mean], float(np.sqrt(variance / truth.d)))


def effective_share(truth: TruthModel, vector: Floats) -> float:
    """The limit of (effective sample size) / n, for softmax weights with this tilt vector."""
    return float(np.exp(2 * tilt(truth, vector).log_normaliser - tilt(truth, 2 * vector).log_normaliser))
