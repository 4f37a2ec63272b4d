"""Section 2.1: draws from a prior."""

from pfnviz.lessons import Lesson, Shown, Source, Try, formula
from pfnviz.studies.bayes.priors import Priors

LESSON = Lesson(
    question="What does a prior over classification problems look like?",
    study=Priors(),
    main_controls=("prior", "d", "n", "seed"),
    figures=(
        Shown("draws", "**Three truths drawn from the prior,** and a data set from each"),
        Shown("sizes", "**The size prior:** how many rows a data set gets in pre-training"),
    ),
    reading=(
        "Each panel is one truth that the prior has invented. The curve is its probability of class 1 at each $x$. The "
        "marks above and below are the rows of a data set drawn from it, with the labels 1 and 0. With two features, "
        "colour shows the probability.",
        "The second figure shows the size prior: the share of the data sets in pre-training that have at most $n$ "
        "rows.",
    ),
    tries=(
        Try(
            "Shorten the Gaussian process's length scale",
            "The curves turn more often, so a row says less about its surroundings.",
            prior="gp(length=0.25)",
        ),
        Try(
            "Draw causal models with two features",
            "The features no longer fill the plane evenly: the prior invents their distribution too.",
            prior="scm",
            d=2,
            n=300,
        ),
        Try(
            "See what the network was trained on",
            "Its prior mixes several kinds of problem. Change the seed to see three more.",
            prior="general",
            d=2,
        ),
    ),
    source=Source(
        "Section 2.1: where the data for pre-training come from",
        r"A prior $\Pi$ is a recipe for inventing problems. Draw a truth $p$ from it, and a size $N$ from the size "
        r"prior $\Pi_N$. Then draw from that truth a data set $\mathcal D_N$ of $N$ rows, and one more row to "
        "predict, with the label $Y$ and the features $X$:",
        formula(r"p \sim \Pi, \qquad N \sim \Pi_N, \qquad \mathcal D_N \cup \{(Y, X)\} \overset{\text{iid}}{\sim} p."),
        "For the Gaussian process, the histogram and the logistic prior, the posterior can be computed, so later pages "
        "use them as a yardstick. The causal prior draws a random graph in which the label may cause the features, as "
        "TabPFN's prior does (section 7).",
    ),
)
