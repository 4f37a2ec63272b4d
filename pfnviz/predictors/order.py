"""Two wrappers for section 5.2: one makes the order of the rows matter, and one takes that away."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.errors import real_number, whole_number
from pfnviz.predictors.base import Calls, Context, Wrapper, rows_in
from pfnviz.predictors.naming import Change, counted


@dataclass(frozen=True)
class Latest(Wrapper):
    """`base` on the last `share` of the rows, as an example of a predictor that is not symmetric (section 5.2).

    The formula is q(y | x, D) = q_base(y | x, the last ceil(share * n) rows of D).
    """

    share: float = 0.25

    stored_name = "predictors.order.Latest"
    needs_labels = False

    def __post_init__(self) -> None:
        real_number("share", self.share, 0, 1, strict=True)

    @property
    def change(self) -> Change:
        last = f"last {100 * self.share:g}%"
        return Change("forgetful", last, f"restricted to the {last} of the rows")

    @property
    def symmetric(self) -> bool:
        return False

    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        return [Calls(datasets=1, n=rows_in(self.share, n), m=m)]

    def predict(self, context: Context, query: Floats) -> Floats:
        first_row = context.n - rows_in(self.share, context.n)
        return self.base.predict(context.cut(slice(first_row, None)), query)


@dataclass(frozen=True)
class Symmetrized(Wrapper):
    """The average of `base` over random orders of the rows (section 5.2).

        q(y | x, D) = mean over j of q_base(y | x, D in the j-th order)

    Lemma 5.1 averages over all n! orders. This draws `orders` of them.
    """

    orders: int = 16

    stored_name = "predictors.order.Symmetrized"
    needs_labels = False

    def __post_init__(self) -> None:
        whole_number("orders", self.orders, 1, 10_000)

    @property
    def change(self) -> Change:
        orders = counted(self.orders, "order")
        return Change("symmetrized", orders, f"averaged over {orders} of the rows")

    @property
    def symmetric(self) -> bool:
        return True

    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        return [Calls(datasets=self.orders, n=n, m=m)]

    def predict(self, context: Context, query: Floats) -> Floats:
        total = np.zeros((*query.shape[:2], context.columns))
        for shuffled in islice(context.shuffles("orders"), self.orders):
            total += self.base.predict(shuffled, query)
        return total / self.orders
