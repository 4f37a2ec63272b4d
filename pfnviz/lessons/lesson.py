"""What a file in pages/ declares. It names one `Lesson`, as `LESSON`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from typing import Any, Protocol

from pfnviz.lessons.address import Address, Changes
from pfnviz.lessons.form import Form, Values
from pfnviz.lessons.guess import Guess
from pfnviz.lessons.parts import Content, Fold
from pfnviz.lessons.tour import ENTRIES
from pfnviz.studies.base import Study


@dataclass(frozen=True)
class Edit:
    """A gesture on a figure. It comes from a browser, and `figure.js` sends these, by their "type":

    move, release   a handle's "setting", its "index" and its new "value"
    press, delete   a handle's "setting" and "index"; a press is a tap, a click or the Enter key
    click           the "value" of a target, and the "x" and "y" at which it was clicked
    """

    gesture: Mapping[str, Any]
    study: Any  # with the page's latest settings
    values: Values  # likewise
    result: Callable[[], Any]  # it gives the result that is drawn, which may be a few gestures behind

    def move_handle(self) -> Changes:
        """The usual effect: the parameter that is named like the handle's setting takes the handle's value."""
        if self.gesture["type"] not in ("move", "release"):
            return {}
        setting = self.gesture["setting"]
        value = self.gesture["value"]
        if setting == "query":
            return {f"x{feature}": coordinate for feature, coordinate in enumerate(value, start=1)}
        return {setting: value[0]}


class Board(Protocol):
    """A view that the reader paints on. It takes the place of an experiment's figures; see `pfnviz.ui.boards`."""


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """A study, with what a page shows of its result.

    `study` is the one that the page opens on, and each of its declared settings gets a control. For other controls,
    give a function that reads a `Form`. If that returns None, the experiment is not run.

    `figures` follow the answer. If they depend on the result or the form's values, give a function of those two.
    """

    study: Study | Callable[[Form], Study | None] | None = None
    figures: Content | Callable[[Any, Values], Content] = ()
    opening: Content = ()  # above the answer
    own_controls: Sequence[str] = ()  # the settings whose controls stand between the two, and not in the sidebar
    answers: bool = True  # false for one that only adds figures
    answer: Callable[[Any], str] = attrgetter("answer")  # from the result, in plain text
    edit: Callable[[Edit], Changes] = Edit.move_handle  # what a gesture on a figure does to the address
    board: Board | None = None


class Try:
    """A link that changes the page's settings. `look_for` says what the reader should then see, and has a test."""

    def __init__(self, label: str, look_for: str, /, **parameters: object) -> None:
        self.label = label
        self.look_for = look_for
        self.parameters = parameters

    def address(self, page: str) -> Address:
        return Address.of(page, **self.parameters)


class Source:
    """What the page's source says. The title names the section. Name every symbol in words."""

    def __init__(self, title: str, *paragraphs: str) -> None:
        self.title = title
        self.paragraphs = paragraphs


@dataclass(frozen=True, kw_only=True)
class Lesson(Experiment):
    """One page. It is its own first experiment, and the fields below follow that in the order of the page."""

    question: str
    main_controls: Sequence[str] = ()  # the settings that stay in view; a phone keeps the first of them
    further: Sequence[Experiment] = ()
    reading: Sequence[str] | Callable[[Values], Sequence[str]] = ()  # how to read the figures
    tries: Sequence[Try] = ()
    source: Source | None = None
    later: Sequence[Experiment] = ()
    closing: Content | Callable[[], Content] = ()  # such as a `note` on the method; a function may read other lessons

    guess: Guess | None = None
    continues: Mapping[str, Callable[[Values], Changes]] = field(default_factory=dict)  # what a link to a page carries
    takes_table: bool = False  # its form has the reader's `upload`

    @property
    def experiments(self) -> tuple[Experiment, ...]:
        return (self, *self.further, *self.later)


def formula(latex: str) -> str:
    """Return the paragraph for a formula on a line of its own."""
    return f"$$\n{latex}\n$$"


def note(title: str, *paragraphs: str) -> Fold:
    """Return a text that is not from a source, such as the method of the experiment. It is folded away."""
    return Fold(title, paragraphs)


def app_folder() -> Path:
    """Where app.py and pages/ are: inside an installed package, or beside the package in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "_app"
    return installed if installed.exists() else package.parent


def file_of(page: str) -> Path:
    return app_folder() / "pages" / ENTRIES[page].script


@cache
def lesson_of(page: str) -> Lesson:
    """Return the lesson at an address such as "figure-1"."""
    spec = spec_from_file_location(f"pages.{file_of(page).stem}", file_of(page))
    assert spec is not None
    assert spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.LESSON
