"""The pages, by group. A page's address is public, and stays."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    address: str  # also the name of its script in pages/, with underscores for hyphens
    title: str
    section: str = ""
    question: str = ""


HOME = Entry("home", "Home")
GROUPS = {
    "The paper": (
        Entry("localization", "Localization", "6.4", "What changes when a network sees only the query's neighbours?"),
        Entry("figure-1", "Figure 1", "6.5", "Does more data remove a network's bias, or only its variance?"),
    ),
}
ENTRIES = {entry.address: entry for group in ((HOME,), *GROUPS.values()) for entry in group}
