"""The glossary, the notation and the sources."""

from importlib.resources import files

import streamlit as st

from pfnviz.lessons import sources
from pfnviz.lessons.glossary import TERMS
from pfnviz.lessons.text import literal
from pfnviz.lessons.tour import HOME, TOUR
from pfnviz.ui import blocks, links

blocks.question()
st.markdown(
    "On the other pages, a word with a dotted line under it is one of these. Point at it, or tap it, to see its "
    "meaning there. The symbols and the sources follow the words."
)
st.header("Words", anchor="words")
terms = sorted(TERMS, key=lambda term: term.name.lower())
st.markdown("\n\n".join(f"**{term.name}.** {literal(term.meaning)}" for term in terms))
st.header("Symbols", anchor="symbols")
st.markdown((files("pfnviz") / "assets" / "notation.md").read_text(encoding="utf-8"))
st.header("Sources", anchor="sources")
st.markdown(f"**The paper** is {sources.PAPER.citation}.\n\n**The post** is {sources.POST.citation}.")
links.link(TOUR[1].address, "Start the tour")
links.link(HOME.address, "All the questions")
