"""Predictors side by side on one data set with two features, which the user may paint."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats, Integers
from pfnviz.engine.seeds import stream
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError, one_of, real_number, whole_number
from pfnviz.studies.base import StudyResult
from pfnviz.studies.fields import MAX_SEED
from pfnviz.studies.grids import feature_frame
from pfnviz.studies.playground import sentences
from pfnviz.studies.playground.points import MOST_POINTS, REACH, Points, PointsSetting, sample
from pfnviz.studies.playground.tasks import BoardMap, QueryReading, board_grid
from pfnviz.studies.setting_types import PredictorsSetting, QuerySetting, TruthSetting
from pfnviz.studies.settings import AtQuery, OnPredictors
from pfnviz.studies.wording import percent

EXPERIMENTS = ("none", "far", "twice", "fresh")
_FINEST_RESOLUTION = 200
_DISTANCE_DECIMALS = 9  # distances that differ only by rounding count as equal


@dataclass(frozen=True)
class Map:
    """The label of a predictor's map of the board."""

    name: str


@dataclass(frozen=True)
class Reading:
    """The label of a predictor's reading at the query."""

    name: str


@dataclass(frozen=True)
class ReadingBefore:
    """The label of a predictor's reading at the query, without the experiment."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Playground(AtQuery, OnPredictors):
    """q(1 | x, D) on a square board, for one data set D, and what it rests on at one `query`.

    D is the given `points`, or else `n` rows from the truth. A `draw` above 0 takes another data set in its place:
    a new sample from the truth, or a resample with replacement of the given points.

    The `experiment` changes D, and the result tells how far that moves the prediction at the query:

    far    flips the labels of the half of the rows that lie farthest from the query (Theorem 5.4)
    twice  gives every row twice
    fresh  keeps D, and compares it with the previous draw (for draw 0, with draw 1)

    The maps have `resolution` cells along each side.
    """

    predictors: PredictorsSetting = PredictorsSetting(("pfn", "knn"))
    points: PointsSetting = PointsSetting(None)
    truth: TruthSetting = TruthSetting("rings(d=2, frequency=2.5)")
    n: int = 120
    draw: int = 0
    query: QuerySetting = QuerySetting((0.9, -0.8))
    experiment: str = "none"
    resolution: int = 48

    def __post_init__(self) -> None:
        whole_number("n", self.n, 0, MOST_POINTS)
        whole_number("draw", self.draw, 0, MAX_SEED)
        one_of("experiment", self.experiment, EXPERIMENTS)
        if whole_number("resolution", self.resolution, 4, _FINEST_RESOLUTION) % 4:
            raise InputError(f"resolution must be a multiple of 4, not {self.resolution}.")
        if self.truth.d != 2:
            raise InputError(f"The playground takes a truth with d = 2, not {self.truth.d}.")
        for coordinate in self.query:
            real_number("Each coordinate of the query", coordinate, -REACH, REACH)
        super().__post_init__()

    def _drawn(self, draw: int) -> Points:
        if self.points is None:
            return sample(self.truth, self.seed, draw, self.n)
        if draw == 0 or not len(self.points):
            return self.points
        n = len(self.points)
        return self.points.take(stream(self.seed, "resample", draw).integers(n, size=n))

    @cached_property
    def original(self) -> Points:
        """D before any label is flipped or any row is repeated."""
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
    def rows(self) -> Points:
        """D as the predictors get it, after the experiment."""
        original = self.original
        if self.experiment == "far":
            return Points(original.x, original.y ^ self.is_far(original))
        if self.experiment == "twice":
            return original.take(np.tile(np.arange(len(original)), 2))
        return original

    @cached_property
    def rows_before(self) -> Points:
        """The data set with which the experiment compares."""
        return self._drawn(abs(self.draw - 1)) if self.experiment == "fresh" else self.original

    def plan(self) -> Plan:
        rows = self.rows
        before = self.rows_before
        plan: dict[object, Work] = {}
        for name, predictor in self.predictors.items():
            board_map = BoardMap.of(predictor, rows.x, rows.y, self.seed, self.resolution)
            plan[Map(name)] = Work(board_map, board_map.bands)
            plan[Reading(name)] = Work(QueryReading(predictor, rows.x, rows.y, self.seed, self.query))
            if self.experiment != "none":
                plan[ReadingBefore(name)] = Work(QueryReading(predictor, before.x, before.y, self.seed, self.query))
        return plan

    def summarize(self, done: Done) -> "PlaygroundResult | None":
        finished = all(length(done[label]) >= work.count for label, work in self.plan().items())
        return PlaygroundResult(self, done) if finished else None


def attention_on_rows(reading: Arrays, layer: int | None = None, head: int | None = None) -> Floats:
    """The query's attention [n] in one `layer` and `head`, counted from 1. None takes the mean over all of them."""
    weights = reading["attention"][0]  # [layers, heads, n]
    if layer is not None:
        weights = weights[[whole_number("layer", layer, 1, weights.shape[0]) - 1]]
    if head is not None:
        weights = weights[:, [whole_number("head", head, 1, weights.shape[1]) - 1]]
    return weights.mean(axis=(0, 1))


