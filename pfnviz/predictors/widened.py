"""A route for tables with more classes or more features than a network takes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, logit, softmax

from pfnviz.arrays import Floats
from pfnviz.errors import InputError
from pfnviz.predictors.absolute import is_absolute
from pfnviz.predictors.base import Calls, Context, InputLimits, Wrapper
from pfnviz.predictors.naming import Change
from pfnviz.predictors.views import VIEWS, narrow_views

_LEAST_PROBABILITY = 1e-15  # so that every logit is finite


@dataclass(frozen=True)
class Widened(Wrapper):
    """`base`, extended to tables with more classes or features than it takes. This is not part of the paper.

        q(y | x, D) ∝ expit(mean over v of logit q_base(1 | x_v, D_yv))

    D_yv has the label 1 for class y and 0 for the rest, and the features of view v. If there are too many
    features, the views are the two `narrow_views`; otherwise the one view is the table itself. A table that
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

    def predict(self, context: Context, query: Floats) -> Floats:
        probabilities = context.uniform(query)
        if context.n == 0 or context.classes == 1:
            return probabilities
        takes_features = self._width(context.d) == context.d
        takes_classes = context.classes <= (self.base.limits.classes or context.classes)
        if takes_features and takes_classes:
            return self.base.predict(context, query)
        for index, labels in enumerate(context.one_hot()):
            x = context.x[index]
            seed = context.seeds[index]
            if context.classes == 2:  # the second class against the first says it all
                second = self._logits_against_rest(x, labels[:, 1:], query[index], seed)
                logits = np.concatenate([-second, second])
            else:
                logits = self._logits_against_rest(x, labels, query[index], seed)
            probabilities[index] = softmax(log_expit(logits).T, axis=-1)
        return probabilities

    def _logits_against_rest(self, x: Floats, labels: Floats, query: Floats, seed: int) -> Floats:
        """Logits [targets, m] for one data set x [n, d]. Each column of `labels` [n, targets] marks one class."""
        n, d = x.shape
        targets = labels.shape[1]
        if self._width(d) < d:
            tables = narrow_views(x, labels, query, self._width(d))
        else:
            tables = np.tile(np.concatenate([x, query]), (targets, 1, 1, 1))
        views = tables.shape[1]
        rows = np.concatenate(tables)  # [targets * views, n + m, width]
        y = labels.T.astype(int).repeat(views, axis=0)
        binary = Context(rows[:, :n], y, classes=2, seeds=np.full(len(y), seed))
        p1 = self.base.predict(binary, rows[:, n:])[..., 1]
        logits = logit(p1.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
        return logits.reshape(targets, views, -1).mean(1)
