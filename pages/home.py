"""What pfnviz is, the paper's thesis in one picture, three ways in, and a map of the tour."""

import streamlit as st

from pfnviz.lessons import sources
from pfnviz.lessons.tour import ENTRIES, HOME, PARTS, SHORT_ROUTE, TOUR, Entry
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.ui import address, blocks, lesson, links

CARDS_IN_A_ROW = 3


def ways_in() -> None:
    with st.container(key="ways-in", horizontal=True):
        links.link(TOUR[1].address, "**Start the tour**")
        links.link("playground", "**Paint your own points in the playground**", ":material/brush:")
        links.link("audit", "**Test your own model**", ":material/fact_check:")


def draw(result: BiasVarianceResult) -> None:
    heading = (
        "**The two parts of a network's error,** as its table grows; "
        f"{result.study.datasets} simulated data sets, with 95% bands"
    )
    blocks.chart(result, "curves", heading, height=330)


def card(entry: Entry) -> None:
    """Show a link to a page, with its question."""
    label = f"**{entry.title}**"
    if entry.section:
        label += f" · section {entry.section}"
    with st.container(border=True, height="stretch", gap=None):
        links.link(entry.address, label)
        st.markdown(entry.question + (" :blue-badge[short route]" if entry.address in SHORT_ROUTE else ""))


def cards(entries: list[Entry]) -> None:
    for start in range(0, len(entries), CARDS_IN_A_ROW):
        row = entries[start : start + CARDS_IN_A_ROW]
        for column, entry in zip(st.columns(CARDS_IN_A_ROW), row, strict=False):
            with column:
                card(entry)


blocks.question()
if not address.presenting():
    lesson.prose(
        "**pfnviz** is a course of live experiments on prior-data fitted networks (PFNs). A PFN is a neural network "
        "that is trained once, on simulated tables. It then reads your table as its input, and predicts the label of "
        "a new row at once."
    )
    ways_in()
blocks.show(BiasVariance(), draw)

lesson.reading(
    "A prediction's error has two parts. The bias is what the network gets wrong on every data set, and the variance "
    "is what changes from one data set to the next. Both axes are logarithmic, so a part that is vanishing shows as "
    "a line that keeps falling.",
    "The paper's thesis is that more rows shrink a PFN's variance, because each row counts for less. Its bias can "
    "vanish only if it comes to ignore the rows far from the query, and attention does not do that by itself. So the "
    "plain network's bias levels off.",
    "The paper's remedy is to localize: the network sees only the nearest rows. Its bias then keeps falling, at the "
    "price of more variance. The focused network is pfnviz's own remedy. It localizes only along the directions that "
    "matter, and its bias falls faster without that price.",
    "The curves are those of the bundled network and not of TabPFN, so the paper's method carries over and its "
    "numbers do not.",
)

st.header("Twenty minutes: the short route", anchor="short-route")
st.markdown(
    f"These {len(SHORT_ROUTE)} pages hold the main argument, and each ends with a link to the next. One course in "
    "statistics is enough to follow them."
)
with st.container(gap=None):
    for number, page in enumerate(SHORT_ROUTE, start=1):
        links.link(page, f"**{number}.** {ENTRIES[page].question}")

st.header("The whole tour", anchor="tour")
for part in PARTS:
    st.subheader(part.title, anchor=False)
    st.markdown(part.summary)
    cards([entry for entry in part.entries if entry is not HOME])

st.header("The two sources", anchor="sources")
st.markdown(f"**The paper** is {sources.PAPER.citation}.\n\n**The post** is {sources.POST.citation}.")
links.link("glossary", "The glossary explains every term and symbol")
