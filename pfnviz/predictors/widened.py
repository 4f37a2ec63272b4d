"""A route for tables with more classes or more features than a network takes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, logit, softmax

from pfnviz.arrays import Floats
from pfnviz.errors import InputError
from pfnviz.predictors.absolute import is_absolute
from pfnviz.predictors.base import Calls, Context, InputLimits, Wrapper
from pfnviz.predictors.keeping import Allowance, Kept
from pfnviz.predictors.naming import Change
from pfnviz.predictors.views import VIEWS, NarrowViews

_LEAST_PROBABILITY = 1e-15  # so that every logit is finite


@dataclass(frozen=True)
class Widened(Wrapper):
    """`base`, extended to tables with more classes or features than it takes. This is not part of the paper.

        q(y | x, D) ∝ expit(mean over v of logit q_base(1 | x_v, D_yv))

    D_yv has the label 1 for class y and 0 for the rest, and the features of view v. If there are too many
    features, the views are the two `NarrowViews`; otherwise the one view is the table itself. A table that
    `base` takes is passed to it unchanged.
    """

    stored_name = "predictors.widened.Widened"

    @property
    def change(self) -> Change:
        return Change("widened")

    @property
    def limits(self) -> InputLimits:
        return InputLimits()

    def check(self, *, d: int, classes: int = 2) -> None:
        self.base.check(d=1)
        self._check_responses(classes)
        width = self._width(d)
        if width < d and is_absolute(self.base):
            raise InputError(
                f"{self.base.title} was trained on absolute positions, so {d} features cannot be summarized into the "
                f"{width} that it takes. Choose the columns yourself, or pre-train a network with features={d}."
            )

    def _width(self, d: int) -> int:
        """How many features `base` is given, for a table that has d."""
        return min(d, self.base.limits.features or d)

    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        tables = VIEWS if self._width(d) < d else 1
        return [Calls(datasets=tables, n=n, m=m)]

    def _takes(self, context: Context) -> bool:
        """Whether `base` takes the table as it is."""
        takes_classes = context.classes <= (self.base.limits.classes or context.classes)
        return takes_classes and self._width(context.d) == context.d

    def predict(self, context: Context, query: Floats) -> Floats:
        probabilities = context.uniform(query)
        if context.n == 0 or context.classes == 1:
            return probabilities
        if self._takes(context):
            return self.base.predict(context, query)
        for index, points in enumerate(query):
            probabilities[index] = self._keep_one(context, index, Allowance(0))(points)
        return probabilities

    def keep(self, context: Context, allowance: Allowance | None = None) -> Kept:
        if context.n == 0 or context.classes == 1:
            return context.uniform
        if self._takes(context):
            return self.base.keep(context, allowance)
        allowance = allowance or Allowance()
        numbers = len(context.x) * context.classes * VIEWS * context.n * (self._width(context.d) + 1)
        if not allowance.take(1, 8 * numbers):  # the tables of two classes, and their labels
            return super().keep(context)
        answers = [self._keep_one(context, index, allowance) for index in range(len(context.x))]
        return lambda query: np.stack([answer(points) for answer, points in zip(answers, query, strict=True)])

    def _keep_one(self, context: Context, index: int, allowance: Allowance) -> Callable[[Floats], Floats]:
        """A function from queries [m, d] to probabilities [m, classes], for data set `index`."""
        x = context.x[index]
        labels = np.eye(context.classes)[context.y[index]]  # [n, targets]; each column marks one class
        if context.classes == 2:
            labels = labels[:, 1:]  # the second class against the first says it all
        targets = labels.shape[1]

        def copies(rows: Floats) -> Floats:
            return np.tile(rows, (targets, 1, 1, 1))

        width = self._width(context.d)
        narrow = NarrowViews(x, labels, width) if width < context.d else None
        tables = narrow.rows if narrow else copies(x)  # [targets, views, n, width]
        views = tables.shape[1]
        y = labels.T.astype(int).repeat(views, axis=0)
        seeds = np.full(len(y), context.seeds[index])
        kept = self.base.keep(Context(tables.reshape(len(y), -1, width), y, classes=2, seeds=seeds), allowance)

        def answer(query: Floats) -> Floats:
            p1 = kept(np.concatenate(narrow.at(query) if narrow else copies(query)))[..., 1]
            logits = logit(p1.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
            logits = logits.reshape(targets, views, len(query)).mean(1)
            if context.classes == 2:
                logits = np.concatenate([-logits, logits])
            return softmax(log_expit(logits).T, axis=-1)

        return answer
