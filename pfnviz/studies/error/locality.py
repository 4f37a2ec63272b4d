"""Whether a prediction moves when the labels far from the query are resampled (Theorem 5.4)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.seeds import stream
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.predictors.base import Context, Predictor
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import fields
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.grids import grid
from pfnviz.studies.setting_types import MAX_SIZE, PredictorsSetting, QuerySetting, SizesSetting, TruthSetting
from pfnviz.studies.settings import AtQuery, OnPredictors, OnSizes
from pfnviz.studies.tasks.predictions import drawing_seconds
from pfnviz.studies.tasks.reach import NEGLIGIBLE_CHANGE
from pfnviz.studies.wording import CANNOT_TELL, counted, listed, number, readable
from pfnviz.truths.base import TruthModel
from pfnviz.truths.responses import responses

PICTURE_SIZES = (25, 100, 400, 1000, 4000)  # the play button steps through these
LARGEST_RADIUS = 3  # on the page
_REFERENCE_SIZE = 100  # the size at which the radius is the study's `radius`
_RADIUS_DECIMALS = 10  # a radius enters store keys, which must not depend on a platform's last digit


@dataclass(frozen=True)
class FarLabels:
    """Predictions before and after the far labels are resampled: the two sides of (7) in Theorem 5.4.

    A row is far if its features lie beyond `radius` from the `query`. It keeps its features x, and its new label
    is 1 with probability 1 - p0(1 | x). For data set r, the arrays `before` and `after` hold P(Y=1) at the m `points`.
    A real response is drawn anew around its mean, after that has been mirrored at the overall mean of Y.
    """

    predictor: Predictor
    truth: TruthModel
    n: int
    query: Floats  # [1, d]
    radius: float
    points: Floats  # [m, d]
    seed: int

    stored_name = "studies.locality.FarLabels"
    stored_version: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self.predictor.check(d=self.truth.d, classes=self.truth.class_count)

    def contexts(self, indices: range) -> tuple[Context, Context]:
        """The data sets as they were drawn, and with their far labels resampled."""
        before = Context.draw(self.truth, self.seed, indices, self.n)
        uniforms = np.stack([stream(self.seed, "far labels", index).random(self.n) for index in indices])
        means = self.truth.p1(before.x)
        if self.truth.is_real:
            new_labels = responses(self.truth.scale.mirrored(means), self.truth.noise, uniforms)
        else:
            new_labels = uniforms > means
        far = np.linalg.norm(before.x - self.query, axis=-1) > self.radius
        after = replace(before, y=np.where(far, new_labels, before.y))
        return before, after

    def __call__(self, indices: range) -> Arrays:
        before, after = self.contexts(indices)
        return {"before": self.predictor.p1(before, self.points), "after": self.predictor.p1(after, self.points)}

    def seconds(self, count: int) -> float:
        drawing = drawing_seconds(self.n, self.truth.d)
        predicting = self.predictor.seconds(self.n, len(self.points), self.truth.d)
        return 2 * count * (drawing + predicting)


class Notice(Enum):
    """Whether the far labels move a predictor by over `NEGLIGIBLE_CHANGE` units on average, at the largest size."""

    MOVED = "moved"
    HARDLY_MOVED = "hardly moved"
    NEVER_MOVED = "not moved on any data set"  # it says what was seen, as a rare data set might still move it
    UNCLEAR = "unclear"


_NOTICES = {Comparison.HIGHER: Notice.MOVED, Comparison.ABOUT_EQUAL: Notice.HARDLY_MOVED}
_VERBS = {  # for one predictor, and for several
    Notice.MOVED: ("notices too", "notice too"),
    Notice.HARDLY_MOVED: ("hardly moves", "hardly move"),
    Notice.NEVER_MOVED: ("did not move at all", "did not move at all"),
}


@dataclass(frozen=True)
class PictureOf:
    """The label of one predictor's curves, before and after, on the first data set."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Locality(AtQuery, OnSizes, OnPredictors):
    """Whether a predictor comes to ignore the labels far from the query (section 5.4).

    Let D' be the data set D with new labels beyond a radius around the query x. The study measures

        E |q(1 | x, D') - q(1 | x, D)|,   with the radius at size n equal to `radius` * (n / 100)^(-`shrink`).

    By Theorem 5.4, a predictor whose bias vanishes on a rich set of truths, and which meets (5) with alpha > 1/2,
    has some shrinking radius for which the change vanishes. So locality is necessary, but it is not sufficient.
    In one dimension, the study also draws a picture on one data set of `n` rows.
    """

    truth: TruthSetting = TruthSetting("sine(d=1)")
    query: QuerySetting = QuerySetting(0.8)
    predictors: PredictorsSetting = PredictorsSetting(("pfn", "window", "localized(pfn, k=paper)"))
    radius: float = fields.real(0.7, "Radius at n = 100", 0, 100, slider=(0, LARGEST_RADIUS, 0.05))
    shrink: float = fields.real(0.1, "Rate at which the radius shrinks", 0, 1, slider=(0, 0.5, 0.05))
    n: int = fields.whole(400, "Rows in the picture, n", 1, MAX_SIZE, steps=PICTURE_SIZES)
    sizes: SizesSetting = SizesSetting((50, 100, 250, 500, 1000, 2000, 4000))
    datasets: int = 40

    takes_real = True

    @classmethod
    def contrast(cls) -> Self:
        """The network beside a predictor that is local and one that is not.

        The radius shrinks like n^(-1/5), as a consistent window does in one dimension, and stays just outside it.
        """
        predictors = ("pfn", "window(bandwidth=0.8, scaling=shrinking)", "window(bandwidth=0.3)")
        return cls(predictors=predictors, radius=0.35, shrink=0.2, n=4000, datasets=25)

    @classmethod
    def presets(cls) -> Sequence[Self]:
        """The default, and the page's study: at every size that the play button asks for, and with a wide radius."""
        played = [cls.contrast().with_settings(n=n) for n in PICTURE_SIZES]
        return [cls(), *played, cls.contrast().with_settings(radius=cls.radius, shrink=cls.shrink)]

    @property
    def has_picture(self) -> bool:
        return self.truth.d == 1

    @property
    def picture_points(self) -> Floats:
        """Every second point of the grid, [m, 1]."""
        return grid(self.truth)[::2]

    def radius_at(self, n: int) -> float:
        """The distance from the query beyond which the labels of a data set of size n are resampled."""
        return round(float(self.radius) * self.shrinkage(n), _RADIUS_DECIMALS)

    def shrinkage(self, n: int) -> float:
        """The radius at size n, over the study's `radius`."""
        return (int(n) / _REFERENCE_SIZE) ** -float(self.shrink)

    def picture_plan(self) -> Plan:
        """The work for the picture, by the predictor's name. There is none above one dimension."""
        if not self.has_picture:
            return {}
        return {
            name: Work(self._task(predictor, self.n, self.picture_points))
            for name, predictor in self.predictors.items()
        }

    def plan(self) -> Plan:
        plan: dict[Cell | PictureOf, Work] = {PictureOf(name): work for name, work in self.picture_plan().items()}
        for name, predictor in self.predictors.items():
            for n in self.sizes:
                plan[Cell(name, n)] = Work(self._task(predictor, n, self.query_point), self.datasets)
        return plan

    def summarize(self, done: Done) -> "LocalityResult | None":
        pictures = {label.name: arrays for label, arrays in done.items() if isinstance(label, PictureOf) and arrays}
        cells = {label: arrays for label, arrays in done.items() if isinstance(label, Cell)}
        ready = self.so_far(cells)
        if ready is None or (self.has_picture and not pictures):
            return None
        return LocalityResult(*ready, pictures)

    def _task(self, predictor: Predictor, n: int, points: Floats) -> FarLabels:
        return FarLabels(predictor, self.truth, n, self.query_point, self.radius_at(n), points, self.seed)


