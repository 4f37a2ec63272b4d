"""A predictor averaged over blocks of rows, so that its cost grows only in proportion to n."""

import math

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.engine.cancel import check
from pfnviz.predictors.base import Calls, Context, Predictor
from pfnviz.predictors.keeping import Allowance, Kept


def block_average(base: Predictor, data: Context, query: Floats, most_rows: int) -> Floats:
    """The mean [m, classes] of the answers of `base` at `query` [m, d], over blocks of at most `most_rows` rows.

    The blocks are disjoint and consecutive, so `data` should be in random order if there are several.
    """
    return keep_blocks(base, data, most_rows, Allowance(0))(query[None])[0]


def keep_blocks(base: Predictor, data: Context, most_rows: int, allowance: Allowance) -> Kept:
    """`block_average` for several batches of queries."""
    count = math.ceil(data.n / most_rows)
    answers = [base.keep(data.cut(rows), allowance) for rows in np.array_split(np.arange(data.n), count)]

    def average(query: Floats) -> Floats:
        total = np.zeros((*query.shape[:2], data.classes))
        for answer in answers:
            check()
            total += answer(query)
        return total / count

    return average


def block_calls(n: int, m: int, most_rows: int) -> Calls:
    """What `block_average` asks of its base."""
    count = math.ceil(n / most_rows)
    return Calls(datasets=count, n=math.ceil(n / count), m=m)
