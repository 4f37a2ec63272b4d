"""The task behind the audit's test of symmetry."""

from dataclasses import dataclass, replace

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.base import Context
from pfnviz.studies.tasks.predictions import Predictions


@dataclass(frozen=True)
class Reordered(Predictions):
    """How far the predictions move when the rows of a data set are shuffled (section 5.2).

    With q the predictions at m test points and q' those on the changed data set, the change is
    (1/m) Σ_j (q'_j − q_j)². The task returns it for each data set, as `shuffled` [R]. It also returns
    `reseeded` [R], the change under another seed, which shows how far a random predictor moves by itself.
    """

    stored_name = "studies.probes.Reordered"

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, indices, self.n)
        points = self._point_array()
        shuffled_context = next(context.shuffles("audit"))
        reseeded_context = replace(context, seeds=context.seeds // 2)
        original = self.predictor.scored(context, points)
        shuffled = self.predictor.scored(shuffled_context, points)
        reseeded = self.predictor.scored(reseeded_context, points)
        return {
            "shuffled": _mean_square(shuffled - original),
            "reseeded": _mean_square(reseeded - original),
        }

    def seconds(self, count: int) -> float:
        return 3 * super().seconds(count)


def _mean_square(change: Floats) -> Floats:
    """The mean [R] over the points of a change [R, m]. One of [R, m, classes] counts as half the sum over classes."""
    squares = change**2 if change.ndim == 2 else (change**2).sum(axis=-1) / 2
    return squares.mean(axis=1)
