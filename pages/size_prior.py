"""Section 4: the size prior."""

from pfnviz.lessons import Lesson, Shown, Source, Try, formula, note
from pfnviz.studies.training.size_prior import SizePrior

LESSON = Lesson(
    question="Do the sizes seen in pre-training change what is learned?",
    study=SizePrior(),
    main_controls=("max_size", "prior"),
    figures=(Shown("optima", "**A PFN with one parameter:** the radius θ of a window smoother"),),
    reading=(
        "To see what pre-training chooses, take a PFN with a single weight: the radius $θ$ of a window smoother. "
        "In the first panel each curve is one size of data set, and its lowest point is the best radius for that "
        "size.",
        "The second panel plots those best radii against the size. The dotted line is the one radius that "
        "pre-training settles on for all sizes together.",
    ),
    tries=(
        Try(
            "Pre-train on up to 1,023 rows, as the paper's TabPFN did",
            "The dotted line moves to a narrower window, which suits long data sets and fails short ones.",
            max_size=1023,
        ),
        Try(
            "Choose a prior whose truths turn more often",
            "With many rows, the best windows are narrower than before.",
            prior="gp(length=0.3)",
            datasets=100,
        ),
    ),
    source=Source(
        "Section 4: the size prior is a regularizer",
        r"The PPD grows more complex with the number $n$ of rows in $\mathcal D_n$. So for a predictor $q_\theta$ of "
        r"the label $Y$ from the features $X$, each size has its own best parameter under the prior $\Pi$:",
        formula(r"\theta^*_n = \arg\max_\theta\; \mathbb E_\Pi \big[\log q_\theta(Y \mid X, \mathcal D_n)\big]."),
        r"Pre-training finds one $\theta^*$ for all sizes, a compromise that the size prior decides. A narrower "
        "window is a more complex model, so a size prior that favours short data sets favours simple models.",
    ),
    closing=(
        note(
            "How the experiment is done",
            "The sizes in pre-training are uniform up to the largest. The window predicts (ones + 1) / (count + 2) "
            "from the rows inside it, so that its log loss is always finite.",
        ),
    ),
)
