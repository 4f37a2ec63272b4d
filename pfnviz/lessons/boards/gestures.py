"""What the board's gestures do. Each is a dictionary with a `kind`, and comes from a browser.

drag        `points` or `query`, or both, while they move. The address stays as it is.
edit        the same, once they rest
experiment  a press on the button for `name`
sample      a new sample from `truth`
predictors  a new choice of `specs`
attention   a new choice of `layer` and `head`
undo        a step back
refresh     a look at the slow predictors' progress
"""

from typing import Any

import streamlit as st

from pfnviz.errors import InputError, one_of
from pfnviz.studies.playground.playground import EXPERIMENTS, Playground
from pfnviz.studies.playground.points import encode, from_rows
from pfnviz.ui import address, controls
from pfnviz.ui.explorable import Gesture
from pfnviz.ui.playground import settings

_DRAG = "playground/drag"


def hear(gesture: Gesture) -> bool:
    """Act on a gesture, and tell whether the whole page must run again. A drag redraws the board alone."""
    st.session_state.pop(_DRAG, None)
    try:
        if gesture.get("kind") == "drag":
            st.session_state[_DRAG] = _moved(gesture)
            return False
        if gesture.get("kind") == "undo":
            settings.undo()
        else:
            settings.change(_changes(gesture))
    except InputError as error:
        address.refuse(str(error))
    return True


def take_drag() -> dict[str, Any] | None:
    """Return the study's settings that a drag has changed, if a drag caused this run."""
    return st.session_state.pop(_DRAG, None)


def _moved(gesture: Gesture) -> dict[str, Any]:
    """Return the study's settings for the gesture's points and query.

    The points are those that the visitor sees. They already hold the draw and any flipped labels, so only the
    experiment that gives every row twice goes on.
    """
    moved: dict[str, Any] = {}
    if "points" in gesture:
        experiment = "twice" if address.text("experiment") == "twice" else "none"
        moved |= {"points": encode(from_rows(gesture["points"])), "draw": 0, "experiment": experiment}
    if "query" in gesture:
        moved["query"] = settings.parse_query(controls.as_text(gesture["query"]))
    return moved


def _changes(gesture: Gesture) -> dict[str, object]:
    """Return the parameters that the gesture sets. Those at their defaults are None, to keep the link short."""
    match gesture:
        case {"kind": "edit"}:
            changes = _moved(gesture)
        case {"kind": "experiment", "name": name}:
            changes = _experiment(one_of("The experiment", name, EXPERIMENTS))
        case {"kind": "sample", "truth": str(truth)}:
            changes = _sample(settings.parse_truth(truth))
        case {"kind": "predictors", "specs": list(specs)}:
            changes = {"predictors": settings.parse_predictors(controls.as_text(specs))}
        case {"kind": "attention", "layer": int() | None as layer, "head": int() | None as head}:
            changes = {"layer": layer, "head": head}
        case _:
            changes = {}
    return {name: None if value == getattr(Playground, name, None) else value for name, value in changes.items()}


def _sample(truth: str) -> dict[str, Any]:
    """After a board that began empty, the sample has the default size."""
    size = {"n": None} if address.text("n") == "0" else {}
    return settings.OF_A_NEW_SAMPLE | size | {"truth": truth}


def _experiment(name: str) -> dict[str, Any]:
    """Every press on "fresh" takes the next draw. A second press on another button ends its experiment."""
    if name == "fresh":
        draw = controls.to_number(address.text("draw") or "0")
        has_next = isinstance(draw, int) and 0 <= draw < settings.MOST_DRAWS
        return {"experiment": name, "draw": draw + 1 if has_next else 1}
    return {"experiment": "none" if address.text("experiment") == name else name}
