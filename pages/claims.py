"""Every claim of the two sources, with its verdict."""

from importlib.resources import files
from typing import Any

from pfnviz.lessons import Address, Box, Content, Lesson, Link, Row, Section, Shown, Text, Values
from pfnviz.lessons.text import badge
from pfnviz.stats.verdicts import DISAGREES
from pfnviz.studies.claims.claims import CAVEAT, Claims, ClaimsResult


def figures(result: ClaimsResult, values: Values) -> Content:
    heading = f"**{len(result.study.claims)} claims,** each put to a test"
    overview = Shown("overview", heading, data=result.table)
    return [overview, *contradicted(result), Text(CAVEAT), *map(card, result.table.itertuples())]


def contradicted(result: ClaimsResult) -> Content:
    """The claims that fail, in words, as their cards may lie far down the page."""
    rows = result.table[result.table.verdict == DISAGREES]
    return [Text.plain(f"Contradicted here ({row.claim}): {row.predicts}") for row in rows.itertuples()]


def card(row: Any) -> Box:
    """One row of the table: what the claim says, beside what was measured."""
    said: Content = [Text.plain(row.predicts), Link(Address.parse(row.link), "Open the experiment")]
    measured = [Text.plain(row.measured), Text.plain(row.criterion, "caption")]
    return Box([Text(f"**{row.claim}** {badge(row.verdict)}"), Row([said, measured])], has_border=True)


def appendix(title: str, name: str) -> Section:
    asset = files("pfnviz") / "assets" / f"{name}.md"
    return Section(title, [Text(asset.read_text(encoding="utf-8"))])


LESSON = Lesson(
    question="Do the sources' claims survive an experiment?",
    study=Claims(),
    main_controls=("seed",),
    figures=figures,
    reading=(
        "Each claim has a margin, fixed beforehand. The verdict is *agrees* if the 95% interval lies inside it, "
        "*disagrees* if the interval lies wholly outside, and *inconclusive* otherwise. A hypothesis that is not met "
        "refutes nothing. An interval covers chance alone, so at finite sizes it can exclude the limit that a theorem "
        "names. The margins leave room for that.",
        "The rows for section 6.5 use the bundled network and fewer data sets than the paper. They say nothing about "
        "the TabPFN that the paper measured. The network is localized by the rule of the author's script, which "
        "keeps 1,260 of 4,000 rows. That rule is known only from a public port of the script. The rule printed in "
        "the paper keeps 40, and has rows of its own. *Slightly more variance* is read as at most twice as much.",
        "Another seed repeats every experiment on new data, which takes about ten minutes. A verdict near its margin "
        "may then change. `pfnviz check` does the same in a terminal.",
    ),
    closing=(appendix("Departures from the printed text", "departures"), appendix("Notation", "notation")),
)
