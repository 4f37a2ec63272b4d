"""Which equal rows are copies of one observation, and which are different people who happen to be alike.

Rows that are held out must leave no copy behind, or a local method just looks up their labels. But in a table of a
few categories everyone has equals, and holding out whole categories would ask for a prediction that nobody needs.

So equal rows are copies unless chance explains them. The *excess* of a set of equal rows is the number of its repeats,
divided by the number that independent columns would give. The set is taken for copies

- if the excess is over 1000, or if no other row shares one of its measured values;
- or if the excess is over 4. Related columns can cause that much, so such sets count only if the table has at least
  20 different rows, and if nine in ten of the sets have a single label, as copies do.

A large set with mixed labels is a category in any case, and so is one with over 20 rows and a fifth of the table.
"""

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats, Integers

_CERTAIN_EXCESS = 1000
_LIKELY_EXCESS = 4
_FEW_SETS = 20
_MOST_MIXED_SHARE = 0.1  # of the likely sets; copies of different people can coincide too
_LARGE_SET = 10  # rows
_LARGEST_SHARE = 0.2  # of the table; no fold of five could hold more
_LEAST_DOMINANT_SET = 20  # rows; in a small table, fewer copies can have that share
_FEW_SETS_IN_CLASS = 5
_FEWEST_MEASURED_VALUES = 10
_MEASURED_GAP_RATIO = 2.5  # between the median and the least gap; it is 1 for values that fill a grid, such as ages
_FEWEST_MULTIPLES = 12  # so many counts share a factor by chance about once in 4,000 times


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

    Copies share a number. Without any, the result is 0, ..., n - 1. The labels y [n] help to tell, if there are any.
    """
    sets = equal_rows(x)
    if not has_copies(sets):
        return sets
    is_copy = _are_copies(x, sets, y)[sets]
    person = np.zeros(len(x), dtype=np.int64)  # within a set
    labels = np.zeros(len(x), dtype=np.int64) if y is None else y
    person[~is_copy] = _people(sets[~is_copy], labels[~is_copy])
    return _combined(sets, person)


def has_copies(numbers: Integers) -> bool:
    """Whether any rows share one of these numbers [n], which are those of `observations`."""
    return bool(numbers.max(initial=-1) < len(numbers) - 1)


def first_rows(numbers: Integers) -> Integers:
    """The place of the first row that has each of the `numbers`, from the least number up."""
    return np.unique(numbers, return_index=True)[1]


def _are_copies(x: Floats, sets: Integers, y: Integers | None) -> np.ndarray:
    """For each set of equal rows, whether it is taken for copies."""
    sizes = np.bincount(sets)
    distinct = x[first_rows(sets)]
    repeats = sizes - 1
    by_chance = len(x) * _chance_of_each(distinct, sizes)
    is_certain = (repeats > _CERTAIN_EXCESS * by_chance) | _has_own_measurement(distinct)
    is_likely = (repeats > _LIKELY_EXCESS * by_chance) & ~is_certain & (len(sizes) >= _FEW_SETS)
    is_category = sizes > max(_LARGEST_SHARE * len(x), _LEAST_DOMINANT_SET)
    if y is not None:
        counts = np.zeros((len(sizes), y.max() + 1), dtype=int)  # [sets, classes]
        np.add.at(counts, (sets, y), 1)
        dissenters = sizes - counts.max(axis=1)
        if (dissenters[is_likely] > 0).sum() > _MOST_MIXED_SHARE * is_likely.sum():
            is_likely[:] = False
        sets_in_class = (counts > 0).sum(axis=0)[counts.argmax(axis=1)]
        is_category &= sets_in_class >= _FEW_SETS_IN_CLASS  # a class of two or three rows may be oversampled that far
        is_category |= (sizes >= _LARGE_SET) & (dissenters > 1)
    return (is_certain | is_likely) & ~is_category


def _chance_of_each(distinct: Floats, sizes: Integers) -> Floats:
    """The chance [sets] of each of the `distinct` rows, if the variables are independent and keep their shares."""
    chance = np.ones(len(distinct))
    for levels in _variables(distinct):
        shares = np.bincount(levels, sizes) / sizes.sum()
        chance *= shares[levels]
    return chance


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


def _has_own_measurement(distinct: Floats) -> np.ndarray:
    """Whether each of the `distinct` rows is alone with its value, in a column that could take many more values."""
    has_own = np.zeros(len(distinct), dtype=bool)
    for column in distinct.T:
        is_known = np.isfinite(column)
        values, places, counts = np.unique(column[is_known], return_inverse=True, return_counts=True)
        gaps = np.diff(values)
        if len(values) >= _FEWEST_MEASURED_VALUES and np.median(gaps) > _MEASURED_GAP_RATIO * gaps.min():
            has_own[is_known] |= counts[places] == 1
    return has_own


def _people(sets: Integers, labels: Integers) -> Integers:
    """Numbers that tell apart the people within sets of equal rows.

    Each row is a person, unless a whole class was repeated g times. That shows in the counts of its sets, which
    then differ and are all multiples of g. Any g equal rows of that class are then one person.
    """
    people = np.empty(len(sets), dtype=np.int64)
    for label in np.unique(labels):
        in_class = labels == label
        own_sets = pd.Series(sets[in_class])
        counts = own_sets.value_counts().to_numpy()
        can_tell = len(counts) >= _FEWEST_MULTIPLES and np.ptp(counts) > 0
        factor = np.gcd.reduce(counts) if can_tell else 1
        rank_in_set = own_sets.groupby(own_sets).cumcount().to_numpy()
        people[in_class] = label * len(sets) + rank_in_set // factor
    return people


def _codes(values: np.ndarray) -> Integers:
    """Number the different values in their order of appearance."""
    return pd.factorize(values + 0, use_na_sentinel=False)[0]  # the sum turns -0.0 into 0.0


def _combined(first: Integers, second: Integers) -> Integers:
    """Number the different pairs of two codes in their order of appearance."""
    return _codes(first * (second.max(initial=0) + 1) + second)
