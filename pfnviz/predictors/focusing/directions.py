"""The directions along which a predictor's answer varies, from the average gradient outer product."""

from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.engine.cancel import blocks
from pfnviz.predictors.base import Calls, Context, Predictor
from pfnviz.predictors.focusing.blockwise import block_calls, keep_blocks
from pfnviz.predictors.keeping import Allowance

_PROBES = 64  # the rows at which the gradient is taken
_STEP = 0.25  # of the central differences, in standard deviations
_BLOCK_ROWS = 1000
_BLOCK_ENTRIES = 2_000_000
_LEAST_VARIANCE = 1e-8  # a combination of standardized features with less variance counts as constant
_LEAST_EIGENVALUE = 1e-16  # with none above this, the prediction is flat up to rounding


@dataclass(frozen=True)
class Directions:
    """r linear combinations of the d features, from the strongest to the weakest.

    On the rows that they were learned from, they have mean 0 and variance 1 and are uncorrelated.
    """

    mean: Floats  # [d]
    vectors: Floats  # [d, r]; combination j of x is (x - mean) @ vectors[:, j]
    strengths: Floats  # [r]; each eigenvalue as a share of the largest

    def __len__(self) -> int:
        return len(self.strengths)

    def stronger_than(self, share: float) -> "Directions":
        """Those directions whose strength exceeds `share`."""
        kept = self.strengths > share
        return Directions(self.mean, self.vectors[:, kept], self.strengths[kept])

    def coordinates(self, x: Floats) -> Floats:
        """The combinations [..., r] at x [..., d], each scaled by the root of its strength."""
        return (x - self.mean) @ (self.vectors * np.sqrt(self.strengths))


def learn_directions(base: Predictor, data: Context) -> Directions:
    """The eigenvectors of M = mean over rows and classes y of ∇q(y | x, D) ∇q(y | x, D)'.

    The gradient is taken in whitened features, at the first rows of `data`, which is in random order.
    There are no directions if the features are constant or the prediction is flat.
    """
    x = data.x[0]
    whiten, colour = _whitening(x)
    gradients = _gradients(base, data, _STEP * colour) / _STEP  # [probes, d, classes]
    outer_product = np.einsum("pic,pjc->ij", gradients, gradients) / len(gradients)
    eigenvalues, eigenvectors = np.linalg.eigh(outer_product)
    order = np.flatnonzero(eigenvalues > _LEAST_EIGENVALUE)[::-1]
    vectors = whiten @ _with_fixed_signs(eigenvectors[:, order])
    return Directions(x.mean(0), vectors, eigenvalues[order] / eigenvalues[-1])


def direction_calls(n: int, d: int) -> Calls:
    """What `learn_directions` asks of its base."""
    return block_calls(n, 2 * d * min(n, _PROBES), _BLOCK_ROWS)


def _whitening(x: Floats) -> tuple[Floats, Floats]:
    """Two matrices [d, d]. Rows x [n, d] times the first have covariance I, and the second undoes the first.

    Both leave out the combinations of features that are constant.
    """
    varies = np.ptp(x, axis=0) > 0
    spread = np.where(varies, x.std(0), 1.0)
    standardized = varies * (x - x.mean(0)) / spread
    variances, axes = np.linalg.eigh(standardized.T @ standardized / len(x))
    kept = variances > _LEAST_VARIANCE
    axes = axes[:, kept] * varies[:, None]
    roots = np.sqrt(variances[kept])
    whiten = (axes / roots) @ axes.T / spread[:, None]
    colour = (axes * roots) @ axes.T * spread
    return whiten, colour


def _gradients(base: Predictor, data: Context, steps: Floats) -> Floats:
    """(q(x + step) - q(x - step)) / 2 as [probes, d, classes], for each of the `steps` [d, d]."""
    probes = data.x[0, :_PROBES]
    differences = np.empty((len(probes), data.d, data.classes))
    batches = list(blocks(len(probes), 2 * data.d**2, _BLOCK_ENTRIES))
    average = keep_blocks(base, data, _BLOCK_ROWS, Allowance() if len(batches) > 1 else Allowance(0))
    for block in batches:
        points = probes[block, None] + np.stack([steps, -steps])[:, None]  # [2, block, d, d]
        answers = average(points.reshape(1, -1, data.d))
        ahead, behind = answers.reshape(2, -1, data.d, data.classes)
        differences[block] = (ahead - behind) / 2
    return differences


def _with_fixed_signs(vectors: Floats) -> Floats:
    """The columns of `vectors`, each with its largest entry positive. A solver may return either sign."""
    largest = np.abs(vectors).argmax(axis=0)
    return vectors * np.sign(vectors[largest, np.arange(vectors.shape[1])])
