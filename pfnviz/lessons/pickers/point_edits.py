"""The parameters, controls and gestures by which a reader edits rows that have real responses."""

from pfnviz.errors import InputError, real_number, whole_number
from pfnviz.lessons.address import Changes, to_number
from pfnviz.lessons.form import Form
from pfnviz.lessons.lesson import Edit
from pfnviz.lessons.pickers import edit_lists
from pfnviz.studies.grids import GAUSSIAN_LINE
from pfnviz.studies.training.real_rows import Move, Point, PointEdits, checked_move, checked_point
from pfnviz.studies.training.regression import PICTURE_SIZES

_DECIMALS = 2  # of a point that a gesture sets


def edits(form: Form, n: int) -> PointEdits:
    """The parameters add, move and remove, for n drawn rows."""
    form.button("Undo all edits", "undo", lambda: dict.fromkeys(PointEdits._fields))
    return PointEdits(
        add=edit_lists.read(form, "Added rows, as x:y", "add", ["-2:1", "2:0"], _point, repeats=True),
        move=edit_lists.read(form, "Moved rows, as number:x:y", "move", [], _move),
        remove=edit_lists.read(form, "Removed rows", "remove", range(1, n + 1), _row_number),
    )


def after_gesture(edit: Edit) -> Changes:
    """A click adds a row. A row can be dragged anywhere, and a click on it removes it. The query can be dragged too."""
    gesture = edit.gesture
    before: PointEdits = edit.study.edits
    match gesture["type"], gesture.get("setting"):
        case "click", _:
            after = before.adding(_placed(gesture["x"], gesture.get("y")))
        case "press" | "delete", "move":
            after = before.removing(gesture["index"])
        case "move" | "release", "move":
            after = before.moving(gesture["index"], _placed(*gesture["value"]))
        case _:
            return edit.move_handle()
    return edit_lists.as_changes(after)


def _placed(x: object, y: object) -> Point:
    """The point within the range of the curves, rounded to keep the address short."""
    reach = GAUSSIAN_LINE.reach
    within = min(max(real_number("A row's x", x, -1e6, 1e6), -reach), reach)
    x, y = checked_point(within, y)
    return round(x, _DECIMALS) + 0.0, round(y, _DECIMALS) + 0.0  # adding 0 turns -0 into 0


def _row_number(text: str) -> int:
    return whole_number("Each row", to_number(text), 1, PICTURE_SIZES[-1])


def _point(text: str) -> Point:
    if text.count(":") != 1:
        raise InputError(f"Write an added row as x:y, such as 0.5:1.2; not {text!r}.")
    return checked_point(*map(to_number, text.split(":")))


def _move(text: str) -> Move:
    if text.count(":") != 2:
        raise InputError(f"Write a moved row as its number and its new x and y, such as 3:0.5:1.2; not {text!r}.")
    return checked_move(*map(to_number, text.split(":")))
