"""Boosting over contexts of bounded size. Section 7 suggests boosting, and leaves the method open."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from pfnviz.arrays import Floats, Integers
from pfnviz.engine import cancel
from pfnviz.engine.seeds import stream
from pfnviz.errors import real_number, whole_number
from pfnviz.predictors.base import Calls, Context, Wrapper
from pfnviz.predictors.naming import Change, counted

_LEAST_SURPRISE = 0.01  # so that every row can be drawn, and no correction exceeds a factor of 100
_LEAST_PROBABILITY = 1e-3  # so that one member cannot rule a class out for all the others


@dataclass(frozen=True)
class Boosted(Wrapper):
    """`base`, run on one context after another. Each favours the rows that the answer so far gets wrong (section 7).

    There are `rounds` contexts of `size` rows. The first is a random sample, and gives the answer p_1. Round t
    looks at the next `pool` * `size` rows, and keeps a row (x, y) with the chance

        c(x, y) = min(1, (1 - p_(t-1)(y | x)) / threshold)

    where the threshold leaves exactly `size` rows. In such a context the classes are nearly balanced wherever
    p_(t-1) is right, so `base` has only the remaining error to learn. Dividing by the chance undoes the selection:

        h_t(y | x) ∝ q_base(y | x, context t) / c(x, y)
        p_t ∝ p_(t-1)^(1 - s) h_t^s,    with s = step / (step + t - 1)

    With `step` = 1 all rounds count equally, and a larger one favours the later rounds. If the data set fits into
    one context, the answer is that of `base`.
    """

    size: int = 1000
    rounds: int = 8
    pool: int = 3
    step: float = 2.0

    stored_name = "predictors.boosted.Boosted"

    def __post_init__(self) -> None:
        whole_number("size", self.size, 1, 1_000_000)
        whole_number("rounds", self.rounds, 1, 1000)
        whole_number("pool", self.pool, 2, 100)
        real_number("step", self.step, 0, 100, strict=True)

    @property
    def change(self) -> Change:
        rows = counted(self.size, "row")
        unusual = ""
        if (self.pool, self.step) != (Boosted.pool, Boosted.step):
            unusual = f" (pool {self.pool}, step {self.step:g})"
        clause = f"boosted over {counted(self.rounds, 'context')} of {rows}"
        return Change("boosted", f"{self.rounds} × {rows}{unusual}", clause + unusual)

    def rows_read(self, n: int) -> int:
        """How many of n rows are looked at: the first context, and then a pool for each later round."""
        return min(n, self.size + (self.rounds - 1) * self.pool * self.size)

    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        if n <= self.size:
            return [Calls(datasets=1, n=n, m=m)]
        rows_ahead = [min(n, pools_left * self.pool * self.size) for pools_left in range(self.rounds)]
        return [Calls(datasets=1, n=self.size, m=m + rows) for rows in rows_ahead]

    def predict(self, context: Context, query: Floats) -> Floats:
        if context.n <= self.size:
            return self.base.predict(context, query)
        shuffled = next(context.shuffles("bags"))  # the first context is then the first bag of `Bagged`
        shuffled = shuffled.cut(slice(self.rows_read(context.n)))
        answers = []
        for index in range(len(query)):
            own = slice(index, index + 1)
            answers.append(self._boost(shuffled.select(own), query[index]))
        return np.stack(answers)

    def _pools(self, n: int) -> Integers:
        """The rows [rounds - 1, pool rows] that the later rounds choose from. When all n are used, they start over."""
        pool_rows = min(n, self.pool * self.size)
        positions = self.size + np.arange((self.rounds - 1) * pool_rows)
        return positions.reshape(-1, pool_rows) % n

    def _boost(self, dataset: Context, query: Floats) -> Floats:
        """The probabilities [m, classes] at `query` [m, d], from one shuffled data set."""
        n = dataset.n
        labels = dataset.y[0]
        pools = self._pools(n)
        rng = stream(dataset.seeds[0], "boosting")
        points = np.concatenate([dataset.x[0], query])  # [n + m, d]
        queries = np.arange(n, len(points))
        answer = np.empty((len(points), dataset.classes))  # kept up to date at the queries and in the pools ahead

        def ask(context_rows: Integers, asked: Integers) -> Floats:
            cancel.check()
            return self.base.predict(dataset.cut(context_rows), points[None, asked])[0]

        asked = np.union1d(pools, queries)
        answer[asked] = ask(np.arange(self.size), asked)
        for earlier_rounds, pool in enumerate(pools, start=1):
            surprises = _surprise(answer[pool, labels[pool]])
            kept, threshold = priority_sample(surprises, self.size, rng)
            asked = np.union1d(pools[earlier_rounds:], queries)
            chances = np.minimum(1, _surprise(answer[asked]) / threshold)  # [asked, classes]
            log_member = _log(ask(pool[kept], asked)) - np.log(chances)
            share = self.step / (self.step + earlier_rounds)
            answer[asked] = softmax((1 - share) * _log(answer[asked]) + share * log_member, axis=-1)
        return answer[queries]


def priority_sample(weights: Floats, size: int, rng: np.random.Generator) -> tuple[Integers, float]:
    """Draw `size` of the positions of `weights` without replacement, and return them with a threshold.

    The positions of the largest priorities weight / U are drawn, for uniform U, and the next priority is the
    threshold. Given the other priorities, a position is drawn with the chance min(1, weight / threshold).
    """
    priorities = weights / (1 - rng.random(len(weights)))
    ranked = np.argsort(-priorities)
    drawn = np.sort(ranked[:size])
    return drawn, float(priorities[ranked[size]])


def _surprise(probabilities: Floats) -> Floats:
    """How far the probability of a label falls short of 1."""
    return np.maximum(1 - probabilities, _LEAST_SURPRISE)


def _log(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, _LEAST_PROBABILITY))
