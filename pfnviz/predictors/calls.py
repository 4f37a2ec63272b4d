"""What a wrapper asks of its base. The estimates of a wrapper's cost are sums over these calls."""

from collections import defaultdict
from typing import NamedTuple

_MOST_KINDS = 16  # of calls, that are followed into the next wrapper
_MOST_CALLS = 128  # that this wrapper makes of them in turn, so that no spec makes an estimate slow


class Calls(NamedTuple):
    """Calls that a wrapper makes to its base: so many `datasets`, each of n rows and with m queries."""

    datasets: int
    n: int
    m: int


def pooled(asked: list[Calls], calls_for_each: int) -> list[Calls]:
    """A few calls that cost about as much as those `asked`, for a wrapper that makes so many `calls_for_each`.

    Equal calls are added up, which changes nothing. If too many are left, those whose n and m agree within a factor
    of 2 are replaced by their mean, then those within a factor of 4, and so on.
    """
    most_kinds = min(max(1, _MOST_CALLS // max(1, calls_for_each)), _MOST_KINDS)
    asked = _means([calls for calls in asked if calls.datasets], doublings=0)
    doublings = 0
    while len(asked) > most_kinds:
        doublings += 1
        asked = _means(asked, doublings)
    return asked


def _size_class(size: int, doublings: int) -> int:
    """A number that sizes share only if they lie within that many `doublings` of one another."""
    return int(size).bit_length() // doublings if doublings else size


def _means(asked: list[Calls], doublings: int) -> list[Calls]:
    """One entry for each class of n and of m. It has the number of that class's data sets, and their mean n and m."""
    groups = defaultdict(list)
    for calls in asked:
        groups[_size_class(calls.n, doublings), _size_class(calls.m, doublings)].append(calls)
    means = []
    for group in groups.values():
        datasets = sum(calls.datasets for calls in group)
        rows = sum(calls.datasets * calls.n for calls in group)
        queries = sum(calls.datasets * calls.m for calls in group)
        means.append(Calls(datasets, round(rows / datasets), round(queries / datasets)))
    return means
