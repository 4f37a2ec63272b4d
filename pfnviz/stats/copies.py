"""Which equal rows are treated as copies of one observation, and which as different people in one category.

Rows that are held out must leave no copy behind, or a local method just looks up their labels. So equal rows count
as copies, and stay together. If they are different people after all, that costs little while their sets are small.

But holding out a whole well-filled category would ask for a prediction that nobody needs. So the rows of a table of
categories are split, and so are the large sets of any other table. Copies among those are found only if a whole
class, or the whole table, was repeated a fixed number of times. `oversampling` finds others by the rows' order.
"""

import math

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats, Integers

_WELL_FILLED = 20  # people in the average set, however many sets there are
_SETS_PER_PERSON = 20  # a table of fewer sets is well filled sooner: 100 sets need 5 people each
_LEAST_MIXED_SHARE = 0.25  # of the sets
_MOST_COMBINATIONS = 100
_MOST_FRACTIONAL_LEVELS = 10  # a column with more values, not all of them whole, is a measurement
_LEAST_DISSENTERS = 5  # people in a set who lack its commonest label
_LARGE_SHARE = 0.01  # of the table
_LARGEST_SHARE = 0.2  # of the table; no fold of five could hold more
_LEAST_DOMINANT_SET = 20  # people; in a small table, fewer copies can have that share
_FEW_SETS_IN_CLASS = 5
_FEWEST_MULTIPLES = 8  # so many counts share a factor by chance about once in 250 times


def equal_rows(x: Floats) -> Integers:
    """For each row of x [n, d], the number of its set of equal rows, in order of appearance. NaN equals NaN."""
    sets: Integers = np.zeros(len(x), dtype=np.int64)
    for column in x.T:
        sets = _combined(sets, _codes(column))
        if sets.max(initial=-1) == len(x) - 1:  # all rows differ already
            break
    return sets


def observations(x: Floats, y: Integers | None = None) -> Integers:
    """For each row of x [n, d], the number of the observation that it shows, in order of appearance.

    Rows that count as copies share a number. Without any, the result is 0, ..., n - 1. The labels y [n] help to
    tell, if there are any.
    """
    sets = equal_rows(x)
    if not has_copies(sets):
        return sets
    labels = np.zeros(len(x), dtype=np.int64) if y is None else _codes(y)
    counts = np.zeros((sets.max() + 1, labels.max() + 1), dtype=np.int64)  # [sets, classes]
    np.add.at(counts, (sets, labels), 1)
    repeats = _repeats(counts)
    people = counts // repeats
    is_category = _is_large(people) | _is_table_of_categories(x[first_rows(sets)], people)

    rank_among_equals = pd.Series(sets).groupby([sets, labels]).cumcount().to_numpy()
    person = _combined(labels, rank_among_equals // repeats[labels])  # within a set
    return _combined(sets, np.where(is_category[sets], person, 0))


def has_copies(numbers: Integers) -> bool:
    """Whether any rows share one of these numbers [n], which are those of `observations`."""
    return bool(numbers.max(initial=-1) < len(numbers) - 1)


def first_rows(numbers: Integers) -> Integers:
    """The place of the first row that has each of the `numbers`, from the least number up."""
    return np.unique(numbers, return_index=True)[1]


def _repeats(counts: Integers) -> Integers:
    """How many times each class was repeated as a whole, from the `counts` [sets, classes] of rows.

    That is the common factor of its counts, or failing that, of all counts. A few counts may share a factor by
    chance, and equal counts by design, so those show nothing.
    """

    def common_factor(some: Integers) -> int:
        some = some[some > 0]
        can_tell = len(some) >= _FEWEST_MULTIPLES and np.ptp(some) > 0
        return int(np.gcd.reduce(some)) if can_tell else 1

    return np.maximum([common_factor(of_class) for of_class in counts.T], common_factor(counts))


def _is_table_of_categories(distinct: Floats, people: Integers) -> bool:
    """Whether the sets are well filled, and not just by copying. `people` [sets, classes] have the `distinct` rows.

    Copies agree in their label. So the labels must often differ, or else the columns must allow few different rows.
    """
    is_well_filled = people.sum(axis=1).mean() >= min(_WELL_FILLED, len(people) / _SETS_PER_PERSON)
    if not is_well_filled:
        return False
    is_mixed = np.count_nonzero(people, axis=1) > 1
    return bool(is_mixed.mean() >= _LEAST_MIXED_SHARE) or _allows_few_rows(distinct)


def _is_large(people: Integers) -> np.ndarray:
    """Whether each set is a category in any table: it is large and its labels differ, or it overfills a fold."""
    sizes = people.sum(axis=1)
    dissenters = sizes - people.max(axis=1)
    is_large_and_mixed = (sizes >= _LARGE_SHARE * sizes.sum()) & (dissenters >= _LEAST_DISSENTERS)
    overfills_fold = sizes > max(_LARGEST_SHARE * sizes.sum(), _LEAST_DOMINANT_SET)
    sets_in_class = np.count_nonzero(people, axis=0)[people.argmax(axis=1)]
    may_be_oversampled = sets_in_class < _FEW_SETS_IN_CLASS  # only a tiny class is copied that often
    return is_large_and_mixed | (overfills_fold & ~may_be_oversampled)


def _allows_few_rows(distinct: Floats) -> bool:
    """Whether no column is a measurement, and the values of the columns can be combined in few ways."""
    for column in distinct.T:
        values = np.unique(column[np.isfinite(column)])
        if len(values) > _MOST_FRACTIONAL_LEVELS and (values % 1 != 0).any():
            return False
    return math.prod(int(levels.max()) + 1 for levels in _variables(distinct)) <= _MOST_COMBINATIONS


def _variables(distinct: Floats) -> list[Integers]:
    """The columns as codes. Adjacent indicators that exclude each other are one variable, in a one-hot encoding."""
    variables: list[Integers] = []
    follows_indicator = False
    for column in distinct.T:
        levels = _codes(column)
        is_indicator = levels.max() == 1
        joint = _combined(variables[-1], levels) if is_indicator and follows_indicator else None
        if joint is not None and joint.max() <= variables[-1].max() + 1:  # it adds one level at most
            variables[-1] = joint
        else:
            variables.append(levels)
        follows_indicator = is_indicator
    return variables


def _codes(values: np.ndarray) -> Integers:
    """Number the different values in their order of appearance."""
    return pd.factorize(values + 0, use_na_sentinel=False)[0]  # the sum turns -0.0 into 0.0


def _combined(first: Integers, second: Integers) -> Integers:
    """Number the different pairs of two codes in their order of appearance."""
    return _codes(first * (second.max(initial=0) + 1) + second)
