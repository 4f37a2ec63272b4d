"""Theorem 2.2: the PPD against rivals."""

from pfnviz.lessons import Lesson, Shown, Source, Try, formula, note
from pfnviz.studies.bayes.optimality import Optimality

LESSON = Lesson(
    question="Can anything beat Bayes on data from its own prior?",
    study=Optimality(),
    main_controls=("prior", "predictors", "datasets"),
    figures=(
        Shown(
            "excess",
            "**Each rival's log loss minus that of Bayes,** on the same data sets from the prior, with 95% bands",
        ),
    ),
    reading=(
        "Each data set comes from a new truth, which is drawn from the prior. Each line is a rival's log loss, less "
        "that of the prior's own PPD. A line that lay below zero, band and all, would have beaten Bayes.",
    ),
    tries=(
        Try(
            "Draw the data from the logistic prior",
            "The Gaussian process's PPD, which was unbeatable, now lies above zero like any other rival.",
            prior="logistic",
            predictors="ppd(gp),ppd(histogram)",
            sizes="8,32,128",
            datasets=100,
        ),
        Try(
            "Enter a network that was trained on this very prior",
            "The small network comes close to zero, which is the best that it can hope for.",
            predictors="small_pfn,pfn",
            datasets=100,
        ),
    ),
    source=Source(
        "Theorem 2.2: the PPD has the best expected log likelihood",
        r"Let the rows $\mathcal D_n$ and a new row, with the features $X$ and the label $Y$, come from a truth that "
        r"is drawn from the prior $\Pi$. Among all predictors $q$, the PPD $\pi$ does best on average:",
        formula(r"\pi = \arg\max_q\; \mathbb E_\Pi \big[\log q(Y \mid X, \mathcal D_n)\big]."),
        r"A rival's excess loss is its mean KL divergence from the PPD, $\mathbb E\, \mathrm{KL}(\pi \,\|\, q)$, "
        "which cannot be negative. So a network that is trained to lower its log loss on simulated data is trained "
        "to imitate the PPD.",
        "The theorem is about the average over the prior. On one particular truth, a rival can win.",
    ),
    closing=(
        note(
            "How a certain prediction is scored",
            "A prediction of exactly 0 or 1 has an infinite expected loss. It is counted as if it were $10^{-6}$ away.",
        ),
    ),
)
