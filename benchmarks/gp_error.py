"""The error of expectation propagation for the Gaussian-process PPD: `python -m benchmarks.gp_error`.

The yardstick is importance sampling on the exact kernel, with no Fourier basis and no Gaussian posterior.
"""

import numpy as np
from scipy.special import log_ndtr, ndtr, softmax
from scipy.stats import norm, qmc

from pfnviz.engine.seeds import stream
from pfnviz.priors.gaussian_process import GaussianProcess

PRIOR = GaussianProcess()
POINTS = np.linspace(-3, 3, 13)[:, None]


def errors(n: int, index: int, samples: int = 1_000_000) -> tuple[float, float]:
    """On data set `index` from the prior: the largest error over POINTS, and the yardstick's largest standard error."""
    rng = stream(0, "prior", index)
    (x,), (y,) = PRIOR.draw(rng, 1).datasets(0, [index], n)
    z = np.r_[x, POINTS]
    values, vectors = np.linalg.eigh(PRIOR.scale**2 * np.exp(-((z - z.T) ** 2) / (2 * PRIOR.length**2)))
    root = (vectors * np.sqrt(values.clip(0)))[:, values > 1e-8][:, ::-1]
    f = norm.ppf(qmc.Sobol(root.shape[1], rng=rng, bits=53).random_base2(int(np.log2(samples)))) @ root.T
    weights, p1 = softmax(log_ndtr(f[:, :n] * (2 * y - 1)).sum(1)), ndtr(f[:, n:])
    exact = weights @ p1
    error = np.abs(PRIOR.posterior(x, y).predict(POINTS) - exact).max()
    return float(error), float(np.sqrt(weights**2 @ (p1 - exact) ** 2).max())


def main() -> None:
    for n in (2, 8, 32):
        error, noise = np.max([errors(n, index) for index in range(10)], axis=0)
        print(f"n = {n}: largest error {error:.4f}; the yardstick's standard error is at most {noise:.4f}")


if __name__ == "__main__":
    main()
