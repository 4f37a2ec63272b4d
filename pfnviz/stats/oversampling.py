"""Finding the rows that random oversampling has appended to a table.

Oversampling draws rows of each smaller class with replacement, until all classes are equally large. In a table of
categories, the counts cannot tell these copies from people: a case-control study has equal classes too, and its
categories may differ just as much in their labels. But the order of the rows can, if the copies still follow the table
in one block for each class, as they do after imbalanced-learn's RandomOverSampler.
"""

import numpy as np
import pandas as pd
from scipy.special import chdtr

from pfnviz.arrays import Integers
from pfnviz.engine.seeds import stream
from pfnviz.stats.copies import first_rows

_SHORTEST_BLOCK = 20  # rows; two shuffled classes end in so many of one class about twice in a million times
_FEWEST_OWN_ROWS = 20  # of a class whose copies follow it without a gap
_MOST_NEW_SETS = 2  # in a block of copies; it may open with the table's own last rows
_LEVEL = 0.05  # at most this share of the tables that end in blocks of new people is taken for oversampled
_LEVEL_IF_SORTED = 0.001  # the same for tables that are sorted by class, which many honest ones are


def originals(sets: Integers, y: Integers) -> Integers:
    """For each row, the place of the row that it was copied from, or else its own place.

    `sets` [n] numbers the sets of equal rows, and y [n] holds the labels. Nothing shows which of several equal rows a
    copy was drawn from, so that is drawn again. Even shares would let each row's weight reveal that of the others.
    """
    found = np.arange(len(y))
    _, class_sizes = np.unique(y, return_counts=True)
    if np.ptp(class_sizes) > 0:
        return found
    rng = stream(0, "oversampling")
    candidates = pd.unique(y[::-1])[:-1]  # the class that ends first must be the largest, which got no copies
    for label in candidates:
        rows = np.flatnonzero(y == label)
        start = _start_of_copies(rows, sets[rows], len(candidates))
        if start is None:
            continue
        for equal in pd.Series(rows).groupby(sets[rows]).indices.values():
            own_rows = max(1, int((equal < start).sum()))
            found[rows[equal[own_rows:]]] = rng.choice(rows[equal[:own_rows]], len(equal) - own_rows)
    return found


def _start_of_copies(rows: Integers, sets: Integers, candidates: int) -> int | None:
    """How many of one class's `rows`, which have these `sets`, come before its copies. None if it has no copies.

    If the table was sorted by class, the copies follow the class's own rows without a gap. They are then sought after
    the last row that opens a new set.
    """
    start = _start_of_last_block(rows)
    level = _LEVEL
    if start == 0 or len(np.setdiff1d(sets[start:], sets[:start])) > _MOST_NEW_SETS:
        start = max(int(first_rows(sets).max()) + 1, _FEWEST_OWN_ROWS)
        level = _LEVEL_IF_SORTED
    return start if _were_drawn_from(sets[start:], sets[:start], level / candidates) else None


def _start_of_last_block(rows: Integers) -> int:
    """How many of these rising places come before their last stretch without a gap."""
    skipped = rows - np.arange(len(rows))
    return int(np.count_nonzero(skipped < skipped[-1]))


def _were_drawn_from(block: Integers, earlier: Integers, level: float) -> bool:
    """Whether the sets in the `block` match the `earlier` ones more closely than those of new people would.

    That is so if Pearson's χ² between the two is too small. Copying shrinks it to about the earlier rows' share of all.
    """
    if len(block) < _SHORTEST_BLOCK:
        return False
    sets, _ = pd.factorize(np.concatenate([earlier, block]))
    freedom = sets.max()
    observed = np.array([np.bincount(part, minlength=freedom + 1) for part in np.split(sets, [len(earlier)])])
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / len(sets)  # [2, sets]
    statistic = ((observed - expected) ** 2 / expected).sum()
    return bool(freedom > 0 and chdtr(freedom, statistic) < level)