@dataclass(frozen=True)
class PlaygroundResult(StudyResult):
    """Each predictor's map, and its reading at the query. Nothing is averaged, so no number has a standard error."""

    study: Playground
    done: Done

    tables = ("table", "maps", "points", "support")

    def p1(self, name: str) -> float:
        """That predictor's P(Y=1) at the query."""
        return float(self.done[Reading(name)]["p1"][0])

    def p1_before(self, name: str) -> float:
        """The same without the experiment."""
        label = Reading(name) if self.study.experiment == "none" else ReadingBefore(name)
        return float(self.done[label]["p1"][0])

    def far_attention(self, name: str) -> float:
        """The share of the query's attention that goes to far rows, over all layers and heads; NaN if it has none."""
        reading = self.done[Reading(name)]
        if "attention" not in reading:
            return np.nan
        return float(attention_on_rows(reading) @ self.study.is_far(self.study.rows))

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row for each predictor: the query, `p1` there, `p1_before` the experiment, and `far_attention`."""
        x1, x2 = self.study.query
        rows = [
            (name, x1, x2, self.p1(name), self.p1_before(name), self.far_attention(name))
            for name in self.study.predictors
        ]
        return pd.DataFrame(rows, columns=["predictor", "x1", "x2", "p1", "p1_before", "far_attention"])

    @cached_property
    def maps(self) -> pd.DataFrame:
        """Each predictor's `p1` at the centre of each cell."""
        cells = feature_frame(board_grid(self.study.resolution))
        frames = [cells.assign(predictor=name, p1=self.done[Map(name)]["p1"].ravel()) for name in self.study.predictors]
        return pd.concat(frames, ignore_index=True)[["predictor", "x1", "x2", "p1"]]

    @cached_property
    def points(self) -> pd.DataFrame:
        """The rows that the predictors got."""
        return feature_frame(self.study.rows.x).assign(y=self.study.rows.y)

    @cached_property
    def support(self) -> pd.DataFrame:
        """What each prediction at the query rests on. Rows, layers and heads are counted from 1.

        A predictor with attention has a `weight` for each layer, head and row. One that only keeps neighbours has
        neither layer nor head, and shares the weight equally among those neighbours.
        """
        records: list[tuple[object, ...]] = []
        for name in self.study.predictors:
            reading = self.done[Reading(name)]
            if "attention" in reading:
                for (layer, head, row), weight in np.ndenumerate(reading["attention"][0]):
                    records.append((name, layer + 1, head + 1, row + 1, weight))
            elif "used" in reading:
                used = np.flatnonzero(reading["used"][0])
                records += [(name, None, None, row + 1, 1 / len(used)) for row in used]
        table = pd.DataFrame(records, columns=["predictor", "layer", "head", "row", "weight"])
        return table.astype({"layer": "Int64", "head": "Int64"})

    @cached_property
    def _readings(self) -> list[sentences.AtTheQuery]:
        return [
            sentences.AtTheQuery(self.study.title(name), self.p1(name), self.p1_before(name), self.far_attention(name))
            for name in self.study.predictors
        ]

    @property
    def answer(self) -> str:
        """What the first two predictors say at the query, or what the experiment did to that."""
        study = self.study
        readings = self._readings[:2]
        if not len(study.rows):
            return sentences.EMPTY
        if study.experiment != "none" and study.rows == study.rows_before:
            return sentences.UNCHANGED
        if study.experiment == "far":
            return sentences.far(readings)
        if study.experiment == "twice":
            return sentences.twice(readings)
        if study.experiment == "fresh":
            return sentences.fresh(readings, resampled=study.points is not None)
        return sentences.plain(readings, points=len(self.study.rows))

    @property
    def numbers(self) -> pd.DataFrame:
        """Each predictor's reading at the query. One data set gives no standard errors."""
        readings = self._readings
        columns = {
            "predictor": [reading.title for reading in readings],
            "probability of class 1 at the query": [f"{reading.p1:.3f}" for reading in readings],
        }
        if self.study.experiment != "none":
            columns["before the experiment"] = [f"{reading.p1_before:.3f}" for reading in readings]
        if any(reading.has_attention for reading in readings):
            shares = [percent(reading.far_attention) if reading.has_attention else "" for reading in readings]
            columns["attention on the farther half"] = shares
        return pd.DataFrame(columns)

    @property
    def findings(self) -> list[str]:
        return [sentences.finding(reading, self.study.experiment != "none") for reading in self._readings]


STUDY = Playground
