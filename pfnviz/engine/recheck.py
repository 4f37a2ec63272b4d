"""Telling whether a stored entry is still that of a user's object, which may have changed under its `cache_key`.

Two of the entry's indices are made again, and compared with what is stored. They are chosen so that another object
is unlikely to give the same values by chance. A task may name a third, with a method `most_unusual(count)`.
`run.py` has them computed like any other chunk.
"""

from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Arrays
from pfnviz.engine.store import length
from pfnviz.engine.work import Task

_REMADE = 2  # indices of an entry
_ROUNDING = 1e-5  # a float32 model's last digits vary with the batch and the machine
_NEARLY_CERTAIN = 1e-3  # different objects often agree, up to rounding, on a value that is this close to 0 or 1
_LEAST_OF_EACH = 8  # zeros and ones, in a pattern that another object will hardly repeat


@dataclass(frozen=True)
class Recheck:
    """An entry that was found under `key`, and may be used only if its `indices` come out the same again.

    There are no `indices` if nothing short of computing the whole entry could confirm it.
    """

    key: str
    entry: Arrays
    indices: list[int]

    @classmethod
    def of(cls, task: Task, key: str, entry: Arrays) -> "Recheck":
        telling = _telling_indices(entry)
        if length(entry) <= _REMADE or len(telling) < _REMADE:
            return cls(key, entry, [])
        if getattr(task, "sequential", False):  # a late index costs as much as all before it
            return cls(key, entry, telling[:_REMADE])
        by_level = sorted(telling, key=lambda index: _level(entry, index))
        chosen = {by_level[0], by_level[-1]}
        if hasattr(task, "most_unusual"):
            chosen.add(task.most_unusual(length(entry)))
        return cls(key, entry, sorted(chosen))

    def agrees(self, index: int, remade: Arrays) -> bool:
        """Whether `remade`, the arrays of that one index, are the stored ones up to rounding."""
        if remade.keys() != self.entry.keys():
            return False
        return all(_are_close(values, self.entry[field][index : index + 1]) for field, values in remade.items())


def _are_close(remade: np.ndarray, stored: np.ndarray) -> bool:
    if remade.shape != stored.shape:
        return False
    if stored.dtype.kind != "f":
        return np.array_equal(remade, stored)
    return np.allclose(remade, stored, rtol=_ROUNDING, atol=_ROUNDING, equal_nan=True)


def _measurements(entry: Arrays) -> list[np.ndarray]:
    """The entry's arrays of real numbers, each as [indices, values]. Other arrays hold counts, flags and messages.

    One that is about zero throughout, such as the remainder of an expansion, is left out too.
    """
    count = length(entry)
    real = [values[:count].reshape(count, -1) for values in entry.values() if values.dtype.kind == "f"]
    return [values for values in real if (np.abs(values) >= _NEARLY_CERTAIN).any()]


def _telling_indices(entry: Arrays) -> list[int]:
    """The indices at which every measurement is telling. Some, such as the truth's values, say nothing of a model."""
    by_measurement = [_is_telling(values) for values in _measurements(entry)]
    if not by_measurement:
        return []
    return np.flatnonzero(np.all(by_measurement, axis=0)).tolist()


def _is_telling(values: np.ndarray) -> np.ndarray:
    """Whether each row of `values` holds a finite value away from 0 and 1, or else a long pattern of both."""
    is_zero = np.abs(values) < _NEARLY_CERTAIN
    is_one = np.abs(values - 1) < _NEARLY_CERTAIN
    has_other_value = (np.isfinite(values) & ~is_zero & ~is_one).any(axis=1)
    has_pattern = np.minimum(is_zero.sum(axis=1), is_one.sum(axis=1)) >= _LEAST_OF_EACH
    return has_other_value | has_pattern


def _level(entry: Arrays, index: int) -> float:
    """The sum of an index's finite values. The lowest and the highest index are the least alike."""
    rows = [values[index] for values in _measurements(entry)]
    return sum(float(row[np.isfinite(row)].sum()) for row in rows)
