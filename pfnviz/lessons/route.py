"""Where a page stands on the reader's route: the whole tour, or the short route if the address says so."""

from pfnviz.lessons.address import ROUTE, Address
from pfnviz.lessons.form import Values
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.parts import Box, Content, Link, Row, Text
from pfnviz.lessons.tour import ENTRIES, HOME, SHORT_ROUTE, TOUR


def on_route(page: str) -> Address:
    """Return the address of that stop of the short route."""
    return Address.of(page, **{ROUTE: "short"})


def progress(address: Address) -> Content:
    """Return the line that says how far along the short route the reader is, if they are on it."""
    if not address.is_on_route:
        return ()
    stops = len(SHORT_ROUTE)
    reached = list(SHORT_ROUTE).index(address.page) + 1
    dots = "●" * reached + "○" * (stops - reached)
    return [Box([Text(f"{dots} &nbsp; Page {reached} of {stops} on the short route", "caption")], name="progress")]


def footer(address: Address, values: Values) -> Content:
    """Return Previous and Next for the page at `address`, whose form has read these `values`."""
    reasons = SHORT_ROUTE if address.is_on_route else {entry.address: entry.why for entry in TOUR}
    stops = list(reasons)
    if address.page not in stops:
        return ()

    def link(page: str, lead: str, *, backward: bool = False) -> Link:
        carried = lesson_of(address.page).continues.get(page, lambda _: {})(values)
        return Link(Address.of(page, **carried), f"**{lead}: {ENTRIES[page].title}**", backward)

    position = stops.index(address.page)
    back = []
    if address.page != HOME.address:
        back.append(link(stops[position - 1] if position else HOME.address, "Previous", backward=True))
    if position + 1 < len(stops):
        following = stops[position + 1]
        why = Box([Text(reasons[following])], name="why-next")  # a curtain hides it, as it may give the answer away
        onward: Content = [link(following, "Next"), why]
    else:
        onward = [link(HOME.address, "Next"), Text("That was the last page. The home page lists them all.")]
    return [Box([Row([back, [Box(onward, has_border=True, is_tight=True)]])], name="tour")]
