"""The kinds of control. A control shows a value, and says how the address changes when the reader enters another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pfnviz.lessons.address import Address, Changes

Change = Callable[[Address, Any], Changes]  # from the latest address and what was entered; it may raise `InputError`


@dataclass(frozen=True, kw_only=True)
class Control:
    name: str  # no other control of the page has it
    label: str
    value: Any
    change: Change
    help: str | None = None
    setting: str = ""  # what a lesson calls it, where several controls edit one setting; otherwise that is its name
    is_minor: bool = False  # it folds away, even if its setting is a main one

    @property
    def listed_as(self) -> str:
        return self.setting or self.name


@dataclass(frozen=True, kw_only=True)
class Slider(Control):
    """A real number."""

    low: float
    high: float
    step: float


@dataclass(frozen=True, kw_only=True)
class Steps(Control):
    """One of some whole numbers, on a slider."""

    options: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class NumberBox(Control):
    """A whole number that is typed."""

    low: int
    high: int


@dataclass(frozen=True, kw_only=True)
class Select(Control):
    """One text. `options` gives the label of each."""

    options: Mapping[str, str]
    takes_others: bool = False  # the reader may type a text of their own


@dataclass(frozen=True, kw_only=True)
class Several(Control):
    """A list of texts, chosen from `options` or typed."""

    options: Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Toggle(Control):
    """True or False."""


@dataclass(frozen=True, kw_only=True)
class TextBox(Control):
    """A line of text."""


@dataclass(frozen=True, kw_only=True)
class Button(Control):
    """It has no value."""

    is_primary: bool = False
