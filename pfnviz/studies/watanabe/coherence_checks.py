"""The losses of a predictor q on one data set D, and three checks that a posterior predictive passes.

The checks of order and martingale assume a prior under which the features say nothing about p(y | x) (Remark 2.1).

Each function takes a context that holds a single data set. Where it needs variants of that data set, it
predicts from all of them in one batch.
"""

from dataclasses import dataclass, replace
from itertools import islice
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.base import Context, Predictor
from pfnviz.stats.losses import log_loss
from pfnviz.studies.tasks.predictions import PriorPredictions


@dataclass(frozen=True)
class CoherenceChecks(PriorPredictions):
    """Index r -> the losses and checks on draw r from the prior.

    `sums` has the sum of one-step losses in each of the `orders`. Every other array has one number for each draw.
    """

    orders: int

    stored_name = "studies.coherence.Checks"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        draws = [self._check(index) for index in indices]
        arrays = {}
        for name in draws[0]:
            arrays[name] = np.array([draw[name] for draw in draws])
        return arrays

    def _check(self, index: int) -> dict[str, ArrayLike]:
        context, query, p0 = self.episodes(range(index, index + 1))
        points = query[0]
        p1 = self.predictor.p1(context, points)
        sums = one_step_sums(self.predictor, context, self.orders)
        gap, update = martingale_gap(self.predictor, context, points)
        return {
            "training": _log_losses(self.predictor, context, rows=context).mean(),
            "leave-one-out": leave_one_out(self.predictor, context),
            "generalization": log_loss(p0, p1).mean(),
            "one-step": sums.mean() / self.n,
            "sums": sums,
            "order": sums.std(ddof=1),
            "martingale": gap,
            "update": update,
            "duplication": _root_mean_square(self.predictor.p1(_every_row_twice(context), points) - p1),
        }

    def seconds(self, count: int) -> float:
        passes = self.n * (1 + self.orders / 2) + 2 * self.queries
        return count * (self.n * 1e-3 + passes * self.predictor.seconds(self.n, 1, 1))


def leave_one_out(predictor: Predictor, context: Context) -> float:
    """The mean over i of -log q(y_i | x_i, D without row i)."""
    n = context.n
    copies = _copies(context, n)
    others = ~np.eye(n, dtype=bool)  # copy i keeps every row but row i
    kept = replace(copies, x=copies.x[others].reshape(n, n - 1, -1), y=copies.y[others].reshape(n, n - 1))
    left_out = replace(copies, x=context.x.swapaxes(0, 1), y=context.y.T)  # x is [n, 1, d]
    return float(_log_losses(predictor, kept, rows=left_out).mean())


def one_step_sums(predictor: Predictor, context: Context, orders: int) -> Floats:
    """The sum over i of -log q(y_i | x_i, the rows before i) in each of several random orders, as [orders]."""
    shuffles = list(islice(context.shuffles("one-step orders"), orders))
    x = np.concatenate([shuffle.x for shuffle in shuffles])
    y = np.concatenate([shuffle.y for shuffle in shuffles])
    shuffled = replace(_copies(context, orders), x=x, y=y)
    losses = []
    for i in range(context.n):
        earlier_rows = shuffled.cut(slice(i))
        next_row = shuffled.cut(slice(i, i + 1))
        losses.append(_log_losses(predictor, earlier_rows, rows=next_row))
    return np.hstack(losses).sum(1)


def martingale_gap(predictor: Predictor, context: Context, points: Floats) -> tuple[float, float]:
    """How far the predictions are expected to drift when a row is added, and how far they typically move.

    Each of `points` [m, d] in turn is the next row, with a label drawn from the present prediction. Let Δ be the
    change that this makes to the prediction at each of the points. The results are the root mean squares of E Δ
    and of Δ. The first is zero for a posterior predictive.
    """
    p1 = predictor.p1(context, points)[0]
    copies = _copies(context, len(points))
    x = np.concatenate([copies.x, points[:, None]], axis=1)
    changes = []  # [label, added point, predicted point]
    for label in (0, 1):
        y = np.column_stack([copies.y, np.full(len(points), label)])
        changes.append(predictor.p1(replace(copies, x=x, y=y), points) - p1)
    label_probabilities = np.array([1 - p1, p1])[..., None]
    expected_change = (label_probabilities * changes).sum(0)
    expected_square = (label_probabilities * np.square(changes)).sum(0)
    return float(_root_mean_square(expected_change)), float(np.sqrt(expected_square.mean()))


def _log_losses(predictor: Predictor, context: Context, rows: Context) -> Floats:
    """The log loss of each label in `rows` when it is predicted from `context`, as [B, rows]."""
    p1 = predictor.predict(context, rows.x)[..., 1]
    return log_loss(rows.y.astype(float), p1)


def _copies(context: Context, count: int) -> Context:
    """A batch that holds the one data set `count` times."""
    return Context(context.x.repeat(count, 0), context.y.repeat(count, 0), 2, context.seeds.repeat(count))


def _every_row_twice(context: Context) -> Context:
    return replace(context, x=np.tile(context.x, (1, 2, 1)), y=np.tile(context.y, 2))


def _root_mean_square(values: Floats) -> float:
    return np.sqrt((values**2).mean())
