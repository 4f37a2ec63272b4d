"""Localization (section 6.4): any predictor, shown only the query's nearest rows."""

from dataclasses import dataclass, field

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import blocks
from pfnviz.predictors.base import Calls, Context, Predictor, Wrapper
from pfnviz.predictors.distance import nearest
from pfnviz.predictors.keeping import Allowance, Kept
from pfnviz.predictors.naming import Change
from pfnviz.predictors.rules import DEFAULT_PREFACTOR, DEFAULT_RULE, NeighbourRule

_BLOCK_ENTRIES = 2_000_000


@dataclass(frozen=True, init=False)
class Localized(Wrapper, NeighbourRule):
    """`base`, shown only the neighbourhood of each query (section 6.4).

        q(y | x, D) = q_base(y | x, D(x))

    D(x) holds the k rows nearest to x, in their original order. So `base` is run on m data sets [k, d]
    with one query each. The rule for k is "root" by default, and "scaled" if only that rule's `prefactor` is given.

    With discrete features, the k rows can all lie at one point. The root rule then also caps the probability of
    each class that none of them has. The other rules are those of their sources, and change no answer.
    """

    k: int | str = field(default=DEFAULT_RULE, kw_only=True)

    stored_name = "predictors.localized.Localized"
    needs_labels = False

    def __init__(self, base: Predictor, *, k: int | str | None = None, prefactor: float | None = None) -> None:
        if k is None:
            k = DEFAULT_RULE if prefactor is None else "scaled"
        object.__setattr__(self, "base", base)
        NeighbourRule.__init__(self, k=k, prefactor=DEFAULT_PREFACTOR if prefactor is None else prefactor)

    @property
    def change(self) -> Change:
        how = "by" if isinstance(self.k, str) else "to"
        return Change("localized", self.rule_title, f"localized {how} {self.rule_phrase}")

    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        k = self.neighbours(n, d)
        if k == n:
            return [Calls(datasets=1, n=n, m=m)]
        return [Calls(datasets=m, n=k, m=1)]

    def neighbourhood(self, x: Floats, y: Integers, query: Floats) -> Integers:
        ((_, rows),) = nearest(x, y, query[None], self.neighbours(*x.shape))
        return rows[0]

    @property
    def reader(self) -> Predictor:
        return self.base

    def keep(self, context: Context, allowance: Allowance | None = None) -> Kept:
        if self.neighbours(context.n, context.d) == context.n:
            return self.base.keep(context, allowance)
        return super().keep(context)  # each query has rows of its own

    def predict(self, context: Context, query: Floats) -> Floats:
        k = self.neighbours(context.n, context.d)
        if k == context.n:
            return self.base.predict(context, query)
        probabilities = context.uniform(query)
        for index, points in enumerate(query):
            for block, rows in nearest(context.x[index], context.y[index], points, k):
                for part in blocks(len(rows), k * context.d, _BLOCK_ENTRIES):
                    neighbourhoods = _neighbourhoods(context, index, rows[part])
                    own_query = points[block][part, None]  # [part, 1, d]
                    answers = self.base.predict(neighbourhoods, own_query)[:, 0]
                    if self.k == "root" and not context.is_real:
                        answers = _with_unseen_classes_capped(answers, neighbourhoods)
                    probabilities[index, block][part] = answers
        return probabilities


def _neighbourhoods(context: Context, index: int, rows: Integers) -> Context:
    """One data set for each query, made of these `rows` [queries, k] of data set `index`."""
    seeds = np.full(len(rows), context.seeds[index])
    return Context(context.x[index][rows], context.y[index][rows], context.classes, seeds)


def _with_unseen_classes_capped(answers: Floats, neighbourhoods: Context) -> Floats:
    """The `answers` [queries, classes], mended where a neighbourhood's k rows all have the same features.

    A class that none of those rows has is cut down to Laplace's 1 / (k + 2), and the answer is scaled to sum to 1.
    The bundled network needs this: given copies of one row, it leaves about 0.4 to the other class.
    """
    is_one_point = (np.ptp(neighbourhoods.x, axis=1) == 0).all(axis=1, keepdims=True)  # [queries, 1]
    is_unseen = np.stack([(neighbourhoods.y != label).all(axis=1) for label in range(neighbourhoods.classes)], axis=1)
    capped = np.where(is_one_point & is_unseen, answers.clip(max=1 / (neighbourhoods.n + 2)), answers)
    return capped / capped.sum(axis=1, keepdims=True)
