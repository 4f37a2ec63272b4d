"""The glossary, the notation and the sources."""

from importlib.resources import files

from pfnviz.lessons import Address, Heading, Lesson, Link, Text, sources
from pfnviz.lessons.glossary import TERMS
from pfnviz.lessons.text import literal
from pfnviz.lessons.tour import HOME

WORDS = [f"**{term.name}.** {literal(term.meaning)}" for term in sorted(TERMS, key=lambda term: term.name.lower())]

LESSON = Lesson(
    question="What do the words and symbols mean?",
    opening=(
        Text(
            "On the other pages, a word with a dotted line under it is one of these. Point at it, or tap it, to see "
            "its meaning there. The symbols and the sources follow the words."
        ),
        Heading("Words", level=2, anchor="words"),
        Text("\n\n".join(WORDS)),
        Heading("Symbols", level=2, anchor="symbols"),
        Text((files("pfnviz") / "assets" / "notation.md").read_text(encoding="utf-8")),
        Heading("Sources", level=2, anchor="sources"),
        Text(sources.BOTH),
        Link(Address(HOME.address), "All the questions"),
    ),
)
