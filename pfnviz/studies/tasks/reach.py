"""A predictor's reach: the radius beyond which reversing labels no longer matters (section 5.4)."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.base import Context, Predictor
from pfnviz.studies.tasks.predictions import drawing_seconds
from pfnviz.truths.base import TruthModel

NEGLIGIBLE_CHANGE = 0.02  # of the predicted probability
_HALVINGS = 7


@dataclass(frozen=True)
class Reach:
    """For data set r, `radius` is the reach at the `query`, and `share` is the share of the rows within it.

    Beyond a radius, every label of the class that the predictor favours is reversed. Reversing both classes would
    not do, as the two effects cancel wherever the far labels are balanced. The reach is the radius at which this
    moves the prediction by `NEGLIGIBLE_CHANGE`. Bisection on a log scale finds it, between the nearest row and
    the farthest. It is zero if reversing all those labels moves the prediction by less.

    With more than two classes, the far labels all become the least likely class, and the prediction's move is its
    total variation, which is half the sum over the classes. For a real response, they become the truth's low or high
    response, and the move is a share of the distance between those two.
    """

    predictor: Predictor
    truth: TruthModel
    n: int
    query: Floats  # [1, d]
    seed: int

    stored_name = "studies.reach.Reach"
    stored_version: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self.predictor.check(d=self.truth.d, classes=self.truth.class_count)

    def __call__(self, indices: range) -> Arrays:
        radii, shares = np.array([self._on_one_dataset(index) for index in indices]).T
        return {"radius": radii, "share": shares}

    def seconds(self, count: int) -> float:
        predicting = (_HALVINGS + 1) * self.predictor.seconds(self.n, 1, self.truth.d)
        return count * (drawing_seconds(self.n, self.truth.d) + predicting)

    def _on_one_dataset(self, index: int) -> tuple[float, float]:
        context = Context.draw(self.truth, self.seed, [index], self.n)
        distances = np.linalg.norm(context.x - self.query, axis=-1)  # [1, n]
        before = self.predictor.scored(context, self.query)[0, 0]  # P(Y=1), or [classes] if there are more than two
        scale = self.truth.scale
        other_class = scale.opposite(before) if context.classes <= 2 else before.argmin()

        def matters_beyond(radius: float) -> bool:
            changed = replace(context, y=np.where(distances > radius, other_class, context.y))
            moves = np.abs(self.predictor.scored(changed, self.query)[0, 0] - before)
            move = moves if context.classes <= 2 else moves.sum() / 2
            return move > NEGLIGIBLE_CHANGE * scale.span

        outer = distances.max()
        nearest = distances.min(where=distances > 0, initial=outer)  # resampled rows may lie at the query itself
        inner = nearest
        for _ in range(_HALVINGS):
            middle = np.sqrt(inner * outer)
            if matters_beyond(middle):
                inner = middle
            else:
                outer = middle
        if inner == nearest and not matters_beyond(0):
            return 0.0, 0.0
        radius = np.sqrt(inner * outer)
        return radius, np.mean(distances <= radius)
