"""A lesson's controls as Streamlit's widgets.

The server never sets the value of a widget that the browser already shows. A browser that is behind would send the old
value back, and that cannot be told from a move. When the address changes a value, a new widget takes its place.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from pfnviz.errors import InputError
from pfnviz.lessons import controls
from pfnviz.lessons.address import as_text
from pfnviz.lessons.controls import Control
from pfnviz.ui import session

_KEY = "widgets"  # in the session's state


@dataclass
class _Widget:
    """A control that the browser shows."""

    control: Control
    key: str
    heard: Any  # its last value that the address knows of

    @property
    def in_browser(self) -> Any:
        return st.session_state.get(self.key, self.heard)


@dataclass
class _Widgets:
    by_name: dict[str, _Widget]
    made: int = 0  # how many the session has had, so that each gets a new key


def _widgets() -> _Widgets:
    return st.session_state.setdefault(_KEY, _Widgets({}))


def show(control: Control, *, is_outside_fragments: bool = False) -> None:
    if isinstance(control, controls.Button):
        kind: Any = "primary" if control.is_primary else "secondary"
        st.button(control.label, control.name, help=control.help, type=kind, on_click=_enter, args=(control, None))
        return
    widgets = _widgets()
    last = widgets.by_name.get(control.name)
    if last and as_text(last.in_browser) == as_text(control.value):
        key = last.key
    else:
        widgets.made += 1
        key = f"{control.name}#{widgets.made}"
    widgets.by_name[control.name] = _Widget(control, key, control.value)
    hear = partial(_hear_from_outside, key, control.value) if is_outside_fragments else take_moves
    _draw(control, key=key, help=control.help, on_change=hear)


def _hear_from_outside(key: str, drawn_with: Any) -> None:
    """Streamlit also calls this, with no move, for a replaced widget that the browser has not yet removed."""
    take_moves()
    if as_text(st.session_state.get(key, drawn_with)) != as_text(drawn_with):
        session.await_run()


def _draw(control: Control, **usual: Any) -> None:
    label = control.label
    value = control.value
    match control:
        case controls.Slider(low=low, high=high, step=step):
            st.slider(label, float(low), float(high), float(value), float(step), **usual)
        case controls.Steps(options=steps):
            st.select_slider(label, steps, value, **usual)
        case controls.NumberBox(low=least, high=most):
            st.number_input(label, least, most, value, step=1, **usual)
        case controls.Select(options=labels, takes_others=takes_others):
            position = list(labels).index(value)
            words = _words(control)
            st.selectbox(label, list(labels), position, format_func=words, accept_new_options=takes_others, **usual)
        case controls.Several(options=labels):
            words = _words(control)
            st.multiselect(
                label, list(labels), value, format_func=words, accept_new_options=True, select_all=False, **usual
            )
        case controls.Toggle():
            st.toggle(label, value, **usual)
        case controls.TextBox():
            st.text_input(label, value, **usual)


def _words(control: controls.Select | controls.Several) -> Any:
    return lambda text: control.options.get(text, text)


def take_moves() -> None:
    """Hand on every move that the address has not heard of.

    Streamlit calls a widget's callback once, and not at all if a newer request ends the run first. So every run of the
    page begins with this too.
    """
    for widget in list(_widgets().by_name.values()):
        entered = widget.in_browser
        if as_text(entered) != as_text(widget.heard):
            _enter(widget.control, entered)
            widget.heard = entered


def _enter(control: Control, entered: Any) -> None:
    try:
        session.change(control.change(session.address(), entered))
    except InputError as error:
        session.refuse(f"That edit was refused, so {control.listed_as} stays as it was. {error}")


def replace_all() -> None:
    """Forget the widgets, and with them any moves that are still on their way. A link overrules those."""
    _widgets().by_name.clear()
