"""Lemma 5.1: symmetrizing."""

from pfnviz.lessons import Lesson, Shown, Source, Try, formula
from pfnviz.studies.error.symmetry import Symmetry

LESSON = Lesson(
    question="Should the order of the rows matter?",
    study=Symmetry(),
    main_controls=("predictor", "orders", "n", "truth", "query"),
    figures=(Shown("averaging", "**A predictor as it is, and averaged over shuffles** of the rows, with 95% bands"),),
    reading=(
        "The dashed line is the predictor as it is. At first that is one that looks only at the last rows, so their "
        "order matters to it. The green line shuffles the rows several times, and averages its predictions.",
        "Compare the two panels: averaging leaves the mean, and so the bias, where it was, and can only lower the "
        "variance.",
    ),
    tries=(
        Try(
            "Choose a symmetric predictor",
            "The two lines coincide, as shuffling changes nothing for a window.",
            predictor="window(bandwidth=0.5)",
            datasets=250,
        ),
        Try(
            "Choose a predictor with a very short memory",
            "It wastes most of the rows, so averaging removes most of its variance.",
            predictor="latest(knn(k=1), share=0.05)",
            datasets=250,
        ),
    ),
    source=Source(
        "Lemma 5.1: symmetry costs nothing",
        r"Let $f$ be a prediction, and $\tilde f$ its average over all orders of the rows. If the rows are independent "
        r"draws from one truth, the mean $\mathbb E$ stays the same and the variance cannot rise:",
        formula(r"\mathbb E\, \tilde f = \mathbb E\, f, \qquad \operatorname{Var} \tilde f \le \operatorname{Var} f."),
        "A transformer that is not told the rows' positions is symmetric already. Symmetry alone does not make a "
        "predictor learn, though: the constant 1/2 has it too.",
    ),
)
