"""Mapping tasks over indices, cached by index. Workers compute; only the parent stores."""

import time
from bisect import bisect_right
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from pfnviz.arrays import Arrays
from pfnviz.engine.executors import HERE, Executor
from pfnviz.engine.keys import key
from pfnviz.engine.store import Store, length

_FIRST_CHUNK_SECONDS = 0.02  # chunks start small, so that something shows at once, and then double
_CHUNK_SECONDS = 0.5
_FIRST_INDICES = 3  # an estimate needs this many, so they come first, from the cheapest task to the dearest
_SAVING_SHARE = 0.1  # of the time, at most, goes into saving unfinished tasks


class Task(Protocol):
    """A frozen dataclass. Its result for an index depends on its fields and that index alone."""

    def __call__(self, indices: range) -> Arrays:
        """Arrays whose first axis runs over `indices`."""

    def seconds(self, count: int) -> float:
        """A rough time, on one core, of one call with `count` indices."""


@dataclass(frozen=True)
class Work:
    """A task, wanted for indices 0 to count - 1."""

    task: Task
    count: int = 1

    def seconds(self, start: int = 0) -> float:
        """A rough time, on one core, of the indices from `start` on."""
        return self.task.seconds(self.count - start) if start < self.count else 0.0


@dataclass(frozen=True)
class _Bundle:
    """Tasks that are computed in one call, at about the cost of the dearest.

    Tasks can share work if they have the same `shared_work`, and a method `together(tasks, indices)`.
    """

    tasks: Sequence[Any]

    def __call__(self, indices: range) -> list[Arrays]:
        first, *others = self.tasks
        return first.together(self.tasks, indices) if others else [first(indices)]

    def seconds(self, count: int) -> float:
        return max(task.seconds(count) for task in self.tasks)

    def chunks(self, start: int, stop: int) -> Iterator[range]:
        budget = max(_FIRST_CHUNK_SECONDS, 1.5 * self.seconds(1))
        while start < stop:
            size = max(1, bisect_right(range(1, stop - start + 1), budget, key=self.seconds))
            yield range(start, start + size)
            start += size
            budget = max(budget, min(2 * budget, _CHUNK_SECONDS))


Plan = Mapping[Any, Work]
Done = Mapping[Any, Arrays]  # the plan's names, each with its finished indices


class Run:
    """A plan on its way to being done. It starts from whatever the store holds."""

    def __init__(self, plan: Plan, store: Store) -> None:
        self.plan = plan
        self.warning: str | None = None
        self._store = store
        self._keys = {name: key(work.task) for name, work in plan.items()}
        self.storable = all(self._keys.values())
        self.done: dict[Hashable, Arrays] = {}
        for name, work in plan.items():
            stored = store.read(entry) if (entry := self._keys[name]) else {}
            self.done[name] = {field: values[: work.count] for field, values in stored.items()}
        self.was_stored = self.finished

    @property
    def unfinished(self) -> list[Work]:
        return [work for name, work in self.plan.items() if length(self.done[name]) < work.count]

    @property
    def finished(self) -> bool:
        return not self.unfinished

    @property
    def seconds_left(self) -> float:
        return sum(work.seconds(length(self.done[name])) for name, work in self.plan.items())

    @property
    def progress(self) -> float:
        """The finished share of the estimated time."""
        return 1.0 if self.finished else 1 - self.seconds_left / sum(work.seconds() for work in self.plan.values())

    def steps(self, executor: Executor = HERE) -> Generator[None, None, None]:
        """Compute what is missing, yielding after each chunk. The tasks advance side by side."""
        chunks = self._chunks()
        results = executor.map([(bundle, indices) for _, bundle, indices in chunks])
        unsaved: set[Hashable] = set()
        next_save = 0.0
        try:
            for (names, _, _), result in zip(chunks, results, strict=True):
                for name, arrays in zip(names, result, strict=True):
                    if before := self.done[name]:
                        arrays = {field: np.concatenate([before[field], values]) for field, values in arrays.items()}
                    self.done[name] = arrays  # replaced, never changed in place: other threads read it
                unsaved.update(names)
                if (started := time.monotonic()) >= next_save:
                    self._save(unsaved)
                    next_save = started + (time.monotonic() - started) / _SAVING_SHARE
                yield
        finally:
            self._save(unsaved)

    def finish(self, executor: Executor = HERE, report: Callable[[float], None] | None = None) -> Done:
        for _ in self.steps(executor):
            if report:
                report(self.progress)
        return self.done

    def _chunks(self) -> list[tuple[list[Hashable], _Bundle, range]]:
        groups: dict[tuple[Hashable, int, int], list[Hashable]] = {}
        for name, work in self.plan.items():
            shared = getattr(work.task, "shared_work", None)
            groups.setdefault((shared or object(), length(self.done[name]), work.count), []).append(name)
        ranked = []
        for (_, start, stop), names in groups.items():
            bundle = _Bundle([self.plan[name].task for name in names])
            cost = bundle.seconds(stop)
            for part in bundle.chunks(start, stop):
                share = part.start / stop if part.start >= _FIRST_INDICES else 0.0
                ranked.append(((share, cost), (names, bundle, part)))
        return [chunk for _, chunk in sorted(ranked, key=lambda item: item[0])]

    def _save(self, names: set[Hashable]) -> None:
        while names:
            name = names.pop()
            if (entry := self._keys[name]) and not self.warning:
                self.warning = self._store.write(entry, self.done[name])
