"""How often an answer is wrong, on cases whose outcome is known.

    python -m benchmarks.answers [PART ...] [--seeds 20]

Each module of this folder lists the `CASES` of one part of the course.
"""

import pkgutil
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from typing import Any

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies.base import Study


@dataclass(frozen=True)
class Case:
    """A study whose right conclusion is known from theory or by construction."""

    name: str
    study: Study  # it is run with each seed in turn
    right: Hashable
    undecided: Collection[Hashable] = ()  # the conclusions that are neither right nor wrong, such as "unclear"
    conclude: Callable[[Any], Hashable] = attrgetter("conclusion")  # what the result's answer states

    def conclusion(self, seed: int, store: Store) -> Hashable:
        study = self.study.with_settings(seed=seed)
        return self.conclude(study.summarize(Run(study.plan(), store).finish()))


def parts() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]


def cases_of(part: str) -> list[Case]:
    return import_module(f"{__name__}.{part}").CASES
