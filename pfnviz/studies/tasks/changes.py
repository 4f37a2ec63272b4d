"""How far one replaced row can move a prediction (section 5.3)."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.base import Context, Predictor
from pfnviz.studies.tasks.predictions import drawing_seconds
from pfnviz.truths.base import TruthModel
from pfnviz.truths.responses import OF_LABELS, Scale

_VARIANTS = 12  # a data set itself, five flipped labels, and three moved rows with either label
_VARYING_SECONDS = 3e-4  # a rough time to make the variants of one data set


class _Replacement(NamedTuple):
    """What one row of a data set becomes."""

    row: int
    x: Floats  # [d]
    y: float


def variants(predictor: Predictor, context: Context, point: Floats, scale: Scale = OF_LABELS) -> Context:
    """For one data set and a query `point` [1, d]: the data set itself, then copies that differ from it in one row."""
    x = context.x.repeat(_VARIANTS, 0)
    y = context.y.repeat(_VARIANTS, 0)
    replacements = _replacements(predictor, context, point, scale)
    for copy, replacement in zip(range(1, _VARIANTS), replacements, strict=True):
        x[copy, replacement.row] = replacement.x
        y[copy, replacement.row] = replacement.y
    return Context(x, y, context.classes, context.seeds.repeat(_VARIANTS))


def _replacements(predictor: Predictor, context: Context, point: Floats, scale: Scale) -> list[_Replacement]:
    """The replacements that are likeliest to move the prediction.

    A random row would give exponent 1 even for 1-nearest-neighbour, so the rows are chosen: the nearest, the
    farthest, the first, the last and the most attended. Each has its label flipped. Then the nearest and the
    farthest are moved to the query, and the farthest to the most attended, with either label.

    For a real response, the `scale`'s low and high stand in for the two labels.
    """
    (x,) = context.x
    (y,) = context.y
    distance = np.linalg.norm(x - point, axis=1)
    nearest = int(distance.argmin())
    farthest = int(distance.argmax())

    weights = predictor.attention(context, point[None])
    if weights is None:
        most_attended = nearest
    else:
        by_head = weights.reshape(-1, context.n)  # [layers * heads, n]
        most_attended = int(by_head.max(0).argmax())

    other_labels = scale.opposite(y) if context.is_real else (y + 1) % context.classes
    flips = [_Replacement(row, x[row], other_labels[row]) for row in (nearest, farthest, 0, -1, most_attended)]
    destinations = ((nearest, point[0]), (farthest, point[0]), (farthest, x[most_attended]))
    moves = [_Replacement(row, place, label) for row, place in destinations for label in (scale.low, scale.high)]
    return flips + moves


@dataclass(frozen=True)
class Changes:
    """The largest change that one replaced row makes to a prediction: the left side of (5) in section 5.3.

    For data set r, written D, the arrays hold one number each:

        p1      q(1 | x, D) at the query x
        change  the largest |q(1 | x, D') - q(1 | x, D)| over the `variants` D' of D

    With more than two classes, a change is the total variation, which is half the sum over the classes.
    """

    predictor: Predictor
    truth: TruthModel
    n: int
    query_point: Floats  # [1, d]
    seed: int

    stored_name = "studies.sensitivity.Changes"
    stored_version: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self.predictor.check(d=self.truth.d, classes=self.truth.class_count)

    def __call__(self, indices: range) -> Arrays:
        scored = np.array([self._predict_on_variants(index) for index in indices])  # [data sets, variants, ...]
        changes = np.abs(scored - scored[:, :1])
        if self.truth.class_count > 2:
            return {"p1": scored[:, 0, 1], "change": changes.sum(-1).max(1) / 2}
        return {"p1": scored[:, 0], "change": changes.max(1)}

    def seconds(self, count: int) -> float:
        drawing = drawing_seconds(self.n, self.truth.d)
        predicting = _VARIANTS * self.predictor.seconds(self.n, 1, self.truth.d)
        return count * (_VARYING_SECONDS + drawing + predicting)

    def _predict_on_variants(self, index: int) -> Floats:
        context = Context.draw(self.truth, self.seed, [index], self.n)
        varied = variants(self.predictor, context, self.query_point, self.truth.scale)
        return self.predictor.scored(varied, self.query_point)[:, 0]
