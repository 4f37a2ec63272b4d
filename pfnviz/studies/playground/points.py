"""Labelled points on a square board, and the short text that stands for them in a link.

The text is the letter "p" and then three letters or digits for each point. They write, in base 62, the number

    2 * (PLACES * column + row) + label,

where column and row count steps of 0.02 from the board's lower left corner. Links hold this text, so its meaning
never changes.
"""

import string
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats, Integers
from pfnviz.errors import InputError
from pfnviz.studies.setting_types import Setting
from pfnviz.truths.base import TruthModel

REACH = 2.5  # the board is the square [-REACH, REACH]²
MOST_POINTS = 1000  # their text has 3,001 characters, and nginx takes an address of 8,000 by default
_STEPS_PER_UNIT = 50
_MIDDLE = round(REACH * _STEPS_PER_UNIT)
_PLACES = 2 * _MIDDLE + 1  # along each side
_PREFIX = "p"  # so that an empty board has a text, and no text reads as a number
_DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
_PLACE_VALUES = len(_DIGITS) ** np.array([2, 1, 0])
_DRAWS_PER_POINT = 20  # a truth must put about one row in this many on the board


@dataclass(frozen=True, eq=False)
class Points:
    """A data set on the board."""

    x: Floats  # [n, 2]
    y: Integers  # [n], each 0 or 1

    def __len__(self) -> int:
        return len(self.y)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and self.as_rows() == other.as_rows()

    def __hash__(self) -> int:
        return hash(self.x.tobytes())

    def take(self, rows: Integers) -> "Points":
        return Points(self.x[rows], self.y[rows])

    def distances(self, query: Floats) -> Floats:
        """The distance [n] of each point from `query` [2]."""
        return np.linalg.norm(self.x - query, axis=1)

    def as_rows(self) -> list[list[float]]:
        """The points as lists [x1, x2, y]."""
        return np.column_stack([self.x, self.y]).tolist()


def _steps(x: Floats) -> Integers:
    """The nearest whole number of steps from the board's centre."""
    return np.rint(x * _STEPS_PER_UNIT).astype(np.int64)


def rounded(x: Floats) -> Floats:
    """The coordinates as a link holds them."""
    return _steps(x) / _STEPS_PER_UNIT


def encode(points: Points) -> str:
    """The text for `points`. It rounds their coordinates to steps of 0.02."""
    column, row = (_steps(points.x) + _MIDDLE).T
    numbers = 2 * (_PLACES * column + row) + points.y
    digits = numbers[:, None] // _PLACE_VALUES % len(_DIGITS)  # [n, 3]
    return _PREFIX + "".join(_DIGITS[digit] for digit in digits.ravel())


def decode(text: str) -> Points:
    """The points that `encode` wrote as `text`."""
    body = text.removeprefix(_PREFIX)
    count, left_over = divmod(len(body), len(_PLACE_VALUES))
    _check_count(count)
    damaged = InputError("The text for the points is damaged. Was the link cut short when it was copied?")
    if body == text or left_over or not set(body) <= set(_DIGITS):
        raise damaged
    digits = np.array([_DIGITS.index(letter) for letter in body], np.int64).reshape(count, len(_PLACE_VALUES))
    place, y = np.divmod(digits @ _PLACE_VALUES, 2)
    if (place >= _PLACES**2).any():
        raise damaged
    steps = np.column_stack(np.divmod(place, _PLACES)) - _MIDDLE
    return Points(steps / _STEPS_PER_UNIT, y)


def from_rows(rows: object) -> Points:
    """Points from rows (x1, x2, y), or from a table that has columns of those names."""
    if isinstance(rows, pd.DataFrame) and {"x1", "x2", "y"} <= set(rows.columns):
        rows = rows[["x1", "x2", "y"]]
    malformed = InputError("points takes rows of x1, x2 and a label, such as [(0.5, -1, 1), (2, 0, 0)].")
    try:
        array = np.array(rows, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise malformed from None
    if array.shape == (0,):
        array = array.reshape(0, 3)
    if array.ndim != 2 or array.shape[1] != 3:
        raise malformed
    _check_count(len(array))
    x = array[:, :2]
    y = array[:, 2]
    if not (np.abs(x) <= REACH).all():
        raise InputError(f"Every point must lie on the board, with x1 and x2 from {-REACH} to {REACH}.")
    if not np.isin(y, (0, 1)).all():
        raise InputError("The label of every point must be 0 or 1.")
    return Points(np.ascontiguousarray(x), y.astype(np.int64))


def _check_count(count: int) -> None:
    if count > MOST_POINTS:
        raise InputError(f"The board takes at most {MOST_POINTS:,} points, not {count:,}.")


def sample(truth: TruthModel, seed: int, index: int, n: int) -> Points:
    """The first n rows that fall on the board, of the truth's data set `index`, rounded as a link rounds them."""
    (x,), (y,) = truth.datasets(seed, [index], _DRAWS_PER_POINT * (n + 1))
    on_board = np.flatnonzero((np.abs(x) <= REACH).all(axis=1))[:n]
    if len(on_board) < n:
        raise InputError(f"Too few of this truth's rows fall on the board, which runs from {-REACH} to {REACH}.")
    return Points(rounded(x[on_board]), y[on_board])


class PointsSetting(Setting[object, Points | None]):
    """Rows (x1, x2, y), a table with those columns, or the text from a link. None stands for no points given."""

    label = "Points"
    takes = f"up to {MOST_POINTS:,} rows (x1, x2, y), a table with those columns, or the text from a link"

    def convert(self, given: object, study: object) -> Points | None:
        if given is None or isinstance(given, Points):
            return given
        return decode(given) if isinstance(given, str) else from_rows(given)
