"""Section 6.4: localization, on one data set."""

import streamlit as st

from pfnviz.figures.localizing.localization import SIZES
from pfnviz.predictors.rules import DEFAULT_PREFACTOR
from pfnviz.studies.localizing.localization import COARSE_GRID, Localization, LocalizationResult
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, lesson, live, pickers
from pfnviz.ui.lesson import Try

EXAMPLE = Localization.with_one_direction()


def draw(result: LocalizationResult) -> None:
    heading = "**One data set, predicted three times:** from all rows, and from two neighbourhoods. Drag the query"
    blocks.chart(result, "predictions", heading)
    if result.study.side < result.study.side_needed:
        st.caption(COARSE_GRID)
    if result.study.truth.d == 2:
        blocks.chart(result, "neighbourhoods", "**The shape of each neighbourhood,** over the truth. Drag the query")


def draw_example(result: LocalizationResult) -> None:
    """One feature has only one direction, so the shapes are shown on an example with two."""
    heading = "**The shape of each neighbourhood,** over the truth of a fixed example with two features"
    blocks.chart(result, "neighbourhoods", heading, movable=False)


main, more = blocks.begin()
with main:
    truth = pickers.truth(Localization.truth, more, max_d=2)
    query = pickers.query(truth, Localization.query)
    n = controls.stepped("Rows n", "n", Localization.n, SIZES)
    k = pickers.rule(Localization.k)
with more:
    predictor = pickers.predictor(truth.d)
    prefactor = pickers.prefactor()
    seed = controls.seed()

study = Localization(
    predictor=predictor,
    truth=TRUTHS.spec(truth),
    n=n,
    k=k,
    prefactor=prefactor if k == "scaled" else DEFAULT_PREFACTOR,
    query=query,
    seed=seed,
)
blocks.show(study, draw)
if truth.d == 1:
    live.show(EXAMPLE, draw_example)

lesson.reading(
    "The first figure has the truth and three predictions. The plain one reads all rows, the localized one only the "
    "rows nearest to each query, and the focused one the rows that are near along directions that it has learned.",
    "In the second figure, rows in the dark parts are left out. A ball is narrow in every direction, while the focused "
    "neighbourhood is narrow only along the arrows, where the prediction varies. If the truth is constant in the other "
    "directions, a band keeps many more rows at no cost in bias.",
)
lesson.try_this(
    Try("Keep 10 neighbours", "The localized prediction follows the noise: its variance is large.", k=10),
    Try(
        "Open the example with two features",
        "Drag the query. The ball and the band follow it, and the band stays parallel to the waves.",
        truth=TRUTHS.spec(EXAMPLE.truth),
        n=EXAMPLE.n,
    ),
    Try("Take rings", "They vary in every direction, so there are two arrows and no band.", truth="rings(d=2)"),
    Try(
        "Make the truth slow",
        "The plain network fits it well, so little is left to gain.",
        truth="sine(d=1, frequency=2)",
    ),
)
lesson.source(
    "Section 6.4: localized PFNs",
    r"Of the $n$ rows of data $\mathcal D_n$, keep only $\mathcal D_n(x)$, the $k_n$ rows nearest to the query $x$. "
    r"Hand those to the unchanged network $q_\theta$, which gives the probability of the label $y$:",
    lesson.formula(r"q_\theta^{\text{local}}(y \mid x, \mathcal D_n) = q_\theta\big(y \mid x, \mathcal D_n(x)\big)."),
    "The network rescales the features that it is given, so a neighbourhood looks to it like a whole problem with a "
    "slower truth. As $k_n / n$ falls, that truth becomes flat, which is easy to fit. The price is variance, "
    "since fewer rows are left. The bias can vanish only if the network gets constant functions right.",
)
lesson.note(
    "How the focused network works",
    "It is pfnviz's own, and not the paper's. It finds the directions in which the plain prediction varies, from the "
    "average outer product of its gradients, and measures nearness along those alone. An arrow is longer where the "
    "prediction varies more. It then mixes that local answer with the plain one, by a weight that is fitted on "
    "held-out rows. With a weight of 0% it is the plain network.",
)