@dataclass(frozen=True)
class LocalityResult(StudyResult):
    """The predictions before and after the far labels were resampled."""

    study: Locality
    done: Done  # at the query, by cell
    pictures: Done  # at the picture's points, by the predictor's name, as far as they have come in

    tables = ("table", "curves")

    def sketch(self, study: Locality, compute: Callable[[Plan], Done | None]) -> Self | None:
        """This result with the picture of `study`, for use during a drag. `compute` gives None for slow work."""
        pictures = compute(study.picture_plan())
        return replace(self, study=study, pictures=pictures) if pictures else None

    def change(self, name: str, n: int) -> Estimate:
        """The mean absolute change of the prediction at the query."""
        arrays = self.done[Cell(name, n)]
        changes = np.abs(arrays["after"] - arrays["before"])  # [data sets, 1]
        return estimates.mean(changes[:, 0])

    @cached_property
    def table(self) -> pd.DataFrame:
        """The mean absolute change of the prediction at the query, for each predictor and size."""
        rows = [(name, n, self.study.radius_at(n), self.change(name, n)) for name, n in self.done]
        return estimates.table(rows, "predictor", "n", "radius")

    @property
    def curves(self) -> pd.DataFrame:
        """The predictions in the picture. The table is empty above one dimension."""
        rows = []
        for name, arrays in self.pictures.items():
            x1 = self.study.picture_points[:, 0]
            for point, before, after in zip(x1, arrays["before"][0], arrays["after"][0], strict=True):
                rows.append((name, point, before, after))
        return pd.DataFrame(rows, columns=["predictor", "x1", "before", "after"])

    @property
    def numbers(self) -> pd.DataFrame:
        return readable(self.table, "mean change", self.study.titles)

    @cached_property
    def conclusion(self) -> dict[str, Notice]:
        """By the predictor's name."""
        return {name: self._notice(name) for name in self.study.predictors}

    def _notice(self, name: str) -> Notice:
        change = self.change(name, self.study.sizes[-1])
        if change.value == 0:
            return Notice.NEVER_MOVED
        among = len(self.study.predictors)
        negligible = NEGLIGIBLE_CHANGE * self.study.truth.scale.unit
        return _NOTICES.get(decisions.against_zero(change, negligible=negligible, among=among), Notice.UNCLEAR)

    @property
    def answer(self) -> str:
        """The first predictor that notices, with the size of its move, and then the others."""
        study = self.study
        n = study.sizes[-1]
        labels, moved = ("responses", "mean") if study.truth.is_real else ("labels", "probability")
        names = {notice: [name for name, own in self.conclusion.items() if own is notice] for notice in Notice}
        unclear = listed([study.phrase(name) for name in names[Notice.UNCLEAR]])
        if len(names[Notice.UNCLEAR]) == len(study.predictors):
            return f"{CANNOT_TELL} whether the far {labels} still matter to {unclear} with {counted(n, 'row')}."

        opening = f"With {counted(n, 'row')}, no predictor here clearly notices."
        if names[Notice.MOVED]:
            first = names[Notice.MOVED].pop(0)
            opening = (
                f"Even in the largest data sets, {study.phrase(first)} notices: changing only the far {labels} moves "
                f"its {moved} by {number(self.change(first, n).value)} on average."
            )
        clauses = []
        for notice, (singular, plural) in _VERBS.items():
            if phrases := [study.phrase(name) for name in names[notice]]:
                clauses.append(f"{listed(phrases)} {singular if len(phrases) == 1 else plural}")
        if unclear:
            clauses.append(f"{CANNOT_TELL.lower()} for {unclear}")
        if not clauses:
            return opening
        rest = ", while ".join(clauses) if len(clauses) == 2 else "; ".join(clauses)
        return f"{opening} {rest[0].upper()}{rest[1:]}."

    @property
    def findings(self) -> list[str]:
        study = self.study
        n = study.sizes[-1]
        labels = "responses" if study.truth.is_real else "labels"
        style = f".{study.truth.scale.decimals}f"
        sentences = [f"At n = {n:,}, the {labels} farther than {study.radius_at(n):.2f} from the query are resampled."]
        for name in study.predictors:
            change = self.change(name, n)
            effect = f"moves by {change:{style}} on average" if change.value else "does not move on any data set"
            sentences.append(f"{study.title(name)} {effect}.")
        return sentences


STUDY = Locality
