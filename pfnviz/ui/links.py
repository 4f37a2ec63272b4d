"""The menu, and links from page to page."""

import streamlit as st

from pfnviz.lessons.parts import Link
from pfnviz.lessons.tour import BESIDE_THE_TOUR, ENTRIES, HOME, PARTS


@st.cache_resource(show_spinner=False)
def _pages() -> dict[str, st.Page]:
    """Streamlit's pages only name the addresses, and are never run. `site.show` draws the lesson."""
    return {
        page: st.Page(lambda: None, title=entry.title, url_path=page, default=entry is HOME)
        for page, entry in ENTRIES.items()
    }


def menu() -> str:
    """Show the menu, and return the page that the reader has asked for, such as "figure-1"."""
    pages = _pages()
    sections = {part.title: [pages[entry.address] for entry in part.entries] for part in PARTS}
    sections[PARTS[0].title] += [pages[entry.address] for entry in BESIDE_THE_TOUR]
    return st.navigation(sections, position="top").url_path or HOME.address


def show(link: Link) -> None:
    icon = ":material/arrow_back:" if link.backward else ":material/arrow_forward:"
    st.page_link(_pages()[link.to.page], label=link.markdown, query_params=link.to.parameters, icon=icon)
