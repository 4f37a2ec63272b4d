"""The page's state, kept in its address.

Streamlit's own binding drops a bad value without a word, and a visitor would then read the default's
numbers as the link's. Here the value is checked, and the visitor is told.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from pfnviz.errors import InputError, one_of

T = TypeVar("T")
CARRIED = ("truth", "seed")  # these follow the visitor from page to page


@dataclass
class _Visit:
    """One run of one page."""

    page: str
    carried: dict[str, str]
    arrived: bool  # from another page, by a link that sets nothing
    known: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)


def _visit() -> _Visit:
    return st.session_state["visit"]


def holding(callback: Callable[[], None]) -> Callable[[], None]:
    """A control's callback, with what it writes kept until the page runs.

    A live figure's redraw can be the first to see the control's new value. The page's own run then comes
    with the old address, and without the callback.
    """

    def call() -> None:
        callback()
        st.session_state["held"] = {page(): st.query_params.to_dict()}

    return call


def open_page(page: str) -> None:
    if (held := st.session_state.pop("held", {}).get(page)) not in (None, st.query_params.to_dict()):
        st.query_params.from_dict(held)
    last = st.session_state.get("visit") or _Visit(page, {}, arrived=False)
    st.session_state["visit"] = _Visit(
        page, last.carried, arrived=page != last.page and not set(st.query_params) - {"present"}
    )


def page() -> str:
    return _visit().page


def read(name: str, default: T, parse: Callable[[str], T], *, fit: Callable[[str], str] = str) -> T:
    """The parameter's value; `default` if it is absent, or, with a notice, if `parse` refuses it.

    `fit` adapts a value that was carried over from another page.
    """
    visit = _visit()
    visit.known.add(name)
    inherited = visit.arrived and name in visit.carried
    text = fit(visit.carried[name]) if inherited else st.query_params.get(name)
    if text is None:
        if not visit.arrived:
            visit.carried.pop(name, None)
        return default
    try:
        value = parse(text)
    except InputError as error:
        origin = f"The {name} from the last page does not fit here" if inherited else f"The setting {name} was refused"
        visit.problems.append(f"{origin}, so the page shows its default. {error}")
        return default
    if inherited:
        write(name, text)
    if name in CARRIED:
        visit.carried[name] = text
    return value


def presenting() -> bool:
    """The presentation switch. Unlike a setting, it stays on until it is turned off."""
    visit = _visit()
    if "present" not in visit.known:
        last = st.session_state.get("presenting", "0")
        st.session_state["presenting"] = read("present", last, lambda text: one_of("present", text, ("0", "1")))
        if st.session_state["presenting"] == "1" and st.query_params.get("present") != "1":
            write("present", "1")
    return st.session_state["presenting"] == "1"


def present(on: bool) -> None:
    st.session_state["presenting"] = str(int(on))
    write("present", "1" if on else None)


def write(name: str, text: str | None) -> None:
    """Set the parameter, or remove it if `text` is None."""
    if text is None:
        st.query_params.pop(name, None)
    else:
        st.query_params[name] = text


def clear(*names: str) -> None:
    for name in names:
        write(name, None)


def report_unknown() -> None:
    visit = _visit()
    if unknown := [name for name in st.query_params if name not in visit.known]:
        takes = f"It takes {', '.join(sorted(visit.known))}." if visit.known else "It takes none."
        visit.problems.append(f"This page has no setting {', '.join(map(repr, unknown))}. {takes}")


def problems() -> list[str]:
    return _visit().problems
