"""A page's address. It is the only state that a page has."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from pfnviz.lessons.tour import HOME, SHORT_ROUTE

Changes = Mapping[str, object]  # new values of parameters; None removes one

PRESENT = "present"  # 1 for a lecture
ROUTE = "route"  # "short" while the reader follows the short route
MANNERS = (PRESENT, ROUTE)  # every page takes these, and they change how it is shown but none of its numbers


@dataclass(frozen=True)
class Address:
    """A page, such as "figure-1", and the text of each of its parameters. Make one with `of` or `parse`."""

    page: str
    pairs: tuple[tuple[str, str], ...] = ()  # sorted by name

    @classmethod
    def of(cls, page: str, /, **parameters: object) -> Self:
        return cls(page).changed(parameters)

    @classmethod
    def parse(cls, link: str) -> Self:
        """Read a link such as "/figure-1?k=paper"."""
        parts = urlsplit(link)
        parameters = dict(parse_qsl(parts.query, keep_blank_values=True))
        return cls(parts.path.strip("/") or HOME.address).changed(parameters)

    def __str__(self) -> str:
        path = "/" if self.page == HOME.address else f"/{self.page}"
        return f"{path}?{urlencode(self.pairs)}" if self.pairs else path

    @property
    def parameters(self) -> dict[str, str]:
        return dict(self.pairs)

    @property
    def settings(self) -> dict[str, str]:
        """The parameters, without those that only say how the page is shown."""
        return {name: text for name, text in self.pairs if name not in MANNERS}

    @property
    def is_presented(self) -> bool:
        return self.get(PRESENT) == "1"

    @property
    def is_on_route(self) -> bool:
        return self.get(ROUTE) == "short" and self.page in SHORT_ROUTE

    def get(self, name: str) -> str | None:
        return self.parameters.get(name)

    def changed(self, changes: Changes) -> Self:
        merged = {**self.parameters, **changes}
        pairs = [(name, as_text(value)) for name, value in merged.items() if value is not None]
        return type(self)(self.page, tuple(sorted(pairs)))

    def leading_to(self, target: "Address") -> "Address":
        """Return `target` as a link on this page writes it. A lecture goes on, and so does the route on its pages."""
        kept = {}
        if self.is_presented:
            kept[PRESENT] = "1"
        if self.is_on_route and target.page in SHORT_ROUTE:
            kept[ROUTE] = "short"
        return target.changed(kept)


def as_text(value: object, separator: str = ",") -> str:
    """Write `value` as an address holds it: a list as 1,2, a list of pairs as 1:2,3:4, and True as 1."""
    if isinstance(value, list | tuple):
        return separator.join(as_text(part, ":") for part in value)
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value)


def to_number(text: str) -> Any:
    """Return `text` as an int or a float if it is one. Other text is returned unchanged, for a check to refuse."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
