"""From what a lesson writes to the parts that are drawn."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby

from pfnviz.lessons import glossary
from pfnviz.lessons.address import Address
from pfnviz.lessons.parts import Box, Content, Figure, Fold, Heading, Link, Part, Row, Section, Shown, Text


@dataclass
class Arranger:
    """It goes through a page from the top, and explains each term of the glossary where the prose first uses it."""

    address: Address
    draw: Callable[[Shown], Figure] | None = None  # only an outcome has figures
    explained: set[glossary.Term] = field(default_factory=set)

    def __call__(self, content: Content) -> tuple[Part, ...]:
        parts: list[Part] = []
        for is_prose, items in groupby(content, key=lambda item: isinstance(item, str)):
            if is_prose:
                parts.append(self._prose("\n\n".join(map(str, items))))
            else:
                parts += [part for item in items for part in self._arranged(item)]
        return tuple(parts)

    def _prose(self, markdown: str) -> Text:
        return Text(glossary.explain_markdown(markdown, self.explained), has_terms=True)

    def _arranged(self, item: Part | Section | Shown | str) -> tuple[Part, ...]:
        match item:
            case str():
                return (self._prose(item),)
            case Section() if self.address.is_presented:
                return (Fold(item.title, self(item.content)),)
            case Section():
                return (Heading(item.title), *self(item.content))
            case Shown():
                assert self.draw, "A figure belongs among an experiment's figures."
                return (self.draw(item),)
            case Link():
                return (replace(item, to=self.address.leading_to(item.to)),)
            case Row():
                return (Row(tuple(map(self, item.columns))),)
            case Box() | Fold():
                return (replace(item, content=self(item.content)),)
        return (item,)
