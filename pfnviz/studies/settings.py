"""Settings that several studies share.

A study inherits from the classes that it needs. It declares their `Setting` fields again, with its own defaults.
A reader then sees them in one place, and mypy, which misreads an inherited descriptor, knows their types.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.engine.store import length
from pfnviz.engine.work import Done
from pfnviz.errors import InputError
from pfnviz.studies import fields
from pfnviz.studies.averaging.base import Averaging
from pfnviz.studies.averaging.fresh import FreshPoints
from pfnviz.studies.averaging.shared import SharedPoints
from pfnviz.studies.base import MIN_DATASETS, Study, common_datasets
from pfnviz.studies.setting_types import PredictorsSetting, QuerySetting, SizesSetting, TestPointsSetting, TruthSetting


@dataclass(frozen=True, kw_only=True)
class OnTruth(Study):
    """A study whose data sets are drawn from one `truth`."""

    truth: TruthSetting = TruthSetting("sine(d=1)")

    max_d: ClassVar[int] = 1000
    takes_many_classes: ClassVar[bool] = False
    takes_own_features: ClassVar[bool] = False  # true if the study only draws features, and needs no density or range


@dataclass(frozen=True, kw_only=True)
class AtQuery(OnTruth):
    """A study of the prediction at one point, the `query`."""

    query: QuerySetting = QuerySetting(0.8)

    @cached_property
    def query_point(self) -> Floats:
        """The query as an array [1, d]."""
        return np.array([self.query])


@dataclass(frozen=True, kw_only=True)
class Repeated(Study):
    """A study that is repeated on a number of independent `datasets`."""

    datasets: int = fields.datasets(200)


@dataclass(frozen=True, kw_only=True)
class OverTestPoints(OnTruth, Repeated):
    """A study that averages over x.

    By default that is over all x: the data sets go in pairs, and each pair gets that many fresh `test_points`. With
    `shared_points`, or if `test_points` is an array [m, d], all data sets are asked at the same points.
    """

    truth: TruthSetting = TruthSetting("sine(d=1)")
    test_points: TestPointsSetting = TestPointsSetting(100)
    shared_points: bool = fields.switch(
        False,
        "Share the test points, as the paper does",
        help="Otherwise each pair of data sets gets new test points. Shared points can miss a bias that lies far out.",
    )

    @property
    def has_shared_points(self) -> bool:
        return bool(self.shared_points) or not isinstance(self.test_points, int)

    @cached_property
    def averaging(self) -> Averaging:
        if self.shared_points or not isinstance(self.test_points, int):
            return SharedPoints(self.truth, self.datasets, self.seed, self.test_points)
        return FreshPoints(self.truth, self.datasets, self.seed, self.test_points)


@dataclass(frozen=True, kw_only=True)
class OnSizes(Repeated):
    """A study that cuts each data set to several `sizes` n."""

    sizes: SizesSetting = SizesSetting((32, 64, 128, 256, 512, 1024))

    smallest_size: ClassVar[int] = 1

    def so_far(self, done: Done) -> tuple[Self, Done] | None:
        """The same study on those of its smallest sizes that have enough data sets, and the results for them.

        Each label of `done` has an `n`, like a `Cell`. The answer is None until two sizes are ready, or the only one.
        """
        waiting = [cell.n for cell, arrays in done.items() if length(arrays) < MIN_DATASETS]
        first_waiting = min(waiting, default=np.inf)
        sizes = tuple(n for n in self.sizes if n < first_waiting)
        if len(sizes) < min(2, len(self.sizes)):
            return None
        ready = common_datasets({cell: arrays for cell, arrays in done.items() if cell.n in sizes}) or {}
        study = self if sizes == self.sizes else self.with_settings(sizes=sizes)
        return study, ready


@dataclass(frozen=True, kw_only=True)
class OnPredictors(Study):
    """A study that compares several `predictors` on the same data sets."""

    predictors: PredictorsSetting = PredictorsSetting("pfn")

    def default_predictors(self) -> object:
        """What `predictors=None` stands for, in a study whose choice depends on its other settings."""
        raise InputError("Give at least one predictor, such as 'pfn'.")

    def title(self, name: str) -> str:
        """How legends call the predictor of that name."""
        return self.predictors.title(name)

    def phrase(self, name: str) -> str:
        """How sentences call the predictor of that name."""
        return self.predictors.phrase(name)

    @property
    def titles(self) -> dict[str, str]:
        """The `title` of each predictor, by its name."""
        return {name: self.title(name) for name in self.predictors}
