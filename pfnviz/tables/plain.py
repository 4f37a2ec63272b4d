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
_LIKE_THOUSANDS = r"-?[1-9][0-9]{0,2}[.,][0-9]{3}(?:[eE].*)?"  # as in 1.234


@dataclass(frozen=True, eq=False)
class PlainNumbers:
    """The `values` of a column, the decimal `marks` under which it is numbers, and its `missing_texts`."""

    values: pd.Series
    marks: list[str]
    missing_texts: set[str]


def read(cells: pd.Series, missing: Collection[str], decimal: str | None, notes: list[str]) -> PlainNumbers | None:
    """The column as numbers, or None if anything about it is open to doubt. `decimal` is the mark that the user set."""
    column = compute.fill_null(pa.array(cells), "")
    distinct = compute.unique(column)
    is_missing = compute.is_in(distinct, pa.array(list(missing), distinct.type))
    texts = distinct.filter(compute.invert(is_missing))
    if not _all_match(texts, _PLAIN):
        return None
    marks = _marks(texts)
    if not marks or decimal not in (None, *marks):
        return None

    numbers = compute.replace_substring(texts, ",", ".").cast(pa.float64())
    if len(np.unique(numbers)) < len(numbers):
        note_equal_numbers(str(cells.name), texts.to_pandas(), numbers.to_pandas(), notes)
    values = numbers.take(compute.index_in(column, texts))  # a missing text is not among them, and becomes NaN
    missing_texts = set(distinct.filter(is_missing).to_pylist()) - {""}
    return PlainNumbers(pd.Series(np.array(values), copy=False), marks, missing_texts)


def _marks(texts: pa.Array) -> list[str]:
    """Both decimal marks for whole numbers, else the one that the texts have. There is none if they leave doubt."""
    with_mark = {mark: texts.filter(compute.match_substring(texts, mark)) for mark in DECIMAL_MARKS}
    marks = [mark for mark in DECIMAL_MARKS if len(with_mark[mark])]
    if not marks:
        return list(DECIMAL_MARKS)
    if len(marks) > 1 or _all_match(with_mark[marks[0]], _LIKE_THOUSANDS):
        return []
    may_be_lists = marks == [","] and _all_match(texts, choices.ONE_OR_TWO)
    return [] if may_be_lists else marks


def _all_match(texts: pa.Array, pattern: str) -> bool:
    """Whether there are texts, and each is of this pattern."""
    return bool(compute.all(compute.match_substring_regex(texts, f"^(?:{pattern})$")).as_py())
