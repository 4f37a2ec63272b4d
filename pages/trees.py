"""Section 6.2: trees."""

from pfnviz.lessons import (
    Edit,
    Form,
    Lesson,
    Shown,
    Source,
    Try,
    formula,
    from_fields,
    note,
)
from pfnviz.lessons.address import Changes, to_number
from pfnviz.lessons.controls import Steps
from pfnviz.lessons.form import whole
from pfnviz.specs import split
from pfnviz.studies.learners.trees import MOST_SPLITS, SPLIT_COUNTS, Trees

OPENING = Trees()


def parse_places(text: str) -> tuple[float, ...]:
    return Trees(split_at=[to_number(part) for part in split(text)]).split_at


def trees(form: Form) -> Trees:
    """Splits that the reader has placed decide their own number. Moving its slider puts them back."""
    split_at: tuple[float, ...] = form.read("split_at", (), parse_places)
    asked = form.read("splits", OPENING.splits, whole("splits", 1, MOST_SPLITS))
    splits = len(split_at) or asked
    form.add(
        Steps(
            name="splits",
            label="Splits of the single tree, S",
            value=splits,
            options=tuple(sorted({*SPLIT_COUNTS, splits})),
            change=lambda _, entered: {"splits": entered, "split_at": None},
        )
    )
    if split_at:
        form.button("Back to the pre-trained splits", "reset", lambda: {"split_at": None}, setting="splits")
    return from_fields(form, OPENING, splits=splits, split_at=split_at)


def move_split(edit: Edit) -> Changes:
    """The first drag starts from the places that pre-training chose."""
    if edit.gesture["type"] not in ("move", "release"):
        return {}
    places = list(edit.study.split_at or edit.result().tree.splits)
    index = edit.gesture["index"]
    if index not in range(len(places)):  # the figure is still that of a tree with more splits
        return {}
    (places[index],) = edit.gesture["value"]
    return {"split_at": places}


LESSON = Lesson(
    question="Can a predictor with fixed parameters lose its bias?",
    study=trees,
    main_controls=("truth", "splits", "weighting", "prior"),
    figures=(
        Shown("bias", "**One tree, and an ensemble** of five with 1 to 16 splits. Drag the single tree's splits"),
        Shown("weights", "**Where the ensemble puts its weight,** by its members' number of splits"),
    ),
    edit=move_split,
    reading=(
        "A tree cuts the line at fixed splits, and predicts the share of class 1 in each piece. Its mean prediction "
        "is a staircase, and the gap between that and the dashed truth is its bias. The second panel shows the "
        "squared bias as the data grow.",
        "The ensemble mixes five fixed trees, with weights that depend on the data. The lower figure shows how it "
        "moves its weight to trees with more splits, $S$, as rows arrive.",
    ),
    tries=(
        Try(
            "Make the truth a step",
            "One split at 0 would do, but pre-training gave no tree a split there. So the ensemble turns to the tree "
            "with the most splits, and some bias stays.",
            truth="step(d=1)",
            datasets=20,
        ),
        Try(
            "Pre-train on the histogram prior",
            "Pre-training puts the five splits at the edges of the prior's cells, which are 0.75 apart. Your truth "
            "has no say in that.",
            prior="histogram",
            splits=5,
            datasets=20,
        ),
    ),
    source=Source(
        "Section 6.2: choosing among submodels",
        "A tree's splits are fixed in pre-training, so its bias is fixed too. An ensemble $q$ can do better. It gives "
        r"the tree $q_{\theta_k}$, which has $S_k$ splits, a weight $w_k$ that depends on its BIC on the $n$ rows. "
        "The BIC is low for a tree that fits well with few splits:",
        formula(
            r"q = \sum_k w_k\, q_{\theta_k}, \qquad w_k \propto e^{-\mathrm{BIC}_k / 2}, \qquad "
            r"\mathrm{BIC}_k = -2 \log \text{likelihood}_k + S_k \log n."
        ),
        "The weight ends on the member with the least log loss, and among equals on that with the fewest leaves. The "
        "bias then stays at that member's. So fixed parameters can lower the bias for a while, but not for ever.",
    ),
    closing=(
        note(
            "How the experiment is done",
            "Each tree's splits have the least log loss over 400 draws from the prior, with sizes uniform up to "
            r"1,023. The paper prints the weights as $e^{-\mathrm{BIC}}$. The default here halves the exponent, as "
            "Bayesian model averaging does, and the control for the ensemble's weights offers both.",
        ),
    ),
)
