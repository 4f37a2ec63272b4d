"""A study on a page: drawn at once if stored, and otherwise redrawn while a background job fills it in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from pfnviz.engine import cancel, memory, pool
from pfnviz.engine.job import Job
from pfnviz.engine.jobs import Jobs, TooMuchWork
from pfnviz.engine.parcels import Parcel
from pfnviz.engine.run import Run
from pfnviz.engine.sizes import stored_counts
from pfnviz.engine.store import Store
from pfnviz.engine.work import Plan
from pfnviz.engine.workers import WorkerDied
from pfnviz.errors import InputError
from pfnviz.lessons import snippets
from pfnviz.lessons.text import literal
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.tabpfn import MEASURED_SPEEDS
from pfnviz.studies.base import MIN_DATASETS, Study, StudyResult
from pfnviz.studies.settings import Repeated
from pfnviz.tables.problem import Problem
from pfnviz.tables.reading import Table
from pfnviz.ui import address, belongings, controls, explorable, fitting, summaries

LIMIT_SECONDS = 3600  # of estimated work on one core, for one study
STEP_LIMIT_SECONDS = 60  # for one data set of it
_LIMITS = fitting.Cost(LIMIT_SECONDS, STEP_LIMIT_SECONDS)
_COMFORTABLE = fitting.Cost(whole=600, step=20)  # what lowered defaults aim at, if they can get there
_PATIENCE_SECONDS = 0.25  # work that ends this soon is drawn without a progress bar
_REDRAW_SECONDS = 1.0
_BUSY_REDRAW_SECONDS = 2.0  # while more than _BUSY_QUEUE jobs wait
_BUSY_QUEUE = 8
_DATASET_STEPS = (10, 20, 50, 100, 250)  # what `affordable` falls back to
_MINUTES_FROM_SECONDS = 90  # a longer wait is told in minutes


class _Place(NamedTuple):
    """Where a study is shown. The studies on a page are numbered from 0, and a number is a slot."""

    page: str
    slot: int


@dataclass(frozen=True)
class _HeldJob:
    """A job that one visitor keeps, on other pages too, until its place shows another study."""

    study: Study
    job: Job


@dataclass(frozen=True, eq=False)
class _KeptStudy:
    """A study, with the arguments that it was built from."""

    settings: dict[str, Any]
    study: Study


@dataclass
class _Visitor:
    """What one browser tab is looking at."""

    name: str = field(default_factory=lambda: uuid4().hex)
    slots: int = 0  # how many studies the page has shown in this run
    most_slots: int = 0  # the most that any run has shown
    status: str = ""
    failures: int = 0  # how many errors this run has shown in place of a part of the page
    shown: list[tuple[Study, Run]] = field(default_factory=list)  # by this run of the page
    views: dict[_Place, "_View"] = field(default_factory=dict)  # of this run of the page
    stoppable: dict[_Place, _HeldJob] = field(default_factory=dict)  # those with a Stop button on this page
    stopped: dict[_Place, _HeldJob] = field(default_factory=dict)
    unstored: dict[_Place, _HeldJob] = field(default_factory=dict)  # what the store cannot give back
    last_results: dict[_Place, StudyResult] = field(default_factory=dict)  # only where `show` is to keep them
    kept: dict[object, _KeptStudy] = field(default_factory=dict)  # by what builds it
    shrinking: bool = False  # this run of the page has lowered its defaults
    shrunk: bool = False  # the run before it did

    def take_place(self, study: Study) -> _Place:
        """Return the next place, and forget the jobs that were held there for another study."""
        place = _Place(address.page(), self.slots)
        self.slots += 1
        self.most_slots = max(self.most_slots, self.slots)
        for held in (self.stoppable, self.stopped, self.unstored):
            if place in held and held[place].study != study:
                del held[place]
        return place

    def watcher(self, slot: int) -> tuple[str, int]:
        """Return the name under which the visitor watches the job in that slot."""
        return (self.name, slot)

    def job_at(self, place: _Place, study: Study, plan: Plan) -> Job:
        """Return the job that is held at `place`, or else watch one. Watching again renews the lease."""
        if place in self.stopped:
            jobs().release(self.watcher(place.slot))
            return self.stopped[place].job
        earlier = self.unstored[place].job if place in self.unstored else None
        if earlier and earlier.run.finished and earlier.ended.is_set():
            jobs().release(self.watcher(place.slot))
            return earlier
        after = earlier.run if earlier else None
        drawable = partial(summaries.drawable, study)
        watch = partial(jobs().watch, self.watcher(place.slot), plan, after=after, drawable=drawable)
        try:
            job = watch()
        except memory.OutOfMemory:  # perhaps the figures of the visitor's last result are in the way
            explorable.forget_views()
            self.last_results.pop(place, None)
            job = watch()
        if not job.run.storable:
            self.unstored[place] = _HeldJob(study, job)
        return job

    def stop(self, place: _Place) -> None:
        """Stop watching the job at `place`, and hold on to what it has done."""
        if place in self.stoppable:
            jobs().release(self.watcher(place.slot))
            self.stopped[place] = self.stoppable.pop(place)

    def resume(self, place: _Place) -> None:
        self.stopped.pop(place, None)

    def leave(self, first_slot: int = 0) -> None:
        """Stop watching the jobs from that slot on."""
        for slot in range(first_slot, self.most_slots):
            jobs().release(self.watcher(slot))

    def let_go(self) -> None:
        """Forget every study, job and result."""
        for held in (self.shown, self.views, self.stoppable, self.stopped, self.unstored, self.last_results, self.kept):
            held.clear()


@st.cache_resource(show_spinner=False)
def jobs() -> Jobs:
    """Return the server's background jobs, which all visitors share."""
    return Jobs(Store.from_environment(), limit=LIMIT_SECONDS, step_limit=STEP_LIMIT_SECONDS)


