"""Section 7: boosting against bagging, when the rows do not fit into one context."""

from pfnviz.lessons import (
    Content,
    Lesson,
    Shown,
    Source,
    Try,
    Values,
    formula,
    note,
)
from pfnviz.studies.localizing.boosting import Boosting, BoostingResult

SMALL = {name: getattr(Boosting.small("sine(d=5)"), name) for name in ("n", "passes", "datasets", "test_points")}


def figures(result: BoostingResult, _: Values) -> Content:
    study = result.study
    scope = f"for {study.n:,} rows and over {study.averaging.scope}"
    return (Shown("errors", f"**Error against the number of passes,** {scope}, with 95% bands"),)


LESSON = Lesson(
    question="What if the rows do not fit into one context?",
    study=Boosting(),
    main_controls=("truth", "n", "size", "passes"),
    figures=figures,
    reading=(
        "In one pass the predictor sees a single context, which is a small sample of the rows. Bagging averages over "
        "random contexts, which lowers the variance and leaves the bias where it was. Boosting fills each new context "
        "with rows that the earlier ones got wrong, so it can lower the bias, if one context is enough to reveal the "
        "mistake.",
        "Equal passes are not equal work. To choose its contexts, boosting also predicts the labels of many other "
        "rows.",
    ),
    tries=(
        Try(
            "Take a truth that leaves a large bias",
            "On these fast waves, boosting's squared bias falls with the passes, while bagging's stays. Boosting now "
            "has the smaller error.",
            truth="sine(d=1, frequency=8)",
            **SMALL,
        ),
        Try(
            "Take a truth that leaves little bias",
            "Nearly all the error of one context is variance, and both methods remove much of it.",
            truth="linear(d=5)",
            **SMALL,
        ),
    ),
    source=Source(
        "Section 7: boosting and bagging",
        "A transformer's cost grows with the square of the number of rows, which limits the size of its context. The "
        "paper suggests getting past that limit by boosting or bagging, and leaves the method open.",
    ),
    closing=(
        note(
            "How pfnviz boosts",
            "A network takes no weights or residuals, so each round chooses rows instead. Write $p$ for the answer so "
            "far, and $q$ for the predictor. A row with features $x$ and label $y$ enters the next context with the "
            "chance $c(x, y)$:",
            formula(
                r"c(x, y) = \min\Bigl(1, \frac{1 - p(y \mid x)}{\tau}\Bigr), \qquad "
                r"h(y \mid x) \propto \frac{q(y \mid x, \text{context})}{c(x, y)}."
            ),
            r"The threshold $\tau$ is set so that the context is full. Dividing by the chance undoes the selection. "
            "The corrected answer $h$ then joins a running average of log probabilities.",
        ),
    ),
)
