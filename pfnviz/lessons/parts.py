"""The parts that a page is made of. They are plain data, and each renderer draws every kind.

A lesson may also write three things that `arranging.py` turns into parts: a string, which is a paragraph of prose whose
terms are explained; a `Section`; and a `Shown`.

All texts are Markdown with formulas, unless they are called plain. A reader's or a result's text is plain, so pass it
through `text.literal` or `Text.plain`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeAlias

import pandas as pd

from pfnviz.lessons.address import Address
from pfnviz.lessons.controls import Control
from pfnviz.lessons.text import literal

Style: TypeAlias = Literal["text", "caption", "notice", "warning", "error"]


@dataclass(frozen=True)
class Text:
    markdown: str
    style: Style = "text"
    has_terms: bool = False  # it holds the HTML that explains terms of the glossary; otherwise HTML is shown as text

    @classmethod
    def plain(cls, text: str, style: Style = "text") -> Self:
        return cls(literal(text), style)


@dataclass(frozen=True)
class Heading:
    markdown: str
    level: int = 3  # 2 or 3; the question is the only heading of level 1
    anchor: str = ""


@dataclass(frozen=True)
class Link:
    to: Address
    markdown: str
    backward: bool = False


@dataclass(frozen=True)
class Code:
    text: str
    language: str = "python"


@dataclass(frozen=True)
class Table:
    """A table of plain text, with its index."""

    frame: pd.DataFrame


@dataclass(frozen=True)
class Download:
    """A file that is made only when it is asked for. `make` gets the experiment's result, and must not hold one."""

    label: str
    file_name: str
    make: Callable[[Any], str]


@dataclass(frozen=True)
class View:
    """A view of the browser's code, such as "figure", with the plain JSON that it draws."""

    name: str
    data: Mapping[str, Any]
    height: int  # in pixels, to hold while it loads


@dataclass(frozen=True)
class Shown:
    """The study's figure of that `name`, which gets the `options`. Its CSV holds `data`, or else what it draws."""

    name: str
    heading: str
    options: Mapping[str, Any] = field(default_factory=dict)
    data: pd.DataFrame | None = None
    height: int | None = None


@dataclass(frozen=True)
class Figure:
    """A `Shown` that has been drawn. Its `data` are left behind."""

    shown: Shown
    view: View

    @property
    def has_handles(self) -> bool:
        """Whether a gesture on it changes the study, as a handle or the play button does."""
        return bool(self.view.data["handles"] or self.view.data["play"])


@dataclass(frozen=True)
class Row:
    """Columns of equal width, which a phone shows below each other."""

    columns: Sequence["Content"]


@dataclass(frozen=True)
class Box:
    """Parts that belong together. One with a `name` has the class st-key-NAME in CSS, which no other box may have."""

    content: "Content"
    name: str | None = None
    has_border: bool = False
    is_tight: bool = False
    is_horizontal: bool = False


@dataclass(frozen=True)
class Fold:
    """Parts that are folded away under a title."""

    title: str
    content: "Content"


@dataclass(frozen=True)
class Section:
    """Parts under a heading. A presentation folds them away."""

    title: str
    content: "Content"


@dataclass(frozen=True)
class OutcomeOf:
    """The place for the outcome of the page's experiment of that `number`."""

    number: int


@dataclass(frozen=True)
class Numbers:
    """The place for the numbers of all the page's outcomes, folded away."""


Part: TypeAlias = (
    Text | Heading | Link | Code | Table | Download | View | Figure | Row | Box | Fold | Control | OutcomeOf | Numbers
)
Content: TypeAlias = Sequence[Part | str | Section | Shown]


def walk(content: Content) -> list[Any]:
    """Return everything in `content`, and in its rows, boxes, folds and sections, in the order of reading."""
    found: list[Any] = []
    for part in content:
        found.append(part)
        if isinstance(part, Row):
            found += [inner for column in part.columns for inner in walk(column)]
        elif isinstance(part, Box | Fold | Section):
            found += walk(part.content)
    return found
