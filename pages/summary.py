"""The end of the short route. It repeats each page's own answer, and shows which guesses held."""

from pfnviz.lessons import Address, Box, Content, Heading, Lesson, Link, Text, View, glossary
from pfnviz.lessons.curtain import guess_data
from pfnviz.lessons.findings import finding
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.tour import HOME, SHORT_ROUTE, SUMMARY

STOPS = [page for page in SHORT_ROUTE if page != SUMMARY.address]


def recap(page: str, label: str) -> Box:
    question = Link(Address(page), f"**{label} {lesson_of(page).question}**")
    answer = Text(glossary.explain_text(finding(page).answer), has_terms=True)
    return Box([question, answer], name=f"recap-{page}", is_tight=True)


def what_was_learned() -> Content:
    guesses = [guess_data(page) for page in STOPS if lesson_of(page).guess]
    return [
        recap(HOME.address, "In short:"),
        "Here are the questions of the short route. Each answer comes from the run that its page opens on.",
        *(recap(page, f"{number}.") for number, page in enumerate(STOPS, start=1)),
        Heading("Your guesses", level=2, anchor="guesses"),
        View("guesses", {"guesses": guesses}, height=30),
        Heading("Where to go from here", level=2),
        Box(
            [
                Link(Address("priors"), "Take the whole tour, which goes through the paper section by section"),
                Link(Address("claims"), "See each claim of the two sources with its verdict"),
                Link(Address("audit"), "Test whether a predictor of your own loses its bias"),
                Link(Address("your-table"), "Find out whether localizing helps on your own table"),
            ],
            is_tight=True,
        ),
    ]


LESSON = Lesson(question="What have you found out about PFNs?", closing=what_was_learned)
