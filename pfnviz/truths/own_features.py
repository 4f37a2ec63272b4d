"""Features that come from a user: the rows of a table, or a function that draws rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import narwhals
import numpy as np
from numpy.typing import ArrayLike

from pfnviz.arrays import Booleans, Floats, Integers
from pfnviz.engine.keys import key, outline
from pfnviz.engine.seeds import stream
from pfnviz.errors import InputError
from pfnviz.stats import copies

_FIRST_BLOCK = 256  # rows
_SETS_PER_TEST_SET = 5  # of equal rows
_MOST_LISTED = 20  # different rows


@dataclass(frozen=True, eq=False, repr=False)
class Rows:
    """Draws from `rows` [N, d] with replacement. A fifth of them serve as test points, and the others as data.

    A data set that held a test point itself would flatter a local predictor. So a row and its copies are on one
    side. Categories, which different people share, are on both sides, and each has its share of the table there.

    Each pair of data sets gets a `split` of its own, so that an average is over the whole table. Where data sets
    share their test points, they share one fixed split.
    """

    rows: Floats

    def __repr__(self) -> str:
        return f"{len(self.rows):,} rows with the hash {key(self.rows)}, resampled"

    @property
    def identity(self) -> object:
        return self.rows, "test rows apart"

    def draw(self, rng: np.random.Generator, n: int) -> Floats:
        """Draw the features [n, d] of a data set."""
        return self._fixed_split.draw(rng, n)

    def draw_test(self, rng: np.random.Generator, n: int) -> Floats:
        """Draw test points [n, d]."""
        return self._fixed_split.draw_test(rng, n)

    def draw_any(self, rng: np.random.Generator, n: int) -> Floats:
        """Draw [n, d] from all the rows."""
        return self.rows[(rng.random(n) * len(self.rows)).astype(int)]

    def split(self, rng: np.random.Generator) -> "Split":
        """Choose the rows that serve as test points."""
        sets, is_shared = self._sets
        apart = np.unique(sets[~is_shared])
        if len(apart) < _SETS_PER_TEST_SET:
            if not is_shared.any():
                raise InputError(
                    f"The features have only {len(apart)} different rows, and keeping test rows apart takes "
                    f"{_SETS_PER_TEST_SET}. Give more rows, or a function sampler(rng, n)."
                )
            everywhere = np.ones(len(sets)).cumsum()  # the few single rows are rare categories
            return Split(self.rows, everywhere, everywhere)
        is_test = np.isin(sets, rng.permutation(apart)[::_SETS_PER_TEST_SET])
        is_data = ~is_shared & ~is_test
        rows_apart = (~is_shared).sum()
        data_weights = is_shared + is_data * rows_apart / is_data.sum()
        test_weights = is_shared + is_test * rows_apart / is_test.sum()
        return Split(self.rows, data_weights.cumsum(), test_weights.cumsum())

    @cached_property
    def _fixed_split(self) -> "Split":
        return self.split(stream(0, "test rows"))

    @cached_property
    def _sets(self) -> tuple[Integers, Booleans]:
        """For each row, the number of its set of equal rows, and whether that is a category."""
        sets = copies.equal_rows(self.rows)
        return sets, _is_category(self.rows, sets)


@dataclass(frozen=True, eq=False, repr=False)
class Split:
    """`rows` [N, d], with the running sums [N] of their weights as rows of data sets and as test points."""

    rows: Floats
    as_data: Floats
    as_test_points: Floats

    def draw(self, rng: np.random.Generator, n: int) -> Floats:
        return self._draw(rng, n, self.as_data)

    def draw_test(self, rng: np.random.Generator, n: int) -> Floats:
        return self._draw(rng, n, self.as_test_points)

    def _draw(self, rng: np.random.Generator, n: int, running_weights: Floats) -> Floats:
        return self.rows[np.searchsorted(running_weights, rng.random(n) * running_weights[-1], side="right")]


def _is_category(rows: Floats, sets: Integers) -> np.ndarray:
    """Whether each row is one that different people share. `sets` numbers the equal rows.

    A short table of whole numbers, such as [[0], [1]], lists the categories themselves. So does a single row.
    """
    different_rows = sets.max() + 1
    if different_rows == 1 or (different_rows <= _MOST_LISTED and (rows % 1 == 0).all()):
        return np.ones(len(rows), dtype=bool)
    people_in_set = np.bincount(sets[copies.first_rows(copies.observations(rows))])
    return people_in_set[sets] > 1


@dataclass(frozen=True, repr=False)
class Sampler:
    """Draws with `function(rng, n)`, which returns [n, d]."""

    function: Callable[[np.random.Generator, int], ArrayLike]
    d: int

    def __repr__(self) -> str:
        return f"the sampler {getattr(self.function, '__name__', 'function')}, with the hash {key(self.identity)}"

    @property
    def identity(self) -> object:
        """The function's outline, and a few of its rows, which follow the values that it closes over."""
        return outline(self.function), self._block(np.random.default_rng(0), 3)

    def draw(self, rng: np.random.Generator, n: int) -> Floats:
        """The function is asked for blocks of fixed sizes. Fewer rows are then a prefix of more, however it draws."""
        blocks = [self._block(rng, _FIRST_BLOCK)]
        while (drawn := sum(map(len, blocks))) < n:
            blocks.append(self._block(rng, drawn))
        return np.concatenate(blocks)[:n]

    def draw_test(self, rng: np.random.Generator, n: int) -> Floats:
        """Test points are drawn like any other rows."""
        return self.draw(rng, n)

    def _block(self, rng: np.random.Generator, n: int) -> Floats:
        try:
            drawn = self.function(rng, n)
        except Exception as error:
            raise InputError(f"The sampler of features failed, called as sampler(rng, {n}): {error!r}") from error
        x = _as_rows(drawn, self.d, "The sampler's features")
        if len(x) != n:
            raise InputError(f"The sampler was asked for {n} rows of features, and returned {len(x)}.")
        return x


