"""Localization along the directions in which a predictor's own answer varies. It is pfnviz's, and not the paper's.

docs/remedies.md describes the method and measures it. The constants were chosen on draws from the prior.
"""

import math
from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.predictors import by_dataset
from pfnviz.predictors.absolute import is_absolute
from pfnviz.predictors.base import Calls, Context, Predictor, Wrapper
from pfnviz.predictors.focusing.blockwise import block_average, block_calls, keep_blocks
from pfnviz.predictors.focusing.directions import direction_calls, learn_directions
from pfnviz.predictors.focusing.order import random_order
from pfnviz.predictors.focusing.patches import Patches
from pfnviz.predictors.focusing.safeguard import halves, local_weight
from pfnviz.predictors.keeping import Allowance, Kept
from pfnviz.predictors.naming import Change

LEAST_ROWS = 64  # with fewer, the answer is the base's own
PLAIN_ROWS = 4000  # the most rows that the plain answer takes in one pass
_REFERENCE_ROWS = 4000  # the n at which the next two hold
_LEAST_STRENGTH = 0.01
_PATCH_ROWS = 1000
_OVERLAP = 3  # the number of patches that the average row lies in
_MOST_HELD_OUT = 4000


@dataclass(frozen=True)
class Focus:
    """What `Focused` has learned from one data set. It answers any queries without learning again."""

    base: Predictor
    data: Context  # one data set, in the order in which it was given
    order: Integers  # [n]; the random order of its rows, which `patches` uses
    patches: Patches | None  # None if there was nothing to learn
    weight: float  # of the local answer, from 0 to 1

    def plain(self, query: Floats) -> Floats:
        """The base's own answer [m, classes], which is averaged over blocks above `PLAIN_ROWS` rows."""
        return self._keep_plain(Allowance(0))(query[None])[0]

    def predict(self, query: Floats) -> Floats:
        """Class probabilities [m, classes] at `query` [m, d]."""
        return self.keep(Allowance(0))(query[None])[0]

    def keep(self, allowance: Allowance) -> Kept:
        """`predict` for several batches of queries."""
        if self.patches is None or self.weight == 0:
            return self._keep_plain(allowance)
        local = self.patches.keep(self.base, allowance)
        if self.weight == 1:
            return local
        plain = self._keep_plain(allowance)
        return lambda query: self.weight * local(query) + (1 - self.weight) * plain(query)

    def _keep_plain(self, allowance: Allowance) -> Kept:
        if self.patches is None or self.data.n <= PLAIN_ROWS:
            return self.base.keep(self.data, allowance)
        return keep_blocks(self.base, self.data.cut(self.order), PLAIN_ROWS, allowance)


@dataclass(frozen=True)
class Focused(Wrapper):
    """`base`, localized along the directions in which its own prediction varies.

        q(y | x, D) = w Σ_j a_j(x) q_base(y | z(x), D_j) + (1 - w) q_base(y | x, D)

    z(x) are the coordinates of x along those directions. The patch D_j holds the rows whose coordinates are
    nearest to centre j, and its weight a_j(x) falls with the distance from there. The weight w is fitted on
    held-out rows, so the answer stays near the base's where localizing does not help.

    A network that was trained on absolute positions gets the same patches, but is shown x in place of z(x).
    """

    stored_name = "predictors.focused.Focused"
    stored_version = 3

    _keeps_features = False  # what holds in a pickle that lacks the attribute

    def __post_init__(self) -> None:
        object.__setattr__(self, "_keeps_features", is_absolute(self.base))

    @property
    def identity(self) -> list[object]:
        return [self.base, "keeps features"] if self._keeps_features else [self.base]

    @property
    def change(self) -> Change:
        return Change("focused")

    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        if n < LEAST_ROWS:
            return [Calls(datasets=1, n=n, m=m)]
        held_out = _held_out_rows(n)
        return _calls_of_both_answers(n // 2, held_out, d) + _calls_of_both_answers(n, m, d)

    def predict(self, context: Context, query: Floats) -> Floats:
        self.check(d=context.d, classes=context.classes)
        if context.n < LEAST_ROWS:
            return self.base.predict(context, query)
        return by_dataset.predict(self.focus, context, query)

    def keep(self, context: Context, allowance: Allowance | None = None) -> Kept:
        self.check(d=context.d, classes=context.classes)
        if context.n < LEAST_ROWS:
            return self.base.keep(context, allowance)
        return by_dataset.keep(self.focus, context, allowance)

    def focus(self, context: Context, index: int = 0) -> Focus:
        """Learn the directions, the patches and the weight from data set `index`. No query has a part in that."""
        data = context.select(slice(index, index + 1))
        order = random_order(data)
        shuffled = data.cut(order)
        patches = self._patches(shuffled) if data.n >= LEAST_ROWS else None
        weight = 0.0 if patches is None else self._weight(shuffled)
        return Focus(self.base, data, order, patches, weight)

    def _patches(self, data: Context) -> Patches | None:
        """The patches for one data set in random order, or None if it has one class or no direction."""
        if np.ptp(data.y) == 0:
            return None
        directions = learn_directions(self.base, data).stronger_than(least_strength(data.n))
        if len(directions) == 0:
            return None
        k = patch_rows(data.n)
        return Patches.cover(data, directions, k, patch_count(data.n), keeps_features=self._keeps_features)

    def _weight(self, data: Context) -> float:
        """The weight of the local answer. Every step is run on half of the rows, and judged on the others."""
        train, test, observations = halves(data, _held_out_rows(data.n))
        patches = self._patches(train)
        if patches is None:
            return 0.0
        plain = block_average(self.base, train, test.x[0], PLAIN_ROWS)
        local = patches.predict(self.base, test.x[0])
        return local_weight(local, plain, test.one_hot()[0], observations)


def least_strength(n: int) -> float:
    """The strength that a direction needs. It falls with n, as a weak direction would otherwise be lost for ever."""
    return _LEAST_STRENGTH * min(1, _REFERENCE_ROWS / n) ** 0.25


def patch_rows(n: int) -> int:
    """k, the number of rows in a patch."""
    return min(n // 2, round(_PATCH_ROWS * math.sqrt(n / _REFERENCE_ROWS)))


def patch_count(n: int) -> int:
    """The number of patches."""
    return round(_OVERLAP * n / patch_rows(n))


def _held_out_rows(n: int) -> int:
    return min(n // 2, _MOST_HELD_OUT)


def _calls_of_both_answers(n: int, m: int, d: int) -> list[Calls]:
    """What the local and the plain answer ask of the base, for n rows and m queries."""
    k = patch_rows(n)
    local = Calls(datasets=patch_count(n), n=k, m=math.ceil(m * k / n))
    return [direction_calls(n, d), local, block_calls(n, m, PLAIN_ROWS)]