def _visitor() -> _Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = _Visitor()
    return st.session_state["visitor"]


@st.cache_resource(scope="session", on_release=lambda leave: leave(), show_spinner=False)
def when_the_tab_closes(name: str, _leave: Callable[[], None]) -> Callable[[], None]:
    """Have Streamlit call `_leave` when the visitor's connection ends. Only the first with that `name` counts."""
    return _leave


def attend() -> None:
    """Tie what this run of the page waits for to its visitor, so that it is stopped once they have moved on."""
    cancel.WHILE_WAITING.set(_keep_watching)


def _keep_watching() -> None:
    visitor = _visitor()  # Streamlit ends a run that is no longer wanted as soon as it reads the session's state
    for slot in range(visitor.most_slots):
        jobs().keep(visitor.watcher(slot))


def affordable(study: Repeated) -> int:
    """Return how many data sets to show by default: as many as the limit allows, or more if they are stored."""
    plan = study.plan()
    seconds_each = sum(work.task.seconds(1) for work in plan.values())
    candidates = [*(step for step in _DATASET_STEPS if step < study.datasets), study.datasets]
    within_limit = [datasets for datasets in candidates if datasets * seconds_each < LIMIT_SECONDS]
    stored = min(stored_counts(plan, Store.from_environment()).values())
    return max(MIN_DATASETS, stored, *within_limit)


def kept(build: Callable[..., Study], **settings: Any) -> Any:
    """Return `build(**settings)`. It is the very same study as in the last run, if the settings are unchanged.

    If they hold a table, a worker builds the study.
    """
    studies = _visitor().kept
    if build in studies and studies[build].settings == settings:
        return studies[build].study
    studies.pop(build, None)  # which makes room
    if any(isinstance(value, Table | Problem) for value in settings.values()):
        with st.spinner("Preparing the table"):
            study = pool.shared.ask(partial(build, **settings), size=Parcel.of(settings).size)
        made = _KeptStudy(settings, study)
        memory.hold(made, Parcel.of(study).size)
    else:
        made = _KeptStudy(settings, build(**settings))
    studies[build] = made
    return made.study


