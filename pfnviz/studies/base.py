"""What every study is made of.

A `Study` holds the settings of an experiment. Its `plan` lists the work to do, each piece under a label.
The engine does that work, or finds it in the store. `summarize` then turns the arrays into a `StudyResult`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import pandas as pd

from pfnviz.engine.store import first_indices, length
from pfnviz.engine.work import Done, Plan
from pfnviz.studies import fields
from pfnviz.studies.fields import MIN_DATASETS
from pfnviz.studies.setting_types import given_settings
from pfnviz.studies.wording import readable


class Cell(NamedTuple):
    """The usual label in a plan: one predictor, by its name, at one size.

    A study that has other kinds of work gives each kind a label of its own, as a small frozen dataclass.
    """

    name: str
    n: int


class StudyResult(ABC):
    """What a study has measured so far. Subclasses are frozen dataclasses, with the `study` as a field."""

    study: "Study"
    tables: ClassVar[tuple[str, ...]] = ("table",)  # the attributes that are DataFrames

    @property
    @abstractmethod
    def table(self) -> pd.DataFrame:
        """The main table."""

    @property
    @abstractmethod
    def findings(self) -> list[str]:
        """Plain-text sentences, computed from the numbers."""

    @property
    @abstractmethod
    def answer(self) -> str:
        """One or two plain sentences, with at most three numbers, that answer the question of the study's page.

        They are computed from this result. If it decides nothing, they begin with `wording.CANNOT_TELL`.
        """

    @property
    def caveats(self) -> list[str]:
        """Those of the findings that must go with any of the tables, as they say what its figures are about."""
        averaging = getattr(self.study, "averaging", None)
        return averaging.caveats if averaging else []

    @property
    def numbers(self) -> pd.DataFrame:
        """A small table of text, with the numbers behind the answer and their errors."""
        return readable(self.table)


@dataclass(frozen=True, kw_only=True)
class Study(ABC):
    """The settings of an experiment. Bad ones raise an `InputError` when the study is made.

    `fields.py` says how a setting is declared. Making a study and its plan must be quick. Anything slow is a task.
    """

    seed: int = fields.seed()

    takes_real: ClassVar[bool] = False  # whether its truth or its prior may have real responses

    def __post_init__(self) -> None:
        for name, declaration in fields.declarations(type(self)).items():
            declaration.check(name, getattr(self, name))
        self.plan()  # the tasks check that their predictors can take the truth

    @abstractmethod
    def plan(self) -> Plan:
        """The work that the study needs, by label."""

    @abstractmethod
    def summarize(self, done: Done) -> StudyResult | None:
        """The result of the work done so far; None while that is too little to say anything."""

    @classmethod
    def presets(cls) -> Sequence[Self]:
        """The settings whose results ship with the package."""
        return [cls()]

    def with_settings(self, **changes: Any) -> Self:
        """The same study with some settings changed. The others stay as they were given, for snippets to show."""
        return type(self)(**(given_settings(self) | changes))


def common_datasets(done: Done) -> Done | None:
    """`done`, cut to the data sets that every task has finished; None while those are fewer than `MIN_DATASETS`."""
    datasets = min(map(length, done.values()))
    if datasets < MIN_DATASETS:
        return None
    return {label: first_indices(arrays, datasets) for label, arrays in done.items()}
