"""From a table's columns to numbers on one scale, so that Euclidean distance means something."""

from contextlib import suppress

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from pfnviz.arrays import Floats
from pfnviz.errors import InputError

MAX_LEVELS = 16  # of a text column; the rarer ones share the last
_LARGEST = 1e150  # so that a square does not overflow


def as_numbers(column: pd.Series) -> pd.Series | None:
    """The column as floats, with times in seconds; None if it holds categories or text."""
    column = column.infer_objects() if column.dtype == object else column
    if types.is_datetime64_any_dtype(column):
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

    Numbers are standardized, and a missing one becomes the mean and raises an indicator. Any other column is
    one-hot, with a level for missing values. What is constant in the training rows is dropped.
    """

    def __init__(self, training: pd.DataFrame) -> None:
        self._is_numeric = [as_numbers(column) is not None for _, column in training.items()]
        numbers = make_pipeline(SimpleImputer(add_indicator=True, keep_empty_features=True), StandardScaler())
        levels = OneHotEncoder(sparse_output=False, max_categories=MAX_LEVELS, handle_unknown="infrequent_if_exist")
        self._columns = ColumnTransformer(
            [("numbers", numbers, self._is_numeric), ("levels", levels, [not kind for kind in self._is_numeric])]
        )
        encoded = self._columns.fit_transform(self._typed(training))
        self._kept = np.ptp(encoded, axis=0) > 1e-9
        self._kept[1:] &= ~(encoded[:, 1:] + encoded[:, :-1] == 1).all(0)  # the second of two levels adds nothing

    def __call__(self, rows: pd.DataFrame) -> Floats:
        """[rows, at least one feature]."""
        if not self._kept.any():
            return np.zeros((len(rows), 1))
        return np.ascontiguousarray(self._columns.transform(self._typed(rows))[:, self._kept])

    def _typed(self, rows: pd.DataFrame) -> pd.DataFrame:
        columns = []
        for (name, column), is_numeric in zip(rows.reset_index(drop=True).items(), self._is_numeric, strict=True):
            values = as_numbers(column) if is_numeric else _as_text(column)
            if values is None:
                raise InputError(f"Column {name!r} held numbers in the training rows, and holds something else here.")
            if is_numeric and (values.abs() > _LARGEST).any():
                raise InputError(f"Column {name!r} holds an infinite or huge value. Replace it, or mark it as missing.")
            columns.append(values)
        return pd.DataFrame(dict(enumerate(columns)))
