"""The words of a page: its answer above the figures, and what follows them.

A page's script calls `reading`, `try_this` and `source` in that order, after it has shown its study. `blocks.show`
calls `answer`, and the site's frame adds the numbers. All texts are Markdown with formulas, unless they are called
plain. Each term of the glossary is explained where the answer first uses it, and where the rest first does.
"""

from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pfnviz.lessons import glossary, tour
from pfnviz.lessons.text import literal
from pfnviz.studies.base import StudyResult
from pfnviz.ui import address, belongings, links

_BEFORE_AN_ANSWER = {"partial": "**So far:** ", "outdated": "**Before your last change:** "}  # by the result's status
_REVEALED = "revealed answers"  # in the session's state


@dataclass
class _Page:
    """What one run of a page has gathered."""

    hint_place: DeltaGenerator  # above the answer
    explained: set[glossary.Term] = field(default_factory=set)
    results: dict[str, StudyResult | None] = field(default_factory=dict)  # by their answers' names; None if partial


def _page() -> _Page:
    return st.session_state["lesson"]


class Try:
    """A link that changes the page's settings. `look_for` says what the reader should then see in the figure."""

    def __init__(self, label: str, look_for: str, /, **parameters: object) -> None:
        self.label = label
        self.look_for = look_for
        self.parameters = {name: str(value) for name, value in parameters.items()}


def begin() -> None:
    """Show the page's question as its title, and below it the introduction to its part of the course, if any."""
    st.title(tour.ENTRIES[address.page()].question, anchor=False)
    st.session_state.pop("lesson", None)  # a value that is only replaced lives on during this run, with its results
    st.session_state["lesson"] = _Page(hint_place=st.empty())
    belongings.of_this_tab().add("answers", _page().results.clear)
    introduction = tour.part_of(address.page()).introduction
    if introduction and not address.presenting():
        st.caption(glossary.explain_markdown(introduction, _page().explained), unsafe_allow_html=True)


def hide_answers() -> None:
    """Hide again the answers that a lecturer has revealed."""
    st.session_state[_REVEALED] = set()


def next_answer() -> str:
    """Return the name of the page's next answer: "answer-0" for the first, which stands under the title."""
    results = _page().results
    name = f"answer-{len(results)}"
    results[name] = None
    return name


def answer(result: StudyResult, name: str, status: str = "") -> None:
    """Show the result's answer, and keep the result for the numbers. `status` is that of `live.status()`."""
    _page().results[name] = None if status in _BEFORE_AN_ANSWER else result
    if "answer" not in result.memo:
        result.memo["answer"] = glossary.explain_text(result.answer)
    _show_answer(_BEFORE_AN_ANSWER.get(status, "") + result.memo["answer"], name)


def no_answer(reason: str, name: str) -> None:
    """Show, in the answer's place, the plain text that says why there is none."""
    st.container(key=name).markdown(literal(reason))


def _show_answer(markdown: str, name: str) -> None:
    """In a presentation, a button stands in for the answer, so that the class can guess first."""
    revealed = st.session_state[_REVEALED]
    with st.container(key=name):
        if address.presenting() and name not in revealed:
            st.button("Reveal the answer", key=f"reveal/{name}", on_click=revealed.add, args=(name,))
        else:
            st.markdown(markdown, unsafe_allow_html=True)


def prose(*paragraphs: str) -> None:
    """Show paragraphs, and explain the terms that the page has not used before."""
    st.markdown(glossary.explain_markdown("\n\n".join(paragraphs), _page().explained), unsafe_allow_html=True)


def section(title: str) -> DeltaGenerator:
    """Return the place for a text under its title. A presentation folds it away."""
    if address.presenting():
        return st.expander(title)
    st.subheader(title, anchor=False)
    return st.container()


def formula(latex: str) -> str:
    """Return the paragraph for a formula on a line of its own."""
    return f"$$\n{latex}\n$$"


def reading(*paragraphs: str) -> None:
    """Say how to read the figures, in two or three sentences for each."""
    with section("How to read it"):
        prose(*paragraphs)


def try_this(*tries: Try) -> None:
    """Show the links. After one is followed, what to look for stands above the answer too.

    It stays there for the whole visit, or the figure would jump under the hand that edits it.
    """
    with section("Try this"), st.container(key="try-this", gap="small"):
        for attempt in tries:
            with st.container(gap=None):
                links.link(address.page(), attempt.label, **attempt.parameters)
                st.caption(attempt.look_for)
    for attempt in tries:
        if attempt.parameters == address.of_link():
            _page().hint_place.container(key="look-for").markdown(f"**{attempt.label}.** {attempt.look_for}")


def source(title: str, *paragraphs: str) -> None:
    """Say what the page's source says, and cite it. The title names the section. Name every symbol in words."""
    cited = tour.part_of(address.page()).source
    with section(f"What {cited.name} says"):
        st.markdown(f"**{title}**")
        prose(*paragraphs)
        st.caption(f"Source: {cited.citation}.")


def note(title: str, *paragraphs: str) -> None:
    """Show a text that is not from a source, such as the method of the experiment. It is folded away."""
    with st.expander(title):
        prose(*paragraphs)


def numbers() -> None:
    """Show the numbers behind the page's answers as tables, folded away."""
    results = _page().results.values()
    if not results:
        return
    with st.expander("The numbers"):
        for result in results:
            if result is None:
                st.caption("The table follows when the run has finished.")
            else:
                st.markdown(_table(result))


def _table(result: StudyResult) -> str:
    """Return the result's numbers as a Markdown table, in which every cell stays plain text."""
    if "numbers" not in result.memo:
        table = result.numbers
        headings = [literal(str(name)) for name in table.columns]
        rows = [[literal(str(cell)) for cell in row] for row in table.itertuples(index=False)]
        lines = [headings, ["---"] * len(headings), *rows]
        result.memo["numbers"] = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return result.memo["numbers"]
