"""How a wrapper's title and phrase are made from those of its base.

wrapper                    title                            phrase
focused(pfn)               Focused network                  the focused network
localized(pfn, k=script)   Localized network, script rule   the network localized by the script's rule
"""

from collections.abc import Iterable
from typing import NamedTuple

_ARTICLES = ("the", "a", "an")


class Change(NamedTuple):
    """What a wrapper does to its base, in words. A wrapper without settings needs only the adjective."""

    adjective: str  # "localized"
    detail: str = ""  # the settings, for the end of a title: "script rule"
    clause: str = ""  # the change with its settings, for the end of a phrase: "localized by the script's rule"


def changed_title(change: Change, title: str, phrase: str) -> str:
    """The title of a base with this `title` and `phrase`, after the `change`."""
    is_proper_name = phrase.split(" ")[0] not in _ARTICLES
    noun = title if is_proper_name else title[:1].lower() + title[1:]
    changed = f"{change.adjective.capitalize()} {noun}"
    return f"{changed}, {change.detail}" if change.detail else changed


def changed_phrase(change: Change, phrase: str, *, ends_in_clause: bool) -> str:
    """The phrase of a base with this `phrase`, after the `change`. It keeps the order of several changes clear."""
    if ends_in_clause:
        return f"{phrase} and then {change.clause or change.adjective}"
    if change.clause:
        return f"{phrase} {change.clause}"
    article, _, noun = phrase.partition(" ")
    if article not in _ARTICLES:
        return f"{change.adjective} {phrase}"
    if article != "the":
        article = "an" if change.adjective[0] in "aeiou" else "a"
    return f"{article} {change.adjective} {noun}"


def counted(count: int, noun: str) -> str:
    """Such as "1 head" or "1,000 rows"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(numbers: Iterable[float]) -> str:
    """Such as "-1, 0 and 1.5"."""
    *others, last = (f"{number:g}" for number in numbers)
    return f"{', '.join(others)} and {last}" if others else last
