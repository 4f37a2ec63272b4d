"""Every claim of the paper, with its verdict."""

from importlib.resources import files
from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from pfnviz.lessons.text import literal
from pfnviz.studies.claims.claims import CAVEAT, Claims, ClaimsResult
from pfnviz.ui import blocks, controls, lesson, links
from pfnviz.ui.lesson import Try


def draw(result: ClaimsResult) -> None:
    heading = f"**{len(result.study.claims)} claims,** each put to a test"
    blocks.chart(result, "overview", heading, data=result.table)
    st.markdown(CAVEAT)
    for row in result.table.itertuples():
        with st.container(border=True):
            name, predicts, measured = st.columns([2, 3, 5])
            name.markdown(f"**{row.claim}**\n\n{blocks.badge(row.verdict)}")
            with predicts:
                st.markdown(literal(row.predicts))
                link = urlsplit(row.link)
                parameters = dict(parse_qsl(link.query, keep_blank_values=True))
                links.link(link.path.strip("/"), "Open the experiment", **parameters)
            measured.markdown(literal(row.measured))
            measured.caption(literal(row.criterion))


blocks.question()
with st.sidebar:
    seed = controls.seed()
    st.caption("Another seed repeats every experiment on new data. `pfnviz check` does the same in a terminal.")

blocks.show(Claims(seed=seed), draw)

lesson.reading(
    "Each claim has a margin, fixed beforehand. The verdict is *agrees* if the 95% interval lies inside it, "
    "*disagrees* if the interval lies wholly outside, and *inconclusive* otherwise. A hypothesis that is not met "
    "refutes nothing. An interval covers chance alone, so at finite sizes it can exclude the limit that a theorem "
    "names. The margins leave room for that.",
    "The rows for section 6.5 use the bundled network and fewer data sets than the paper. They say nothing about the "
    "TabPFN that the paper measured. The network is localized by the rule of the author's script, which keeps 1,260 "
    "of 4,000 rows. That rule is known only from a public port of the script. The rule printed in the paper keeps 40, "
    "and has rows of its own. *Slightly more variance* is read as at most twice as much.",
)
lesson.try_this(
    Try("Repeat everything with seed 1", "It takes about ten minutes. A verdict near its margin may change.", seed=1),
    Try("Go back to the stored seed", "These verdicts come with the package, so they are there at once.", seed=0),
)
for title, name in (("Departures from the printed text", "departures"), ("Notation", "notation")):
    asset = files("pfnviz") / "assets" / f"{name}.md"
    with lesson.section(title):
        st.markdown(asset.read_text(encoding="utf-8"))
