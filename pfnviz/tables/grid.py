"""A sheet's cells in twelve bytes each. As Python's objects they would take five times the memory of the table."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pfnviz.arrays import Floats, Integers
from pfnviz.tables import limits

BLANK = 0  # the code of ""

Codes = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells as `codes` [rows, columns]. The code k stands for `others[k]`, and -k for `numbers[k - 1]`.

    `places` are the columns' places in the sheet, from 0.
    """

    codes: Codes
    places: Integers
    numbers: Floats
    others: NDArray[np.object_]

    def values(self, codes: Codes) -> NDArray[np.object_]:
        """What the codes stand for. Blank cells and errors are "", and numbers are floats."""
        values = self.others[np.maximum(codes, BLANK)]
        is_number = codes < 0
        values[is_number] = self.numbers[-codes[is_number] - 1]
        return values

    def column(self, place: int) -> pd.Series:
        """The column at this place in the sheet. If it holds only numbers and blanks, they are floats and NaN."""
        codes = self.codes[:, np.searchsorted(self.places, place)]
        if (codes > BLANK).any() or not codes.any():
            return pd.Series(self.values(codes), dtype=object)
        return pd.Series(np.where(codes == BLANK, np.nan, self.numbers[-codes - 1]))

    def check_size(self) -> None:
        """Refuse too many cells, or too much text. A text counts in every cell that shows it."""
        limits.check(rows=len(self.codes), columns=len(self.places))
        lengths = np.array([len(value) if isinstance(value, str) else 0 for value in self.others])
        limits.check(bytes=sum(lengths[codes[codes > 0]].sum() for codes in self.codes.T))


class Coder:
    """Gives codes to one block of cells after another, and keeps what they stand for."""

    def __init__(self) -> None:
        self._numbers = array("d")  # it grows in place
        self._others: list[object] = [""]

    def encode(self, rows: Sequence[Sequence[object]]) -> Codes:
        block = np.array(rows, dtype=object)
        cell_types = np.frompyfunc(type, 1, 1)(block)
        is_number = np.equal(cell_types, np.array(float)) | np.equal(cell_types, np.array(int))
        is_other = ~is_number & (block != "")
        codes = np.full(block.shape, BLANK, np.int32)

        numbers = block[is_number].astype(float)
        codes[is_number] = -(len(self._numbers) + 1 + np.arange(len(numbers)))
        self._numbers.frombytes(numbers.tobytes())

        positions, distinct = pd.factorize(block[is_other])
        codes[is_other] = len(self._others) + positions
        self._others.extend(distinct)
        return codes

    def grid(self, codes: Codes, places: Integers) -> Grid:
        return Grid(codes, places, np.frombuffer(self._numbers), np.array(self._others, dtype=object))