def as_own_features(given: Any, d: int) -> Rows | Sampler:
    """Turn a function, an array or a frame into a source of features with d columns."""
    if isinstance(given, Rows):
        given = given.rows
    if isinstance(given, Sampler):
        given = given.function
    if callable(given):
        return Sampler(given, d)
    return Rows(_as_rows(given, d, "The rows of features"))


def _as_rows(given: Any, d: int, what: str) -> Floats:
    """Return a finite copy [N, d], with N at least 1. `what` begins each message."""
    frame = narwhals.from_native(given, eager_only=True, pass_through=True)
    names: list[object] = list(range(d))
    if isinstance(frame, narwhals.DataFrame):
        names = list(frame.columns)
        for name, kind in frame.schema.items():
            if not (kind.is_numeric() or kind == narwhals.Boolean):
                raise InputError(f"{what} must be numbers, and the column {name!r} is not. Encode it, or leave it out.")
        given = frame.select(narwhals.all().cast(narwhals.Float64)).to_numpy()
    try:
        x: Floats = np.ma.filled(np.ma.array(given, dtype=float, copy=True), np.nan)
    except (TypeError, ValueError):
        raise InputError(f"{what} must be an array or a frame of numbers.") from None
    if x.ndim == d == 1:
        x = x[:, None]
    if x.ndim != 2 or x.shape[1] != d or not len(x):
        raise InputError(f"{what} must have the shape (rows, {d}), as d = {d}; not {x.shape}.")
    is_finite = np.isfinite(x).all(axis=0)
    if not is_finite.all():
        column = names[is_finite.argmin()]
        raise InputError(
            f"{what} have a missing or infinite value in the column {column!r}. Fill it in, or drop the row."
        )
    return np.ascontiguousarray(x)
