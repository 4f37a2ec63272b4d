"""A user's edits to a data set with one feature: rows added, moved and removed, and labels flipped.

Edits refer to rows by number. The drawn rows are 1, 2, ..., n, and the added rows are -1, -2, ...
An added row therefore keeps its number when n changes.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats, Integers
from pfnviz.errors import InputError, real_number, whole_number
from pfnviz.studies.setting_types import MAX_SIZE, Setting

_LABELS = (0, 1)
FARTHEST_X = 6

Row = tuple[float, int]  # x and its label
Move = tuple[int, float]  # a row's number and its new x


class AddedRowsSetting(Setting[Sequence[Row], tuple[Row, ...]]):
    """Pairs of x and a label, which is 0 or 1."""

    takes = f"pairs of x, from -{FARTHEST_X} to {FARTHEST_X}, and a label, 0 or 1"

    def convert(self, given: Sequence[Row], study: object) -> tuple[Row, ...]:
        try:
            rows = tuple((float(x), _LABELS.index(label)) for x, label in given)
        except (TypeError, ValueError):
            raise InputError(f"add takes pairs of x and a label, such as [(0.5, 1)]; not {given!r}.") from None
        for x, _ in rows:
            real_number("An added x", x, -FARTHEST_X, FARTHEST_X)
        return rows


class RowNumbersSetting(Setting[int | Sequence[int], tuple[int, ...]]):
    """The number of one row, or the numbers of several."""

    takes = "row numbers; drawn rows count up from 1, and added rows down from -1"

    def convert(self, given: int | Sequence[int], study: object) -> tuple[int, ...]:
        numbers = np.ravel(np.array(given, dtype=object))
        return tuple(whole_number(f"Each row to {self.name}", number, -MAX_SIZE) for number in numbers)


class MovedRowsSetting(Setting[Sequence[Move], tuple[Move, ...]]):
    """Pairs of a row's number and its new x."""

    takes = "pairs of a row's number and its new x"

    def convert(self, given: Sequence[Move], study: object) -> tuple[Move, ...]:
        try:
            moves = [(row, x) for row, x in given]
        except (TypeError, ValueError):
            raise InputError(f"move takes pairs of a row's number and x, such as [(3, 0.5)]; not {given!r}.") from None
        for row, x in moves:
            whole_number("Each row to move", row, -MAX_SIZE)
            real_number("A moved row's x", x, -FARTHEST_X, FARTHEST_X)
        return tuple((int(row), float(x)) for row, x in moves)


class Edits(NamedTuple):
    """All the edits to one data set. Each method returns them with one more, and leaves these as they are."""

    add: tuple[Row, ...] = ()
    flip: tuple[int, ...] = ()
    remove: tuple[int, ...] = ()
    move: tuple[Move, ...] = ()

    def adding(self, x: float, label: int) -> "Edits":
        """Add a row. Edits that named its number before it existed do not apply to it."""
        present = self.keeping_added(range(len(self.add)))
        return present._replace(add=(*self.add, (x, label)))

    def flipping(self, row: int) -> "Edits":
        """Flip the row's label, or flip it back."""
        return self._replace(flip=_toggled(self.flip, row))

    def removing(self, row: int) -> "Edits":
        """Remove the row, or bring it back."""
        return self._replace(remove=_toggled(self.remove, row))

    def moving(self, row: int, x: float) -> "Edits":
        others = tuple(move for move in self.move if move[0] != row)
        if row > 0:
            return self._replace(move=(*others, (row, x)))
        add = [(x, label) if -number == row else (old_x, label) for number, (old_x, label) in enumerate(self.add, 1)]
        return self._replace(add=tuple(add), move=others)

    def keeping_added(self, kept: Sequence[int]) -> "Edits":
        """Keep the added rows at these positions in `add`. Their numbers close up, and their edits go with them."""
        new_number = {-1 - old: -1 - new for new, old in enumerate(kept)}

        def renumbered(rows: Iterable[int]) -> dict[int, int]:
            return {row: new_number.get(row, row) for row in rows if row >= 0 or row in new_number}

        new_x = dict(self.move)
        return Edits(
            add=tuple(self.add[position] for position in kept),
            flip=tuple(renumbered(self.flip).values()),
            remove=tuple(renumbered(self.remove).values()),
            move=tuple((new, new_x[old]) for old, new in renumbered(new_x).items()),
        )

    def with_added(self, add: Sequence[Row]) -> "Edits":
        """Replace the added rows. Those that stay keep their edits; of equal rows, the first ones stay."""
        new_rows = list(add)
        kept = []
        for position, row in enumerate(self.add):
            if new_rows and row == new_rows[0]:
                kept.append(position)
                del new_rows[0]
        edits = self.keeping_added(kept)
        return edits._replace(add=(*edits.add, *new_rows))

    def absent(self, n: int) -> list[int]:
        """The numbers that edits name but no row has, if n rows were drawn."""
        named = {*self.flip, *self.remove, *dict(self.move)}
        return sorted(row for row in named if row == 0 or not -len(self.add) <= row <= n)

    def applied(self, x: Floats, y: Integers) -> pd.DataFrame:
        """The data set `x` [n] and `y` [n] after the edits, with the columns row, x1, y, edited and removed."""
        added_x = np.array([position for position, _ in self.add], dtype=float)
        added_y = np.array([label for _, label in self.add], dtype=int)
        drawn_numbers = np.arange(1, len(x) + 1)
        added_numbers = -np.arange(1, len(self.add) + 1)
        numbers = np.concatenate([drawn_numbers, added_numbers])

        features = np.concatenate([x, added_x])
        for row, new_x in self.move:
            features[numbers == row] = new_x
        labels = np.concatenate([y, added_y])
        is_flipped = np.isin(numbers, self.flip)
        is_moved = np.isin(numbers, [row for row, _ in self.move])
        return pd.DataFrame(
            {
                "row": numbers,
                "x1": features,
                "y": np.where(is_flipped, 1 - labels, labels),
                "edited": is_flipped | is_moved | (numbers < 0),
                "removed": np.isin(numbers, self.remove),
            }
        )


def _toggled(rows: tuple[int, ...], row: int) -> tuple[int, ...]:
    return tuple(other for other in rows if other != row) if row in rows else (*rows, row)
