"""The terms in assets/glossary.toml, and how a page's text comes to explain them."""

import html
import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from pfnviz.lessons.text import escaped, one_line


@dataclass(frozen=True)
class Term:
    """One entry of the glossary."""

    name: str
    meaning: str  # in plain text
    pattern: str  # the regular expression for the ways in which a text writes it


def _read_terms() -> list[Term]:
    entries = tomllib.loads((files("pfnviz") / "assets" / "glossary.toml").read_text(encoding="utf-8"))
    return [Term(name, entry["meaning"], entry.get("pattern", f"{name}s?")) for name, entry in entries.items()]


TERMS = _read_terms()

# One group for each term. Where two begin at the same word, the one with the longer name is tried first.
_LONGEST_FIRST = sorted(TERMS, key=lambda term: -len(term.name))
_ANY_TERM = re.compile(r"\b(?:" + "|".join(f"({term.pattern})" for term in _LONGEST_FIRST) + r")\b", re.IGNORECASE)
_NOT_PROSE = re.compile(r"(\$\$.*?\$\$|\$.*?\$|`.*?`|\[[^\]]*\]\([^)]*\))", re.DOTALL)  # formulas, code and links


def _split(text: str, explained: set[Term]) -> list[tuple[str, Term | None]]:
    """Cut `text` into pieces. The first use of a term that is not yet `explained` is a piece, and comes with it."""
    pieces: list[tuple[str, Term | None]] = []
    start = 0
    for match in _ANY_TERM.finditer(text):
        term = _LONGEST_FIRST[(match.lastindex or 1) - 1]
        if term not in explained:
            explained.add(term)
            pieces += [(text[start : match.start()], None), (match.group(), term)]
            start = match.end()
    return [*pieces, (text[start:], None)]


def _with_meaning(words: str, term: Term | None) -> str:
    """Return the HTML that lesson.css underlines, and explains on a tap or under the pointer."""
    if term is None:
        return words
    return f'<span class="term" tabindex="0" data-meaning="{html.escape(term.meaning)}">{words}</span>'


def explain_markdown(markdown: str, explained: set[Term]) -> str:
    """Mark the first use of each term that is not yet `explained`, and add it to that set.

    The result is shown with HTML allowed, so `markdown` must hold no visitor's text that `literal` has not escaped.
    """
    parts = _NOT_PROSE.split(markdown)
    for index in range(0, len(parts), 2):  # the prose between the other parts
        parts[index] = "".join(_with_meaning(words, term) for words, term in _split(parts[index], explained))
    return "".join(parts)


def explain_text(text: str) -> str:
    """Return Markdown that shows plain `text` as it is, with the first use of each term marked."""
    return "".join(_with_meaning(escaped(words), term) for words, term in _split(one_line(text), set()))
