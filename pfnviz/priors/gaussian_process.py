"""A Gaussian process: through the probit link for labels, and with normal noise for real responses."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr

from pfnviz.arrays import Floats, Responses
from pfnviz.engine.keys import ADDED
from pfnviz.errors import real_number
from pfnviz.priors.base import Draw, Posterior, TractablePrior
from pfnviz.priors.expectation_propagation import fit_probit
from pfnviz.stats.normal import Normal

_KERNEL_REACH = 5  # The kernel and its spectrum are negligible beyond this many standard deviations.
_PERIOD = 12.0  # The series repeats after this plus the kernel's reach, so no two rows see the kernel wrap around.


@dataclass(frozen=True, kw_only=True)
class GaussianProcess(TractablePrior):
    """A prior (section 2.1) of smooth functions. The features are N(0, I), and f is a Gaussian process:

        P(Y=1 | x) = Phi(f(x)),    E f(x) = 0,    Cov(f(x), f(x')) = scale² exp(-|x - x'|² / (2 length²))

    With `noise`, the response is real, Y = f(x) + noise * a standard normal, and the posterior is exact.

    Here f is a Fourier series with Gaussian coefficients, which keeps the cost linear in n.
    """

    length: float = 0.8
    scale: float = 1.5
    noise: float | None = field(default=None, metadata=ADDED)

    max_d = 2
    title = "Gaussian process"

    stored_name = "priors.gaussian_process.GaussianProcess"

    def __post_init__(self) -> None:
        real_number("length", self.length, 0.2, 10)
        real_number("scale", self.scale, 0.1, 3)
        if self.noise is not None:
            real_number("noise", self.noise, 0.001, 10)

    @property
    def response_noise(self) -> float | None:
        return self.noise

    @property
    def method(self) -> str:  # type: ignore[override]
        return "by expectation propagation" if self.noise is None else "exact"

    def response_scale(self, d: int) -> tuple[float, float]:
        return 0.0, float(np.hypot(self.scale, self.noise or 0))

    def basis(self, x: Floats) -> Floats:
        """Return cosines and sines [n, k] of one feature x [n]. Their inner products are the kernel at scale 1."""
        period = _PERIOD + _KERNEL_REACH * self.length
        frequency = np.arange(0, _KERNEL_REACH / self.length, 2 * np.pi / period)
        multiplicity = np.where(frequency > 0, 2, 1)  # A positive frequency also stands for its negative.
        power = np.exp(-((frequency * self.length) ** 2) / 2) * multiplicity
        amplitude = np.sqrt(power / power.sum())
        phase = np.outer(x, frequency)
        cosines = np.cos(phase) * amplitude
        sines = np.sin(phase) * amplitude
        return np.c_[cosines, sines[:, 1:]]  # The sine of frequency zero vanishes.

    def draw(self, rng: np.random.Generator, d: int) -> Draw:
        terms = self.basis(np.zeros(1)).shape[1]
        coefficients = rng.normal(0, self.scale, (terms,) * d)

        def p1(x: Floats) -> Floats:
            f = self.basis(x[:, 0]) @ coefficients
            if d > 1:  # The kernel is a product over the two features, and so is the basis.
                f = (f * self.basis(x[:, 1])).sum(1)
            return ndtr(f) if self.noise is None else f

        return Draw(d=d, function=p1, noise=self.noise)

    def posterior(self, x: Floats, y: Responses) -> Posterior:
        """The posterior of the Fourier coefficients is Gaussian for real responses, and for labels nearly so."""
        design = self.scale * self.basis(x[:, 0])
        if self.noise is not None:
            return LinearPosterior.given(self, self.noise, design, y)
        mean, covariance = fit_probit(design, y)
        return GaussianWeights(self, self.scale * mean, self.scale**2 * covariance)


@dataclass(frozen=True)
class GaussianWeights(Posterior):
    """A Gaussian posterior of the k Fourier coefficients. With b the basis at x, the PPD is

    Phi(b'mean / sqrt(1 + b'covariance b))
    """

    prior: GaussianProcess
    mean: Floats  # [k]
    covariance: Floats  # [k, k]

    def predict(self, points: Floats) -> Floats:
        basis = self.prior.basis(points[:, 0])
        f_mean = basis @ self.mean
        f_variance = ((basis @ self.covariance) * basis).sum(1)
        return ndtr(f_mean / np.sqrt(1 + f_variance))

    def sample(self, rng: np.random.Generator, count: int, points: Floats) -> Floats:
        coefficients = rng.multivariate_normal(self.mean, self.covariance, count, method="cholesky")
        basis = self.prior.basis(points[:, 0])
        return ndtr(coefficients @ basis.T)


@dataclass(frozen=True)
class LinearPosterior(Posterior):
    """The exact posterior of the k Fourier coefficients, given real responses. With b the basis at x, the PPD is

    N(b'mean, b'covariance b + noise²),    covariance = root root'
    """

    prior: GaussianProcess
    noise: float
    mean: Floats  # [k]
    root: Floats  # [k, k]

    @classmethod
    def given(cls, prior: GaussianProcess, noise: float, design: Floats, y: Floats) -> "LinearPosterior":
        """Condition on y [n] = design [n, k] w + noise, where w is standard normal, and scale * w the coefficients."""
        eigenvalues, eigenvectors = np.linalg.eigh(design.T @ design / noise**2)
        root = eigenvectors / np.sqrt(1 + eigenvalues.clip(min=0))
        mean = root @ (root.T @ (design.T @ y)) / noise**2
        return cls(prior, noise, prior.scale * mean, prior.scale * root)

    def predict(self, points: Floats) -> Floats:
        return self.prior.basis(points[:, 0]) @ self.mean

    def distribution(self, points: Floats) -> Normal:
        basis = self.prior.basis(points[:, 0])
        f_variance = ((basis @ self.root) ** 2).sum(1)
        return Normal(basis @ self.mean, np.sqrt(f_variance + self.noise**2))

    def sample(self, rng: np.random.Generator, count: int, points: Floats) -> Floats:
        coefficients = self.mean + rng.standard_normal((count, len(self.mean))) @ self.root.T
        return coefficients @ self.prior.basis(points[:, 0]).T
