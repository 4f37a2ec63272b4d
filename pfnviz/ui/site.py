"""One run of a page: the menu, the controls in the sidebar, and the lesson's parts."""

from functools import cache
from typing import Any

import streamlit as st

from pfnviz.errors import InputError
from pfnviz.lessons.address import PRESENT, ROUTE, Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import Page, message, open_page
from pfnviz.lessons.parts import Numbers, OutcomeOf
from pfnviz.lessons.tour import ENTRIES
from pfnviz.ui import boards, dragging, explorable, frame, links, live, renderer, session, upload, visitor, widgets

_USUAL_MANNERS = {(PRESENT, "1"), (ROUTE, "short")}
_PRESENTING_STYLE = f"<style>{frame.text_of('presenting.css')}</style>"


def page_at(address: Address) -> Page:
    """Return the page. One that is at its defaults is made once for all who ask.

    Others are not kept. There is no end to their addresses, and their studies gather arrays that nothing counts.
    """
    return _page_at_defaults(address) if set(address.pairs) <= _USUAL_MANNERS else open_page(address)


@cache
def _page_at_defaults(address: Address) -> Page:
    return open_page(address)


def show() -> None:
    """Draw the page that the reader has asked for."""
    name = links.menu()
    st.set_page_config(page_title=f"{ENTRIES[name].title} · pfnviz", page_icon="📉", layout="wide")
    if session.is_at(name):
        widgets.take_moves()
    has_arrived = session.begin_run(name)
    if has_arrived:
        widgets.replace_all()
        explorable.forget_views()
    dragging.forget(has_arrived=has_arrived)
    address = session.address()
    if address.is_presented:
        st.html(_PRESENTING_STYLE)
    with visitor.watching(name):
        _show_page(address)


def _show_page(address: Address) -> None:
    lesson = lesson_of(address.page)
    st.title(lesson.question, anchor=False)
    notices = st.container(key="notices")  # it is always there, so that the figures below are not mounted anew
    page = open_page(address, upload.show()) if lesson.takes_table else page_at(address)
    with notices:
        renderer.show([*session.messages(), *page.notices])
    has_sidebar = _show_controls(page)

    def show_other(part: Any) -> None:
        if isinstance(part, OutcomeOf):
            _show_experiment(page, part.number)
        elif isinstance(part, Numbers):
            _show_numbers()

    renderer.show(page.parts, show_other)
    with st.sidebar if has_sidebar else st.container():
        widgets.show(page.presentation_switch, is_outside_fragments=True)


def _show_controls(page: Page) -> bool:
    """Fill the sidebar, and tell whether there was anything to put there."""
    if page.main_controls:
        with st.sidebar.container(key="main-controls"):
            for control in page.main_controls:
                widgets.show(control, is_outside_fragments=True)
    if page.more_controls:
        fold = st.sidebar.expander("More settings", key="more-settings", on_change=session.await_run)
        if fold.open:
            with fold:
                for control in page.more_controls:
                    widgets.show(control, is_outside_fragments=True)
    return bool(page.main_controls or page.more_controls)


def _show_experiment(page: Page, number: int) -> None:
    setup = page.settings.setups[number]
    try:
        if setup.experiment.board:
            boards.show(setup)
        else:
            live.show(setup, page.settings.form)
    except InputError as error:
        renderer.text(message(error))
        live.offer_another_try(error, number)


def _show_numbers() -> None:
    fold = st.expander("The numbers", key="numbers", on_change=session.await_run)
    if fold.open:
        for table in visitor.current().numbers.values():
            fold.markdown(table or "The table follows when the run has finished.")
