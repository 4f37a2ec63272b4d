"""The window smoother of section 6.1."""

from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.errors import real_number
from pfnviz.predictors.base import Context, Predictor, frequencies
from pfnviz.predictors.distance import distances


@dataclass(frozen=True)
class Window(Predictor):
    """Label frequencies among the rows closer than `bandwidth` to the query; uniform if there is none."""

    bandwidth: float = 1.0
    pseudo_count: float = 0.0

    def __post_init__(self) -> None:
        real_number("bandwidth", self.bandwidth, 0, strict=True)
        real_number("pseudo_count", self.pseudo_count, 0, 1e9)

    @property
    def title(self) -> str:
        return f"Window {self.bandwidth:g}" + (f", pseudo-count {self.pseudo_count:g}" if self.pseudo_count else "")

    def predict(self, context: Context, query: Floats) -> Floats:
        counts = np.zeros((*query.shape[:2], context.classes))
        for index, labels in enumerate(context.one_hot()):
            for block, distance in distances(context.x[index], query[index]):
                counts[index, block] = (distance < self.bandwidth) @ labels
        return frequencies(counts, self.pseudo_count)
