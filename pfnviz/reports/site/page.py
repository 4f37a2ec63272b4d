"""One address of the course as a whole document. It loads nothing but the files beside it."""

from collections.abc import Container
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template

from pfnviz.lessons import tour
from pfnviz.lessons.address import PRESENT, ROUTE, Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import Page, open_page
from pfnviz.lessons.reader import FinishedPage, read
from pfnviz.reports.dashboard import SERVER
from pfnviz.reports.site import contents, gestures, markdown, steps
from pfnviz.reports.site.contents import Chapter
from pfnviz.reports.site.parts import Renderer
from pfnviz.studies.wording import listed
from pfnviz.version import __version__

_TEMPLATE = Template((files(__package__) / "page.html").read_text(encoding="utf-8"))


def to_html(address: Address, chapter: Chapter, exported: Container[Address]) -> str:
    """Compute what the page lacks, and return its document. Its links lead to the `exported` addresses."""
    finished = read(address)
    render = Renderer(finished, chapter, exported)
    body = _body(finished.page, render)
    templates = [
        f'<template data-manner="{name}">{_body(open_page(shown), render)}</template>'
        for name, shown in _other_manners(address).items()
    ]
    has_figures = any(outcome.figures for outcome in finished.outcomes.values())
    return _TEMPLATE.substitute(
        version=__version__,
        title=escape(tour.ENTRIES[address.page].title),
        figure_script='<script defer src="figures.js"></script>' if has_figures else "",
        menu=_menu(address.page),
        additions=_additions(finished),
        body=body,
        templates="\n".join(templates),
        live_address=escape(f"{SERVER}{address}"),
        settings=_settings(finished.page),
    )


def _body(page: Page, render: Renderer) -> str:
    return f"<h1>{markdown.line(page.question)}</h1>\n{render(page.notices)}\n{render(page.parts)}"


def _other_manners(address: Address) -> dict[str, Address]:
    """Return the other ways to show the page, by the names that site.js gives them."""
    manners = {"present": address.changed({PRESENT: 1})}
    if address.page in tour.SHORT_ROUTE:
        manners["route"] = address.changed({ROUTE: "short"})
        manners["route present"] = address.changed({ROUTE: "short", PRESENT: 1})
    return manners


def _menu(current: str) -> str:
    sections = []
    for part, entries in groupby(tour.MENU, key=lambda entry: tour.part_of(entry.address)):
        links = []
        for entry in entries:
            mark = ' aria-current="page"' if entry.address == current else ""
            links.append(f'<a href="{contents.file_name(Address(entry.address))}"{mark}>{escape(entry.title)}</a>')
        sections.append(f"<section><b>{escape(part.title)}</b>{''.join(links)}</section>")
    return "\n".join(sections)


def _additions(finished: FinishedPage) -> str:
    """Return what the full dashboard adds to this page, as the end of a sentence."""
    page = finished.page
    lesson = lesson_of(page.address.page)
    if lesson.board:
        return "more settings, and a table of the numbers"
    if not page.main_controls and not page.more_controls:
        return "free settings for every experiment"
    figures = [figure for outcome in finished.outcomes.values() for figure in outcome.figures]
    additions = {
        "your own table": lesson.takes_table,
        "your own predictor": page.address.page == "audit",
        "free settings": True,
        "downloads": True,
        "figures that you can handle": any(each.has_handles or each.view.data["targets"] for each in figures),
    }
    return listed([words for words, is_added in additions.items() if is_added])


def _settings(page: Page) -> str:
    """A board's settings change in the browser, so they are not listed."""
    if lesson_of(page.address.page).board:
        return ""
    rows = [
        f"<tr><td>{markdown.line(control.label)}</td><td>{escape(value)}</td></tr>"
        for control in (*page.main_controls, *page.more_controls)
        if (value := steps.value_in_words(control)) and not gestures.are_mentioned(control.label)
    ]
    if not rows:
        return ""
    return f"<details><summary>The settings of this run</summary><table>{''.join(rows)}</table></details>"