def status() -> str:
    """Describe the result that is being drawn: "stored", "computed live", "partial" or "outdated"."""
    return _visitor().status


def shown() -> list[tuple[Study, Run]]:
    """Return the studies that this run of the page has shown, each with its run."""
    return _visitor().shown


@contextmanager
def watching() -> Iterator[None]:
    """Surround a page's run. Afterwards the visitor watches only the jobs that this run showed."""
    visitor = _visitor()
    attend()
    when_the_tab_closes(visitor.name, visitor.leave)
    tab = belongings.of_this_tab()
    tab.open()
    tab.add("studies", visitor.let_go)
    when_the_tab_closes(f"{visitor.name}/belongings", tab.close)
    visitor.slots = 0
    visitor.failures = 0
    visitor.shown = []
    visitor.views = {}
    visitor.stoppable = {place: held for place, held in visitor.stoppable.items() if place.page == address.page()}
    visitor.shrunk = visitor.shrinking
    visitor.shrinking = False
    try:
        yield
    finally:
        visitor.leave(first_slot=visitor.slots)


def show_error(error: InputError) -> None:
    """Show the error that has ended a part of the page, with a button if another try may succeed."""
    visitor = _visitor()
    visitor.failures += 1
    st.error(literal(str(error)))
    if isinstance(error, WorkerDied):
        _offer_another_try(f"part {visitor.failures}")


def _offer_another_try(key: object) -> None:
    if st.button("Try again", key=f"Try again/{key}"):
        st.rerun()


def attributions(plan: Plan) -> set[str]:
    """Return what the licences of the plan's predictors ask to be shown."""
    lines = set()
    for work in plan.values():
        task: Any = work.task
        while hasattr(task, "task"):  # one task may wrap another
            task = task.task
        for part in vars(task).values():
            if isinstance(part, Predictor) and part.attribution:
                lines.add(part.attribution)
    return lines


def show(study: Study, draw: Callable[[Any], None], *, height: int = 380, keep_last: bool = False) -> None:
    """Call `draw` with the study's result, again and again until it is complete.

    `height` is the room to hold while there is nothing to draw yet. With `keep_last`, the last study's result is
    drawn there instead, marked as outdated. Then `draw` must take all that it says from the result.
    """
    visitor = _visitor()
    place = visitor.take_place(study)
    plan = study.plan()
    try:
        job = visitor.job_at(place, study, plan)
    except TooMuchWork as error:
        _shrink_defaults(study, visitor)
        _refuse(study, error)
        return

    visitor.shown.append((study, job.run))
    stopped = place in visitor.stopped
    running = not stopped and not job.ended.wait(_PATIENCE_SECONDS)
    view = _View(visitor, place, study, plan, job, draw, height, keep_last, stopped=stopped, running=running)
    visitor.views[place] = view

    # Streamlit keeps this function during the next run too. It must not hold the job, whose memory that run may need.
    @st.fragment(run_every=_redraw_seconds(job) if running else None)
    def redraw() -> None:
        attend()
        if place in visitor.views:
            visitor.views[place].show()

    redraw()


def _redraw_seconds(job: Job) -> float:
    _, waiting = job.queue or (0, 0)
    return _BUSY_REDRAW_SECONDS if waiting > _BUSY_QUEUE else _REDRAW_SECONDS


