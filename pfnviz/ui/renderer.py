"""The parts of a lesson as Streamlit's elements."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pfnviz.lessons import parts
from pfnviz.lessons.controls import Control
from pfnviz.ui import explorable, links, session, widgets

_TABLE_HEIGHT = 260  # in pixels, beyond which a table scrolls
_ROWS_WITHOUT_SCROLLING = 6


def _refuse(part: object) -> None:
    raise TypeError(f"A {type(part).__name__} cannot stand here, as it needs a result.")


def show(content: parts.Content, show_other: Callable[[Any], None] = _refuse) -> None:
    """Draw each part. Those that need a result, such as a figure or a download, go to `show_other`."""
    for part in content:
        match part:
            case parts.Text():
                text(part)
            case parts.Heading(markdown, level, anchor):
                (st.header if level == 2 else st.subheader)(markdown, anchor=anchor or False)
            case parts.Link():
                links.show(part)
            case parts.Code(code, language):
                st.code(code, language, wrap_lines=True)
            case parts.Table(frame):
                st.dataframe(frame, height=_TABLE_HEIGHT if len(frame) > _ROWS_WITHOUT_SCROLLING else "auto")
            case parts.View(name, data, height):
                explorable.mount(name, dict(data), key=f"{session.address().page}/{name}", height=height)
            case parts.Row(columns):
                for place, column in zip(st.columns(len(columns)), columns, strict=True):
                    with place:
                        show(column, show_other)
            case parts.Box(inside, name, has_border, is_tight, is_horizontal):
                with st.container(
                    key=name, border=has_border, gap=None if is_tight else "small", horizontal=is_horizontal
                ):
                    show(inside, show_other)
            case parts.Fold(title, inside):
                with st.expander(title):
                    show(inside, show_other)
            case Control():
                widgets.show(part)
            case _:
                show_other(part)


def text(part: parts.Text) -> None:
    match part.style:
        case "text":
            st.markdown(part.markdown, unsafe_allow_html=part.has_terms)
        case "caption":
            st.caption(part.markdown, unsafe_allow_html=part.has_terms)
        case "notice":
            st.info(part.markdown)
        case "warning":
            st.warning(part.markdown)
        case "error":
            st.error(part.markdown)
