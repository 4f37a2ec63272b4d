"""The foot of a page: Previous and Next, along the route that the reader has chosen."""

from pfnviz.lessons.address import Address
from pfnviz.lessons.form import Values
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.parts import Box, Content, Link, Row, Text
from pfnviz.lessons.tour import ENTRIES, HOME, SHORT_ROUTE, TOUR


def footer(address: Address, values: Values) -> Content:
    """Return the links to the neighbours of the page at `address`, whose form has read these `values`."""
    reasons = SHORT_ROUTE if address.is_on_route else {entry.address: entry.why for entry in TOUR}
    stops = list(reasons)
    if address.page not in stops:
        return ()

    def link(page: str, lead: str, *, backward: bool = False) -> Link:
        carried = lesson_of(address.page).continues.get(page, lambda _: {})(values)
        return Link(Address.of(page, **carried), f"**{lead}: {ENTRIES[page].title}**", backward)

    position = stops.index(address.page)
    back = [link(stops[position - 1], "Previous", backward=True)] if position else []
    if position + 1 < len(stops):
        following = stops[position + 1]
        onward: Content = [link(following, "Next"), Text(reasons[following])]
    else:
        onward = [link(HOME.address, "Next"), Text("That was the last page. The home page lists them all.")]
    return [Box([Row([back, [Box(onward, has_border=True, is_tight=True)]])], name="tour")]
