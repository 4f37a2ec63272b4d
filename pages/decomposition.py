"""Section 5.1: bias and variance at one point."""

from pfnviz.lessons import Choice, Guess, Lesson, Shown, Source, Try, formula
from pfnviz.studies.error.decomposition import Decomposition, Split

GUESS = Guess(
    "We ask at the same query, on many large data sets. What is most of the error then made of?",
    choices=(
        Choice(
            "Chance: the predictions scatter around the truth",
            Split.MOSTLY_VARIANCE,
            "That is how a sample mean errs. But scatter fades as rows are added, and a miss that all data sets "
            "share need not.",
        ),
        Choice(
            "Bias: the predictions agree with each other, and miss together",
            Split.MOSTLY_BIAS,
            "Many rows usually do remove the scatter. But what counts is how many of them the prediction rests on.",
        ),
        Choice(
            "About as much of one as of the other",
            Split.BOTH,
            "A well-tuned smoother does balance the two. But that takes tuning for each number of rows.",
        ),
    ),
    conclude=lambda result: result.conclusion,
)

LESSON = Lesson(
    guess=GUESS,
    question="What is a prediction's error made of?",
    study=Decomposition(),
    main_controls=("predictor", "truth", "query"),
    figures=(Shown("split", "**One query, predicted from many data sets** of each size"),),
    reading=(
        "Each dot is the prediction at the same query, from one simulated data set. The spread of a cloud of dots is "
        "the variance, and the distance from its mean to the dashed truth is the bias. The second panel follows both "
        "parts of the error as the data sets grow.",
    ),
    tries=(
        Try(
            "Ask only the nearest row",
            "Every prediction is 0 or 1. Their mean is about right, but the variance never falls.",
            predictor="knn(k=1)",
        ),
        Try(
            "Use a wide window",
            "The cloud shrinks to a point, but to the wrong one: the bias stays.",
            predictor="window",
        ),
        Try(
            "Ask a narrow window where rows are scarce",
            "Only a few rows fall into the window, so even with the most rows the error is mostly variance.",
            predictor="window(bandwidth=0.1)",
            x1=2.5,
        ),
    ),
    source=Source(
        "Section 5.1: a PFN as an untrained predictor",
        "Forget the prior. After pre-training, a PFN is a fixed rule that turns a data set into a predicted "
        r"probability $q$. Write $p_0(y \mid x)$ for the true probability of the label $y$ at the query $x$, and "
        r"$\mathbb E$ for the mean over data sets. The error has two parts:",
        formula(
            r"q - p_0(y \mid x) = \underbrace{q - \mathbb E\, q}_{\text{deviation}}"
            r" + \underbrace{\mathbb E\, q - p_0(y \mid x)}_{\text{bias}}."
        ),
        "The variance is the mean square of the deviation. More rows can lower the error through either part.",
    ),
)
