"""Predictors side by side on one data set with two features, which the user may paint."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import whole_number
from pfnviz.studies.base import StudyResult
from pfnviz.studies.grids import feature_frame
from pfnviz.studies.playground import sentences
from pfnviz.studies.playground.on_board import Effects, OnBoard, ReadingBefore, effects_in, lacks_only_effects
from pfnviz.studies.playground.tasks import BoardMap, board_grid
from pfnviz.studies.setting_types import PredictorsSetting, QuerySetting
from pfnviz.studies.wording import percent


@dataclass(frozen=True)
class Map:
    """The label of a predictor's map of the board."""

    name: str


@dataclass(frozen=True)
class Reading:
    """The label of a predictor's reading at the query."""

    name: str


@dataclass(frozen=True)
class ReadingFarFlipped:
    """The label of a predictor's reading at the query if the far labels were flipped, while no experiment runs."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Playground(OnBoard):
    """Each predictor's map of P(Y=1) on a square board, for one data set, and what it rests on at one query.

    `OnBoard` describes the settings.
    """

    predictors: PredictorsSetting = PredictorsSetting(("pfn", "knn"))
    query: QuerySetting = QuerySetting(OnBoard.query)

    @property
    def copies(self) -> int:
        """How many rows each point of the board gives."""
        return 2 if self.experiment == "twice" else 1

    def phrase(self, name: str) -> str:
        """A newcomer meets this page first, and has not heard of the rules that choose the number of neighbours."""
        return "the nearest neighbours" if name == "knn" else super().phrase(name)

    def plan(self) -> Plan:
        rows = self.rows
        plan: dict[object, Work] = {}
        for name, predictor in self.predictors.items():
            board_map = BoardMap.of(predictor, rows.x, rows.y, self.seed, self.resolution)
            plan[Map(name)] = Work(board_map, board_map.bands)
            plan[Reading(name)] = self.reading(name, rows)
            if self.experiment == "none":
                plan[ReadingFarFlipped(name)] = self.reading(name, self.with_far_flipped)
            else:
                plan[ReadingBefore(name)] = self.reading(name, self.rows_before)
        if len(rows):
            plan |= {Effects(name): self.flips(name, self.copies) for name in self.predictors}
        return plan

    def summarize(self, done: Done) -> "PlaygroundResult | None":
        return PlaygroundResult(self, done) if lacks_only_effects(self.plan(), done) else None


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

    tables = ("table", "maps", "points", "support", "effects")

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
        """Each predictor's attention or neighbours at the query. Rows, layers and heads are counted from 1.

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
    def effects(self) -> pd.DataFrame:
        """The change of each predictor's `p1` at the query when the label of one `row` is flipped, counted from 1.

        If every row is given twice, both copies are flipped. The `effect` is NaN for rows that were not measured.
        """
        points = len(self.study.original)
        rows = np.arange(1, points + 1)
        frames = [
            pd.DataFrame({"predictor": name, "row": rows, "effect": effects_in(self.done, name, points)})
            for name in self.study.predictors
        ]
        return pd.concat(frames, ignore_index=True)

    @cached_property
    def _readings(self) -> list[sentences.AtTheQuery]:
        study = self.study
        readings = []
        for name in study.predictors:
            other = ReadingFarFlipped(name) if study.experiment == "none" else ReadingBefore(name)
            p1_otherwise = float(self.done[other]["p1"][0])
            names = study.title(name), study.phrase(name)
            readings.append(sentences.AtTheQuery(*names, self.p1(name), p1_otherwise, self.far_attention(name)))
        return readings

    @property
    def conclusion(self) -> tuple[bool, ...] | None:
        """Whether the experiment moves each predictor at the query. With none, whether flipping the far labels would.

        It is None if that leaves the rows as they are.
        """
        study = self.study
        otherwise = study.with_far_flipped if study.experiment == "none" else study.rows_before
        return None if study.rows == otherwise else tuple(reading.moved for reading in self._readings)

    @property
    def answer(self) -> str:
        """What the first two predictors say at the query, or what the experiment did to that."""
        study = self.study
        readings = self._readings[:2]
        if not len(study.rows):
            return sentences.EMPTY
        if study.experiment == "none":
            return sentences.plain(readings, has_far_points=self.conclusion is not None)
        if self.conclusion is None:
            return sentences.UNCHANGED
        if study.experiment == "fresh":
            return sentences.fresh(readings, resampled=study.points is not None)
        return {"far": sentences.far, "twice": sentences.twice}[study.experiment](readings)

    @property
    def numbers(self) -> pd.DataFrame:
        """Each predictor's reading at the query. One data set gives no standard errors."""
        readings = self._readings
        columns = {
            "predictor": [reading.title for reading in readings],
            "probability of class 1 at the query": [f"{reading.p1:.3f}" for reading in readings],
        }
        if self.study.experiment != "none":
            columns["before the experiment"] = [f"{reading.p1_otherwise:.3f}" for reading in readings]
        if any(reading.has_attention for reading in readings):
            shares = [percent(reading.far_attention) if reading.has_attention else "" for reading in readings]
            columns["attention on the farther half"] = shares
        return pd.DataFrame(columns)

    @property
    def findings(self) -> list[str]:
        return [sentences.finding(reading, self.study.experiment != "none") for reading in self._readings]


STUDY = Playground
