"""The menu, and links from page to page."""

from pathlib import Path

import streamlit as st

from pfnviz.lessons.tour import ENTRIES, GLOSSARY, HOME, PARTS

FORWARD = ":material/arrow_forward:"
BACK = ":material/arrow_back:"


def menu(folder: Path) -> st.Page:
    """Show the menu of the scripts in `folder`, and return the page that the visitor asked for."""
    pages = {}
    for entry in ENTRIES.values():
        script = folder / entry.script
        pages[entry.address] = st.Page(script, title=entry.title, url_path=entry.address, default=entry is HOME)
    st.session_state["pages"] = pages

    first_part, *other_parts = PARTS
    sections = {"": [pages[entry.address] for entry in (*first_part.entries, GLOSSARY)]}
    for part in other_parts:
        sections[part.title] = [pages[entry.address] for entry in part.entries]
    return st.navigation(sections, position="top")


def link(page: str, label: str, icon: str = FORWARD, /, **parameters: object) -> None:
    """Show a link to the page at that address, with its controls set to `parameters`."""
    query = {name: str(value) for name, value in parameters.items()}
    st.page_link(st.session_state["pages"][page], label=label, query_params=query, icon=icon)
