"""The parts of a lesson as HTML."""

import json
from collections.abc import Container
from dataclasses import dataclass, field
from html import escape
from typing import Any

from pfnviz.lessons import parts
from pfnviz.lessons.address import Address
from pfnviz.lessons.controls import Control, Toggle
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.reader import FinishedPage
from pfnviz.reports.site import boards, contents, gestures, markdown, steps
from pfnviz.reports.site.contents import Chapter
from pfnviz.reports.site.steps import Stepper

_WITHOUT_GESTURES: dict[str, Any] = {"handles": [], "targets": [], "play": None, "status": "stored"}  # of a figure


@dataclass
class Renderer:
    """It draws one finished page, in any of the manners in which that can be shown."""

    finished: FinishedPage
    chapter: Chapter
    exported: Container[Address]
    drawn: set[str] = field(default_factory=set)  # the names of the results that the file holds already

    def __call__(self, content: parts.Content) -> str:
        return "\n".join(map(self._part, content))

    @property
    def _has_board(self) -> bool:
        return lesson_of(self.chapter.page).board is not None

    def _part(self, part: Any) -> str:
        match part:
            case parts.Text(text, style):
                offered = text if self._has_board else gestures.in_prose(text)
                return f'<div class="{style}">{markdown.paragraphs(offered)}</div>'
            case parts.Heading(text, level, anchor):
                identity = f' id="{escape(anchor)}"' if anchor else ""
                return f"<h{level}{identity}>{markdown.line(text)}</h{level}>"
            case parts.Link(to, text, backward):
                label = f"{'←' if backward else '→'} {markdown.line(gestures.in_link(text))}"
                return f'<p class="link"><a href="{self._link(to)}">{label}</a></p>'
            case parts.Code(text):
                return f"<pre><code>{escape(text)}</code></pre>"
            case parts.Table(frame):
                return f'<div class="long-table">{frame.to_html(border=0)}</div>'
            case parts.View():
                return _view(part)
            case parts.Figure():
                return _figure(part)
            case parts.Row(columns):
                inside = "".join(f'<div class="group column">{self(column)}</div>' for column in columns)
                return f'<div class="group columns">{inside}</div>'
            case parts.Box():
                return f'<div class="{_classes(part)}">{self(part.content)}</div>'
            case parts.Fold(title, content):
                return _fold(markdown.line(title), self(content))
            case parts.Download():
                return ""  # a report holds its own copy of Plotly, which would take most of the site's size
            case Control():
                return self._control(part)
            case parts.OutcomeOf(number):
                return self._once(f"outcome-{number}", number)
            case parts.Numbers():
                return "" if self._has_board else self._once("numbers", None)  # a board's numbers would go stale
        raise TypeError(f"The static site cannot draw a {type(part).__name__}.")

    def _once(self, name: str, number: int | None) -> str:
        """The file holds each result once. The other manners get an empty place, and site.js moves it there."""
        inside = ""
        if name not in self.drawn:
            self.drawn.add(name)
            inside = self._numbers() if number is None else self._outcome(number)
        return f'<div class="group" data-result="{name}">{inside}</div>'

    def _outcome(self, number: int) -> str:
        setup = self.finished.page.settings.setups[number]
        if setup.experiment.board:
            return boards.html(setup)
        outcome = self.finished.outcomes[number]
        blocks = [self(outcome.verdict)]
        if outcome.answer:
            blocks.append(f'<div class="group st-key-answer-{number}">{markdown.paragraphs(outcome.answer)}</div>')
        if number == 0 and self.chapter.main:
            blocks.append(self._stepper(self.chapter.main))
        return "\n".join([*blocks, self(outcome.parts)])

    def _numbers(self) -> str:
        tables = [markdown.paragraphs(outcome.numbers) for outcome in self.finished.outcomes.values()]
        return _fold("The numbers", "".join(tables))

    def _control(self, control: Control) -> str:
        for stepper in self.chapter.in_the_text:
            if stepper.name == control.name:
                return self._stepper(stepper, anchor=f"control-{control.name}")
        if isinstance(control, Toggle):
            return f'<p class="caption">The full dashboard has a switch here: “{markdown.line(control.label)}”.</p>'
        return f'<p class="caption">{markdown.line(control.label)}: {escape(steps.value_in_words(control))}</p>'

    def _stepper(self, stepper: Stepper, anchor: str = "") -> str:
        """With an `anchor`, the other page opens at the same control.

        Every step starts from what the page opens on. So one that is taken from a Try says that it leaves the Try.
        """
        here = self.finished.page.address
        name = markdown.line(stepper.label)
        if all(step.address != here for step in stepper.steps):
            name += " (resets the other settings)"
        links = []
        for label, address in stepper.steps:
            mark = ' aria-current="page"' if address == here else ""
            target = self._link(address) + (f"#{anchor}" if anchor else "")
            links.append(f'<a href="{target}"{mark}>{escape(label)}</a>')
        identity = f' id="{escape(anchor)}"' if anchor else ""
        return f'<p class="stepper"{identity}><span>{name}</span> {" ".join(links)}</p>'

    def _link(self, address: Address) -> str:
        return escape(contents.link(address, self.exported))


def _classes(box: parts.Box) -> str:
    wanted = {
        "group": True,
        f"st-key-{box.name}": box.name,
        "bordered": box.has_border,
        "tight": box.is_tight,
        "horizontal": box.is_horizontal,
    }
    return escape(" ".join(name for name, is_wanted in wanted.items() if is_wanted))


def _fold(title: str, inside: str) -> str:
    return f'<details><summary>{title}</summary><div class="group">{inside}</div></details>'


def _figure(figure: parts.Figure) -> str:
    heading = markdown.line(gestures.in_heading(figure.shown.heading))
    view = parts.View(figure.view.name, {**figure.view.data, **_WITHOUT_GESTURES}, figure.view.height)
    return f"<figure><figcaption>{heading}</figcaption>{_view(view)}</figure>"


def _view(view: parts.View) -> str:
    """Return a place that holds the view's data. site.js draws it there."""
    data = json.dumps(view.data, separators=(",", ":")).replace("<", r"\u003c")  # no text can end the script
    return (
        f'<div class="explorable explorable-{view.name}" data-view="{view.name}" style="min-height:{view.height}px">'
        f'<script type="application/json">{data}</script></div>'
    )
