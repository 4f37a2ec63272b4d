"""What every study is made of."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.run import Done, Plan
from pfnviz.errors import InputError, whole_number

MAX_SIZE = 1_000_000
MAX_DATASETS = 1_000_000
MAX_SEED = 2**63 - 1
MIN_DATASETS = 3  # a standard error for a variance needs this many


class Outcome(ABC):
    """What a study measured, so far."""

    study: "Study"
    tables: ClassVar[tuple[str, ...]] = ("table",)  # the attributes that are DataFrames

    @property
    @abstractmethod
    def table(self) -> pd.DataFrame:
        """The main result."""

    @property
    @abstractmethod
    def findings(self) -> list[str]:
        """Plain-text sentences, computed from the results."""


@dataclass(frozen=True, kw_only=True)
class Study(ABC):
    """The settings of an experiment. Bad ones raise when it is made."""

    seed: int = 0

    def __post_init__(self) -> None:
        whole_number("seed", self.seed, 0, MAX_SEED)
        self.plan()

    @abstractmethod
    def plan(self) -> Plan:
        """The work that the study needs."""

    @abstractmethod
    def summarize(self, done: Done) -> Outcome | None:
        """The outcome of the work done so far; None while that is too little to say anything."""

    @classmethod
    def presets(cls) -> Sequence[Self]:
        """The settings whose results ship with the package."""
        return [cls()]


def as_sizes(sizes: object, smallest: int = 1) -> list[int]:
    """One size or several, as an ascending list without repeats."""
    listed = list(sizes) if isinstance(sizes, Iterable) and not isinstance(sizes, str) else [sizes]
    if not listed:
        raise InputError("Give at least one size, such as 1000.")
    return sorted({whole_number("Each size", size, smallest, MAX_SIZE) for size in listed})


def as_points(name: str, points: object, d: int) -> Floats:
    """`points` as a finite array [m, d]."""
    try:
        array = np.array(points, dtype=float, order="C")
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold numbers, not {points!r}.") from None
    if array.ndim != 2 or array.shape[1] != d or not len(array):
        raise InputError(f"{name} must have shape (m, {d}), as the truth has d = {d}; not {array.shape}.")
    if not np.isfinite(array).all():
        raise InputError(f"{name} must be finite, without NaN.")
    return array
