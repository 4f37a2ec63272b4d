"""What a gesture on a figure does. The experiment's `edit` says how it changes the address.

While a handle moves, that address is only tried out. The figures that have handles then show a *sketch*: the result
for the handle's position, if that is quick to compute. It is neither stored nor written down. On release the address
changes, and the page runs as usual. The sketch stays until that run has something to draw.
"""

from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from pfnviz.engine import memory, quick
from pfnviz.engine.run import Run
from pfnviz.engine.sizes import stored_bytes
from pfnviz.engine.store import Store, length
from pfnviz.engine.work import Done, Plan
from pfnviz.errors import InputError
from pfnviz.lessons.address import Address, Changes
from pfnviz.lessons.editing import settings_after
from pfnviz.lessons.lesson import Edit
from pfnviz.lessons.outcome import Setup
from pfnviz.lessons.parts import Figure
from pfnviz.studies.base import StudyResult
from pfnviz.ui import session
from pfnviz.ui.explorable import Gesture
from pfnviz.ui.summaries import Summary

_SKETCH_SECONDS = 0.5  # the most estimated work that is done for one move
_DRAG = "drag"  # in the session's state


@dataclass
class _Drag:
    """A handle on its way. `drawn` is what it started from, and `setup` has the settings for its position."""

    drawn: Summary
    setup: Setup
    released: bool = False

    @cached_property
    def sketch(self) -> StudyResult | None:
        """A result whose study is too long to follow may offer `sketch(study, compute)`, which redoes its picture."""
        result = self.drawn.result
        study = self.setup.study
        if result is None:
            return None
        if hasattr(result, "sketch"):
            return result.sketch(study, _compute_if_quick)
        done = _compute_if_quick(study.plan())
        return study.summarize(done) if done else None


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


def hear(drawn: Summary, gesture: Gesture) -> None:
    """Act on a gesture on one of the figures that are `drawn`. A gesture of the type "cancel" ends a drag."""
    drag = st.session_state.pop(_DRAG, None)
    if gesture["type"] == "cancel":
        return
    number = drawn.setup.number
    try:
        latest = _setup_at(session.address(), number)
        changes = latest.experiment.edit(Edit(gesture, latest.study, latest.values, lambda: drawn.result))
        if not changes:
            return
        setup = _setup_at(session.address(), number, changes)
    except InputError as error:
        session.refuse(str(error))
        return
    if drag is None or drag.setup.key != setup.key:
        drag = _Drag(drawn, setup)
    drag.released = gesture["type"] != "move"
    if not drag.released or session.change(changes):
        st.session_state[_DRAG] = drag


def _setup_at(address: Address, number: int, changes: Changes | None = None) -> Setup:
    """Return the experiment's setup after these `changes`, or raise an `InputError` if the page refuses them."""
    settings = settings_after(address, changes or {})
    if number not in settings.setups:
        raise settings.failures.get(number, InputError("That figure is no longer on the page."))
    return settings.setups[number]


def under_way(setup: Setup, *, outdated: bool) -> bool:
    """Tell whether a handle has moved on from what is drawn for `setup`. If not `outdated`, that has caught up."""
    drag = st.session_state.get(_DRAG)
    if drag is None or drag.setup.number != setup.number:
        return False
    if drag.released and not outdated:
        del st.session_state[_DRAG]
    return _DRAG in st.session_state


def just_released() -> bool:
    """Tell whether a handle was let go, and its study has not been drawn yet."""
    return _DRAG in st.session_state and st.session_state[_DRAG].released


def sketch(figure: Figure) -> Figure | None:
    """Return the figure for the drag that is under way, or None if it must wait for the release."""
    drag = st.session_state[_DRAG]
    return drag.setup.draw(drag.sketch, figure.shown) if drag.sketch else None


def forget(*, has_arrived: bool) -> None:
    """End the drag as the whole page runs, unless that run is the one that its release has caused."""
    if has_arrived or not just_released():
        st.session_state.pop(_DRAG, None)
