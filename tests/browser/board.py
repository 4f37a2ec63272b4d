"""Handling a board in a browser. A place is (x1, x2), in the board's own units."""

from playwright.sync_api import expect

from pfnviz.lessons.address import Address
from pfnviz.lessons.page import read_settings
from pfnviz.reports.site import boards
from pfnviz.studies.playground.points import REACH, decode
from tests.browser.harness import settings

MAP_PIXELS = "document.querySelector('.paintable .map').toDataURL()"
BARE_PAGE = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root {{ color-scheme: light dark; --ink: light-dark(#262a33, #fafafa); --paper: light-dark(#fff, #0e1117); }}
:root {{ --link: light-dark(#1468a3, #6db7e8); font-family: system-ui, sans-serif; background: var(--paper); }}
body {{ max-width: 70rem; margin: auto; padding: 1rem 1rem 40rem; }}
</style>
{board}<a href="playground.html">To the playground</a> <a href="inside.html">To the look inside</a>"""


def write_static_boards(folder):
    """The static site's two boards on bare pages, which is much quicker than a whole export."""
    texts = boards.files()
    for page in ("playground", "inside"):
        texts[f"{page}.html"] = BARE_PAGE.format(board=boards.html(read_settings(Address(page)).setups[0]))
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder.as_uri()


class Board:
    def __init__(self, page, url, settles=True):
        self.page = page
        page.goto(url)
        if settles:
            self.settle()

    def settle(self):
        """Wait until every gesture is answered, and a served page has run to its end."""
        expect(self.page.locator(".paintable")).to_have_attribute("aria-busy", "false")
        if not self.page.url.startswith("file:"):
            expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")

    def pixel(self, place):
        """Where that place of the first panel lies in the window."""
        box = self.page.locator(".paintable .square").first.bounding_box()
        x1, x2 = place
        return box["x"] + box["width"] * (1 + x1 / REACH) / 2, box["y"] + box["height"] * (1 - x2 / REACH) / 2

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def click(self, place):
        self.page.mouse.click(*self.pixel(place))

    def hold(self, start, end, steps=5):
        """Drag with the mouse, and keep its button down."""
        self.page.mouse.move(*self.pixel(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(end), steps=steps)

    def drag(self, start, end):
        self.hold(start, end)
        self.page.mouse.up()

    def swipe(self, *places, holds_first=False):
        """Touch the first place, move through the others, and let go."""
        session = self.page.context.new_cdp_session(self.page)
        for index, (x, y) in enumerate([self.pixel(place) for place in places]):
            kind = "touchMove" if index else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            if holds_first and not index:
                expect(self.page.locator(".square.held")).to_be_visible()
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def parameters(self):
        return settings(self.page)

    def points(self):
        """The rows that the address holds, once everything has settled."""
        self.settle()
        return decode(self.parameters()["points"]).as_rows()

    def readings(self):
        """Each panel's prediction at the query, as it is written."""
        return self.page.locator(".paintable .reading output")

    def map_picture(self):
        return self.page.evaluate(MAP_PIXELS)

    def wait_for_another_map(self, picture):
        self.page.wait_for_function(f"picture => {MAP_PIXELS} !== picture", arg=picture)
