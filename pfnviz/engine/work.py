"""Tasks, and plans of work. These are all that the engine knows of a study."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from pfnviz.arrays import Arrays


class Task(Protocol):
    """A computation that is repeated over indices 0, 1, 2, ..., which usually number the data sets.

    It is a frozen dataclass, and its result for an index depends on its fields and that index alone.
    `engine.keys` says how it declares its name in the store. If it holds a user's object, single indices of a stored
    entry are asked for again, in any order; see `engine.recheck`.

    Tasks that are cheaper to compute in one call, such as the sizes of one data set, may say so. They have the
    same value of `shared_work`, and a method `together(tasks, indices)` that returns the arrays of each.

    A task whose chunks go on from what the one before left in memory sets `sequential = True`. A server then
    gives them to one worker, in order. One without which nothing can be shown sets `comes_first = True`.
    """

    def __call__(self, indices: range) -> Arrays:
        """Arrays by name, whose first axis runs over `indices`."""

    def seconds(self, count: int) -> float:
        """A rough time, on one core, of one call with `count` indices."""


@dataclass(frozen=True)
class Prerequisite:
    """Other work in the same plan, such as pre-training, without whose result a task cannot be written down."""

    work: "Work"
    make_task: Callable[[Arrays], Task]  # from the finished arrays of `work`


@dataclass(frozen=True)
class Work:
    """A task, wanted for the indices 0 to count - 1.

    If it `needs` other work first, then `task` is a stand-in that is never computed. The stand-in gives the
    estimate of the time, and must hold every setting that `make_task` uses, because it tells plans apart.
    """

    task: Task
    count: int = 1
    needs: Prerequisite | None = None

    def seconds(self, start: int = 0) -> float:
        """A rough time, on one core, of the indices from `start` on."""
        if start >= self.count:
            return 0.0
        return self.task.seconds(self.count - start)


Plan = Mapping[Any, Work]  # by label; a study chooses its own labels
Done = Mapping[Any, Arrays]  # the plan's labels, each with the arrays of its finished indices
