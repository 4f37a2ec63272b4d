"""Localization on one data set (section 6.4): plain, localized and focused predictions over the truth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.distance import nearest
from pfnviz.predictors.focused import LEAST_ROWS, Focused
from pfnviz.predictors.focusing.patches import Balls
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.rules import DEFAULT_PREFACTOR
from pfnviz.stats.decisions import Comparison
from pfnviz.studies import fields, wording
from pfnviz.studies.base import StudyResult
from pfnviz.studies.grids import feature_frame, grid_axis
from pfnviz.studies.localizing.focused_surface import FocusedSurface, stored_balls
from pfnviz.studies.localizing.surface import FineSurface, Surface, compare_errors, squared_error
from pfnviz.studies.setting_types import MAX_SIZE, PredictorSetting, QuerySetting, TruthSetting
from pfnviz.studies.settings import AtQuery
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.truths.base import TruthModel

PICTURE_SIZES = (10, 25, 50, 100, 250, 500, 1000, 2000, 4000)  # the play button steps through these
COARSE_GRID = "The truth swings faster than the predictions' grid can show, so distrust stripes there."
_FINER_SIDES = (65, 97)  # points along each side of a map, where the usual grid is too coarse
_POINTS_PER_SWING = 4  # from 0 to 1; with fewer, a map shows stripes that the truth does not have
_POINT_DECIMALS = 8  # points enter a store key, which must not depend on a platform's last digit


def swings(truth: TruthModel) -> float:
    """How far P(Y=1 | x) travels up and down across a map: its mean total variation along the rougher axis."""
    along, across = np.meshgrid(np.linspace(-1, 1, 1001), np.linspace(-1, 1, 5))
    lines = truth.reach * np.stack([along, across], axis=-1)  # [5, 1001, 2]
    variations = []
    for points in (lines, lines[..., ::-1]):
        p1 = truth.p1(points.reshape(-1, 2)).reshape(along.shape)
        variations.append(np.abs(np.diff(p1)).sum(axis=1).mean())
    return float(max(variations))


@dataclass(frozen=True)
class AnswerOf:
    """The label of the prediction at the query. The `name` is "plain", "localized" or "focused"."""

    name: str


@dataclass(frozen=True)
class SurfaceOf:
    """The label of the predictions on the grid. The `name` is "plain", "localized" or "focused"."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Localization(AtQuery):
    """A predictor with its localized and its focused form, on one data set D of `n` rows (section 6.4).

        plain      q(1 | x, D)
        localized  q(1 | x, D(x)), where D(x) holds the k rows of D that are nearest to x
        focused    the same idea, but near means near along the directions in which q varies; see `Focused`

    All are computed at the query, and on a grid in one or two dimensions. `k` is a number or the name of a rule,
    and `prefactor` goes with the rule "scaled". `NeighbourRule` lists the rules.
    In two dimensions, a truth that swings quickly gets a finer grid.
    """

    predictor: PredictorSetting = PredictorSetting("pfn")
    truth: TruthSetting = TruthSetting("sine(d=1, frequency=8)", shown_d=2)
    n: int = fields.whole(1000, "Rows, n", 1, MAX_SIZE, steps=PICTURE_SIZES)
    k: int | str = fields.described("paper", "Neighbour rule", "a number of neighbours, or the name of a rule")
    prefactor: float = fields.real(DEFAULT_PREFACTOR, "Prefactor of the scaled rule", 0, 1e6, strict=True)
    query: QuerySetting = QuerySetting(0.4)

    max_d = 2

    @classmethod
    def presets(cls) -> Sequence[Self]:
        return [cls(), cls(truth="sine(d=2, frequency=8)"), cls(truth="rings(d=2)"), cls.with_one_direction()]

    @classmethod
    def with_one_direction(cls) -> Self:
        """Two features and a truth that varies along one direction, where the two neighbourhoods differ most."""
        return cls(truth="sine(d=2, frequency=3)", n=4000)

    @cached_property
    def localized(self) -> Localized:
        """The localized predictor. Making it checks `k` and `prefactor`."""
        return Localized(self.predictor, k=self.k, prefactor=self.prefactor)

    @cached_property
    def focused(self) -> Focused:
        return Focused(self.predictor)

    @cached_property
    def predictors(self) -> dict[str, Predictor]:
        """The three predictors, by the names of their columns."""
        return {"plain": self.predictor, "localized": self.localized, "focused": self.focused}

    @cached_property
    def side_needed(self) -> float:
        """How many points along each side a map needs, if it is to show the truth without false stripes."""
        return _POINTS_PER_SWING * swings(self.truth) if self.truth.d == 2 else 0

    @cached_property
    def side(self) -> int:
        """The number of points along each axis of the grid."""
        sides = (len(grid_axis(self.truth)), *_FINER_SIDES)
        return next((side for side in sides if side >= self.side_needed), sides[-1])

    @cached_property
    def points(self) -> Floats:
        """The grid, as [points, d]."""
        return self._surface(self.predictor).points()

    def _surface(self, predictor: Predictor) -> Surface:
        if self.side in _FINER_SIDES:
            return FineSurface(predictor, self.truth, self.n, self.seed, self.side)
        return Surface(predictor, self.truth, self.n, self.seed)

    def plan(self) -> Plan:
        plan: dict[AnswerOf | SurfaceOf, Work] = {}
        for name, predictor in self.predictors.items():
            plan[AnswerOf(name)] = Work(Predictions(predictor, self.truth, self.n, self.query_point, self.seed))
            plan[SurfaceOf(name)] = self._work_on_grid(predictor)
        return plan

    def _work_on_grid(self, predictor: Predictor) -> Work:
        if predictor is self.focused:
            points = self.points.round(_POINT_DECIMALS)
            return Work(FocusedSurface(self.focused, self.truth, self.n, points, self.seed))
        return Work(self._surface(predictor), len(self.points))

    def summarize(self, done: Done) -> "LocalizationResult":
        return LocalizationResult(self, done)


