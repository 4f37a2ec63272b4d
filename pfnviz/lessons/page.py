"""A lesson at one address, before any work is done."""

from collections.abc import Sequence
from dataclasses import dataclass

from pfnviz.engine.workers import WorkerDied
from pfnviz.errors import InputError, Unavailable
from pfnviz.lessons import claim_box, curtain, route, tour
from pfnviz.lessons.address import MANNERS, Address
from pfnviz.lessons.arranging import Arranger
from pfnviz.lessons.controls import Button, Control
from pfnviz.lessons.form import Upload
from pfnviz.lessons.lesson import Experiment, Lesson, lesson_of
from pfnviz.lessons.parts import Box, Content, Link, Numbers, OutcomeOf, Part, Row, Section, Shown, Text
from pfnviz.lessons.settings import Settings, read_settings


@dataclass(frozen=True)
class Page:
    """What there is to draw. It depends on the address alone, unless the reader has uploaded a table."""

    address: Address
    question: str
    main_controls: tuple[Control, ...]
    more_controls: tuple[Control, ...]  # these fold away
    presentation_switch: Control
    notices: tuple[Part, ...]  # between the question and the parts; there are none for an address that sets nothing
    parts: tuple[Part, ...]
    settings: Settings


def open_page(address: Address, upload: Upload | None = None) -> Page:
    lesson = lesson_of(address.page)
    settings = read_settings(address, upload)
    presentation_switch, *controls = settings.form.controls
    in_the_text = [name for experiment in lesson.experiments for name in experiment.own_controls]
    main = [control for control in _named(controls, lesson.main_controls) if not control.is_minor]
    more = [control for control in controls if control not in main and control.listed_as not in in_the_text]
    arrange = Arranger(address)
    return Page(
        address=address,
        question=lesson.question,
        main_controls=tuple(main),
        more_controls=tuple(more),
        presentation_switch=presentation_switch,
        notices=arrange(_notices(lesson, settings)),
        parts=arrange(_body(lesson, settings)),
        settings=settings,
    )


def _named(controls: Sequence[Control], names: Sequence[str]) -> list[Control]:
    return [control for name in names for control in controls if control.listed_as == name]


def _notices(lesson: Lesson, settings: Settings) -> Content:
    form = settings.form
    warnings = [
        f"The setting {name} was refused, so the page shows its default. {problem}"
        for name, problem in form.problems.items()
    ]
    if settings.unknown:
        known = ", ".join(sorted(set(form.values) - set(MANNERS))) or "none"
        warnings.append(f"This page has no setting {', '.join(map(repr, settings.unknown))}. It takes {known}.")
    return [
        *(Text.plain(warning, "warning") for warning in [*warnings, *form.warnings]),
        *claim_box.if_untested(form.values, [setup.study for setup in settings.setups.values()]),
        *(() if lesson.board else _look_for(lesson, form.address)),
    ]


def _look_for(lesson: Lesson, address: Address) -> Content:
    """What the Try that leads to `address` says to look for, if there is one. It goes when a setting changes."""
    followed = [attempt for attempt in lesson.tries if attempt.address(address.page).settings == address.settings]
    return [Box([Text(f"**{attempt.label}.** {attempt.look_for}")], name="look-for") for attempt in followed[:1]]


def _body(lesson: Lesson, settings: Settings) -> Content:
    address = settings.form.address
    part = tour.part_of(address.page)
    content = [*route.progress(address)]
    if part.introduction and not address.is_presented:
        content.append(Text(part.introduction, "caption"))
    content += _before_outcome(lesson, settings)
    content += curtain.drawn_over(_outcome(0, settings), _after_first_outcome(lesson, settings), address)
    return [*content, *route.footer(address, settings.form.values)]


def _after_first_outcome(lesson: Lesson, settings: Settings) -> Content:
    address = settings.form.address
    first_later = 1 + len(lesson.further)
    content: list[Part | str | Section | Shown] = []
    if lesson.board:  # above a board, it would make that jump at the first gesture
        content += _look_for(lesson, address)
    for number in range(1, first_later):
        content += [*_before_outcome(lesson.experiments[number], settings), *_outcome(number, settings)]
    if reading := lesson.reading(settings.form.values) if callable(lesson.reading) else lesson.reading:
        content.append(Section("How to read it", reading))
    if lesson.tries:
        content.append(Section("Try this", [_tries(lesson, address)]))
    if lesson.source:
        source = tour.part_of(address.page).source
        said = [f"**{lesson.source.title}**", *lesson.source.paragraphs]
        content.append(Section(f"What {source.name} says", [*said, Text(f"Source: {source.citation}.", "caption")]))
    for number in range(first_later, len(lesson.experiments)):
        content += [*_before_outcome(lesson.experiments[number], settings), *_outcome(number, settings)]
    content += lesson.closing() if callable(lesson.closing) else lesson.closing
    if settings.setups:
        content.append(Numbers())
    return content


def _before_outcome(experiment: Experiment, settings: Settings) -> Content:
    controls = _named(settings.form.controls, experiment.own_controls)
    return [*experiment.opening, Row([[control] for control in controls])] if controls else experiment.opening


def _outcome(number: int, settings: Settings) -> Content:
    if number in settings.failures:
        return _failure(settings.failures[number], number)
    return [OutcomeOf(number)] if number in settings.setups else []


def _failure(error: InputError, number: int) -> Content:
    """The message, and a button if another try may succeed. That changes nothing, but reads the address again."""
    again = Button(name=f"again/{number}", label="Try again", value=None, change=lambda *_: {})
    return [message(error), again] if isinstance(error, WorkerDied) else [message(error)]


def _tries(lesson: Lesson, address: Address) -> Box:
    content: list[Part] = []
    for attempt in lesson.tries:
        content += [Link(attempt.address(address.page), attempt.label), Text(attempt.look_for, "caption")]
    return Box(content, name="try-this", is_tight=True)


def message(error: InputError) -> Text:
    """Return the text that takes the place of what `error` has prevented."""
    if isinstance(error, Unavailable):
        return Text(str(error), "notice")  # it holds no reader's text
    return Text.plain(str(error), "error")
