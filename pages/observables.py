"""The post's observables and its basic theorem."""

import streamlit as st

from pfnviz.lessons.text import literal
from pfnviz.studies.watanabe.asymptotics import Asymptotics, AsymptoticsResult
from pfnviz.studies.watanabe.observables import ObservablesStudy, ObservablesStudyResult
from pfnviz.ui import blocks, controls, lesson, live, pickers
from pfnviz.ui.lesson import Try


def draw(result: ObservablesStudyResult) -> None:
    heading = (
        f"**Four losses on two curves,** with a line at your α: {literal(result.study.family.title)}, at n = {n:,}"
    )
    blocks.chart(result, "generating", heading, data=result.generating)
    left, right = st.columns(2)
    with right:
        blocks.chart(result, "posterior", "**The posterior** as rows arrive", data=result.posterior)
    with left:
        blocks.chart(result, "predictive", "**The α-predictive**", data=result.predictive)


def draw_remainders(result: AsymptoticsResult) -> None:
    heading = f"**What the expansions miss** falls faster than 1/n if the theorem applies; {datasets:,} data sets"
    blocks.chart(result, "remainders", heading, data=result.remainders)
    for sentence in result.remainder_findings(family):
        st.markdown(literal(sentence))


main, more = blocks.begin()
with main:
    family = pickers.family(ObservablesStudy.family)
    n = controls.stepped("Rows n", "n", ObservablesStudy.n, [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048])
    alpha = controls.slider("Power α", "alpha", ObservablesStudy.alpha, -1, 4, 0.1)
    seed = controls.seed()
with more:
    sizes = controls.sizes(Asymptotics.sizes)
    datasets = controls.datasets(100)

blocks.show(ObservablesStudy(family=family, n=n, alpha=alpha, seed=seed), draw)
live.show(Asymptotics(families=(family,), sizes=sizes, datasets=datasets, seed=seed), draw_remainders)

lesson.reading(
    "The generalization loss $G$ is what we want to know, and it needs the truth. The training loss $T$, the "
    "leave-one-out loss $C$ and WAIC $W$ need only the rows. In the first figure $T$ and $C$ are the two ends of one "
    "curve. WAIC estimates $C$ from that curve's slope, so it lies almost on top of it.",
    "The curve's position $α$ is a power to which each parameter's prediction is raised before the posterior averages "
    "them. The small figures show that average, and the posterior itself. The last figure shows how fast the error "
    "of the dotted approximation falls as the data grow.",
)
lesson.try_this(
    Try("Keep only one row", "The approximation is meant for many rows. See how far W now lies from C.", n=1),
    Try(
        "Let the model's mean be a product ab",
        "The posterior spreads along curves of constant ab, and is nothing like a Gaussian. W still matches C.",
        family="product",
        n=256,
    ),
    Try(
        "Make every parameter equally good",
        "The model's mean lies on a circle around the truth's. The posterior settles on a point that the noise chose.",
        family="circle",
        n=1024,
    ),
)
lesson.source(
    "One generating function behind every loss",
    r"The model is $p(x \mid w)$, and $\mathbb E_w$ is the mean over the posterior of its parameter $w$. Let "
    r"$g_x(\alpha) = \log \mathbb E_w\, p(x \mid w)^\alpha$. The *α-predictive* is $e^{g_x(\alpha)/\alpha}$. At "
    r"$\alpha = 1$ it is the PPD, and only there does it integrate to 1. At $\alpha = -1$ and a row of the data, it is "
    r"the prediction made without that row. Averaging $g_x$ over the truth gives $\mathcal G$, and over the $n$ rows "
    r"$\mathcal T$. Then the four losses are",
    lesson.formula(
        r"G_n = -\mathcal G(1), \quad T_n = -\mathcal T(1), \quad C_n = \mathcal T(-1), \quad "
        r"W_n = -\mathcal T(1) + \mathcal T''(0)."
    ),
    r"Here the posterior is integrated, so $C_n$ is the exact leave-one-out loss. With a sampler's draws in its place, "
    r"$\mathcal T(-1)$ is a noisy estimate. `pfnviz.observables` calls that `loo_unsmoothed`, and its `loo` smooths "
    "the largest terms.",
    r"The first figure divides by $-\alpha$, so that the losses are heights. The **basic theorem** says that if the "
    "third derivatives vanish faster than $1/n$, so does the error of the expansions to second order.",
)