@dataclass(frozen=True)
class _View:
    """One study on the page. While its job runs, this part of the page is redrawn without the rest.

    `stopped` and `running` hold as of the last run of the whole page. When either changes, the page runs again.
    """

    visitor: _Visitor
    place: _Place
    study: Study
    plan: Plan
    job: Job
    draw: Callable[[Any], None]
    height: int
    keep_last: bool
    stopped: bool
    running: bool

    def show(self) -> None:
        if self.stopped != (self.place in self.visitor.stopped):
            st.rerun()
        job = self.job
        if self.running:
            if not jobs().renew(self.visitor.watcher(self.place.slot), job):
                job = self.visitor.job_at(self.place, self.study, self.plan)
            if job.ended.is_set():
                st.rerun()
            self.visitor.stoppable[self.place] = _HeldJob(self.study, job)
        if job.error:
            self._show_failure(job)
            return
        self.visitor.status = _status_of(job.run)
        progress_place = st.empty()  # it is always there, so that the figures below are not mounted anew
        if self.stopped or self.running:
            with progress_place:
                self._show_progress(job)
        try:
            self._show_result(job)
        except WorkerDied as error:
            st.error(literal(str(error)))
            _offer_another_try(self.place.slot)
        except InputError as error:  # going on is pointless, or the result is too much for a worker
            st.error(literal(str(error)))
            if self.running:
                self.visitor.stop(self.place)

    def _show_failure(self, job: Job) -> None:
        """The visitor lets go of the failed job, so the next run of the page goes on from what is stored."""
        jobs().release(self.visitor.watcher(self.place.slot))
        st.error(literal(f"The computation stopped: {job.error}"))
        _offer_another_try(self.place.slot)

    def _show_progress(self, job: Job) -> None:
        """Streamlit keeps a button's callback until the tab is closed, so the callbacks here must hold no job."""
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.run.progress, _progress_text(job, stopped=self.stopped))
            if self.stopped:
                st.button("Resume", key=f"Resume/{self.place.slot}", on_click=partial(self.visitor.resume, self.place))
            else:
                st.button("Stop", key=f"Stop/{self.place.slot}", on_click=partial(self.visitor.stop, self.place))

    def _show_result(self, job: Job) -> None:
        result = summaries.so_far(self.study, job, will_redraw=self.running)
        if self.keep_last:
            result = self._this_or_last(result)
        if result:
            self.draw(result)
            for line in sorted(attributions(self.plan)):
                st.caption(line)
        else:
            st.container(height=self.height, border=True).caption("The first results are on their way.")
        if job.run.warning:
            st.warning(literal(job.run.warning))

    def _this_or_last(self, result: StudyResult | None) -> StudyResult | None:
        if result:
            self.visitor.last_results[self.place] = result
        else:
            self.visitor.status = "outdated"
        return self.visitor.last_results.get(self.place)


def _shrink_defaults(study: Study, visitor: _Visitor) -> None:
    """Run the page again with lower values for the settings that the visitor has not chosen, if that is enough.

    They are written to the address, so the link shows the same numbers on a faster computer.
    """
    if visitor.shrunk:  # a control has refused its new value
        return
    shrink = partial(fitting.to_first_limit, study, address.unset(), [_COMFORTABLE, _LIMITS], MEASURED_SPEEDS)
    with st.spinner("Looking for smaller settings"):
        changes = pool.shared.ask(shrink)
    if changes:
        address.update({name: controls.as_text(value) for name, value in changes.items()})
        address.remark(f"The usual settings would take too long here, so the page uses {fitting.in_words(changes)}.")
        visitor.shrinking = True
        st.rerun()


def _refuse(study: Study, error: TooMuchWork) -> None:
    message = f"{literal(str(error))} Choose smaller sizes or fewer data sets."
    if not snippets.can_repeat(study):
        st.error(message)
        return
    st.error(f"{message} Or run this command, and reload.")
    st.code(snippets.command(study), language="bash", wrap_lines=True)


def _progress_text(job: Job, *, stopped: bool) -> str:
    state = "Stopped at" if stopped else "Computing:"
    text = f"{state} {job.run.progress:.1%}, with about {_duration(job.run.seconds_left)} of work left."
    queue = None if stopped else job.queue
    if queue is None:
        return text
    place, waiting = queue
    busy = "The server is busy, so you see fewer data sets for now."
    return f"{text} {busy} You are number {place} of {waiting} in the queue."


def _status_of(run: Run) -> str:
    if run.was_stored:
        return "stored"
    if run.finished:
        return "computed live"
    return "partial"


def _duration(seconds: float) -> str:
    if seconds > _MINUTES_FROM_SECONDS:
        return f"{seconds / 60:.0f} minutes"
    return f"{max(seconds, 1):.0f} s"
