"""Keeping text from being read as Markdown.

Backslashes are not enough. Once Streamlit has parsed a text, it still makes links of addresses, pictures of :smile:
and arrows of ->. It looks for them within one run of text, so an empty element in their midst keeps them as typed.
Unlike an invisible character, that adds nothing to what a reader copies from the page.
"""

import re
from collections.abc import Iterable

_LONGEST = 600
_VERDICT_COLOURS = {"agrees": "green", "inconclusive": "orange", "disagrees": "red"}
_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")  # all of it in ASCII
_EMPTY_ELEMENT = ":small[]"
_SPACE_AFTER_A_SPACE = re.compile("(?<= ) ")  # which a browser would not show
_FIXED_SPACE = "&nbsp;"
_WITHIN_A_PATTERN = re.compile(
    r"""
    (?<=[:@]) (?=\S)              # https://, :smile: and name@host
    | (?<=www) (?=\.)
    | (?<=[-<>~]) (?=[-=>])       # ->, <-, --, >=, <= and ~=
    """,
    re.VERBOSE | re.IGNORECASE,
)


def literal(text: str) -> str:
    """Escape `text` for any Streamlit element that renders Markdown. A very long text loses its middle."""
    return escaped(one_line(text))


def paragraph(sentences: Iterable[str]) -> str:
    """Return Markdown that shows all the plain `sentences`, one after the other."""
    return " ".join(literal(sentence) for sentence in sentences)


def bullets(sentences: Iterable[str]) -> str:
    """Return Markdown that lists all the plain `sentences`."""
    return "\n".join(f"- {literal(sentence)}" for sentence in sentences)


def one_line(text: str) -> str:
    """Return `text` with a space for each line break or tab. A very long text loses whole words from its middle."""
    line = re.sub(r"\s+", lambda gap: gap[0] if set(gap[0]) == {" "} else " ", text.strip())
    if len(line) <= _LONGEST:
        return line
    half = _LONGEST // 2
    start = line[:half].rsplit(" ", maxsplit=1)[0]
    end = line[-half:].split(" ", maxsplit=1)[-1]
    return f"{start} … {end}"


def escaped(line: str) -> str:
    """Put a backslash before every mark that Markdown or HTML could read, and break up Streamlit's own patterns."""
    pieces = _WITHIN_A_PATTERN.split(line)
    markdown = _EMPTY_ELEMENT.join(_PUNCTUATION.sub(r"\\\1", piece) for piece in pieces)
    return _SPACE_AFTER_A_SPACE.sub(_FIXED_SPACE, markdown)


def unescaped(markdown: str) -> str:
    """Return the line that `escaped` was given."""
    return re.sub(r"\\(.)", r"\1", markdown.replace(_EMPTY_ELEMENT, "").replace(_FIXED_SPACE, " "))


def badge(verdict: str) -> str:
    """Return the Markdown for a verdict in its colour."""
    return f":{_VERDICT_COLOURS[verdict]}-badge[{verdict}]"
