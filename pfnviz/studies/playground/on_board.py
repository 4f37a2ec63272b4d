"""What the playground and the look inside the network share: one data set on a square board, and one query."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.seeds import stream
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError, real_number
from pfnviz.studies import fields
from pfnviz.studies.playground.points import MOST_POINTS, REACH, Points, PointsSetting, sample
from pfnviz.studies.playground.tasks import LabelFlips, QueryReading
from pfnviz.studies.setting_types import PredictorsSetting, QuerySetting, TruthSetting
from pfnviz.studies.settings import AtQuery, OnPredictors

EXPERIMENTS = {
    "none": "No experiment",
    "far": "Flip the far labels",
    "twice": "Give every point twice",
    "fresh": "Draw a fresh sample",
}
_FINEST_RESOLUTION = 200
_DISTANCE_DECIMALS = 9  # distances that differ only by rounding count as equal
_FLIPPING_SECONDS = 2  # of estimated work, for the effects of all rows on one predictor


@dataclass(frozen=True)
class ReadingBefore:
    """The label of a predictor's reading at the query, without the experiment."""

    name: str


@dataclass(frozen=True)
class Effects:
    """The label of the effects that single labels have on a predictor. They are slow, and no result waits for them."""

    name: str


@dataclass(frozen=True, kw_only=True)
class OnBoard(AtQuery, OnPredictors):
    """A study of one data set D with two features, and of the prediction at one `query`.

    D is the given `points`, or else `n` rows from the truth. A `draw` above 0 takes another data set in its place:
    a new sample from the truth, or a resample with replacement of the given points.

    The `experiment` changes D, and the result tells how far that moves the prediction at the query:

    far    flips the labels of the half of the rows that lie farthest from the query (Theorem 5.4)
    twice  gives every row twice
    fresh  keeps D, and compares it with the previous draw (for draw 0, with draw 1)

    The maps have `resolution` cells along each side.
    """

    predictors: PredictorsSetting = PredictorsSetting("pfn")
    points: PointsSetting = PointsSetting(None)
    truth: TruthSetting = TruthSetting("rings(d=2, frequency=2.5)")
    n: int = fields.whole(120, "Points in a sample", 0, MOST_POINTS)
    draw: int = fields.whole(0, "Which sample to take", 0, fields.MAX_SEED)
    query: QuerySetting = QuerySetting((0.9, -0.8))
    experiment: str = fields.choice("none", "Experiment", EXPERIMENTS)
    resolution: int = fields.whole(48, "Cells along a side of a map, in steps of 4", 4, _FINEST_RESOLUTION)

    def __post_init__(self) -> None:
        if isinstance(self.resolution, int) and self.resolution % 4:
            raise InputError(f"resolution must be a multiple of 4, not {self.resolution}.")
        if self.truth.d != 2:
            raise InputError(f"The board takes a truth with d = 2, not {self.truth.d}.")
        for coordinate in self.query:
            real_number("Each coordinate of the query", coordinate, -REACH, REACH)
        super().__post_init__()

    def _drawn(self, draw: int) -> Points:
        if self.points is None:
            return sample(self.truth, self.seed, draw, self.n)
        if draw == 0 or not len(self.points):
            return self.points
        n = len(self.points)
        return self.points.take(resampling_stream(self.seed, draw).integers(n, size=n))

    @cached_property
    def original(self) -> Points:
        """D before the experiment."""
        return self._drawn(self.draw)

    @cached_property
    def near_radius(self) -> float:
        """The radius of the smallest circle around the query that holds half of the rows. Those outside are far."""
        if not len(self.original):
            return 0.0
        distances = self.original.distances(self.query_point[0])
        return float(np.quantile(distances, 0.5, method="lower"))

    def is_far(self, points: Points) -> Integers:
        """1 for each of `points` that lies outside that circle, and 0 for the others."""
        beyond = points.distances(self.query_point[0]) - self.near_radius
        return (beyond.round(_DISTANCE_DECIMALS) > 0).astype(np.int64)

    @cached_property
    def with_far_flipped(self) -> Points:
        return Points(self.original.x, self.original.y ^ self.is_far(self.original))

    @cached_property
    def rows(self) -> Points:
        """D as the predictors get it, after the experiment."""
        if self.experiment == "far":
            return self.with_far_flipped
        if self.experiment == "twice":
            return self.original.take(np.tile(np.arange(len(self.original)), 2))
        return self.original

    @cached_property
    def rows_before(self) -> Points:
        """The data set with which the experiment compares."""
        return self._drawn(abs(self.draw - 1)) if self.experiment == "fresh" else self.original

    def reading(self, name: str, rows: Points) -> Work:
        """The work for that predictor's reading at the query, if it learns from `rows`."""
        return Work(QueryReading(self.predictors[name], rows.x, rows.y, self.seed, self.query))

    def flips(self, name: str, copies: int = 1) -> Work:
        """The work for the effects of the points on that predictor. If all would take long, it takes the nearest.

        The rows hold that many `copies` of each point, which are flipped together.
        """
        predictor = self.predictors[name]
        rows = self.rows
        distances = rows.distances(self.query_point[0])[: len(rows) // copies]
        affordable = int(_FLIPPING_SECONDS / max(predictor.seconds(len(rows), 1, 2), 1e-9))
        nearest = np.argsort(distances, kind="stable")[: max(1, affordable)]
        return Work(LabelFlips(predictor, rows.x, rows.y, self.seed, self.query, np.sort(nearest), copies))


def resampling_stream(seed: int, draw: int) -> np.random.Generator:
    """The random numbers that choose the rows of a resample."""
    return stream(seed, "resample", draw)


def lacks_only_effects(plan: Plan, done: Done) -> bool:
    """Tell whether the plan is done, but perhaps for the effects."""
    needed = {label: work for label, work in plan.items() if not isinstance(label, Effects)}
    return all(length(done.get(label, {})) >= work.count for label, work in needed.items())


def effects_in(done: Done, name: str, points: int) -> Floats:
    """The effect [points] of each point's label on that predictor. It is NaN where it has not been measured."""
    arrays = done.get(Effects(name))
    return arrays["effect"][0] if arrays else np.full(points, np.nan)
