"""From the predictions of `BiasVariance` to estimates of its errors, with their differences and slopes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.stats import estimates, floors, runs, units
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.averaging.base import QUANTITIES, Averaging
from pfnviz.studies.base import Cell

if TYPE_CHECKING:
    from pfnviz.studies.error.bias_variance import BiasVariance

FLOOR_MARGINS = {"bias2": floors.SQUARED_BIAS, "variance": floors.VARIANCE}
_SLOPE_SPAN = 8  # slopes are fitted over the sizes within this factor of the largest


@dataclass(frozen=True)
class CellErrors:
    """The predictions made so far, and the errors that follow from them.

    A cell is a predictor's name with a size n. While the work goes on, some cells are missing, and some have more data
    sets than others. For a set of training runs, an error is the mean of the runs' errors, as `stats/runs.py` says.
    Wherever a method takes a `quantity`, that is a key of `QUANTITIES`.
    """

    study: "BiasVariance"
    averaging: Averaging  # the study's own, unless the predictions were made elsewhere
    predictions: dict[tuple[str, int], Floats]  # by a run's name and n; a single predictor is its own only run

    @cached_property
    def datasets(self) -> dict[tuple[str, int], int]:
        """For each cell in which every run has results, the number of data sets that all of them have."""
        counts: dict[tuple[str, int], int] = {}
        for name in self.study.predictors:
            run_names = self.study.runs.runs_of(name)
            for n in self.study.sizes:
                if all((run, n) in self.predictions for run in run_names):
                    counts[Cell(name, n)] = min(len(self.predictions[run, n]) for run in run_names)
        return counts

    @property
    def names(self) -> list[str]:
        """The predictors that have results."""
        return list(dict.fromkeys(name for name, _ in self.datasets))

    def sizes(self, name: str) -> list[int]:
        """The sizes at which predictor `name` has results."""
        return [n for other, n in self.datasets if other == name]

    def average(self, quantity: str, name: str, n: int) -> Estimate:
        """`quantity` for one cell, averaged over x."""
        return self._averages(name, n, self.datasets[name, n])[quantity]

    def has_intervals(self, name: str, n: int) -> bool:
        """Whether that cell has enough data sets for them."""
        return (name, n) in self.datasets and not np.isnan(self.average("mse", name, n).se)

    def paired(self, quantity: str, cells: Sequence[tuple[str, int]]) -> list[Estimate]:
        """The average for each of `cells`, on the data sets that all of them have, so that they can be combined."""
        datasets = min(self.datasets[cell] for cell in cells)
        return [self._averages(name, n, datasets)[quantity] for name, n in cells]

    def difference(self, quantity: str, name: str, baseline: str, n: int) -> Estimate:
        """The average of predictor `name` minus that of predictor `baseline`, paired over data sets."""
        pair = self.paired(quantity, [Cell(name, n), Cell(baseline, n)])
        return estimates.combine(np.subtract, *pair)

    def ratio(self, quantity: str, name: str, baseline: str, n: int) -> Estimate | None:
        """The average of predictor `name` over that of `baseline`, paired. It is None if the latter may be zero."""
        return estimates.ratio(*self.paired(quantity, [Cell(name, n), Cell(baseline, n)]))

    def floor(self, quantity: str, name: str) -> floors.Floor:
        """Whether the squared bias ("bias2") or the "variance" of predictor `name` has a floor, by the audit's rule."""
        sizes = self.sizes(name)
        errors = self._errors(quantity, name) if len(sizes) > 1 else None
        return units.vanishes(sizes, errors, FLOOR_MARGINS[quantity], self.study.truth.scale.unit)

    def tail(self, name: str) -> list[int]:
        """The sizes over which slopes are fitted: the largest ones, and at least two if there are two."""
        sizes = self.sizes(name)
        return [n for n in sizes if n * _SLOPE_SPAN >= sizes[-1] or n in sizes[-2:]]

    def slope(self, name: str, quantity: str) -> Estimate | None:
        """The slope of log `quantity` on log n over the `tail`. It is None if the quantity may be zero there."""
        sizes = self.tail(name)
        if not sizes:
            return None
        averages = self.paired(quantity, [Cell(name, n) for n in sizes])
        return estimates.slope(sizes, averages)

    def of_each_run(self, name: str, n: int) -> dict[str, dict[str, Estimate]]:
        """Every quantity for each of the cell's runs on its own, by the run's name."""
        return self._of_each_run(name, n, self.datasets[name, n])

    def _of_each_run(self, name: str, n: int, datasets: int) -> dict[str, dict[str, Estimate]]:
        run_names = self.study.runs.runs_of(name)
        return {run: self.averaging.averages(self.predictions[run, n][:datasets]) for run in run_names}

    @cached_property
    def _known_averages(self) -> dict[tuple[str, int, int], dict[str, Estimate]]:
        """What `_averages` has answered, by its arguments. Tables, findings and figures all ask for the same."""
        return {}

    def _averages(self, name: str, n: int, datasets: int) -> dict[str, Estimate]:
        """Every quantity on a cell's first `datasets` data sets, averaged over x."""
        key = (name, n, datasets)
        if key not in self._known_averages:
            by_run = self._of_each_run(name, n, datasets).values()
            self._known_averages[key] = {
                quantity: self._over_runs(name, [averages[quantity] for averages in by_run]) for quantity in QUANTITIES
            }
        return self._known_averages[key]

    def _errors(self, quantity: str, name: str) -> floors.Errors:
        """The `quantity` at all of the predictor's sizes, as the rule on floors takes it."""
        sizes = self.sizes(name)
        datasets = min(self.datasets[name, n] for n in sizes)
        by_run = [
            self.averaging.errors(quantity, [self.predictions[run, n][:datasets] for n in sizes])
            for run in self.study.runs.runs_of(name)
        ]
        by_size = zip(*(errors.by_size for errors in by_run), strict=True)
        return by_run[0]._replace(by_size=[self._over_runs(name, at_one_size) for at_one_size in by_size])

    def _over_runs(self, name: str, by_run: Sequence[Estimate]) -> Estimate:
        return runs.mean(by_run, name, self.study.runs.run_counts)
