"""Theorem 3.1: where the PPD converges."""

from pfnviz.lessons import Form, Lesson, Shown, Source, Try, formula, from_fields
from pfnviz.studies.bayes.convergence import Convergence

CONVICTION_HELP = "How sure the second prior is of the wrong curves."


def two_priors(form: Form) -> Convergence:
    """The PPDs of a vague prior and of a misplaced one from the same family."""
    family = form.choice("Prior", "prior", "logistic", {"logistic": "Logistic", "histogram": "Histogram"})
    conviction = form.slider("Conviction of the second prior", "conviction", 7, (1, 30, 1), help=CONVICTION_HELP)
    predictors = (f"ppd({family})", f"ppd({Convergence.misplaced(family, conviction)})")
    return from_fields(form, Convergence(), prior=family, predictors=predictors)


LESSON = Lesson(
    question="What does Bayes learn when its prior is wrong?",
    study=two_priors,
    main_controls=("truth", "prior", "conviction"),
    figures=(
        Shown(
            "convergence",
            "**Two priors that allow the same curves:** the first is vague, and the second is sure of the wrong ones",
        ),
    ),
    reading=(
        "The dashed line is the truth. The dotted line $p^*$ is the closest that the prior allows. Two priors with the "
        "same support each give a PPD: one prior is vague, and the other is sure of the wrong thing.",
        "The second panel follows each PPD's distance from $p^*$ as the data grow. If the prior does not allow the "
        "truth, a level line shows the distance from $p^*$ to the truth, which no amount of data removes.",
    ),
    tries=(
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
    ),
    source=Source(
        "Theorem 3.1: the PPD finds the best that its prior allows",
        r"Write $\mathcal P$ for the prior's support, and $p^*$ for the member of it that is closest to the truth "
        r"$p_0$ in KL divergence. Under regularity conditions, as the number $n$ of rows in $\mathcal D_n$ grows, the "
        r"PPD $\pi$ of the label $y$ at the query $x$ tends to that member:",
        formula(
            r"\pi(y \mid x, \mathcal D_n) \to p^*(y \mid x), \qquad p^* = \arg\min_{p \in \mathcal P} \mathrm{KL}(p_0 "
            r"\,\|\, p)."
        ),
        "If the truth is in the support, $p^*$ is the truth. The limit depends on the support alone, but the speed "
        "depends on where the prior puts its mass.",
    ),
)
