"""Remark 2.1: a prior that does not factorize."""

from pfnviz.lessons import Lesson, Shown, Source, Try, formula
from pfnviz.studies.bayes.factorization import Factorization

LESSON = Lesson(
    question="Can the query's position be evidence in itself?",
    study=Factorization(),
    main_controls=("shift", "sizes"),
    figures=(
        Shown(
            "gap", "**In each of two truths P(Y=1) is constant,** but the truths put their features in different places"
        ),
    ),
    reading=(
        "This prior allows only two truths. One has mostly labels 1 and puts its features to the right, and the "
        "other has mostly labels 0 and puts them to the left. So a query on the right hints at class 1 before any "
        "label is seen.",
        "The PPD takes that hint, and rises with $x$. The usual formula for it, number (1) in the paper, weighs the "
        "two truths by the rows alone, and stays flat. The second panel shows what that costs in log loss.",
    ),
    tries=(
        Try("Remove the shift", "The query says nothing now. The two predictions agree, and nothing is lost.", shift=0),
        Try(
            "Make the shift large",
            "The PPD becomes nearly a step. The formula loses more with no rows, but one row is nearly enough to "
            "catch up.",
            shift=2,
        ),
    ),
    source=Source(
        "Remark 2.1: when formula (1) is not the PPD",
        r"Formula (1) weights each truth $p$ by its posterior given the rows $\mathcal D_n$ alone. In general the "
        r"query $x$ must enter the posterior too. For the prior $\Pi$ and the label $y$, the PPD is",
        formula(r"\pi(y \mid x, \mathcal D_n) = \int p(y \mid x)\, d\Pi(p \mid x, \mathcal D_n)."),
        r"The two agree if the prior *factorizes*: if it draws the features' distribution $p(x)$ independently of the "
        r"labels' rule $p(y \mid x)$. Here it picks a sign $w = \pm 1$, and then $X \sim N(ws, 1)$ and "
        r"$P(Y = 1 \mid x) = 1/2 + w/4$. One sign governs both, so the prior factorizes only if the shift $s$ is 0.",
    ),
)
