"""Lemma 5.1: symmetrizing."""

from pfnviz.studies.error.symmetry import Symmetry
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, lesson, pickers
from pfnviz.ui.lesson import Try

main, more = blocks.begin()
with main:
    predictor = pickers.predictor(1, Symmetry.predictor)
    orders = controls.stepped("Orders averaged, at most", "orders", Symmetry.orders, [1, 2, 4, 8, 16, 32, 64, 128])
    n = controls.stepped("Rows n", "n", Symmetry.n, [10, 30, 100, 200, 500, 1000])
    truth = pickers.truth(Symmetry.truth, more, max_d=1)
    query = pickers.query(truth, Symmetry.query)
with more:
    datasets = controls.datasets(Symmetry.datasets)
    seed = controls.seed()

study = Symmetry(
    predictor=predictor, truth=TRUTHS.spec(truth), query=query, n=n, orders=orders, datasets=datasets, seed=seed
)
blocks.study(
    study,
    averaging="**A predictor as it is, and averaged over shuffles** of the rows, with 95% bands",
)

lesson.reading(
    "The dashed line is the predictor as it is. At first that is one that looks only at the last rows, so their order "
    "matters to it. The green line shuffles the rows several times, and averages its predictions.",
    "Compare the two panels: averaging leaves the mean, and so the bias, where it was, and can only lower the "
    "variance.",
)
lesson.try_this(
    Try(
        "Choose a symmetric predictor",
        "The two lines coincide, as shuffling changes nothing for a window.",
        predictor="window(bandwidth=0.5)",
    ),
    Try(
        "Choose a predictor with a very short memory",
        "It wastes most of the rows, so averaging removes most of its variance.",
        predictor="latest(knn(k=1), share=0.05)",
    ),
)
lesson.source(
    "Lemma 5.1: symmetry costs nothing",
    r"Let $f$ be a prediction, and $\tilde f$ its average over all orders of the rows. If the rows are independent "
    r"draws from one truth, the mean $\mathbb E$ stays the same and the variance cannot rise:",
    lesson.formula(
        r"\mathbb E\, \tilde f = \mathbb E\, f, \qquad \operatorname{Var} \tilde f \le \operatorname{Var} f."
    ),
    "A transformer that is not told the rows' positions is symmetric already. Symmetry alone does not make a "
    "predictor learn, though: the constant 1/2 has it too.",
)
