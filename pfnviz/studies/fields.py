"""How a study declares a setting once: its default, its label and its range.

    radius: float = fields.real(0.7, "Radius", 0, 100, slider=(0, 3, 0.05))

From that one line come the check of a Python argument or a command's, the page's control with its parameter in the
address, and the row in the docs. A page offers a narrower range than Python, as it must stay quick and drawable. A
setting with no `slider` or `steps` has no control. A subclass that only gives a new default keeps the declaration.

Settings that are written as specs, such as truths and predictors, are in `setting_types.py`.
"""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pfnviz.errors import InputError, one_of, real_number, whole_number

MAX_SEED = 2**63 - 1
MIN_DATASETS = 3  # a standard error for a variance needs this many
MAX_DATASETS = 1_000_000

_DECLARATION = "declaration"  # in a field's metadata
_DATASET_STEPS = (3, 10, 20, 50, 100, 250, 500, 1000, 2000)


class Declaration(ABC):
    """What is known about one setting of a study."""

    label: str  # on its control, and in the docs
    help: str | None  # in Markdown

    @property
    @abstractmethod
    def takes(self) -> str:
        """The values that it takes, in words, such as "a number from 0 to 1"."""

    def check(self, name: str, value: object) -> None:  # noqa: B027  (most declarations check, but not all)
        """Raise an `InputError` if the setting `name` cannot have this value."""


@dataclass(frozen=True)
class Whole(Declaration):
    label: str
    help: str | None
    low: int
    high: int
    steps: tuple[int, ...]  # of a page's slider; a link may hold any number between its ends

    @property
    def takes(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def check(self, name: str, value: object) -> None:
        whole_number(name, value, self.low, self.high)


@dataclass(frozen=True)
class Seed(Whole):
    @property
    def takes(self) -> str:
        return "a whole number from 0"


@dataclass(frozen=True)
class Real(Declaration):
    label: str
    help: str | None
    low: float
    high: float
    strict: bool  # `low` itself is refused
    slider: tuple[float, float, float] | None  # its two ends and its step

    @property
    def takes(self) -> str:
        start = f"a number above {self.low:g}" if self.strict else f"a number from {self.low:g}"
        return start if self.high == math.inf else f"{start} up to {self.high:g}"

    def check(self, name: str, value: object) -> None:
        real_number(name, value, self.low, self.high, strict=self.strict)


@dataclass(frozen=True)
class Choice(Declaration):
    label: str
    help: str | None
    options: Mapping[str, str]  # each word, with what a page calls it

    @property
    def takes(self) -> str:
        return "one of " + ", ".join(f"`{word}`" for word in self.options)

    def check(self, name: str, value: object) -> None:
        one_of(name, value, self.options)


@dataclass(frozen=True)
class Switch(Declaration):
    label: str
    help: str | None

    @property
    def takes(self) -> str:
        return "`True` or `False`"

    def check(self, name: str, value: object) -> None:
        if value not in (True, False):
            raise InputError(f"{name} must be True or False, not {value!r}.")


@dataclass(frozen=True)
class Described(Declaration):
    label: str
    help: str | None
    values: str

    @property
    def takes(self) -> str:
        return self.values


def whole(default: int, label: str, low: int, high: int, *, steps: Sequence[int] = (), help: str | None = None) -> Any:
    """A field for a whole number in [low, high]."""
    return _field(default, Whole(label, help, low, high, tuple(steps)))


def real(
    default: float,
    label: str,
    low: float,
    high: float = math.inf,
    *,
    strict: bool = False,
    slider: tuple[float, float, float] | None = None,
    help: str | None = None,
) -> Any:
    """A field for a finite number in [low, high], or in (low, high] if `strict`."""
    return _field(default, Real(label, help, low, high, strict, slider))


def choice(default: str, label: str, options: Mapping[str, str], *, help: str | None = None) -> Any:
    """A field for one of a few words."""
    return _field(default, Choice(label, help, options))


def switch(default: bool, label: str, *, help: str | None = None) -> Any:
    """A field for True or False, which an address writes as 1 or 0."""
    return _field(default, Switch(label, help))


def described(default: object, label: str, takes: str) -> Any:
    """A field of any other kind. The study checks it, and a page makes its control by hand."""
    return _field(default, Described(label, None, takes))


def seed(label: str = "Seed") -> Any:
    return _field(0, Seed(label, None, 0, MAX_SEED, ()))


def datasets(default: int, label: str = "Simulated data sets") -> Any:
    return whole(default, label, MIN_DATASETS, MAX_DATASETS, steps=_DATASET_STEPS)


def _field(default: object, declaration: Declaration) -> Any:
    return dataclasses.field(default=default, metadata={_DECLARATION: declaration})


@cache
def declarations(study: type) -> dict[str, Declaration]:
    """Return the declaration of each setting of a class of studies, by the setting's name."""
    found = {field.name: _declaration(study, field.name) for field in dataclasses.fields(study)}
    return {name: declaration for name, declaration in found.items() if declaration}


def _declaration(study: type, name: str) -> Declaration | None:
    """Look in the class, and then in its bases."""
    for base in study.__mro__:
        attributes = vars(base)
        if isinstance(attributes.get(name), Declaration):
            return attributes[name]
        field = attributes.get("__dataclass_fields__", {}).get(name)
        if name in attributes and field and _DECLARATION in field.metadata:
            return field.metadata[_DECLARATION]
    return None