@dataclass(frozen=True)
class LocalizationResult(StudyResult):
    """The truth and the three predictions. Predictions that are not computed yet are NaN."""

    study: Localization
    done: Done

    tables = ("table", "rows", "query")

    def sketch(self, study: Localization, compute: Callable[[Plan], Done | None]) -> "LocalizationResult | None":
        """The picture for a query that is being dragged. The focused answer there is left out, as it learns anew."""
        slow = AnswerOf("focused")
        done = compute({label: work for label, work in study.plan().items() if label != slow})
        return None if done is None else LocalizationResult(study, {**done, slow: {}})

    @cached_property
    def balls(self) -> Balls | None:
        """The focused predictor's directions and patches. It is None until they are computed, or if it has none."""
        return stored_balls(self.done[SurfaceOf("focused")])

    @property
    def local_weight(self) -> float | None:
        """The weight that the focused predictor gives to its local answer, once that is computed."""
        arrays = self.done[SurfaceOf("focused")]
        return float(arrays["weight"][0]) if length(arrays) else None

    def focused_share(self, x: Floats) -> Floats:
        """How much a row at each of x [n, d] counts for the focused predictor's local answer at the query."""
        if self.local_weight is None:
            return np.full(len(x), np.nan)
        if self.balls is None:
            return np.ones(len(x))
        return self.balls.neighbourhood(self.study.query_point, x)[0]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The truth and the three predictions on the grid."""
        return self._predictions(self.study.points, SurfaceOf)

    @cached_property
    def query(self) -> pd.DataFrame:
        """The truth and the three predictions at the query, in one row."""
        return self._predictions(self.study.query_point, AnswerOf)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The data set, with the query's neighbours marked, and how much each row counts for the focused answer."""
        study = self.study
        (x,), (y,) = study.truth.datasets(study.seed, [0], study.n)
        k = study.localized.neighbours(study.n, study.truth.d)
        ((_, neighbours),) = nearest(x, y, study.query_point, k)  # one query makes one group of neighbours
        is_neighbour = np.isin(np.arange(study.n), neighbours)
        distance = np.linalg.norm(x - study.query_point, axis=1)
        return feature_frame(x).assign(
            y=y, distance=distance, neighbour=is_neighbour, focused_share=self.focused_share(x)
        )

    @property
    def conclusion(self) -> Comparison:
        """The localized predictor's squared error against the plain one's, on this data set."""
        return compare_errors(self._squared_error("localized"), self._squared_error("plain"))

    @property
    def answer(self) -> str:
        study = self.study
        k = study.localized.neighbours(study.n, study.truth.d)

        def error(name: str) -> str:
            return wording.number(self._squared_error(name))

        kept = "the row" if k == 1 else f"the {k:,} rows"
        cause = f"On this data set, showing {study.predictor.phrase} only {kept} nearest to each query"
        match self.conclusion:
            case Comparison.LOWER:
                return (
                    f"Its predictions come closer to the truth. {cause} lowers its mean squared error from "
                    f"{error('plain')} to {error('localized')}."
                )
            case Comparison.HIGHER:
                return (
                    f"Here its predictions get worse. {cause} raises its mean squared error from {error('plain')} to "
                    f"{error('localized')}."
                )
            case Comparison.ABOUT_EQUAL if k >= study.n:
                return "Nothing, as the rule keeps every row of so small a data set."
            case Comparison.ABOUT_EQUAL:
                return f"Here, little. {cause} leaves its mean squared error at about {error('plain')}."
            case Comparison.UNCLEAR:
                return f"{wording.CANNOT_TELL} yet, as some predictions are still to be computed."

    @property
    def numbers(self) -> pd.DataFrame:
        at_query = self.query.iloc[0]
        rows = [("Truth", at_query.p0, np.nan)]
        rows += [(name.capitalize(), at_query[name], self._squared_error(name)) for name in self.study.predictors]
        columns = ["prediction", "P(Y=1) at the query", "squared error over the picture, on this one data set"]
        return wording.readable(pd.DataFrame(rows, columns=columns))

    @property
    def findings(self) -> list[str]:
        neighbours = self.rows[self.rows.neighbour]
        sentences = [
            f"The query keeps {len(neighbours):,} of {len(self.rows):,} rows, "
            f"all within {neighbours.distance.max():.2f} of it."
        ]
        at_query = self.query.iloc[0]
        if at_query.notna().all():
            sentences.append(
                f"There the truth is {at_query.p0:.2f}, the plain prediction {at_query.plain:.2f}, "
                f"the localized one {at_query.localized:.2f} and the focused one {at_query.focused:.2f}."
            )
        if self.local_weight is not None:
            sentences.append(self._finding_on_focus(self.local_weight))
        if self.table.notna().all(axis=None):
            errors = [f"{self._squared_error(name):.2g} {name}" for name in self.study.predictors]
            sentences.append(
                f"Over the picture, weighted by the density of the features, the squared error is "
                f"{wording.listed(errors)}. This is one data set, so it cannot tell bias from variance."
            )
        if self.study.side < self.study.side_needed:
            sentences.append(COARSE_GRID)
        return sentences

    def _finding_on_focus(self, local_weight: float) -> str:
        if self.study.n < LEAST_ROWS:
            return f"With fewer than {LEAST_ROWS} rows, the focused predictor gives the plain answer."
        if self.balls is None:
            return "The focused predictor finds no direction along which the prediction varies, and does not localize."
        directions = wording.counted(len(self.balls.directions), "direction")
        return (
            f"The focused predictor keeps {directions}, and its neighbourhood holds "
            f"{self.rows.focused_share.sum():,.0f} rows. Judging by held-out rows, it gives the local answer "
            f"a weight of {wording.percent(local_weight)}, and the plain answer the rest."
        )

    def _predictions(self, points: Floats, label: type[AnswerOf] | type[SurfaceOf]) -> pd.DataFrame:
        """A row for each of `points`, with the predictions that the plan holds under this kind of `label`."""
        table = feature_frame(points).assign(p0=self.study.truth.p1(points))
        for name in self.study.predictors:
            arrays = self.done[label(name)]
            computed = arrays["p1"].ravel() if length(arrays) else np.empty(0)
            table[name] = pd.Series(computed, dtype=float)  # pandas fills the remaining rows with NaN
        return table

    def _squared_error(self, name: str) -> float:
        return squared_error(self.study.truth, self.study.points, self.table[name].to_numpy())


STUDY = Localization
