"""The task behind the audit's test of whether a predictor learns from the labels."""

from dataclasses import dataclass, replace

from pfnviz.arrays import Arrays
from pfnviz.predictors.base import Context
from pfnviz.studies.tasks.predictions import Predictions


@dataclass(frozen=True)
class ReversedLabels(Predictions):
    """As `Predictions`, but each label y is replaced by 1 − y. A predictor that learns is then misled.

    With more than two classes, each label becomes the next, and the last becomes 0. A real response is
    mirrored at the mean of Y and raised by one unit, which also misleads a predictor that learns only the mean.
    """

    stored_name = "studies.probes.ReversedLabels"

    @property
    def shared_work(self) -> None:
        return None

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, indices, self.n)
        scale = self.truth.scale
        other = scale.mirrored(context.y) + scale.unit if context.is_real else (context.y + 1) % context.classes
        misleading = replace(context, y=other)
        p1 = self.predictor.scored(misleading, self._point_array())
        return {"p1": self.truth.stored(p1)}
