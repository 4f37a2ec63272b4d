"""What a study asks of its test points.

The methods take the predictions of one predictor at one size: [data sets, m] for two classes, and
[data sets, m, classes] for more. A `quantity` is a key of `QUANTITIES`. The predictions may fill much of the memory,
so all arithmetic on them goes through blocks.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.work import Work
from pfnviz.stats import floors, pairs
from pfnviz.stats.estimates import Estimate
from pfnviz.truths.base import TruthModel

QUANTITIES = {"bias2": "squared bias", "variance": "variance", "mse": "mean squared error"}
FEWEST_DATASETS = 2 * pairs.FEWEST_PAIRS  # for an interval over all x
TOO_FEW = f"an interval takes at least {FEWEST_DATASETS} data sets"  # why a run cannot tell
BLOCK_ENTRIES = 250_000


@dataclass(frozen=True, eq=False)
class Averaging(ABC):
    """Where a study of a number of `datasets` from the `truth` puts its test points, and how it averages over them."""

    truth: TruthModel
    datasets: int
    seed: int

    @property
    @abstractmethod
    def count(self) -> int:
        """m, the number of test points at which each data set is asked."""

    @property
    @abstractmethod
    def scope(self) -> str:
        """What an average is over, as in "averaged over all x"."""

    @property
    @abstractmethod
    def caveats(self) -> list[str]:
        """Sentences on what the figures do not say."""

    @abstractmethod
    def work(self, task: Any) -> Work:
        """The work of running `task`, which has the study's `test_points` in its field `points`."""

    @abstractmethod
    def usable(self, values: Floats) -> Floats:
        """Those of the finished data sets' `values` that count. The methods below take only such values."""

    @property
    @abstractmethod
    def point_sets(self) -> Integers:
        """For each data set, the number of its set of test points."""

    @abstractmethod
    def truth_of(self, dataset: int) -> TruthModel:
        """The truth that draws that data set."""

    @abstractmethod
    def points_of(self, dataset: int) -> Floats:
        """That data set's test points, [m, d]."""

    @abstractmethod
    def p0(self, datasets: int) -> Floats:
        """The truth at the points of each of the first data sets, in the shape of their predictions."""

    @abstractmethod
    def mean(self, values: Floats) -> Estimate:
        """The mean of `values` [data sets], each of which is an average over that data set's points."""

    @abstractmethod
    def averages(self, predictions: Floats) -> dict[str, Estimate]:
        """Every quantity, averaged over x."""

    @abstractmethod
    def by_point(self, predictions: Floats) -> pd.DataFrame:
        """The columns index and p0, and then mean and each quantity with their standard errors."""

    @abstractmethod
    def errors(self, quantity: str, predictions_by_size: Sequence[Floats]) -> floors.Errors:
        """The `quantity` at each size, as the rule on floors takes it."""

    @abstractmethod
    def spread(self, predictions: Floats) -> tuple[float, float]:
        """A 95% range for the average squared bias, had other test points been drawn."""

    def of_class_1(self, probabilities: Floats) -> Floats:
        """P(Y=1) alone, which is what tables and figures show of single predictions however many classes there are."""
        return probabilities if self.truth.class_count <= 2 else probabilities[..., 1]
