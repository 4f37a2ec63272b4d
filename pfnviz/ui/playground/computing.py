"""The work of a board. The page waits for quick tasks, slow ones run in the background, and none is stored.

All of it is done by workers. An estimate only decides what is tried in a quick worker, which stops it after a second.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from uuid import uuid4

import streamlit as st

from pfnviz.arrays import Arrays
from pfnviz.engine import pool, quick
from pfnviz.engine.jobs import Jobs
from pfnviz.engine.keys import temporary_key
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.engine.work import Plan, Work
from pfnviz.engine.workers import OutOfTime
from pfnviz.errors import InputError
from pfnviz.lessons.boards.base import Progress
from pfnviz.predictors.base import Predictor, Wrapper
from pfnviz.predictors.plugins import Plugin
from pfnviz.studies.playground.tasks import LabelFlips
from pfnviz.ui import visitor

_DRAGGING_SECONDS = 0.1  # of estimated work; a task that needs more waits for the end of the drag
_AT_ONCE_SECONDS = 0.25  # a task that needs more runs in the background
_SHARE_FOR_EFFECTS = 0.1  # of either time; the maps matter more, and must not wait for the lines
_PATIENCE_SECONDS = 0.05  # for each background task, before the board is drawn without it
_KEPT_TASKS = 256  # in memory, for all visitors together
_CROWD = 2  # drags for each quick worker
_drags: set[object] = set()  # one for each drag that is being computed, or waits for its turn


@dataclass
class _Painter:
    """What one browser tab has found out and started."""

    name: str = field(default_factory=lambda: uuid4().hex)
    slots: int = 0  # the most tasks that a plan has had
    slow: list[Predictor] = field(default_factory=list)  # those that took too long on this board, whatever the estimate

    def leave(self, first_slot: int = 0) -> None:
        """Stop watching the jobs from that slot on."""
        for slot in range(first_slot, self.slots):
            jobs().release((self.name, slot))

    def is_quick(self, work: Work, seconds: float) -> bool:
        predictor = _predictor(work)
        if isinstance(work.task, LabelFlips):
            seconds *= _SHARE_FOR_EFFECTS
        return work.seconds() < seconds and predictor not in self.slow and not _holds_plugin(predictor)


def while_dragging(plan: Plan) -> Progress:
    """Compute the tasks that can keep up with a drag, and leave the others out."""
    visitor.attend()
    painter = _painter()
    quick_plan = {label: work for label, work in plan.items() if painter.is_quick(work, _DRAGGING_SECONDS)}
    drag = object()
    _drags.add(drag)
    try:
        return Progress(done=quick.compute(quick_plan))
    except pool.Busy:
        return Progress()
    except InputError:  # the run after the drag tells which task is too slow, or what is wrong with it
        painter.slow += map(_predictor, quick_plan.values())
        return Progress()
    finally:
        _drags.discard(drag)


def is_crowded() -> bool:
    """Tell whether a drag that came now would have to wait for others."""
    return len(_drags) >= _CROWD * len(pool.quick.workers)


def at_rest(plan: Plan) -> Progress:
    """Compute the quick tasks, and start the slow ones or look how far they are."""
    progress = Progress()
    painter = _painter()
    visitor.when_the_tab_closes(painter.name, painter.leave)
    painter.slots = max(painter.slots, len(plan))
    painter.slow = []
    with suppress(pool.Busy):  # the rest then runs in the background
        for label, work in plan.items():
            if painter.is_quick(work, _AT_ONCE_SECONDS):
                _compute_at_once(progress, label, work, painter)
    for slot, (label, work) in enumerate(plan.items()):
        if label in progress.done or label in progress.failed:
            jobs().release((painter.name, slot))
        else:
            _watch(progress, label, work, watcher=(painter.name, slot))
    painter.leave(first_slot=len(plan))
    if progress.failed and not progress.running:
        painter.leave()  # so that the next run tries again
    return progress


def _painter() -> _Painter:
    return st.session_state.setdefault("playground/painter", _Painter())


def _predictor(work: Work) -> Predictor:
    return vars(work.task)["predictor"]


def _holds_plugin(predictor: Predictor) -> bool:
    """Tell whether an operator's code would run. Its time is only a guess, so it never holds up the page."""
    return _holds_plugin(predictor.base) if isinstance(predictor, Wrapper) else isinstance(predictor, Plugin)


def _compute_at_once(progress: Progress, label: object, work: Work, painter: _Painter) -> None:
    try:
        arrays = _arrays(temporary_key(work.task), work)
    except pool.Busy:
        raise
    except InputError as error:
        progress.failed[label] = str(error)
        return
    if arrays is None:
        painter.slow.append(_predictor(work))
    else:
        progress.done[label] = arrays


@st.cache_resource(max_entries=_KEPT_TASKS, show_spinner=False)
def _arrays(key: str, _work: Work) -> Arrays | None:
    """Return the work's arrays, or None if it took too long.

    Streamlit remembers either under `key`, and ignores a name with an underscore.
    """
    stored = Run({key: _work}, Store.from_environment())
    if stored.finished:
        return stored.done[key]
    try:
        return quick.compute({key: _work})[key]
    except OutOfTime:
        return None


@st.cache_resource(show_spinner=False)
def jobs() -> Jobs:
    """Return the playground's own background jobs, which all visitors share.

    They store nothing, as painted points seldom come twice and would push out results that do.
    """
    store = replace(Store.from_environment(), read_only=True)
    return Jobs(store, limit=visitor.LIMIT_SECONDS, step_limit=visitor.STEP_LIMIT_SECONDS)


def _watch(progress: Progress, label: object, work: Work, watcher: tuple[str, int]) -> None:
    try:
        job = jobs().watch(watcher, {"work": work})
    except InputError as error:
        progress.failed[label] = str(error)
        return
    job.ended.wait(_PATIENCE_SECONDS)
    if job.error:
        progress.failed[label] = f"The computation stopped: {job.error}"
    elif job.run.finished:
        progress.done[label] = job.run.done["work"]
    else:
        progress.running[label] = job.run.progress
