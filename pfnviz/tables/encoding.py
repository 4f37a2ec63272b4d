"""From a table's columns to numbers on one scale, so that Euclidean distance means something."""

from contextlib import suppress

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn import config_context
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from pfnviz.arrays import Floats
from pfnviz.errors import InputError
from pfnviz.tables.frames import with_plain_type
from pfnviz.tables.levels import as_levels, in_known_type, spelling

MAX_LEVELS = 16  # of a text column; the rarer ones share the last
_FENCE = 5.0  # values are clipped this many times the width of their middle 90% beyond it
_CONSTANT_RANGE = 1e-9  # a feature that varies less is constant
_LARGEST = 1e150  # so that a square does not overflow


def as_numbers(column: pd.Series) -> pd.Series | None:
    """The column as floats, with times in seconds; None if it holds categories or text."""
    column = with_plain_type(column)
    if column.dtype == float:
        return column
    if column.dtype.kind == "M":
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    if types.is_numeric_dtype(column) or column.dtype == object or column.isna().all():
        with suppress(TypeError, ValueError):
            return column.astype("Float64").astype(float)
    return None


class Encoder:
    """Turns a table's rows into features. It learns how from the training rows alone.

    A number x becomes (x - mean) / standard deviation, after wild ones are clipped. A missing number becomes the
    mean and raises an indicator. Ordered categories count as their ranks. Any other column is one-hot, with a level
    for missing values. What is constant in the training rows is dropped.

    Each column's type is decided here, once. In later rows, a column of another type is converted or reported.

    `crowded` names the text columns in which most rows have a rare level, and so share the last one.
    """

    # A pickled classifier holds the attributes. See `predictors/pickling.py` before you change them.

    def __init__(self, training: pd.DataFrame) -> None:
        columns = [with_plain_type(column) for _, column in training.items()]
        self._ranks = [_ordered_categories(column) for column in columns]
        self._is_numeric = [_counts_as_numbers(column) for column in columns]
        self._quantities: dict[int, str] = {}  # what a numeric column measures, by its place
        self._known_values: dict[int, pd.Index] = {}  # the distinct values of any other column
        for place, column in enumerate(columns):
            if self._is_numeric[place]:
                self._quantities[place] = _quantity(column)
            else:
                self._known_values[place] = pd.Index(training.iloc[:, place].dropna().unique(), dtype=object)

        typed = self._typed(training)
        self._columns = _column_transformer(typed, self._is_numeric)
        with config_context(transform_output="default"):  # whatever the user has set
            encoded = self._columns.fit_transform(typed)

        # Two adjacent features that always add up to one are a pair. The second adds nothing, and is dropped.
        self._kept = np.ptp(encoded, axis=0) > _CONSTANT_RANGE
        complements_next = (encoded[:, 1:] + encoded[:, :-1] == 1).all(axis=0)
        self._pairs = np.flatnonzero(complements_next & self._kept[1:])
        self._kept[self._pairs + 1] = False

        self.crowded = [
            column.name
            for column, is_numeric in zip(columns, self._is_numeric, strict=True)
            if not is_numeric and _is_crowded(column)
        ]

    def __call__(self, rows: pd.DataFrame) -> Floats:
        """The features [rows, d]. If every column was constant, there is one feature, which is zero."""
        if not self._kept.any():
            return np.zeros((len(rows), 1))
        with config_context(transform_output="default"):
            encoded = self._columns.transform(self._typed(rows))
        is_neither_level = 1 - encoded[:, self._pairs] - encoded[:, self._pairs + 1]
        encoded[:, self._pairs] += is_neither_level / 2  # a new level lies halfway between the two of a pair
        return np.ascontiguousarray(encoded[:, self._kept])

    def _typed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each column as floats or as levels, whichever it was in the training rows, and named by its place."""
        columns = [column for _, column in rows.reset_index(drop=True).items()]
        return pd.DataFrame({place: self._typed_column(place, column) for place, column in enumerate(columns)})

    def _typed_column(self, place: int, column: pd.Series) -> pd.Series:
        ranks = self._ranks[place]
        if ranks is not None:
            return pd.Series(ranks.get_indexer(in_known_type(column, ranks))).replace(-1, np.nan)
        if self._is_numeric[place]:
            return _checked_numbers(column, self._quantities.get(place))
        return as_levels(in_known_type(column, self._known_values.get(place, pd.Index([]))))


class NumbersAsGiven:
    """Stands in for `Encoder` where a network was trained on absolute positions. It changes no number.

    Anything but a number has no position, and is refused. So is a column that lies mostly beyond ±`reach`, as the
    network cannot tell such values apart.
    """

    def __init__(self, training: pd.DataFrame, reach: float) -> None:
        is_beyond = np.abs(self(training)) > reach
        for name, share in zip(training.columns, is_beyond.mean(axis=0), strict=True):
            if share > 0.5:
                raise InputError(
                    f"Column {name!r} lies mostly beyond ±{reach:g}, where a network that was trained on absolute "
                    "positions cannot tell values apart. Give it in the units of the network's prior."
                )

    def __call__(self, rows: pd.DataFrame) -> Floats:
        """The features [rows, d], one for each column."""
        return np.column_stack([_positions(column) for _, column in rows.items()])


def _positions(column: pd.Series) -> Floats:
    numbers = as_numbers(column)
    if numbers is None or _quantity(with_plain_type(column)) != "numbers" or not np.isfinite(numbers).all():
        raise InputError(
            f"Column {column.name!r} must hold a finite number in every row, as the network was trained on absolute "
            "positions. Convert the column and fill its gaps yourself, or use a network trained without `absolute`."
        )
    return numbers.to_numpy()


def _ordered_categories(column: pd.Series) -> pd.Index | None:
    if getattr(column.dtype, "ordered", False):
        return column.cat.categories
    return None


def _counts_as_numbers(column: pd.Series) -> bool:
    if _ordered_categories(column) is not None:
        return True
    if column.isna().all() or as_numbers(column) is None:
        return False
    return column.dtype != object or not _has_padded_twins(column)


def _has_padded_twins(column: pd.Series) -> bool:
    """Whether two codes differ in their leading zeros alone, as 17 and "017" do."""
    spellings = column.dropna().map(spelling).str.strip().drop_duplicates()
    return not spellings[spellings.str.isdecimal()].str.lstrip("0").is_unique


def _quantity(column: pd.Series) -> str:
    """What a numeric column measures, in words. All four become floats, but one cannot stand for another."""
    if column.dtype.kind == "M":
        return "dates with a time zone" if column.dt.tz else "dates"
    return "durations" if column.dtype.kind == "m" else "numbers"


def _checked_numbers(column: pd.Series, quantity: str | None) -> pd.Series:
    """The column as floats. `quantity` is what it measured in the training rows, if that is known."""
    if column.isna().all():
        return pd.Series(np.nan, index=column.index)
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    column = with_plain_type(column)
    if types.infer_dtype(column) == "string":
        with suppress(ValueError):
            column = _parsed(column, quantity or "numbers")

    numbers = as_numbers(column)
    if numbers is None or quantity not in (None, _quantity(column)):
        found = "something else" if numbers is None else _quantity(column)
        raise InputError(
            f"Column {column.name!r} held {quantity or 'numbers'} in the training rows, and holds {found} here."
        )
    if (np.abs(numbers.to_numpy()) > _LARGEST).any():
        raise InputError(f"Column {column.name!r} holds an infinite or huge value. Replace it, or mark it as missing.")
    return numbers


def _parsed(texts: pd.Series, quantity: str) -> pd.Series:
    """Texts as numbers, or as dates if they are written as in 2024-01-31. Durations stay text."""
    if quantity == "numbers":
        return texts.astype(object).fillna("nan").astype(float)
    if quantity == "durations":
        return texts
    return pd.to_datetime(texts, format="ISO8601")


def _is_crowded(column: pd.Series) -> bool:
    shares = as_levels(column).value_counts(normalize=True)  # the most common first
    return shares[: MAX_LEVELS - 1].sum() < 0.5


def _column_transformer(typed: pd.DataFrame, is_numeric: list[bool]) -> ColumnTransformer:
    """The steps for numbers and for levels, not yet fitted. The bounds for clipping come from `typed`."""
    low, high = typed.loc[:, is_numeric].quantile([0.05, 0.95]).to_numpy()
    reach = np.where(high > low, _FENCE * (high - low), np.inf)
    numbers = make_pipeline(
        FunctionTransformer(np.asarray),
        FunctionTransformer(np.clip, kw_args={"a_min": low - reach, "a_max": high + reach}),
        SimpleImputer(add_indicator=True),
        StandardScaler(),
    )
    levels = OneHotEncoder(sparse_output=False, max_categories=MAX_LEVELS, handle_unknown="infrequent_if_exist")
    is_text = [not numeric for numeric in is_numeric]
    return ColumnTransformer([("numbers", numbers, list(is_numeric)), ("levels", levels, is_text)])
