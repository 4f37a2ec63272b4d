"""Section 7: boosting against bagging, when the rows do not fit into one context."""

from pfnviz.studies.localizing.boosting import Boosting
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, lesson, pickers
from pfnviz.ui.lesson import Try

main, more = blocks.begin()
with main:
    truth = pickers.truth(Boosting.truth, more, max_d=8)
    n = controls.stepped("Rows in the data set", "n", Boosting.n, [500, 2000, 4000, 16_000, 64_000])
    size = controls.stepped("Rows in one context", "size", Boosting.size, [50, 100, 250, 500, 1000])
    passes = controls.stepped("Most passes", "passes", Boosting.passes, [2, 4, 8, 16, 32])
with more:
    predictor = pickers.predictor(truth.d)
    datasets = controls.datasets(Boosting.datasets)
    test_points = controls.stepped("Test points", "test_points", Boosting.test_points, [10, 100, 500, 1000, 4000])
    shared_points = controls.shared_points()
    seed = controls.seed()

study = Boosting(
    predictor=predictor,
    truth=TRUTHS.spec(truth),
    n=n,
    size=size,
    passes=passes,
    datasets=datasets,
    test_points=test_points,
    shared_points=shared_points,
    seed=seed,
)
heading = f"**Error against the number of passes,** for {n:,} rows and over {study.averaging.scope}, with 95% bands"
blocks.study(study, errors=heading)

lesson.reading(
    "In one pass the predictor sees a single context, which is a small sample of the rows. Bagging averages over "
    "random contexts, which lowers the variance and leaves the bias where it was. Boosting fills each new context "
    "with rows that the earlier ones got wrong, so it can lower the bias, if one context is enough to reveal the "
    "mistake.",
    "Equal passes are not equal work. To choose its contexts, boosting also predicts the labels of many other rows.",
)
lesson.try_this(
    Try(
        "Take a truth that leaves a large bias",
        "Boosting's squared bias falls with the passes, while bagging's stays. Boosting now has the smaller error.",
        truth="rings(d=5)",
        passes=8,
        datasets=20,
    ),
    Try(
        "Take a truth that leaves little bias",
        "Nearly all the error of one context is variance, which bagging removes faster.",
        truth="linear(d=5)",
        passes=8,
        datasets=20,
    ),
)
lesson.source(
    "Section 7: boosting and bagging",
    "A transformer's cost grows with the square of the number of rows, which limits the size of its context. The paper "
    "suggests getting past that limit by boosting or bagging, and leaves the method open.",
)
lesson.note(
    "How pfnviz boosts",
    "A network takes no weights or residuals, so each round chooses rows instead. Write $p$ for the answer so far, and "
    "$q$ for the predictor. A row with features $x$ and label $y$ enters the next context with the chance $c(x, y)$:",
    lesson.formula(
        r"c(x, y) = \min\Bigl(1, \frac{1 - p(y \mid x)}{\tau}\Bigr), \qquad "
        r"h(y \mid x) \propto \frac{q(y \mid x, \text{context})}{c(x, y)}."
    ),
    r"The threshold $\tau$ is set so that the context is full. Dividing by the chance undoes the selection. The "
    "corrected answer $h$ then joins a running average of log probabilities.",
)
