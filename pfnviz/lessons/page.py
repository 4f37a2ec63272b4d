"""A lesson at one address, before any work is done."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pfnviz.errors import InputError, Unavailable, one_of
from pfnviz.lessons import claim_box, tour
from pfnviz.lessons.address import MANNERS, PRESENT, ROUTE, Address
from pfnviz.lessons.arranging import Arranger
from pfnviz.lessons.controls import Control
from pfnviz.lessons.declared import from_fields
from pfnviz.lessons.footer import footer
from pfnviz.lessons.form import Form, Upload
from pfnviz.lessons.lesson import Experiment, Lesson, lesson_of
from pfnviz.lessons.outcome import Setup
from pfnviz.lessons.parts import Box, Content, Link, Numbers, OutcomeOf, Part, Row, Section, Shown, Text
from pfnviz.studies.base import Study


@dataclass(frozen=True)
class Settings:
    """All that an address means for its lesson."""

    form: Form
    setups: Mapping[int, Setup]  # by the number of their experiment
    failures: Mapping[int, InputError]  # of the experiments whose settings do not go together

    @property
    def unknown(self) -> list[str]:
        """The parameters of the address that the lesson has not read."""
        if self.failures:  # the reading may have stopped early
            return []
        return [name for name in self.form.address.parameters if name not in self.form.values]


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


def read_settings(address: Address, upload: Upload | None = None) -> Settings:
    form = Form(address, upload)
    form.switch("Presentation", PRESENT, False)
    form.read(ROUTE, "whole", lambda text: one_of(ROUTE, text, ("short", "whole")))
    claim_box.read(form)
    setups = {}
    failures = {}
    for number, experiment in enumerate(lesson_of(address.page).experiments):
        try:
            study = _study(experiment, form)
        except InputError as error:
            failures[number] = error
            continue
        if study is not None:
            setups[number] = Setup(address, number, study, form.values)
    return Settings(form, setups, failures)


def _study(experiment: Experiment, form: Form) -> Study | None:
    if isinstance(experiment.study, Study):
        return from_fields(form, experiment.study)
    return experiment.study(form) if experiment.study else None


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
    followed = [
        attempt for attempt in lesson.tries if attempt.address(form.address.page).settings == form.address.settings
    ]
    return [
        *(Text.plain(warning, "warning") for warning in [*warnings, *form.warnings]),
        *claim_box.if_untested(form.values, [setup.study for setup in settings.setups.values()]),
        *(Box([Text(f"**{attempt.label}.** {attempt.look_for}")], name="look-for") for attempt in followed[:1]),
    ]


def _body(lesson: Lesson, settings: Settings) -> Content:
    address = settings.form.address
    values = settings.form.values
    part = tour.part_of(address.page)
    first_later = 1 + len(lesson.further)
    content: list[Part | str | Section | Shown] = []
    if part.introduction and not address.is_presented:
        content.append(Text(part.introduction, "caption"))
    for number in range(first_later):
        content += _experiment(lesson, number, settings)
    if reading := lesson.reading(values) if callable(lesson.reading) else lesson.reading:
        content.append(Section("How to read it", reading))
    if lesson.tries:
        content.append(Section("Try this", [_tries(lesson, address)]))
    if lesson.source:
        said = [f"**{lesson.source.title}**", *lesson.source.paragraphs]
        citation = Text(f"Source: {part.source.citation}.", "caption")
        content.append(Section(f"What {part.source.name} says", [*said, citation]))
    for number in range(first_later, len(lesson.experiments)):
        content += _experiment(lesson, number, settings)
    content += lesson.closing
    if settings.setups:
        content.append(Numbers())
    return [*content, *footer(address, values)]


def _experiment(lesson: Lesson, number: int, settings: Settings) -> Content:
    experiment = lesson.experiments[number]
    content = [*experiment.opening]
    if controls := _named(settings.form.controls, experiment.own_controls):
        content.append(Row([[control] for control in controls]))
    if number in settings.setups:
        content.append(OutcomeOf(number))
    elif number in settings.failures:
        content.append(message(settings.failures[number]))
    return content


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
