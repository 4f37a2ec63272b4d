"""An exercise is a function that draws one student's `Question` from a generator of random numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from pfnviz.lessons.address import Address

T = TypeVar("T")
_SEEDS = 10_000


class Why(NamedTuple):
    """A question that is answered in words. Its `model_answer` must hold whatever numbers were drawn."""

    question: str
    model_answer: str


@dataclass(frozen=True, kw_only=True)
class Question:
    """It asks for one number, which the page at `address` shows in its answer or under "The numbers"."""

    title: str
    text: str  # in Markdown, without formulas, as a sheet brings no font
    address: Address
    answer: Callable[[Any], float]  # from the result of the page's first experiment
    decimals: int  # that the student must give; the page must show at least as many
    is_by_hand: bool = False  # then the page is only the check
    why: Why | None = None

    @property
    def tolerance(self) -> float:
        """One unit of the last decimal. It allows for the page's rounding and then the student's."""
        return 10.0**-self.decimals


Exercise = Callable[[np.random.Generator], Question]


def pick(random: np.random.Generator, options: Sequence[T]) -> T:
    return options[int(random.integers(len(options)))]


def new_seed(random: np.random.Generator) -> int:
    """Return a seed that is short enough to type from a printed sheet."""
    return int(random.integers(1, _SEEDS))


def cell(table: pd.DataFrame, column: str, **row: object) -> float:
    """Return the entry of `column` in the only row that has the values `row`."""
    for name, value in row.items():
        table = table[table[name] == value]
    return float(table[column].item())
