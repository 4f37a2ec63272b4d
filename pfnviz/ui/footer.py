"""The foot of a page: Previous, Next, and the next stop of the short route."""

import streamlit as st

from pfnviz.lessons.tour import ENTRIES, HOME, SHORT_ROUTE, TOUR
from pfnviz.ui import links


def show(page: str) -> None:
    """Show where the tour goes on from the page at that address, and why."""
    addresses = [entry.address for entry in TOUR]
    position = addresses.index(page)
    with st.container(key="tour"):
        st.divider()
        back, onward = st.columns([1, 2])
        with back:
            if position > 0:
                previous = TOUR[position - 1]
                links.link(previous.address, f"Previous: {previous.title}", links.BACK)
                st.caption(f"This is page {position} of {len(TOUR) - 1}.")
        with onward:
            if position + 1 < len(TOUR):
                following = TOUR[position + 1]
                _card(following.address, "Next", following.why)
            else:
                _card(HOME.address, "Next", "That was the last page. The home page lists them all.")
            if page in SHORT_ROUTE:
                _short_route(page)


def _short_route(page: str) -> None:
    stops = list(SHORT_ROUTE)
    number = stops.index(page) + 1
    if number == len(stops):
        st.caption("The short route ends here. Go on with Next, or choose any question on the home page.")
        return
    following = stops[number]
    addresses = [entry.address for entry in TOUR]
    if addresses.index(following) == addresses.index(page) + 1:
        st.caption(f"That is also stop {number + 1} of {len(stops)} on the short route.")
        return
    _card(following, f"Short route, stop {number + 1} of {len(stops)}", SHORT_ROUTE[following])


def _card(page: str, lead: str, why: str) -> None:
    entry = ENTRIES[page]
    with st.container(border=True, gap=None):
        links.link(page, f"**{lead}: {entry.title}**")
        st.markdown(f"{why} *{entry.question}*")
