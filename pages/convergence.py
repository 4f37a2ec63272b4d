"""Theorem 3.1: where the PPD converges."""

from pfnviz.studies.bayes.convergence import Convergence
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, lesson, pickers
from pfnviz.ui.lesson import Try

main, more = blocks.begin()
with main:
    truth = pickers.truth(Convergence.truth, more, max_d=1)
    family = controls.choice("Prior", "prior", "logistic", {"logistic": "Logistic", "histogram": "Histogram"})
    hint = "A second prior of the same family, and so with the same support, that is sure of the wrong thing."
    conviction = controls.slider("Conviction of the misplaced prior", "conviction", 7, 1, 30, 1, hint)
with more:
    sizes = controls.sizes(Convergence.sizes)
    datasets = controls.datasets(Convergence.datasets)
    seed = controls.seed()

misplaced = Convergence.misplaced(family, conviction)
study = Convergence(
    truth=TRUTHS.spec(truth),
    prior=family,
    predictors=(f"ppd({family})", f"ppd({misplaced})"),
    sizes=sizes,
    datasets=datasets,
    seed=seed,
)
blocks.study(
    study,
    convergence="**Two PPDs with the same support:** one from a vague prior, and one from a badly placed prior",
)

lesson.reading(
    "The dashed line is the truth. The dotted line $p^*$ is the closest that the prior allows. Two priors with the "
    "same support each give a PPD: one prior is vague, and the other is sure of the wrong thing.",
    "The second panel follows each PPD's distance from $p^*$ as the data grow. Its level line is the distance from "
    "$p^*$ to the truth, which no amount of data removes.",
)
lesson.try_this(
    Try(
        "Choose a truth that the prior allows",
        "Now p* is the truth itself, and the level line is gone.",
        truth="linear(d=1)",
    ),
    Try("Use a histogram as the prior", "Now p* is a staircase: the truth's mean in each cell.", prior="histogram"),
    Try(
        "Make the misplaced prior very sure of itself",
        "Its PPD has the same limit, but is still far from it with the most rows.",
        conviction=30,
    ),
)
lesson.source(
    "Theorem 3.1: the PPD finds the best that its prior allows",
    r"Write $\mathcal P$ for the prior's support, and $p^*$ for the member of it that is closest to the truth $p_0$ "
    r"in KL divergence. Under regularity conditions, as the number $n$ of rows in $\mathcal D_n$ grows, the PPD $\pi$ "
    "of the label $y$ at the query $x$ tends to that member:",
    lesson.formula(
        r"\pi(y \mid x, \mathcal D_n) \to p^*(y \mid x), \qquad p^* = \arg\min_{p \in \mathcal P} \mathrm{KL}(p_0 "
        r"\,\|\, p)."
    ),
    "If the truth is in the support, $p^*$ is the truth. The limit depends on the support alone, but the speed depends "
    "on where the prior puts its mass.",
)
