"""A user's edits to a data set with one feature and real responses: rows added, moved and removed.

The drawn rows are numbered 1, 2, ..., n, and the added rows -1, -2, ...
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.errors import InputError, real_number, whole_number
from pfnviz.studies.bayes.row_edits import FARTHEST_X
from pfnviz.studies.setting_types import MAX_SIZE, Setting

FARTHEST_Y = 100

Point = tuple[float, float]  # x and y
Move = tuple[int, float, float]  # a drawn row's number, and its new x and y


def checked_point(x: object, y: object) -> Point:
    return real_number("A row's x", x, -FARTHEST_X, FARTHEST_X), real_number("A row's y", y, -FARTHEST_Y, FARTHEST_Y)


def checked_move(row: object, x: object, y: object) -> Move:
    return whole_number("Each row to move", row, 1, MAX_SIZE), *checked_point(x, y)


def _tuples(name: str, given: Any, example: tuple[float, ...]) -> list[tuple[Any, ...]]:
    """`given` as tuples that are each as long as the `example`."""
    refusal = InputError(f"{name} takes a list such as [{example}], not {given!r}.")
    try:
        entries = [tuple(entry) for entry in given]
    except TypeError:
        raise refusal from None
    if any(len(entry) != len(example) for entry in entries):
        raise refusal
    return entries


class AddedPointsSetting(Setting[Sequence[Point], tuple[Point, ...]]):
    """Pairs of x and y."""

    takes = f"pairs of x, from -{FARTHEST_X} to {FARTHEST_X}, and y, from -{FARTHEST_Y} to {FARTHEST_Y}"

    def convert(self, given: Sequence[Point], study: object) -> tuple[Point, ...]:
        return tuple(checked_point(*entry) for entry in _tuples(self.name, given, (0.5, 1.2)))


class MovedPointsSetting(Setting[Sequence[Move], tuple[Move, ...]]):
    """Triples of a drawn row's number, its new x and its new y."""

    takes = "triples of a drawn row's number, its new x and its new y"

    def convert(self, given: Sequence[Move], study: object) -> tuple[Move, ...]:
        return tuple(checked_move(*entry) for entry in _tuples(self.name, given, (3, 0.5, 1.2)))


class RemovedRowsSetting(Setting[int | Sequence[int], tuple[int, ...]]):
    """The number of one drawn row, or the numbers of several."""

    takes = "numbers of drawn rows, which count from 1"

    def convert(self, given: int | Sequence[int], study: object) -> tuple[int, ...]:
        return tuple(whole_number("Each row to remove", row, 1, MAX_SIZE) for row in np.ravel(np.array(given, object)))


class PointEdits(NamedTuple):
    """All the edits to one data set. An edit of a row that has not been drawn yet applies once it has."""

    add: tuple[Point, ...] = ()
    move: tuple[Move, ...] = ()
    remove: tuple[int, ...] = ()

    def adding(self, point: Point) -> "PointEdits":
        return self._replace(add=(*self.add, point))

    def moving(self, row: int, point: Point) -> "PointEdits":
        if row < 0:
            return self._replace(add=tuple(point if -place == row else old for place, old in enumerate(self.add, 1)))
        return self._replace(move=(*self._moves_but(row), (row, *point)))

    def removing(self, row: int) -> "PointEdits":
        if row < 0:
            return self._replace(add=tuple(old for place, old in enumerate(self.add, 1) if -place != row))
        return self._replace(move=self._moves_but(row), remove=tuple(dict.fromkeys((*self.remove, row))))

    def _moves_but(self, row: int) -> tuple[Move, ...]:
        return tuple(move for move in self.move if move[0] != row)

    def applied(self, x: Floats, y: Floats) -> pd.DataFrame:
        """The data set `x` [n] and `y` [n] after the edits, with the columns row, x1, y and edited."""
        moved = {row: (new_x, new_y) for row, new_x, new_y in self.move}
        drawn = enumerate(zip(x, y, strict=True), start=1)
        rows = [(row, *moved.get(row, point), row in moved) for row, point in drawn if row not in self.remove]
        rows += [(-place, *point, True) for place, point in enumerate(self.add, 1)]
        types = {"row": int, "x1": float, "y": float, "edited": bool}
        return pd.DataFrame(rows, columns=list(types)).astype(types)
