"""Expectations under a truth, by quadrature: the exact values that simulations are drawn against.

They exist for any truth in one dimension (two, for a tilt), and in any dimension when the features
are Gaussian and P(Y=1 | x) varies along one direction only.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import null_space
from scipy.special import chndtr, logsumexp, roots_genlaguerre

from pfnviz.arrays import Floats, mesh
from pfnviz.errors import InputError
from pfnviz.truths.base import TruthModel

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)  # of one piece, on [-1, 1]
_GAUSSIAN_REACH = 9.0  # standard deviations
_RADIANS_PER_PIECE = 4
_DISTANCE_NODES = 8
_NEGLIGIBLE_MASS = 1e-9
_NULL_RATE = 0.5  # P(Y=1) in a region of probability zero, as a window or a tree predicts when it is empty


def _gauss_legendre(low: float, high: float, breaks: Sequence[float], width: float) -> tuple[Floats, Floats]:
    """Return nodes [N] and their lengths [N], on pieces that are no wider than `width` and straddle no break."""
    even_edges = np.linspace(low, high, int((high - low) / width) + 2)
    edges = np.union1d(even_edges, np.clip(breaks, low, high))
    half_widths = np.diff(edges)[:, None] / 2
    nodes = edges[:-1, None] + half_widths * (1 + _NODES)
    lengths = half_widths * _WEIGHTS
    return nodes.ravel(), lengths.ravel()


def _piece_width(truth: TruthModel) -> float:
    """Return a width over which the truth is smooth enough for one piece."""
    steepness = 1e-9 + truth.steepness  # A step truth has steepness zero.
    return min(1.0, _RADIANS_PER_PIECE / steepness)


def _gaussian_direction(truth: TruthModel) -> Floats | None:
    """Return the one direction [d] that matters, if there is one and the features are Gaussian."""
    return truth.direction if truth.features == "gaussian" else None


def line(truth: TruthModel, breaks: Sequence[float] = (), centre: float = 0.0) -> tuple[Floats, Floats]:
    """Return nodes [N] and lengths [N] that cover one feature's range. A Gaussian feature's mean is `centre`."""
    all_breaks = [0, *breaks]  # The step and xor truths jump at zero.
    width = _piece_width(truth)
    if truth.features == "bounded":
        return _gauss_legendre(-truth.reach, truth.reach, all_breaks, width)
    return _gauss_legendre(centre - _GAUSSIAN_REACH, centre + _GAUSSIAN_REACH, all_breaks, width)


def measure(truth: TruthModel, breaks: Sequence[float] = ()) -> tuple[Floats, Floats]:
    """For d = 1, return nodes x [N, 1] and probabilities `mass` [N], such that E h(X) = mass @ h(x).

    The integrand h may jump at `breaks`.
    """
    nodes, lengths = line(truth, breaks)
    x = nodes[:, None]
    return x, lengths * np.exp(truth.log_density(x))


def cells(truth: TruthModel, splits: Sequence[float]) -> tuple[Floats, Floats]:
    """For d = 1, return P(cell) and P(Y=1 | cell) for the len(splits) + 1 cells (left, right].

    The second is the limit of a tree with these splits (section 6.2). It is 1/2 in a cell of probability zero.
    """
    x, mass = measure(truth, splits)
    cell = np.searchsorted(splits, x[:, 0])
    cell_count = len(splits) + 1
    cell_mass = np.bincount(cell, mass, cell_count).astype(float)
    mass_of_ones = np.bincount(cell, mass * truth.p1(x), cell_count).astype(float)
    rates = np.divide(mass_of_ones, cell_mass, out=np.full(cell_count, _NULL_RATE), where=cell_mass > 0)
    return cell_mass, rates


def has_balls(truth: TruthModel) -> bool:
    """Return whether `ball` can be computed for this truth."""
    return truth.d == 1 or _gaussian_direction(truth) is not None


def ball(truth: TruthModel, centre: Floats, radius: float) -> tuple[float, float]:
    """Return P(ball) and P(Y=1 | ball) for the ball |X - centre| < radius, where `centre` is [d].

    The second is the limit of a window smoother (section 6.1). It is 1/2 in a ball of probability zero.
    The truth must pass `has_balls`.
    """
    if truth.d == 1:
        cell_mass, rates = cells(truth, [centre[0] - radius, centre[0] + radius])
        return min(1.0, float(cell_mass[1])), float(rates[1])

    x, mass = _slices_of_ball(truth, centre, radius)
    ball_mass = float(mass.sum())
    if ball_mass == 0:
        return ball_mass, _NULL_RATE
    rate = float(mass @ truth.p1(x) / ball_mass)
    return min(1.0, ball_mass), rate


def centres_of_balls(truth: TruthModel, radius: float) -> tuple[Floats, Floats]:
    """Return nodes x [N, d] and probabilities `mass` [N], such that E h(X) = mass @ h(x) if h depends on `ball`.

    Above one dimension, such an h depends only on the position along the truth's direction, which is normal, and on
    the squared distance from that axis, which is chi-square with d - 1 degrees of freedom.
    """
    breaks = [-radius, radius]  # here the edge of a ball meets a jump at zero
    if truth.d == 1:
        x, mass = measure(truth, breaks)
    else:
        direction = _gaussian_direction(truth)
        assert direction is not None
        across = null_space(direction[None])[:, 0]
        positions, lengths = line(truth, breaks)
        half_squares, weights = roots_genlaguerre(_DISTANCE_NODES, (truth.d - 3) / 2)
        offsets = np.sqrt(2 * half_squares)[:, None] * across  # [distances, d]
        x = (positions[:, None, None] * direction + offsets).reshape(-1, truth.d)
        mass_along = lengths * np.exp(-(positions**2) / 2) / np.sqrt(2 * np.pi)
        mass = np.outer(mass_along, weights / weights.sum()).ravel()
    matters = mass > _NEGLIGIBLE_MASS
    return x[matters], mass[matters]


def _slices_of_ball(truth: TruthModel, centre: Floats, radius: float) -> tuple[Floats, Floats]:
    """Cut the ball across the truth's direction. Return a point [N, d] level with each slice, and its mass [N].

    P(Y=1 | x) is constant on a slice. A slice is a ball in the other d - 1 Gaussian coordinates, so its
    probability is that of a noncentral chi-square.
    """
    direction = _gaussian_direction(truth)
    assert direction is not None
    centre_along = float(centre @ direction)

    def angle_at(position: float) -> float:
        return np.arcsin(np.clip((position - centre_along) / radius, -1, 1))

    # A slice lies at centre_along + radius sin(angle). As a function of the angle, the integrand has smooth ends.
    width = _piece_width(truth) / max(radius, 1)
    angles, lengths = _gauss_legendre(angle_at(-_GAUSSIAN_REACH), angle_at(_GAUSSIAN_REACH), [angle_at(0)], width)
    positions = centre_along + radius * np.sin(angles)
    slice_radii = radius * np.cos(angles)  # These are also the derivatives of the positions.

    noncentrality = max(0.0, centre @ centre - centre_along**2)
    within_slice = chndtr(slice_radii**2, truth.d - 1, noncentrality)
    mass = lengths * slice_radii * np.exp(-(positions**2) / 2) / np.sqrt(2 * np.pi) * within_slice
    return positions[:, None] * direction, mass


@dataclass(frozen=True)
class Tilt:
    """The law g(v) = exp(t'v) p0(v) / normaliser of v = (y, x), for a tilt vector t (Theorem 6.3).

    It is the law that an attention head averages over as n grows.
    """

    log_normaliser: float
    mean: Floats  # [1 + d], the label first
    spread: float  # the root of the features' mean variance


@dataclass(frozen=True)
class _TiltedFeatures:
    """Quadrature nodes for the measure exp(b'x) p0(x) dx, where b is the features' part of a tilt vector."""

    x: Floats  # [N, d]
    log_mass: Floats  # [N]
    variance_left_out: int  # the total variance in the directions along which the nodes do not spread


def tilt(truth: TruthModel, vector: Floats) -> Tilt:
    """Return the truth tilted by `vector` [1 + d], whose first entry multiplies the label."""
    features = _tilt_features(truth, vector[1:])
    p1 = truth.p1(features.x)
    with np.errstate(divide="ignore"):  # p1 may be 0 or 1.
        log_label_weights = np.stack([np.log1p(-p1), vector[0] + np.log(p1)])
    log_joint = features.log_mass + log_label_weights  # [label, node]
    log_normaliser = logsumexp(log_joint)
    joint = np.exp(log_joint - log_normaliser)

    node_weights = joint.sum(0)
    label_mean = joint[1].sum()
    feature_mean = node_weights @ features.x
    squared_distances = ((features.x - feature_mean) ** 2).sum(1)
    total_variance = node_weights @ squared_distances + features.variance_left_out
    return Tilt(
        log_normaliser=float(log_normaliser),
        mean=np.r_[label_mean, feature_mean],
        spread=float(np.sqrt(total_variance / truth.d)),
    )


def _tilt_features(truth: TruthModel, b: Floats) -> _TiltedFeatures:
    direction = _gaussian_direction(truth)
    if direction is not None:
        return _tilt_on_a_line(truth, b, direction)
    if truth.d <= 2:
        return _tilt_on_a_grid(truth, b)
    raise InputError("Above d = 2, the tilt is known only for Gaussian features with a sine, linear or step truth.")


def _tilt_on_a_line(truth: TruthModel, b: Floats, direction: Floats) -> _TiltedFeatures:
    """Tilting N(0, I) by b moves it to N(b, I). The label then reweights it along the direction alone."""
    b_along = float(b @ direction)
    positions, lengths = line(truth, centre=b_along)
    offsets = positions - b_along
    x = b + offsets[:, None] * direction
    log_mass = np.log(lengths) + (b @ b - offsets**2 - np.log(2 * np.pi)) / 2
    return _TiltedFeatures(x, log_mass, variance_left_out=truth.d - 1)


def _tilt_on_a_grid(truth: TruthModel, b: Floats) -> _TiltedFeatures:
    """Take the product of one line of nodes for each feature."""
    lines = [line(truth, centre=shift) for shift in b]
    node_axes = [nodes for nodes, _ in lines]
    length_axes = [lengths for _, lengths in lines]
    x = mesh(node_axes)
    volumes = np.prod(np.meshgrid(*length_axes), axis=0).ravel()
    log_mass = np.log(volumes) + truth.log_density(x) + x @ b
    return _TiltedFeatures(x, log_mass, variance_left_out=0)


def effective_share(truth: TruthModel, vector: Floats) -> float:
    """Return the limit of (effective sample size) / n, for softmax weights a_j with the tilt vector t [1 + d].

    1 / (n Σ_j a_j²)  →  (E exp(t'V))² / E exp(2 t'V)
    """
    log_first_moment = tilt(truth, vector).log_normaliser
    log_second_moment = tilt(truth, 2 * vector).log_normaliser
    return float(np.exp(2 * log_first_moment - log_second_moment))
