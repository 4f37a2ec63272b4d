"""The two kinds of response Y: labels, which are classes, and real numbers.

Data say which kind they have by their number of classes, and real responses have none. A predictor returns the mean of
Y. For labels that is the mean of each class's indicator, which is the probability of that class.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri

from pfnviz.arrays import Floats, Responses
from pfnviz.errors import InputError, real_number

REAL = 0  # the number of classes of a real response
LARGEST = 1e15  # of a real response's mean or noise; the squares of larger ones are of no use in a table
_LEAST_UNIFORM = 2.0**-53  # a generator can give 0, whose normal quantile is infinite
_SINE_HEIGHT = 8**0.5  # from trough to crest, in standard deviations of a sine wave
_FAINTEST_MEAN = 0.1  # as a share of the noise; a mean that varies by less is treated as varying by this much
_LEAST_UNIT = 1e-4  # below it, squared errors are too small for tables and sentences
_EXTREME = 2  # in standard deviations of Y


def check_noise(noise: float | None) -> None:
    """Refuse a `noise` that is no standard deviation. None stands for labels."""
    if noise is not None:
        real_number("noise", noise, 0, LARGEST, strict=True)


def responses(mean: Floats, noise: float | None, uniforms: Floats) -> Responses:
    """Return the Y [...] with this `mean` [...] that uniform random numbers [...] give: 0 or 1, or else normal."""
    if noise is None:
        return (uniforms < mean).astype(np.int64)
    return mean + noise * ndtri(np.maximum(uniforms, _LEAST_UNIFORM))


class Scale(NamedTuple):
    """Where Y lies, and how much it varies. Margins and probes that are set for a probability follow it.

    Under Y -> a + b Y with b > 0, the `unit` is multiplied by b, and the other three change as Y does.
    """

    centre: float  # a response is reversed by mirroring it here
    unit: float  # of the mean of Y. A margin for a probability is multiplied by it.
    low: float  # these two stand in for the labels 0 and 1
    high: float

    @classmethod
    def of_real(cls, means: Floats, noise: float) -> Self:
        """The scale of a real response, from its `means` [n] at many random x.

        The unit follows the mean and not the noise, so that no bias counts as small because the data are noisy.
        A mean that swings between 0 and 1 like a sine has the unit 1, as a probability has.
        """
        centre = float(means.mean())
        unit = max(_SINE_HEIGHT * float(means.std()), _FAINTEST_MEAN * noise)
        if unit < _LEAST_UNIT:
            raise InputError(
                f"The mean of Y varies by only about {unit:.1g}, so its squared errors would be lost in rounding. "
                "Multiply the function and the noise by a large number."
            )
        reach = _EXTREME * float(np.hypot(means.std(), noise))
        return cls(centre, unit, centre - reach, centre + reach)

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def decimals(self) -> int:
        """How many decimals of a response to write: three, as of a probability, if the unit is about 1."""
        return max(0, 3 - round(math.log10(self.unit)))

    def mirrored(self, y: Floats) -> Floats:
        return 2 * self.centre - y

    def opposite(self, y: Floats) -> Responses:
        """`low` or `high`, whichever is farther from each y."""
        return np.where(y < self.centre, self.high, self.low)


OF_LABELS = Scale(centre=0.5, unit=1, low=0, high=1)
