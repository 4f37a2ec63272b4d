"""The average over one set of test points, which is the paper's protocol."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import blocks
from pfnviz.engine.seeds import stream
from pfnviz.engine.work import Work
from pfnviz.stats import estimates, floors
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.averaging.base import BLOCK_ENTRIES, QUANTITIES, Averaging
from pfnviz.studies.tasks.predictions import as_array, count_of
from pfnviz.studies.wording import counted
from pfnviz.truths.base import TruthModel

_RESAMPLES = 1000  # of the test points


@dataclass(frozen=True, eq=False)
class SharedPoints(Averaging):
    """Every data set is asked at the same points. Intervals hold for those points, and say nothing of others."""

    given: int | Floats  # how many points to draw, or the points [m, d]

    @cached_property
    def points(self) -> Floats:
        return as_array(self.given, self.truth, self.seed)

    @cached_property
    def _p0(self) -> Floats:
        return self.truth.scored(self.points)

    @property
    def count(self) -> int:
        return count_of(self.given)

    @property
    def scope(self) -> str:
        return counted(self.count, "shared test point")

    @property
    def caveats(self) -> list[str]:
        return [
            f"These figures and their intervals are about the {self.scope} alone. The average over all x can be "
            "quite different, as a few remote points may carry much of the error."
        ]

    def work(self, task: Any) -> Work:
        return Work(task, self.datasets)

    def usable(self, values: Floats) -> Floats:
        return values

    @property
    def point_sets(self) -> Integers:
        return np.zeros(self.datasets, dtype=int)

    def truth_of(self, dataset: int) -> TruthModel:
        return self.truth

    def points_of(self, dataset: int) -> Floats:
        return self.points

    def p0(self, datasets: int) -> Floats:
        return np.broadcast_to(self._p0, (datasets, *self._p0.shape))

    def mean(self, values: Floats) -> Estimate:
        return estimates.mean(values)

    def averages(self, predictions: Floats) -> dict[str, Estimate]:
        values = dict.fromkeys(QUANTITIES, 0.0)
        replicates = {quantity: np.zeros(len(predictions)) for quantity in QUANTITIES}
        for _, by_quantity in self._by_block(predictions):
            for quantity, estimate in by_quantity.items():
                values[quantity] += estimate.value.sum() / self.count
                replicates[quantity] += estimate.replicates.sum(axis=1) / self.count
        return {quantity: Estimate(values[quantity], replicates[quantity]) for quantity in QUANTITIES}

    def by_point(self, predictions: Floats) -> pd.DataFrame:
        parts = []
        for block, by_quantity in self._by_block(predictions):
            mean = estimates.mean(self.of_class_1(predictions[:, block]))
            parts.append(pd.DataFrame(estimates.columns({"mean": mean, **by_quantity})))
        places = pd.DataFrame({"index": self.truth.index(self.points), "p0": self.of_class_1(self._p0)})
        return places.join(pd.concat(parts, ignore_index=True))

    def errors(self, quantity: str, predictions_by_size: Sequence[Floats]) -> floors.Errors:
        by_size = [self._at_each_point(quantity, predictions) for predictions in predictions_by_size]
        return floors.Errors.at(self.points, by_size)

    def spread(self, predictions: Floats) -> tuple[float, float]:
        """The points are drawn again from themselves, which cannot reveal any that were never drawn."""
        bias2 = self._at_each_point("bias2", predictions).value  # [m]
        rng = stream(self.seed, "resampled test points")
        averages = [rng.choice(bias2, len(bias2)).mean() for _ in range(_RESAMPLES)]
        low, high = np.quantile(averages, [0.025, 0.975])
        return float(low), float(high)

    def _at_each_point(self, quantity: str, predictions: Floats) -> Estimate:
        values = np.empty(self.count)
        replicates = np.empty(predictions.shape[:2])
        for block, by_quantity in self._by_block(predictions):
            values[block] = by_quantity[quantity].value
            replicates[:, block] = by_quantity[quantity].replicates
        return Estimate(values, replicates)

    def _by_block(self, predictions: Floats) -> Iterator[tuple[slice, dict[str, Estimate]]]:
        """Some of the points at a time, with every quantity at each of them."""
        for block in blocks(self.count, predictions[:, 0].size, BLOCK_ENTRIES):
            yield block, estimates.decompose(predictions[:, block], self._p0[block])
