"""Running a task on data sets in pairs, with new test points for each pair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, ClassVar, Self

import numpy as np

from pfnviz.arrays import Arrays

_SEARCHED_PAIRS = 100
_SEARCHED_POINTS = 200  # of each pair
_SECONDS_PER_DATASET = 1e-4  # for drawing its pair's points, and for calling the task on so few data sets


@dataclass(frozen=True)
class AtFreshPoints:
    """Index r gives the arrays of `task` for data set r, at the fresh test points of the pair r // 2.

    `task` has the fields `truth`, `seed` and `points`. Here `points` is how many each pair gets, and the task is
    called with the pair's points [m, d] in its place. `stats/pairs.py` says what the pairs are for.
    """

    task: Any

    stored_name = "studies.AtFreshPoints"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        parts = [replace(self.task, **placing)(members) for placing, members in self._pairs(indices)]
        return _joined(parts)

    @property
    def shared_work(self) -> str | None:
        shared = getattr(self.task, "shared_work", None)
        return shared and f"{shared} at fresh points"

    def together(self, tasks: Sequence[Self], indices: range) -> list[Arrays]:
        """The results of `tasks`, which have the same `shared_work`."""
        by_pair = []
        for placing, members in self._pairs(indices):
            placed = [replace(each.task, **placing) for each in tasks]
            by_pair.append(placed[0].together(placed, members))
        return [_joined(parts) for parts in zip(*by_pair, strict=True)]

    def most_unusual(self, count: int) -> int:
        """Among the first data sets, the one with the most remote point. A change in the tails shows only there."""
        if self.task.truth.has_own_features:  # drawing them would run the user's code
            return 0
        pairs = range(min(_SEARCHED_PAIRS, count // 2))
        points = self.task.truth.fresh_points(self.task.seed, pairs, min(_SEARCHED_POINTS, self.task.points))
        return 2 * int(np.linalg.norm(points, axis=-1).max(axis=1).argmax())

    def seconds(self, count: int) -> float:
        return self.task.seconds(count) + count * _SECONDS_PER_DATASET

    def _pairs(self, indices: range) -> Iterator[tuple[dict[str, Any], range]]:
        """Each pair's `truth` and `points`, with those of its two data sets that are among the `indices`."""
        truth = self.task.truth
        seed = self.task.seed
        for pair, group in groupby(indices, lambda index: index // 2):
            members = list(group)
            (points,) = truth.fresh_points(seed, [pair], self.task.points)
            yield {"truth": truth.for_group(seed, pair), "points": points}, range(members[0], members[-1] + 1)


def _joined(parts: Sequence[Arrays]) -> Arrays:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
