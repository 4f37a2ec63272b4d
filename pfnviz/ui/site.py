"""The frame around every page: set-up, the numbers and the tour at its foot, and what becomes of bad input."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import streamlit as st

from pfnviz.engine.run import Run
from pfnviz.errors import InputError, Unavailable
from pfnviz.lessons.text import literal
from pfnviz.lessons.tour import GLOSSARY, HOME
from pfnviz.studies.base import Study
from pfnviz.ui import address, controls, explorable, footer, lesson, links, live

_SCRIPT = "".join((files("pfnviz.ui") / name).read_text(encoding="utf-8") for name in ("history.js", "try_this.js"))
_STYLE = "".join((files("pfnviz.ui") / name).read_text(encoding="utf-8") for name in ("lesson.css", "site.css"))
_PRESENTING_STYLE = (files("pfnviz.ui") / "presenting.css").read_text(encoding="utf-8")


@contextmanager
def explaining() -> Iterator[None]:
    """Bad input ends the block, and its message takes the place of the rest."""
    try:
        yield
    except Unavailable as error:
        st.info(str(error))  # it holds no visitor's text
    except InputError as error:
        live.show_error(error)


def show(folder: Path, above: Callable[[list[tuple[Study, Run]]], None]) -> None:
    """Run the page that the visitor asked for, from the scripts in `folder`.

    `above` gets the page's studies with their runs, and what it draws goes above the page.
    """
    st.set_page_config(page_icon="📉", layout="wide")
    page = links.menu(folder)
    st.set_page_config(page_title=f"{page.title} · pfnviz")
    notices = st.container()
    above_page = st.container()
    arrived = address.open_page(page.url_path or HOME.address)
    if arrived:
        controls.drop_moves()
        explorable.forget_views()
        lesson.hide_answers()
    else:
        controls.take_moves()
    st.html(f"<style>{_STYLE}{_PRESENTING_STYLE if address.presenting() else ''}</style>")
    with explaining(), live.watching():
        page.run()
        with above_page:
            above(live.shown())
        address.report_unknown()
    with explaining():
        lesson.numbers()
    if address.page() != GLOSSARY.address:
        footer.show(address.page())
    has_sidebar = address.page() not in (HOME.address, GLOSSARY.address)
    place = st.sidebar if has_sidebar else st.container()
    with place:
        controls.widget(st.toggle, "Presentation", "present", address.presenting(), address.set_presenting)
    for problem in address.problems():
        notices.warning(literal(problem))
    for remark in address.remarks():
        notices.caption(literal(remark))
    st.html(f"<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)
