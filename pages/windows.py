"""Section 6.1: window smoothers."""

from pfnviz.lessons import (
    Lesson,
    Shown,
    Source,
    Try,
    formula,
    note,
)
from pfnviz.studies.learners.windows import Windows

LESSON = Lesson(
    question="Should a window shrink as the data grow?",
    study=Windows(),
    main_controls=("truth", "prior", "stretch"),
    figures=(Shown("curves", "**A fixed, a growing and a shrinking window,** with 95% bands; the rings are exact"),),
    reading=(
        "A window smoother predicts the share of class 1 among the rows near the query. Its *bandwidth* says how near. "
        "One window here keeps its bandwidth as the data grow, one grows, and one shrinks.",
        "The third panel adds up the first two. Both axes are logarithmic, so an error that is vanishing shows as a "
        "line that keeps falling. The number at the end of a line is its slope.",
        "The lines are simulated, and the rings are exact values from a formula. The legend gives the factor $θ$ that "
        "pre-training chose for each window's bandwidth.",
    ),
    tries=(
        Try(
            "Use five features",
            "Near rows are scarce, so even the shrinking window loses its bias slowly, and keeps far more of it.",
            truth="sine(d=5)",
            sizes="128,512,2048",
            datasets=20,
        ),
        Try(
            "Pre-train on a prior that is too smooth",
            "Pre-training picks wider windows, and with many rows the bias of each is higher for it.",
            prior="logistic",
            datasets=20,
        ),
        Try(
            "Make the truth a step",
            "A window blurs the step, so the bias of the shrinking window falls much more slowly than on a smooth "
            "truth.",
            truth="step(d=1)",
            datasets=40,
        ),
    ),
    source=Source(
        "Section 6.1: the window smoother as a PFN",
        r"The prediction $q_\theta$ is the share of the label $y$ among the rows $(Y_i, X_i)$ that lie within "
        r"$a_n \theta$ of the query $x$. Pre-training chooses $\theta$, and $a_n$ says how the window changes with the "
        "number $n$ of rows:",
        formula(
            r"q_\theta(y \mid x, \mathcal D_n) = \frac{\#\{i : Y_i = y,\ \|X_i - x\| < a_n \theta\}}"
            r"{\#\{i : \|X_i - x\| < a_n \theta\}}."
        ),
        r"With $a_n = 1$ the bias settles, and the window learns through its variance alone. With $d$ features and "
        r"$a_n = n^{1/(4+d)}$ the bias grows. With $a_n = n^{-1/(4+d)}$, squared bias and variance both fall like "
        r"$n^{-4/(4+d)}$ in the end.",
    ),
    closing=(
        note(
            "How the experiment is done",
            r"Each $\theta$ has the least log loss over 400 draws from the prior, with sizes uniform up to 1,023. An "
            "empty window predicts 1/2. The averages are over all x.",
        ),
    ),
)
