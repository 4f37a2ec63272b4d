"""Two wrappers for section 5.2: one makes the order of the rows matter, and one takes that away."""

import math
from dataclasses import dataclass, replace

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.engine.seeds import stream
from pfnviz.errors import real_number, whole_number
from pfnviz.predictors.base import Context, Wrapper


@dataclass(frozen=True)
class Latest(Wrapper):
    """`base` on the last `share` of the rows."""

    share: float = 0.25

    def __post_init__(self) -> None:
        real_number("share", self.share, 0, 1, strict=True)

    @property
    def title(self) -> str:
        return f"{self.base.title}, last {100 * self.share:g}% of rows"

    @property
    def symmetric(self) -> bool:
        return False

    def seconds(self, n: int, m: int, d: int) -> float:
        return self.base.seconds(math.ceil(self.share * n), m, d)

    def predict(self, context: Context, query: Floats) -> Floats:
        first = context.n - math.ceil(round(self.share * context.n, 9))
        return self.base.predict(replace(context, x=context.x[:, first:], y=context.y[:, first:]), query)


@dataclass(frozen=True)
class Symmetrized(Wrapper):
    """The average of `base` over `orders` random orders of the rows (Lemma 5.1 averages over all).

    The orders are applied to the sorted rows, so the given order has no effect at all.
    """

    orders: int = 16

    def __post_init__(self) -> None:
        whole_number("orders", self.orders, 1, 10_000)

    @property
    def title(self) -> str:
        return f"{self.base.title}, averaged over {self.orders} orders"

    @property
    def symmetric(self) -> bool:
        return True

    def seconds(self, n: int, m: int, d: int) -> float:
        return self.orders * (self.base.seconds(n, m, d) + n * 5e-8)

    def predict(self, context: Context, query: Floats) -> Floats:
        ranked = np.lexsort((*np.moveaxis(context.x, -1, 0), context.y))  # [B, n]
        streams, sets = [stream(seed, "orders") for seed in context.seeds], np.arange(len(ranked))[:, None]
        total = np.zeros_like(context.uniform(query))
        for _ in range(self.orders):
            order = np.stack([rng.permutation(rows) for rng, rows in zip(streams, ranked, strict=True)])
            total += self.base.predict(replace(context, x=context.x[sets, order], y=context.y[sets, order]), query)
        return total / self.orders
