"""The curtain that keeps a page's results back: until a guess on the short route, and until the reveal in a lecture.

The page holds all its results either way. lesson.css hides the boxes that are named here, and the browser's curtain.js
shows them. So a guess never reaches a server, and the static site has the same curtain.
"""

from typing import Any

from pfnviz.lessons.address import Address
from pfnviz.lessons.findings import finding
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.parts import Box, Content, OutcomeOf, View
from pfnviz.lessons.tour import SUMMARY

_HEIGHT = 40  # in pixels, of its one line when it is lifted


def drawn_over(first_outcome: Content, rest: Content, address: Address) -> Content:
    """Return a page's first outcome and all that follows it, behind a curtain if the address asks for one."""
    lesson = lesson_of(address.page)
    everything = [*first_outcome, *rest]
    has_results = address.page == SUMMARY.address or any(isinstance(part, OutcomeOf) for part in everything)
    asks = address.is_on_route and lesson.guess is not None
    if not (has_results and (asks or address.is_presented)):
        return everything
    data = {"guess": guess_data(address.page) if asks else None, "isPresented": address.is_presented}
    curtain = View("curtain", data, _HEIGHT)
    if lesson.board:  # which stays in view
        return [curtain, Box(first_outcome, name="curtained-answer"), Box(rest, name="curtained")]
    return [curtain, Box(everything, name="curtained")]


def guess_data(page: str) -> dict[str, Any]:
    """Return the page's guess as curtain.js and guesses.js take it."""
    guess = lesson_of(page).guess
    assert guess is not None
    return {
        "page": page,
        "question": guess.question,
        "choices": [{"text": choice.text, "ifWrong": choice.if_wrong} for choice in guess.choices],
        "right": finding(page).right_choice,
    }
