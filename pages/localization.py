"""Section 6.4: localization, on one data set."""

from pfnviz.lessons import (
    Content,
    Experiment,
    Form,
    Lesson,
    Shown,
    Source,
    Text,
    Try,
    Values,
    formula,
    from_fields,
    note,
)
from pfnviz.lessons.pickers import rules
from pfnviz.lessons.pickers.truths import feature_count
from pfnviz.studies.localizing.localization import COARSE_GRID, Localization, LocalizationResult
from pfnviz.truths import TRUTHS

OPENING = Localization()
EXAMPLE = Localization.with_one_direction()


def localization(form: Form) -> Localization:
    """The prefactor applies to the scaled rule alone."""
    k = rules.rule(form, OPENING.k)
    prefactor = rules.prefactor(form)
    return from_fields(form, OPENING, k=k, prefactor=prefactor if k == "scaled" else OPENING.prefactor)


def figures(result: LocalizationResult, _: Values) -> Content:
    study = result.study
    heading = "**One data set, predicted three times:** from all rows, and from two neighbourhoods. Drag the query"
    shown: list[Shown | Text] = [Shown("predictions", heading)]
    if study.side < study.side_needed:
        shown.append(Text.plain(COARSE_GRID, "caption"))
    if study.truth.d == 2:
        shown.append(Shown("neighbourhoods", "**The shape of each neighbourhood,** over the truth. Drag the query"))
    return shown


def example(form: Form) -> Localization | None:
    """One feature has only one direction, so the shapes are then shown on an example with two."""
    return EXAMPLE if feature_count(form) == 1 else None


LESSON = Lesson(
    question="What changes when a network sees only the query's neighbours?",
    study=localization,
    main_controls=("truth", "query", "n", "k"),
    figures=figures,
    further=(
        Experiment(
            study=example,
            answers=False,
            figures=(
                Shown(
                    "neighbourhoods",
                    "**The shape of each neighbourhood,** over the truth of a fixed example with two features",
                    {"movable": False},
                ),
            ),
        ),
    ),
    reading=(
        "The first figure has the truth and three predictions. The plain one reads all rows, the localized one only "
        "the rows nearest to each query, and the focused one the rows that are near along directions that it has "
        "learned.",
        "In the second figure, rows in the dark parts are left out. A ball is narrow in every direction, while the "
        "focused neighbourhood is narrow only along the arrows, where the prediction varies. If the truth is constant "
        "in the other directions, a band keeps many more rows at no cost in bias.",
    ),
    tries=(
        Try("Keep 10 neighbours", "The localized prediction follows the noise: its variance is large.", k=10),
        Try(
            "Open the example with two features",
            "Drag the query. The ball and the band follow it, and the band stays parallel to the waves.",
            truth=TRUTHS.spec(EXAMPLE.truth),
            n=EXAMPLE.n,
        ),
        Try("Take rings", "They vary in every direction, so there are two arrows and no band.", truth="rings(d=2)"),
        Try(
            "Make the truth slow",
            "The plain network fits it well, so little is left to gain.",
            truth="sine(d=1, frequency=2)",
        ),
    ),
    source=Source(
        "Section 6.4: localized PFNs",
        r"Of the $n$ rows of data $\mathcal D_n$, keep only $\mathcal D_n(x)$, the $k_n$ rows nearest to the query "
        r"$x$. Hand those to the unchanged network $q_\theta$, which gives the probability of the label $y$:",
        formula(r"q_\theta^{\text{local}}(y \mid x, \mathcal D_n) = q_\theta\big(y \mid x, \mathcal D_n(x)\big)."),
        "The network rescales the features that it is given, so a neighbourhood looks to it like a whole problem with "
        "a slower truth. As $k_n / n$ falls, that truth becomes flat, which is easy to fit. The price is variance, "
        "since fewer rows are left. The bias can vanish only if the network gets constant functions right.",
    ),
    closing=(
        note(
            "How the focused network works",
            "It is pfnviz's own, and not the paper's. It finds the directions in which the plain prediction varies, "
            "from the average outer product of its gradients, and measures nearness along those alone. An arrow is "
            "longer where the prediction varies more. It then mixes that local answer with the plain one, by a weight "
            "that is fitted on held-out rows. With a weight of 0% it is the plain network.",
        ),
    ),
)
