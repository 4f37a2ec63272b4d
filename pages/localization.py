"""Section 6.4: localization, on one data set."""

from pfnviz.lessons import (
    Choice,
    Content,
    Experiment,
    Form,
    Guess,
    Heading,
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
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.localizing.correction import Correcting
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


def correcting(form: Form) -> Correcting:
    """The page's own data set. The steps are drawn for one feature, so a truth with two gives way to the usual one."""
    if feature_count(form) > 1:
        return Correcting()
    return Correcting(**{name: form.values[name] for name in ("predictor", "truth", "n", "seed")})


GUESS = Guess(
    "Suppose that the network sees only the rows nearest to each query, and the others are thrown away. What happens "
    "to its error?",
    (
        Choice(
            "It rises, as the network has fewer rows",
            Comparison.HIGHER,
            "Fewer rows do make a prediction noisier. But the truth varies less among the near rows, so it is easier "
            "to fit, and here that makes up for the noise.",
        ),
        Choice(
            "It stays about the same",
            Comparison.ABOUT_EQUAL,
            "That would be so if the network ignored the far rows by itself. It does not, so taking them away changes "
            "both its bias and its variance.",
        ),
        Choice(
            "It falls",
            Comparison.LOWER,
            "The truth does vary less among the near rows, which can lower the bias. But fewer rows make a prediction "
            "noisier, and here the gain does not outweigh that.",
        ),
    ),
    conclude=lambda result: result.conclusion,
)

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
        "The first figure has the truth and three predictions. The plain network reads all rows. The localized one "
        "reads only the rows nearest to each query, and those of the marked query are highlighted. The focused one "
        "reads the rows that are near along directions that it has learned.",
        "In the second figure, rows in the dark parts are left out. A ball is narrow in every direction, while the "
        "focused neighbourhood is narrow only along the arrows, where the prediction varies. If the truth is constant "
        "in the other directions, a band keeps many more rows at no cost in bias.",
    ),
    tries=(
        Try(
            "Keep 10 neighbours",
            "The localized curve now follows the noise, and its error is several times what it was with more "
            "neighbours.",
            k=10,
        ),
        Try(
            "Open the example with two features",
            "The band runs parallel to the waves, while the ball cuts across them. Drag the query to see both follow.",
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
    later=(
        Experiment(
            opening=(
                Heading("Can the network's error be learned instead?", level=2, anchor="corrected"),
                "The *corrected* network leaves no rows out. The network reads a part of them, and predicts the labels "
                "of the others. What it gets wrong there are its *residuals*. A flexible regression finds the pattern "
                "in those, and that is added to the network's curve. The final answer averages a few such curves. The "
                "method is pfnviz's own, and the figure shows it on a truth with one feature.",
            ),
            study=correcting,
            figures=(Shown("steps", "**The corrected network, step by step**"),),
        ),
    ),
    guess=GUESS,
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
