"""The functions of x from which a correction is built. They come in groups, and each group gets its own prior."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from pfnviz.arrays import Floats
from pfnviz.predictors.focusing.directions import Directions

REFERENCE_ROWS = 4000  # the n at which the constants hold. With more rows, the bumps get narrower.
_LANDMARKS = 200
_MANY_ROWS = 16_000
# A width is a share of the root mean squared distance between two rows.
_WIDTHS_IN_DIRECTIONS = (0.6, 0.3)
_WIDTHS_IN_FEATURES = (0.5,)
_LEAST_EIGENVALUE = 1e-4  # as a share of the largest; weaker combinations of bumps are left out
_STEPS = 6  # for each feature, unless that makes more than the next
_MOST_STEPS = 300
_STEEPNESS = 3  # of a step, per standard deviation
_REACH = 8  # standard deviations, beyond which a feature is clipped


@dataclass(frozen=True)
class Bumps:
    """Nyström features: standard normal coefficients on them give about a Gaussian process with the kernel

    k(z, z') = exp(-|z - z'|² / (2 width²))
    """

    landmarks: Floats  # [L, r]
    width: float
    whitening: Floats  # [L, p]; the inverse root of the landmarks' kernel matrix

    @classmethod
    def at(cls, landmarks: Floats, width: float) -> Self:
        eigenvalues, eigenvectors = np.linalg.eigh(_kernel(landmarks, landmarks, width))
        kept = eigenvalues > _LEAST_EIGENVALUE * eigenvalues[-1]
        return cls(landmarks, width, eigenvectors[:, kept] / np.sqrt(eigenvalues[kept]))

    def __call__(self, z: Floats) -> Floats:
        """The features [m, p] at z [m, r]."""
        return _kernel(z, self.landmarks, self.width) @ self.whitening


@dataclass(frozen=True)
class Basis:
    """Lines and smooth steps in single features, bumps in all features, and bumps in the `directions`."""

    mean: Floats  # [d]
    spread: Floats  # [d]; infinite for a constant feature
    cuts: Floats  # [steps, d]; where the steps rise, in standardized features
    step_means: Floats  # [steps, d]
    directions: Directions
    bumps_in_features: tuple[Bumps, ...]
    bumps_in_directions: tuple[Bumps, ...]

    @classmethod
    def of(cls, x: Floats, directions: Directions) -> Self:
        """The basis for the rows x [n, d], which are in random order. The first of them become the landmarks."""
        mean = x.mean(axis=0)
        spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
        standardized = ((x - mean) / spread).clip(-_REACH, _REACH)
        steps = _step_count(x.shape[1])
        cuts = np.quantile(standardized, (np.arange(steps) + 0.5) / steps, axis=0)
        step_means = np.stack([smooth_step(standardized, cut).mean(axis=0) for cut in cuts])
        in_features = _bumps(standardized, _WIDTHS_IN_FEATURES)
        in_directions = _bumps(directions.coordinates(x), _WIDTHS_IN_DIRECTIONS)
        return cls(mean, spread, cuts, step_means, directions, in_features, in_directions)

    def groups(self, x: Floats) -> list[Floats]:
        """Each group's functions [m, p] at x [m, d]. Their squares add up to about 1 or less in each group."""
        standardized = ((x - self.mean) / self.spread).clip(-_REACH, _REACH)
        steps = smooth_step(standardized[:, None], self.cuts) - self.step_means  # [m, steps, d]
        coordinates = self.directions.coordinates(x)
        return [
            standardized / np.sqrt(len(self.mean)),
            steps.reshape(len(x), self.cuts.size) / np.sqrt(self.cuts.size),
            *(bumps(standardized) for bumps in self.bumps_in_features),
            *(bumps(coordinates) for bumps in self.bumps_in_directions),
        ]


def smooth_step(values: Floats, cut: Floats) -> Floats:
    """A curve that rises from -1 to 1 as the `values` pass the `cut`."""
    return np.tanh(_STEEPNESS * (values - cut))


def landmark_count(n: int) -> int:
    """The number of bumps of each width. It grows like √n, and then slowly, as the time grows with its square."""
    at_first = _LANDMARKS * np.sqrt(min(n, _MANY_ROWS) / REFERENCE_ROWS)
    return round(at_first * max(1, n / _MANY_ROWS) ** (1 / 8))


def most_functions(n: int, d: int) -> int:
    """The most functions that the basis can have, for n rows of d features."""
    widths = len(_WIDTHS_IN_FEATURES) + len(_WIDTHS_IN_DIRECTIONS)
    return d * (1 + _step_count(d)) + widths * landmark_count(n)


def _step_count(d: int) -> int:
    return max(1, min(_STEPS, _MOST_STEPS // d))


def _bumps(z: Floats, widths: tuple[float, ...]) -> tuple[Bumps, ...]:
    """Bumps of these relative `widths` for the rows z [n, r]. There are none if the rows are all alike."""
    typical_distance = np.sqrt(2 * z.var(axis=0).sum())
    if typical_distance == 0:
        return ()
    narrowing = min(1, REFERENCE_ROWS / len(z)) ** (1 / 8)
    landmarks = z[: landmark_count(len(z))].copy()
    return tuple(Bumps.at(landmarks, float(width * narrowing * typical_distance)) for width in widths)


def _kernel(z: Floats, landmarks: Floats, width: float) -> Floats:
    return np.exp(cdist(z, landmarks, "sqeuclidean") / (-2 * width**2))
