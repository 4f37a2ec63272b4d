"""A kept context: the work on the rows is done once, and any number of batches of queries is answered from it.

    kept = predictor.keep(context)
    probabilities = kept(query)  # what `predictor.predict(context, query)` gives, up to rounding

It belongs to whoever asked for it, so predictors still keep no state. It is never pickled or stored.
"""

from collections.abc import Callable
from dataclasses import dataclass

from pfnviz.arrays import Floats

Kept = Callable[[Floats], Floats]  # from queries [B, m, d] to class probabilities [B, m, classes]

MOST_BYTES = 256 * 2**20


@dataclass
class Allowance:
    """The memory that is left for kept work. What does not fit is computed again for each batch of queries.

    A wrapper passes one allowance to all that it keeps, so the bound holds for the whole.
    """

    bytes_left: int = MOST_BYTES

    def take(self, count: int, bytes_each: int) -> int:
        """Reserve memory for as many of `count` things as fit, and return their number."""
        fitting = min(count, self.bytes_left // max(1, bytes_each))
        self.bytes_left -= fitting * bytes_each
        return fitting
