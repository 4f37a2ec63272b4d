"""The parameters, controls and gestures by which a reader edits the rows of one data set."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from pfnviz.errors import InputError, real_number, whole_number
from pfnviz.lessons.address import Address, Changes, to_number
from pfnviz.lessons.form import Form
from pfnviz.lessons.lesson import Edit
from pfnviz.lessons.pickers import edit_lists
from pfnviz.studies.bayes.posterior import SIZES
from pfnviz.studies.bayes.row_edits import FARTHEST_X, Edits, Move, Row

_FEWEST_DECIMALS = 2  # of the x of a row that a click adds


def edits(form: Form, n: int) -> Edits:
    """The parameters add, flip, remove and move, for n drawn rows. The parameter click says what a click does."""
    form.choice("A click on a row", "click", "flip", {"flip": "flips its label", "remove": "removes it"})
    form.button("Undo all edits", "undo", lambda: dict.fromkeys(Edits._fields))
    add = edit_lists.read(
        form, "Added rows, as x:y", "add", ["-2:1", "2:0"], _added_row, repeats=True, change=_replace_added
    )
    numbers = [*range(1, n + 1), *range(-1, -len(add) - 1, -1)]
    return Edits(
        add=add,
        flip=edit_lists.read(form, "Flipped rows", "flip", numbers, _row_number),
        remove=edit_lists.read(form, "Removed rows", "remove", numbers, _row_number),
        move=edit_lists.read(form, "Moved rows, as number:x", "move", [], _move),
    )


def after_gesture(edit: Edit) -> Changes:
    """A click on a rail adds a row. A row can be dragged, and a click flips it, removes it or brings it back."""
    gesture = edit.gesture
    before = edit.study.edits
    row = gesture.get("index", 0)
    match gesture["type"]:
        case "click":
            x = _rounded(gesture["x"], splits=getattr(edit.study.prior, "splits", ()))
            after = before.adding(x, int(gesture["value"]))
        case "press" if edit.values["click"] == "flip" and row not in before.remove:
            after = before.flipping(row)
        case "press" | "delete":
            after = before.removing(row)
        case "move" | "release" if gesture["setting"] == "move":
            after = before.moving(row, gesture["value"][0])
        case _:
            return edit.move_handle()
    return edit_lists.as_changes(after)


def _rounded(x: float, splits: Sequence[float]) -> float:
    """Round x to keep the address short, but never across one of the `splits` between a histogram's cells."""
    x = real_number("An added x", x, -FARTHEST_X, FARTHEST_X)
    cell = np.searchsorted(splits, x)
    candidates = (round(x, decimals) + 0.0 for decimals in count(_FEWEST_DECIMALS))  # adding 0 turns -0 into 0
    return next(candidate for candidate in candidates if np.searchsorted(splits, candidate) == cell)


def _replace_added(address: Address, texts: list[str]) -> Changes:
    """The added rows that stay are numbered anew, and their other edits go with them."""
    before = edits(Form(address), n=0)
    return before.with_added([_added_row(text) for text in texts])._asdict()


def _row_number(text: str) -> int:
    lowest = -edit_lists.MOST_EDITS  # added rows count down from -1
    return whole_number("Each row", to_number(text), lowest, SIZES[-1])


def _added_row(text: str) -> Row:
    x, _, label = text.partition(":")
    if label not in ("0", "1"):
        raise InputError(f"Write an added row as x:y, such as 0.5:1; not {text!r}.")
    return real_number("An added x", to_number(x), -FARTHEST_X, FARTHEST_X), int(label)


def _move(text: str) -> Move:
    row, colon, x = text.partition(":")
    if not colon:
        raise InputError(f"Write a moved row as its number and its new x, such as 3:0.5; not {text!r}.")
    return _row_number(row), real_number("A moved row's x", to_number(x), -FARTHEST_X, FARTHEST_X)
