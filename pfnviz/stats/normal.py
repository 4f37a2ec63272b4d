"""Normal distributions of a real response, such as a prediction at each of many queries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from pfnviz.arrays import Floats

_HALF_WIDTH = float(ndtri(0.975))  # of the central 95%, in standard deviations


class Normal(NamedTuple):
    """One normal distribution for each entry of two arrays of the same shape."""

    mean: Floats
    sd: Floats

    @classmethod
    def from_output(cls, output: Floats) -> "Normal":
        """From a network's means and log standard deviations [..., 2]."""
        return cls(output[..., 0], np.exp(output[..., 1]))

    @classmethod
    def stack(cls, normals: Sequence["Normal"]) -> "Normal":
        return cls(np.stack([each.mean for each in normals]), np.stack([each.sd for each in normals]))

    @property
    def band(self) -> tuple[Floats, Floats]:
        """The ends of the central 95% of each distribution."""
        return self.mean - _HALF_WIDTH * self.sd, self.mean + _HALF_WIDTH * self.sd

    def density(self, y: Floats) -> Floats:
        return np.exp(-(((y - self.mean) / self.sd) ** 2) / 2) / (self.sd * np.sqrt(2 * np.pi))

    def log_loss(self, other: "Normal") -> Floats:
        """The mean of -log q(Y) in nats, where Y has this distribution and q is the density of the `other`."""
        squared_error = (self.mean - other.mean) ** 2 + self.sd**2
        return np.log(other.sd * np.sqrt(2 * np.pi)) + squared_error / (2 * other.sd**2)

    def divergence(self, other: "Normal") -> Floats:
        """KL(this ‖ `other`) in nats: the log loss that is added by predicting the `other`."""
        return self.log_loss(other) - self.log_loss(self)
