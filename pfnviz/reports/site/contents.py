"""Which addresses the static site holds, and the names of their files.

Each setting of a page has a file. How the page is shown stays in the link, as in posterior.html?route=short.
"""

import hashlib
import re
from collections.abc import Container
from dataclasses import dataclass
from urllib.parse import urlencode

from pfnviz.lessons.address import MANNERS, Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.parts import Link, walk
from pfnviz.lessons.reader import read
from pfnviz.lessons.tour import HOME
from pfnviz.reports.site import boards, steps
from pfnviz.reports.site.steps import Stepper

_DIGEST_LETTERS = 8
FILE_WITH_SETTINGS = re.compile(rf"[a-z0-9-]+_[0-9a-f]{{{_DIGEST_LETTERS}}}\.html")


@dataclass(frozen=True)
class Chapter:
    """What one page of the course brings to the site."""

    page: str
    main: Stepper | None
    in_the_text: tuple[Stepper, ...]
    seconds: dict[Address, float]  # of work, for the page itself and for each setting that it leads to


def chapter(page: str) -> Chapter:
    """A page leads to its things to try, to its steps, and to whatever else it links to when it opens."""
    opening = Address(page)
    if lesson_of(page).board:  # it reads its settings in the browser
        return Chapter(page, None, (), {opening: 0})
    finished = read(opening)
    main = steps.of_main_control(finished.page)
    in_the_text = steps.in_the_text(finished.page)

    parts = [*finished.page.parts, *(part for outcome in finished.outcomes.values() for part in outcome.parts)]
    targets = [part.to for part in walk(parts) if isinstance(part, Link)]
    targets += [step.address for stepper in (main, *in_the_text) if stepper for step in stepper.steps]
    with_settings = [plain(target) for target in targets if target.settings and not lesson_of(target.page).board]
    seconds = {address: steps.seconds(address) for address in dict.fromkeys([opening, *with_settings])}
    return Chapter(page, main, tuple(in_the_text), seconds)


def plain(address: Address) -> Address:
    """Return the address with its settings alone."""
    return address.changed(dict.fromkeys(MANNERS))


def file_name(address: Address) -> str:
    """A page that sets nothing is named after itself. Those names are public, and stay."""
    if address.settings:
        digest = hashlib.sha256(str(plain(address)).encode()).hexdigest()
        return f"{address.page}_{digest[:_DIGEST_LETTERS]}.html"
    return "index.html" if address.page == HOME.address else f"{address.page}.html"


def link(address: Address, exported: Container[Address]) -> str:
    """Return the link to `address`. If its settings are not `exported`, it leads to what that page opens on.

    That happens when Next would carry a step's settings on to another page.
    """
    if lesson_of(address.page).board:
        return boards.link(address)
    name = file_name(address if plain(address) in exported else Address(address.page))
    manners = urlencode([(key, text) for key, text in address.pairs if key in MANNERS])
    return f"{name}?{manners}" if manners else name
