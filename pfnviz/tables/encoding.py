"""From a table's columns to numbers on one scale, so that Euclidean distance means something."""

from contextlib import suppress

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from pfnviz.arrays import Floats
from pfnviz.errors import InputError

MAX_LEVELS = 16  # of a text column; the rarer ones share the last
_FENCE = 5.0  # values are clipped this many times the width of their middle 90% beyond it
_LARGEST = 1e150  # so that a square does not overflow


def as_numbers(column: pd.Series) -> pd.Series | None:
    """The column as floats, with times in seconds; None if it holds categories or text."""
    column = column.infer_objects() if column.dtype == object else column
    column = column.dt.to_timestamp() if isinstance(column.dtype, pd.PeriodDtype) else column
    if types.is_datetime64_any_dtype(column) or (column.dtype == object and types.infer_dtype(column) == "date"):
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
    if types.is_timedelta64_dtype(column):
        return column.dt.total_seconds()
    if types.is_numeric_dtype(column) or column.dtype == object or column.isna().all():
        with suppress(TypeError, ValueError):
            return column.astype("Float64").astype(float)
    return None


def _as_text(column: pd.Series) -> pd.Series:
    def text(value: object) -> str:
        return f"={int(value) if isinstance(value, float) and value.is_integer() else value}"

    return column.astype(object).map(text, na_action="ignore").astype(object).fillna("missing")


class Encoder:
    """Learns from the training rows alone.

    Numbers are standardized after wild ones are clipped, and a missing one becomes the mean and raises an indicator.
    Ordered categories count as their ranks. Any other column is one-hot, with a level for missing values. What is
    constant in the training rows is dropped.
    """

    def __init__(self, training: pd.DataFrame) -> None:
        columns = [column for _, column in training.items()]
        self._ranks = [column.cat.categories if getattr(column.dtype, "ordered", False) else None for column in columns]
        self._is_numeric = [
            ranks is not None or (column.notna().any() and as_numbers(column) is not None)
            for column, ranks in zip(columns, self._ranks, strict=True)
        ]
        typed = self._typed(training)
        low, high = typed.loc[:, self._is_numeric].quantile([0.05, 0.95]).to_numpy()
        reach = np.where(high > low, _FENCE * (high - low), np.inf)
        clip = FunctionTransformer(np.clip, kw_args={"a_min": low - reach, "a_max": high + reach})
        numbers = make_pipeline(
            FunctionTransformer(np.asarray), clip, SimpleImputer(add_indicator=True), StandardScaler()
        )
        levels = OneHotEncoder(sparse_output=False, max_categories=MAX_LEVELS, handle_unknown="infrequent_if_exist")
        is_text = [not kind for kind in self._is_numeric]
        self._columns = ColumnTransformer(
            [("numbers", numbers, list(map(bool, self._is_numeric))), ("levels", levels, is_text)]
        )
        encoded = self._columns.fit_transform(typed)
        self._kept = np.ptp(encoded, axis=0) > 1e-9
        self._pairs = np.flatnonzero((encoded[:, 1:] + encoded[:, :-1] == 1).all(0) & self._kept[1:])
        self._kept[self._pairs + 1] = False  # the second of two levels adds nothing
        self.crowded = [  # the columns whose levels mostly fall into the last one
            column.name
            for column, text in zip(columns, is_text, strict=True)
            if text and _as_text(column).value_counts(normalize=True)[: MAX_LEVELS - 1].sum() < 0.5
        ]

    def __call__(self, rows: pd.DataFrame) -> Floats:
        """[rows, at least one feature]."""
        if not self._kept.any():
            return np.zeros((len(rows), 1))
        encoded = self._columns.transform(self._typed(rows))
        encoded[:, self._pairs] += (1 - encoded[:, self._pairs] - encoded[:, self._pairs + 1]) / 2  # neither: halfway
        return np.ascontiguousarray(encoded[:, self._kept])

    def _typed(self, rows: pd.DataFrame) -> pd.DataFrame:
        columns, kinds = [], zip(self._is_numeric, self._ranks, strict=True)
        for (name, column), (is_numeric, ranks) in zip(rows.reset_index(drop=True).items(), kinds, strict=True):
            if ranks is not None:
                column = pd.Series(ranks.get_indexer(column)).replace(-1, np.nan)
            values = as_numbers(column) if is_numeric else _as_text(column)
            if values is None:
                raise InputError(f"Column {name!r} held numbers in the training rows, and holds something else here.")
            if is_numeric and (values.abs() > _LARGEST).any():
                raise InputError(f"Column {name!r} holds an infinite or huge value. Replace it, or mark it as missing.")
            columns.append(values)
        return pd.DataFrame(dict(enumerate(columns)))
