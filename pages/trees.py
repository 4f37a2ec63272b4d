"""Section 6.2: trees."""

from typing import Any

import streamlit as st

from pfnviz.specs import split
from pfnviz.studies.learners.trees import MOST_SPLITS, Trees, TreesResult
from pfnviz.truths import TRUTHS
from pfnviz.ui import address, blocks, controls, lesson, pickers
from pfnviz.ui.explorable import Gesture
from pfnviz.ui.lesson import Try

WEIGHTINGS = {"half": "The usual exp(−BIC/2)", "printed": "exp(−BIC), as in the paper"}


def parse_places(text: str) -> tuple[float, ...]:
    return Trees(split_at=[controls.to_number(part) for part in split(text)]).split_at


def number_of_splits(split_at: tuple[float, ...]) -> int:
    """A slider for S. Moving it returns the splits to where pre-training puts them."""
    asked = address.read("splits", Trees.splits, controls.whole("splits", 1, MOST_SPLITS))
    splits = len(split_at) or asked

    def change(splits: int) -> None:
        address.update({"splits": None if splits == Trees.splits else str(splits), "split_at": None})

    options = sorted({1, 2, 4, 8, 16, MOST_SPLITS, splits})
    controls.widget(st.select_slider, "Splits of the single tree, S", "splits", splits, change, options=options)
    return splits


def move_split(result: TreesResult, gesture: Gesture) -> dict[str, Any]:
    places = list(address.read("split_at", result.tree.splits, parse_places))
    (places[gesture["index"]],) = gesture["value"]
    return {"split_at": tuple(places)}


def draw(result: TreesResult) -> None:
    heading = "**One tree, and an ensemble** of five with 1 to 16 splits. Drag the single tree's splits"
    blocks.chart(result, "bias", heading, edit=move_split)
    blocks.chart(result, "weights", "**Where the ensemble puts its weight,** by its members' number of splits")


main, more = blocks.begin()
with main:
    truth = pickers.truth(Trees.truth, more, max_d=1)
    split_at: tuple[float, ...] = address.read("split_at", (), parse_places)
    splits = number_of_splits(split_at)
    if split_at:
        st.button("Back to the pre-trained splits", on_click=lambda: address.clear("split_at"))
    weighting = controls.choice("The ensemble's weights", "weighting", Trees.weighting, WEIGHTINGS)
    prior = pickers.prior(Trees.prior, ["gp", "histogram", "logistic", "general"])
with more:
    sizes = controls.sizes(Trees.sizes)
    datasets = controls.datasets(Trees.datasets)
    seed = controls.seed()

study = Trees(
    truth=TRUTHS.spec(truth),
    prior=prior,
    splits=splits,
    split_at=split_at,
    weighting=weighting,
    sizes=sizes,
    datasets=datasets,
    seed=seed,
)
blocks.show(study, draw, keep_last=True)

lesson.reading(
    "A tree cuts the line at fixed splits, and predicts the share of class 1 in each piece. Its mean prediction is a "
    "staircase, and the gap between that and the dashed truth is its bias. The second panel shows the squared bias as "
    "the data grow.",
    "The ensemble mixes five fixed trees, with weights that depend on the data. The lower figure shows how it moves "
    "its weight to trees with more splits, $S$, as rows arrive.",
)
lesson.try_this(
    Try(
        "Make the truth a step",
        "One split in the right place would do. See in the lower figure which tree gets the weight.",
        truth="step(d=1)",
    ),
    Try(
        "Pre-train on the histogram prior",
        "Pre-training puts the five splits at the edges of the prior's cells, whatever your truth is.",
        prior="histogram",
        splits=5,
    ),
)
lesson.source(
    "Section 6.2: choosing among submodels",
    "A tree's splits are fixed in pre-training, so its bias is fixed too. An ensemble $q$ can do better. It gives "
    r"the tree $q_{\theta_k}$, which has $S_k$ splits, a weight $w_k$ that depends on its BIC on the $n$ rows:",
    lesson.formula(
        r"q = \sum_k w_k\, q_{\theta_k}, \qquad w_k \propto e^{-\mathrm{BIC}_k / 2}, \qquad "
        r"\mathrm{BIC}_k = -2 \log \text{likelihood}_k + S_k \log n."
    ),
    "The weight ends on the member with the least log loss, and among equals on that with the fewest leaves. The "
    "bias then stays at that member's. So fixed parameters can lower the bias for a while, but not for ever.",
)
lesson.note(
    "How the experiment is done",
    "Each tree's splits have the least log loss over 400 draws from the prior, with sizes uniform up to 1,023. The "
    r"paper prints the weights as $e^{-\mathrm{BIC}}$. The default here halves the exponent, as Bayesian model "
    "averaging does, and the control for the ensemble's weights offers both.",
)
