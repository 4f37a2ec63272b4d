"""What a gesture on a figure does.

While a handle moves, the figures that have handles show a *sketch*: the result for the handle's position, if that is
quick to compute. It is neither stored nor written down. On release the address changes, and the page runs as usual.
The sketch stays until that run has something to draw.

`figure.js` sends these gestures, by their `type`:

    move, release   a handle's `setting`, its `index` and its new `value`
    press, delete   a handle's `setting` and `index`; a press is a tap, a click or the Enter key
    click           the `value` of a target, and the `x` at which it was clicked
    cancel          nothing; the handle went back to where it was
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import streamlit as st

from pfnviz.engine import memory, quick
from pfnviz.engine.run import Run
from pfnviz.engine.sizes import stored_bytes
from pfnviz.engine.store import Store, length
from pfnviz.engine.work import Done, Plan
from pfnviz.errors import InputError
from pfnviz.studies.base import Study, StudyResult
from pfnviz.ui import address, summaries
from pfnviz.ui.explorable.mount import Gesture

Edit = Callable[[Any, Gesture], dict[str, Any]]  # from a result and a gesture to the settings that change

_SKETCH_SECONDS = 0.5  # the most estimated work that is done for one move
_DRAG = "drag"  # in the session's state


def move_handle(result: StudyResult, gesture: Gesture) -> dict[str, Any]:
    """The usual `Edit`: the handle's setting takes the handle's value."""
    if gesture["type"] not in ("move", "release"):
        return {}
    setting = gesture["setting"]
    value = gesture["value"]
    return {setting: tuple(value) if setting == "query" else value[0]}


@dataclass
class _Drag:
    """A handle on its way. `study` has the settings for the handle's position."""

    result: StudyResult
    study: Study
    released: bool = False

    @cached_property
    def sketch(self) -> StudyResult | None:
        """A result whose study is too long to follow may offer `sketch(study, compute)`, which redoes its picture."""
        result = summaries.at_hand(self.result)
        if result is None:
            return None
        if hasattr(result, "sketch"):
            return result.sketch(self.study, _compute_if_quick)
        done = _compute_if_quick(self.study.plan())
        return self.study.summarize(done) if done else None


def _compute_if_quick(plan: Plan) -> Done | None:
    """Return the plan's results, or None if they are large or what the store lacks takes long. Nothing is stored."""
    store = Store.from_environment()
    if stored_bytes(plan, store) > memory.LARGE_BYTES:
        return None
    run = Run(plan, store)
    missing = {label: work for label, work in run.plan.items() if length(run.done[label]) < work.count}
    if sum(work.seconds() for work in missing.values()) > _SKETCH_SECONDS:
        return None
    if any(work.needs for work in missing.values()):
        return None
    try:
        done = quick.compute(missing)
    except InputError:  # the run after the release says what is wrong, if anything is
        return None
    return run.done | done


def under_way(result: StudyResult, *, outdated: bool) -> bool:
    """Tell whether a handle has moved on from `result`. If that result is not `outdated`, it has caught up."""
    drag = st.session_state.get(_DRAG)
    if drag is None or type(drag.study) is not type(result.study):
        return False
    if drag.released and not outdated:
        del st.session_state[_DRAG]
    return _DRAG in st.session_state


def just_released() -> bool:
    """Tell whether a handle was let go, and its study has not been drawn yet."""
    return _DRAG in st.session_state and st.session_state[_DRAG].released


def sketch() -> StudyResult | None:
    """Return the sketch for the drag that is under way, or None if the figures must wait for the release."""
    return st.session_state[_DRAG].sketch


def forget() -> None:
    """End the drag, if its handle is still held."""
    if not just_released():
        st.session_state.pop(_DRAG, None)


@dataclass
class Listener:
    """Acts on the gestures of one figure, and tells whether the whole page must run."""

    result: StudyResult
    edit: Edit
    on_click: Callable[[str], None] | None

    def __call__(self, gesture: Gesture) -> bool:
        drag = st.session_state.pop(_DRAG, None)
        if gesture["type"] == "cancel":
            return False
        if gesture["type"] == "click" and self.on_click:
            self.on_click(str(gesture["value"]))
            return True
        try:
            changes = self.edit(self.result, gesture)
            study = self.result.study.with_settings(**changes)
        except InputError as error:
            address.refuse(str(error))
            return True
        if not changes:
            return False
        if drag is None or drag.study != study:
            drag = _Drag(self.result, study)
        drag.released = gesture["type"] != "move"
        st.session_state[_DRAG] = drag
        if drag.released:
            write(changes)
        return drag.released


def write(settings: dict[str, Any]) -> None:
    """Write a study's settings to the address. Each has a parameter of its name, but the query has x1 and x2."""
    parameters = dict(settings)
    for feature, value in enumerate(parameters.pop("query", ()), start=1):
        parameters[f"x{feature}"] = value
    address.update({name: as_text(value) or None for name, value in parameters.items()})


def as_text(value: Any, separator: str = ",") -> str:
    """Write a number, a tuple of numbers as 1,2, or a tuple of pairs as 1:2,3:4."""
    if isinstance(value, tuple):
        return separator.join(as_text(part, ":") for part in value)
    return f"{value:.12g}"
