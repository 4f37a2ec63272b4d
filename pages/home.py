"""What a PFN is, the paper's thesis, one start, and a map of the tour."""

from pfnviz.lessons import Address, Box, Content, Heading, Lesson, Link, Row, Shown, Text, Values, View, sources
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.route import on_route
from pfnviz.lessons.tour import GLOSSARY, HOME, PARTS, SHORT_ROUTE, Entry, Part
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Trend
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE
from pfnviz.studies import wording
from pfnviz.studies.base import Cell
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult

NETWORK = "pfn"
CARDS_IN_A_ROW = 3
BIAS = {  # by the verdict on whether it vanishes
    AGREES: "Its systematic error, the bias, keeps falling too.",
    DISAGREES: "But its systematic error, the bias, stops falling.",
    INCONCLUSIVE: f"{wording.CANNOT_TELL} whether its systematic error, the bias, keeps falling too.",
}


def thesis(result: BiasVarianceResult) -> str:
    """What more rows do to the plain network's variance and bias."""
    sizes = result.sizes(NETWORK)
    variances = result.paired("variance", [Cell(NETWORK, n) for n in sizes])
    left = estimates.ratio(variances[-1], variances[0]) if sizes else None
    if left is None or decisions.trend(sizes, variances) is not Trend.FALLS:
        return f"{wording.CANNOT_TELL} that more rows make the network's prediction steadier."
    return (
        f"Because it averages over the rows that it reads, so their noise cancels: with {sizes[-1]:,} rows, the "
        f"variance of its prediction is {wording.percent(left.value)} of what it is with {sizes[0]:,}. "
        + BIAS[result.floor("bias2", NETWORK).verdict]
    )


def start_and_figure(result: BiasVarianceResult, _: Values) -> Content:
    start = Link(on_route(next(iter(SHORT_ROUTE))), "**Start the short route**")
    what = f"{len(SHORT_ROUTE)} pages of experiments, in about twenty minutes. One course in statistics is enough."
    heading = (
        "**The two parts of the network's error,** as its table grows; "
        f"{result.study.datasets} simulated data sets, with 95% bands"
    )
    return [Box([start, Text(what, "caption")], name="start", is_horizontal=True), Shown("curves", heading, height=330)]


def card(entry: Entry) -> Content:
    """A link to a page, with its question."""
    label = f"**{entry.title}**" + (f" · section {entry.section}" if entry.section else "")
    question = lesson_of(entry.address).question + (" :blue-badge[short route]" if entry.address in SHORT_ROUTE else "")
    return [Box([Link(Address(entry.address), label), Text(question)], has_border=True, is_tight=True)]


def section_of(part: Part) -> Content:
    cards = [card(entry) for entry in part.entries if entry is not HOME]
    cards += [[]] * (-len(cards) % CARDS_IN_A_ROW)
    rows = [Row(cards[start : start + CARDS_IN_A_ROW]) for start in range(0, len(cards), CARDS_IN_A_ROW)]
    return [Heading(part.title), Text(part.summary), *rows]


def map_of_the_tour() -> Content:
    return [
        Heading("The whole tour", level=2, anchor="tour"),
        *(item for part in PARTS for item in section_of(part)),
        Heading("The two sources", level=2, anchor="sources"),
        Text(sources.BOTH),
        Link(Address(GLOSSARY.address), "The glossary explains every term and symbol"),
    ]


LESSON = Lesson(
    question="Why does a network that never trains on your data learn from it?",
    opening=(
        Text(
            "Such a network is a **prior-data fitted network (PFN)**. It is trained once, and takes your table as its "
            "input."
        ),
        View("primer", {}, height=290),
    ),
    study=lambda _: BiasVariance(),
    answer=thesis,
    figures=start_and_figure,
    reading=(
        "A prediction's error has two parts. The bias is what the network gets wrong on every data set, and the "
        "variance is what changes from one data set to the next. Both axes are logarithmic, so a part that is "
        "vanishing shows as a line that keeps falling.",
        "The paper's thesis is that more rows shrink a PFN's variance, because each row counts for less. Its bias can "
        "vanish only if it comes to ignore the rows far from the query, and attention does not do that by itself. So "
        "the plain network's bias levels off.",
        "The paper's remedy is to localize: the network sees only the nearest rows. Its bias then keeps falling, at "
        "the price of more variance. The focused network is pfnviz's own remedy. It localizes only along the "
        "directions that matter, and its bias falls faster without that price.",
        "The network on these pages is the small PFN that comes with pfnviz. The paper measured TabPFN, so its method "
        "carries over and its numbers do not.",
    ),
    closing=map_of_the_tour,
)
