"""A short cut for the commonest column of a text file: numbers with no unit, sign of thousands or leading zero.

It gives what the full inference in `cells` would, for a tenth of the work that this spends on each column.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from pfnviz.tables import choices
from pfnviz.tables.numerals import DECIMAL_MARKS, note_equal_numbers

_PLAIN = r"-?(?:0|[1-9][0-9]{0,14})(?:[.,][0-9]+)?(?:[eE][-+][0-9]{1,2})?"
_UNMARKED_OR_LIKE_THOUSANDS = r"[^.,]*|-?[1-9][0-9]{0,2}[.,][0-9]{3}(?:[eE].*)?"  # as in 17 and 1.234
_BLOCK_ROWS = 50_000  # finding distinct texts takes ten times their memory


@dataclass(frozen=True, eq=False)
class PlainNumbers:
    """The `values` of a column, the decimal `marks` under which it is numbers, and its `missing_texts`."""

    values: pd.Series
    marks: list[str]
    missing_texts: set[str]


def read(cells: pd.Series, missing: Collection[str], decimal: str | None, notes: list[str]) -> PlainNumbers | None:
    """The column as numbers, or None if anything about it is open to doubt. `decimal` is the mark that the user set."""
    column = pa.chunked_array(cells)
    values = np.empty(len(column))
    text_blocks = []  # the distinct texts of each block of rows
    missing_texts = set()
    for start in range(0, len(column), _BLOCK_ROWS):
        block = compute.fill_null(column.slice(start, _BLOCK_ROWS), "")
        distinct = compute.unique(block)
        is_missing = compute.is_in(distinct, pa.array(list(missing), distinct.type))
        missing_texts |= set(distinct.filter(is_missing).to_pylist())
        present = distinct.filter(compute.invert(is_missing))
        if len(present) and not _all_match(present, _PLAIN):
            return None
        text_blocks.append(present)
        places = compute.index_in(block, present)  # a missing text is not among them, and becomes NaN
        values[start : start + _BLOCK_ROWS] = _as_floats(present).take(places)

    texts = pa.chunked_array(text_blocks)
    marks = _marks(texts)
    if not len(texts) or not marks or decimal not in (None, *marks):
        return None
    _note_equal_numbers(str(cells.name), texts, notes)
    return PlainNumbers(pd.Series(values, copy=False), marks, missing_texts - {""})


def _as_floats(texts: pa.Array) -> pa.Array:
    return compute.replace_substring(texts, ",", ".").cast(pa.float64())


def _note_equal_numbers(name: str, texts: pa.ChunkedArray, notes: list[str]) -> None:
    numbers = np.concatenate([_as_floats(block) for block in texts.chunks])
    in_order = np.sort(numbers)
    repeated = np.unique(in_order[1:][in_order[1:] == in_order[:-1]])
    if len(repeated):
        spellings = compute.unique(texts.filter(np.isin(numbers, repeated)))
        if len(spellings) > len(repeated):
            note_equal_numbers(name, spellings.to_pandas(), _as_floats(spellings).to_pandas(), notes)


def _marks(texts: pa.ChunkedArray) -> list[str]:
    """Both decimal marks for whole numbers, else the one that the texts have. There is none if they leave doubt."""
    marks = [mark for mark in DECIMAL_MARKS if compute.any(compute.match_substring(texts, mark)).as_py()]
    if not marks:
        return list(DECIMAL_MARKS)
    if len(marks) > 1 or _all_match(texts, _UNMARKED_OR_LIKE_THOUSANDS):
        return []
    may_be_lists = marks == [","] and _all_match(texts, choices.ONE_OR_TWO)
    return [] if may_be_lists else marks


def _all_match(texts: pa.Array | pa.ChunkedArray, pattern: str) -> bool:
    """Whether there are texts, and each is of this pattern."""
    return bool(compute.all(compute.match_substring_regex(texts, f"^(?:{pattern})$")).as_py())
