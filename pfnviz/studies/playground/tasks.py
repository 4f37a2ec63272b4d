"""What is asked of a predictor on the board: a map of all of it, and close looks at one query."""

from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Arrays, Floats, Integers, mesh
from pfnviz.errors import InputError
from pfnviz.predictors.base import Context, Predictor
from pfnviz.studies.playground.points import REACH

SHOWN_NUMBERS = 16  # the first of each token, key and value, which a picture has room for
_ONE_CALL_SECONDS = 0.25  # a map that takes longer is computed in bands, so that its progress can be shown
_BANDS = 8


def cell_centres(resolution: int) -> Floats:
    """The centres of `resolution` equal cells along one side of the board."""
    return REACH * (2 * np.arange(resolution) + 1 - resolution) / resolution


def board_grid(resolution: int) -> Floats:
    """The centres of all cells as [resolution², 2], with the first feature changing fastest."""
    axis = cell_centres(resolution)
    return mesh([axis, axis])


@dataclass(frozen=True)
class _OnPoints:
    """A predictor with the one data set that it learns from."""

    predictor: Predictor
    x: Floats  # [n, 2]
    y: Integers  # [n]
    seed: int

    def __post_init__(self) -> None:
        self.predictor.check(d=2)

    @property
    def context(self) -> Context:
        return Context(self.x[None], self.y[None], classes=2, seeds=np.array([self.seed]))


@dataclass(frozen=True)
class BoardMap(_OnPoints):
    """Index r -> `p1`: P(Y=1) at the cells of the r-th of `bands` equal parts of the board's grid."""

    resolution: int  # a multiple of 4, so that the parts are equal
    bands: int

    stored_name = "studies.playground.BoardMap"
    stored_version = 1

    @classmethod
    def of(cls, predictor: Predictor, x: Floats, y: Integers, seed: int, resolution: int) -> "BoardMap":
        """The task in one band if it is quick, and in several if it is slow."""
        is_quick = predictor.seconds(len(y), resolution**2, 2) < _ONE_CALL_SECONDS
        return cls(predictor, x, y, seed, resolution, bands=1 if is_quick else _BANDS)

    def __call__(self, indices: range) -> Arrays:
        bands = board_grid(self.resolution).reshape(self.bands, -1, 2)
        cells = bands[indices.start : indices.stop]  # [indices, cells in a band, 2]
        p1 = self.predictor.p1(self.context, cells.reshape(-1, 2))
        return {"p1": p1.reshape(cells.shape[:2])}

    def seconds(self, count: int) -> float:
        return self.predictor.seconds(len(self.y), count * self.resolution**2 // self.bands, 2)


@dataclass(frozen=True)
class QueryReading(_OnPoints):
    """The prediction at the `query`, and what it rests on. The task has one index.

    It returns `p1` [1]. For a predictor that keeps only the query's neighbours, `used` [1, n] marks them.
    For one that has attention, `attention` [1, layers, heads, n] holds the query's weights on the rows.
    """

    query: tuple[float, ...]

    stored_name = "studies.playground.QueryReading"
    stored_version = 1

    def __call__(self, indices: range) -> Arrays:
        query = np.array([self.query])  # [1, 2]
        arrays = {"p1": self.predictor.p1(self.context, query)[0]}
        n = len(self.y)
        if n == 0:
            return arrays

        rows = self.predictor.neighbourhood(self.x, self.y, query[0])
        if rows is None:
            rows = np.arange(n)
        else:
            arrays["used"] = np.isin(np.arange(n), rows)[None]

        reader = self.predictor.reader
        weights = reader.attention(self.context.cut(rows), query[None])  # [1, layers, heads, 1, rows]
        if weights is not None:
            arrays["attention"] = np.zeros((*weights.shape[:3], n))
            arrays["attention"][..., rows] = weights[..., 0, :]
        return arrays

    def seconds(self, count: int) -> float:
        return 2 * self.predictor.seconds(len(self.y), 1, 2)  # the attention takes a second pass


@dataclass(frozen=True)
class LabelFlips(_OnPoints):
    """The effect of single labels on the prediction at the `query`. The task has one index.

        effect[i] = q(1 | query, D with the label of point i flipped) - q(1 | query, D)

    It returns `effect` [1, points], which is NaN except for the points that are `flipped`. The rows hold `copies` of
    the points, one after the other, and all copies of a point are flipped together. All flips make one batch.
    """

    query: tuple[float, ...]
    flipped: Integers
    copies: int

    stored_name = "studies.playground.LabelFlips"
    stored_version = 1

    def __call__(self, indices: range) -> Arrays:
        points = len(self.y) // self.copies
        point_of_row = np.tile(np.arange(points), self.copies)  # [n]
        labels = np.vstack([self.y, self.y ^ (point_of_row == self.flipped[:, None])])  # [1 + flips, n]
        features = np.repeat(self.x[None], len(labels), axis=0)
        context = Context(features, labels, classes=2, seeds=np.full(len(labels), self.seed))
        p1 = self.predictor.p1(context, np.array([self.query]))[:, 0]
        effect = np.full((1, points), np.nan)
        effect[0, self.flipped] = p1[1:] - p1[0]
        return {"effect": effect}

    def seconds(self, count: int) -> float:
        return (1 + len(self.flipped)) * self.predictor.seconds(len(self.y), 1, 2)


@dataclass(frozen=True)
class InnerSteps(_OnPoints):
    """One pass of a network over at least one row, step by step. The task has one index, the first axis of each array.

    guesses               [1, layers]                the running guess at the `query`
    maps                  [1, layers, cells]         the same at the cells of the board's grid
    tokens                [1, 1 + layers, n + 1, s]  the rows' and the query's, before the first layer and after each
    query_vectors, means  [1, layers, heads, s]
    keys, values          [1, layers, heads, n, s]
    scores, weights       [1, layers, heads, n]

    Of each vector it keeps the first s = `SHOWN_NUMBERS` numbers. `Predictor.inside` gives them whole.
    """

    query: tuple[float, ...]
    resolution: int

    stored_name = "studies.playground.InnerSteps"
    stored_version = 1

    def __call__(self, indices: range) -> Arrays:
        inside = self.predictor.inside(self.x, self.y, np.vstack([self.query, board_grid(self.resolution)]))
        if inside is None:
            raise InputError(f"{self.predictor.title} has no layers to show. Use a network such as pfn or local_pfn.")
        n = len(self.y)  # a network may have a learned token after its rows
        vectors = {
            "tokens": np.concatenate([inside.row_tokens[:, :n], inside.query_tokens[:, :1]], axis=1),
            "query_vectors": inside.query_vectors,
            "keys": inside.keys[:, :, :n],
            "values": inside.values[:, :, :n],
            "means": inside.means,
        }
        arrays = {
            "guesses": inside.guesses[:, 0],
            "maps": inside.guesses[:, 1:].astype(np.float32),
            "scores": inside.scores[..., :n],
            "weights": inside.weights[..., :n],
            **{name: array[..., :SHOWN_NUMBERS].astype(np.float32) for name, array in vectors.items()},
        }
        return {name: array[None] for name, array in arrays.items()}

    def seconds(self, count: int) -> float:
        return self.predictor.seconds(len(self.y), 1 + self.resolution**2, 2)
