"""Pre-training windows and trees by objective (4), the log loss on data sets drawn from the prior.

The objective is a step function of a bandwidth or a split, so the best value is found by search over a grid.
Raw frequencies would now and then give a label probability 0, and make the objective infinite for every
parameter. So pre-training predicts q = (ones + 1) / (rows + 2).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy.spatial.distance import cdist

from pfnviz.arrays import Arrays, Floats, Integers
from pfnviz.engine.keys import temporary_key
from pfnviz.engine.seeds import stream
from pfnviz.predictors.window import Window
from pfnviz.priors.base import Prior

BANDWIDTHS = np.round(np.geomspace(0.02, 20, 91), 4)
SPLITS = np.round(np.arange(-2.5, 2.51, 0.1), 1)
LARGEST_SIZE = 1023
DRAWS = 400
_WINDOW_QUERIES = 16
_TREE_QUERIES = 128


class Episode(NamedTuple):
    """A data set from its own draw of the prior, with queries and the true P(Y=1) at them."""

    x: Floats  # [n, d]
    y: Integers  # [n]
    query: Floats  # [m, d]
    p1: Floats  # [m]


def draw_episode(prior: Prior, d: int, n: int, seed: int, index: int, m: int) -> Episode:
    truth = prior.draw(stream(seed, "pre-training prior", index), d)
    rng = stream(seed, "pre-training data", index)
    x = truth.draw_features(rng, m + n)
    p1 = truth.p1(x)
    y = (rng.random(n) < p1[m:]).astype(int)
    return Episode(x=x[m:], y=y, query=x[:m], p1=p1[:m])


def _draw_size(seed: int, index: int, largest: int) -> int:
    """Uniform on 1..largest, as in TabPFN's pre-training."""
    return 1 + int(stream(seed, "pre-training size", index).random() * largest)


def _log_loss(ones: Floats, rows: Floats, query_ones: Floats, queries: Floats | float) -> Floats:
    """The summed log loss of a cell's prediction at its `queries`, among which `query_ones` ones are expected."""
    q = (ones + 1) / (rows + 2)
    return -query_ones * np.log(q) - (queries - query_ones) * np.log1p(-q)


@dataclass(frozen=True)
class WindowLosses:
    """Index r -> `loss` [bandwidths]: the window smoother's log loss at each of BANDWIDTHS, on draw r of the prior."""

    prior: Prior
    d: int
    n: int
    seed: int
    up_to: bool = False  # whether the size is uniform on 1..n
    scaling: str = "fixed"

    stored_name = "pretraining.classical.WindowLosses"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        (arrays,) = self.together([self], indices)
        return arrays

    @property
    def shared_work(self) -> str:
        """A text that is the same for tasks that differ only in the scaling, as they draw the same episodes."""
        return temporary_key(replace(self, scaling="fixed"))

    def together(self, tasks: Sequence[Self], indices: range) -> list[Arrays]:
        """The results of `tasks`, which have the same `shared_work`."""
        losses = np.empty((len(tasks), len(indices), len(BANDWIDTHS)), dtype=np.float32)
        for place, index in enumerate(indices):
            n = _draw_size(self.seed, index, self.n) if self.up_to else self.n
            episode = draw_episode(self.prior, self.d, n, self.seed, index, _WINDOW_QUERIES)
            losses[:, place] = [task._losses(episode) for task in tasks]
        return [{"loss": loss.copy()} for loss in losses]

    def _losses(self, episode: Episode) -> Floats:
        x, y, query, p1 = episode
        radii = BANDWIDTHS * Window(scaling=self.scaling).radius(len(x), self.d)
        first_window = np.searchsorted(radii, cdist(query, x), side="right")  # [m, n]
        ones = _rows_in_windows(first_window[:, y == 1])
        rows = _rows_in_windows(first_window)
        return _log_loss(ones, rows, p1[:, None], 1.0).mean(0)

    def seconds(self, count: int) -> float:
        return count * (4e-4 + self.n * 1e-6)


def _rows_in_windows(first_window: Integers) -> Floats:
    """[m, bandwidths]: how many rows each window holds, given the narrowest window [m, rows] that each falls in."""
    places = len(BANDWIDTHS) + 1  # the last is for rows that fall in no window
    queries = len(first_window)
    flat_places = first_window + places * np.arange(queries)[:, None]
    entering = np.bincount(flat_places.ravel(), minlength=queries * places).reshape(queries, places)
    return entering.cumsum(1)[:, :-1]


def best_bandwidth(losses: Floats) -> float:
    """The one of BANDWIDTHS with the least mean of `losses` [draws, bandwidths]."""
    return float(BANDWIDTHS[losses.mean(0).argmin()])


@dataclass(frozen=True)
class LeafLosses:
    """Index r -> `loss` [edges, edges]: what each possible leaf adds to a tree's log loss (section 6.2).

    The edges are -inf, SPLITS and inf. Entry [i, j] is for the leaf from edge i to edge j, and is infinite
    unless i < j. It is a mean over the r-th batch of DRAWS draws from the prior.
    """

    prior: Prior
    seed: int

    stored_name = "pretraining.LeafLosses"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        return {"loss": np.array([self._losses(batch) for batch in indices])}

    def _losses(self, batch: int) -> Floats:
        edges = len(SPLITS) + 2
        total = np.zeros((edges, edges))
        for index in range(batch * DRAWS, (batch + 1) * DRAWS):
            n = _draw_size(self.seed, index, LARGEST_SIZE)
            x, y, query, p1 = draw_episode(self.prior, 1, n, self.seed, index, _TREE_QUERIES)
            total += _log_loss(
                ones=_sums_in_leaves(x, y),
                rows=_sums_in_leaves(x, np.ones(n)),
                query_ones=_sums_in_leaves(query, p1),
                queries=_sums_in_leaves(query, np.ones(_TREE_QUERIES)),
            )
        is_leaf = np.triu(np.ones((edges, edges), dtype=bool), 1)
        return np.where(is_leaf, total / (DRAWS * _TREE_QUERIES), np.inf)

    def seconds(self, count: int) -> float:
        return count * DRAWS * 1.5e-3


def _sums_in_leaves(x: Floats, values: Floats | Integers) -> Floats:
    """[edges, edges]: the sum of `values` over the points x [n, 1] that lie between edge i and edge j."""
    by_cell = np.bincount(np.searchsorted(SPLITS, x[:, 0]), values, minlength=len(SPLITS) + 1)
    below_edge = np.concatenate([[0], by_cell.cumsum()])
    return np.triu(below_edge - below_edge[:, None])


def best_splits(leaf_losses: Floats, count: int) -> tuple[float, ...]:
    """The best `count` of SPLITS. The loss is a sum over leaves, so dynamic programming finds them exactly."""
    least = leaf_losses[0]  # least[j]: the least loss up to edge j, with the splits so far
    previous_edges = []
    for _ in range(count):
        extended = least[:, None] + leaf_losses
        least = extended.min(0)
        previous_edges.append(extended.argmin(0))

    splits = []
    edge = -1  # walk back from the last edge
    for previous in reversed(previous_edges):
        edge = previous[edge]
        splits.append(float(SPLITS[edge - 1]) + 0.0)  # adding zero turns -0.0 into 0.0
    return tuple(reversed(splits))
