"""The rows of a data set as observations in random order. The copies of a row are one observation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.predictors.base import Context
from pfnviz.predictors.focusing.order import random_order
from pfnviz.stats import copies


@dataclass(frozen=True)
class Observations:
    """N observations among n rows. Without copies, N = n. The order in which the rows were given has no effect."""

    order: Integers  # [n]; all rows, in random order
    places: Integers  # [n]; for each row in that order, the place of its observation, from 0 to N - 1
    rows: Integers  # [N]; for each observation, one of its rows
    shares: Floats  # [N, classes]; the shares of the classes among its rows

    @classmethod
    def of(cls, data: Context) -> Self:
        order = random_order(data)
        shuffled = data.cut(order)
        numbers = copies.observations(shuffled.x[0], shuffled.y[0])
        first_rows = order[copies.first_rows(numbers)]
        again = random_order(data.cut(first_rows))  # so that many copies give no head start
        places = np.argsort(again)[numbers]
        counts = np.zeros((len(again), data.classes))
        np.add.at(counts, (places, shuffled.y[0]), 1)
        return cls(order, places, first_rows[again], counts / counts.sum(axis=1, keepdims=True))

    def __len__(self) -> int:
        return len(self.rows)
