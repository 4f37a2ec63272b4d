"""Section 2.2: the PPD on one data set, which the visitor edits."""

from typing import Any

import streamlit as st

from pfnviz.errors import InputError, real_number, whole_number
from pfnviz.figures.bayes.posterior import SIZES
from pfnviz.specs import split
from pfnviz.studies.bayes.posterior import PosteriorPredictive, PosteriorPredictiveResult
from pfnviz.studies.bayes.row_edits import FARTHEST_X, Edits, Move, Row
from pfnviz.truths import TRUTHS
from pfnviz.ui import address, blocks, controls, lesson, pickers
from pfnviz.ui.explorable import Gesture, dragging
from pfnviz.ui.lesson import Try

MOST_EDITS = 200  # of each kind
MOST_ROWS = SIZES[-1]
CLICK_DECIMALS = 1  # of the x of a row that a click adds


def parse_number(text: str) -> int:
    return whole_number("Each row", controls.to_number(text), -MOST_EDITS, MOST_ROWS)  # added rows count down from -1


def parse_added_row(text: str) -> Row:
    x, _, label = text.partition(":")
    if label not in ("0", "1"):
        raise InputError(f"Write an added row as x:y, such as 0.5:1; not {text!r}.")
    return real_number("An added x", controls.to_number(x), -FARTHEST_X, FARTHEST_X), int(label)


def parse_move(text: str) -> Move:
    row, colon, x = text.partition(":")
    if not colon:
        raise InputError(f"Write a moved row as its number and its new x, such as 3:0.5; not {text!r}.")
    return parse_number(row), real_number("A moved row's x", controls.to_number(x), -FARTHEST_X, FARTHEST_X)


PARSERS = {"add": parse_added_row, "flip": parse_number, "remove": parse_number, "move": parse_move}


def current_edits() -> Edits:
    """Return the edits that the address holds now. A list that the page has refused counts as empty."""
    lists: dict[str, Any] = {}
    for name, parse in PARSERS.items():
        try:
            lists[name] = tuple(parse(part) for part in split(address.text(name) or ""))
        except InputError:
            lists[name] = ()
    return Edits(**lists)


def edit(result: PosteriorPredictiveResult, gesture: Gesture) -> dict[str, Any]:
    """A click on a rail adds a row. A row can be dragged, and a click flips it, removes it or brings it back."""
    edits = current_edits()
    row = gesture.get("index", 0)
    match gesture["type"]:
        case "click":
            edits = edits.adding(round(gesture["x"], CLICK_DECIMALS) + 0.0, int(gesture["value"]))  # never -0
        case "press" if mode == "flip" and row not in edits.remove:
            edits = edits.flipping(row)
        case "press" | "delete":
            edits = edits.removing(row)
        case "move" | "release" if gesture["setting"] == "move":
            edits = edits.moving(row, gesture["value"][0])
        case _:
            return dragging.move_handle(result, gesture)
    if max(map(len, edits)) > MOST_EDITS:
        raise InputError(f"That edit was not made, as the page takes at most {MOST_EDITS} edits of each kind.")
    return edits._asdict()


def change_added_rows(texts: list[str]) -> None:
    edits = current_edits().with_added([parse_added_row(text) for text in texts])
    dragging.write(edits._asdict())


def edit_list(label: str, name: str, options: list[object], **extras: Any) -> list[Any]:
    """A field that lists the edits of one kind."""
    parse = PARSERS[name]

    def standard_form(text: str) -> str:
        return dragging.as_text((parse(text),))

    texts = controls.several(label, name, [], map(str, options), standard_form, fewest=0, most=MOST_EDITS, **extras)
    return [parse(text) for text in texts]


def draw(result: PosteriorPredictiveResult) -> None:
    heading = f"**Drag a row,** or click it to {mode} it. Click beside the rows to add one"
    blocks.chart(result, "predictive", heading, edit=edit)


main, more = blocks.begin()
with main:
    n = controls.stepped("Rows that have arrived, n", "n", PosteriorPredictive.n, sorted({*range(21), *SIZES}))
    prior = pickers.prior(PosteriorPredictive.prior, ["gp", "histogram", "logistic"])
    mode = controls.choice("A click on a row", "click", "flip", {"flip": "flips its label", "remove": "removes it"})
    truth = pickers.truth(PosteriorPredictive.truth, more, max_d=1)
    st.button("Undo all edits", on_click=lambda: address.clear(*PARSERS))
with more:
    add = edit_list("Added rows, as x:y", "add", ["-2:1", "2:0"], repeats=True, on_change=change_added_rows)
    numbers = [*range(1, n + 1), *range(-1, -len(add) - 1, -1)]
    flip = edit_list("Flipped rows", "flip", [*numbers])
    remove = edit_list("Removed rows", "remove", [*numbers])
    move = edit_list("Moved rows, as number:x", "move", [])
    seed = controls.seed()

study = PosteriorPredictive(
    prior=prior, truth=TRUTHS.spec(truth), n=n, add=add, flip=flip, remove=remove, move=move, seed=seed
)
if study.idle_edits:
    address.warn(study.idle_edits)
blocks.show(study, draw, keep_last=True)

lesson.reading(
    "The thick line is the Bayesian prediction, or PPD, of the probability of class 1. The thin lines are truths "
    "that the posterior still finds plausible, and the PPD is the average of all such lines. The rows lie along the "
    "top if their label is 1, and along the bottom if it is 0.",
    "Press play to let the rows arrive, and watch the thin lines close in on the dashed truth.",
)
lesson.try_this(
    Try("Take all the rows away", "The thin lines are now draws from the prior, and their average is flat.", n=0),
    Try(
        "Use a histogram as the prior",
        "Flip a row. The prediction moves in that row's cell, and nowhere else.",
        prior="histogram",
    ),
    Try(
        "Give the logistic prior a truth with a bump",
        "The thin lines agree with each other and still miss the truth, as this prior allows no bumps.",
        prior="logistic",
        truth="rings(d=1)",
        n=500,
    ),
)
lesson.source(
    "Section 2.2: the posterior predictive distribution",
    r"The PPD $\pi$ is the average of all truths $p$ that the prior $\Pi$ allows. Each is weighted by how well it "
    r"explains the $n$ rows $\mathcal D_n$. For the label $y$ at the query $x$,",
    lesson.formula(r"\pi(y \mid x, \mathcal D_n) = \int p(y \mid x)\, d\Pi(p \mid \mathcal D_n). \tag{1}"),
    "This is the prediction that a PFN is trained to imitate.",
)
lesson.note(
    "How the PPD is computed",
    "The histogram's PPD is exact, and the logistic one comes from numerical integration. The Gaussian process uses "
    "expectation propagation, an approximation that erred by at most 0.004 on up to 32 rows. Beyond that its error "
    "has not been measured.",
)
