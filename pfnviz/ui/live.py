"""An experiment on a page: drawn at once if stored, and otherwise redrawn while a background job fills it in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from pfnviz.engine import pool
from pfnviz.engine.job import Job
from pfnviz.engine.jobs import TooMuchWork
from pfnviz.engine.workers import WorkerDied
from pfnviz.errors import InputError
from pfnviz.lessons import snippets
from pfnviz.lessons.form import Form
from pfnviz.lessons.outcome import Setup
from pfnviz.lessons.text import literal
from pfnviz.predictors.tabpfn import MEASURED_SPEEDS
from pfnviz.studies.base import Study
from pfnviz.ui import dragging, fitting, outcomes, session, summaries, visitor
from pfnviz.ui.summaries import Summary
from pfnviz.ui.visitor import HeldJob, Place, Visitor, jobs

_LIMITS = fitting.Cost(visitor.LIMIT_SECONDS, visitor.STEP_LIMIT_SECONDS)
_COMFORTABLE = fitting.Cost(whole=600, step=20)  # what lowered defaults aim at, if they can get there
_PATIENCE_SECONDS = 0.25  # work that ends this soon is drawn without a progress bar
_REDRAW_SECONDS = 1.0
_BUSY_REDRAW_SECONDS = 2.0  # while more than _BUSY_QUEUE jobs wait
_BUSY_QUEUE = 8
_WAITING_HEIGHT = 380  # in pixels, to hold while there is nothing to draw yet
_MINUTES_FROM_SECONDS = 90  # a longer wait is told in minutes


def show(setup: Setup, form: Form) -> None:
    """Show the experiment's outcome, again and again until it is complete. `form` is the page's."""
    tab = visitor.current()
    place = Place(setup.address.page, setup.number)
    tab.take(place, setup.study)
    if summary := summaries.kept.get(setup):
        _keep_redrawing(tab, place, partial(_show_kept, tab, place, summary))
        return
    try:
        job = tab.job_at(place, setup.study)
    except TooMuchWork as error:
        _lower_defaults(setup.study, form)
        _refuse(setup.study, error)
        return
    stopped = place in tab.stopped
    running = not stopped and not job.ended.wait(_PATIENCE_SECONDS)
    view = _JobView(tab, place, setup, job, stopped=stopped, running=running, keeps_last=dragging.just_released())
    _keep_redrawing(tab, place, view.show, every=_redraw_seconds(job) if running else None)


def _keep_redrawing(tab: Visitor, place: Place, redraw: Callable[[], None], every: float | None = None) -> None:
    """Call `redraw` now, after each gesture, and `every` so many seconds, without the rest of the page."""
    tab.redraws[place] = redraw

    # Streamlit keeps this function during the next run too. It must not hold the job, whose memory that run may need.
    @st.fragment(run_every=every)
    def fragment() -> None:
        session.rerun_if_edited()
        visitor.attend()
        if place in tab.redraws:
            tab.redraws[place]()

    fragment()


def _redraw_seconds(job: Job) -> float:
    _, waiting = job.queue or (0, 0)
    return _BUSY_REDRAW_SECONDS if waiting > _BUSY_QUEUE else _REDRAW_SECONDS


def _show_kept(tab: Visitor, place: Place, summary: Summary) -> None:
    st.empty()  # where a running job has its progress, so that the figures below are not mounted anew
    _show_summary(tab, place, summary, summary.status)


def _show_summary(tab: Visitor, place: Place, summary: Summary, status: str) -> None:
    tab.drawn[place] = summary
    if summary.outcome and summary.outcome.answer:
        tab.numbers[place.number] = summary.outcome.numbers if status in summaries.FINISHED else ""
    outcomes.show(summary, status, holder=lambda: tab.drawn[place])


@dataclass(frozen=True)
class _JobView:
    """An experiment whose outcome comes from a job.

    `stopped` and `running` hold as of the last run of the whole page. When either changes, the page runs again.
    """

    tab: Visitor
    place: Place
    setup: Setup
    job: Job
    stopped: bool
    running: bool
    keeps_last: bool  # until there is something to draw, the last outcome stays, marked as outdated

    def show(self) -> None:
        if self.stopped != (self.place in self.tab.stopped):
            session.rerun()
        job = self.job
        if self.running:
            if not jobs().renew(self.tab.watcher(self.place.number), job):
                job = self.tab.job_at(self.place, self.setup.study)
            if job.ended.is_set():
                session.rerun()
            self.tab.stoppable[self.place] = HeldJob(self.setup.study, job)
        if job.error:
            self._show_failure(job)
            return
        progress_place = st.empty()  # it is always there, so that the figures below are not mounted anew
        if self.stopped or self.running:
            with progress_place:
                self._show_progress(job)
        try:
            self._show_result(job)
        except InputError as error:  # going on is pointless, or the result is too much for a worker
            st.error(literal(str(error)))
            offer_another_try(error, self.place.number)
            if self.running and not isinstance(error, WorkerDied):
                self.tab.stop(self.place)

    def _show_failure(self, job: Job) -> None:
        """The visitor lets go of the failed job, so the next run of the page goes on from what is stored."""
        jobs().release(self.tab.watcher(self.place.number))
        st.error(literal(f"The computation stopped: {job.error}"))
        _show_retry_button(self.place.number)

    def _show_progress(self, job: Job) -> None:
        """Streamlit keeps a button's callback until the tab is closed, so the callbacks here must hold no job."""
        number = self.place.number
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(job.run.progress, _progress_text(job, stopped=self.stopped))
            if self.stopped:
                st.button("Resume", key=f"Resume/{number}", on_click=partial(self.tab.resume, self.place))
            else:
                st.button("Stop", key=f"Stop/{number}", on_click=partial(self.tab.stop, self.place))

    def _show_result(self, job: Job) -> None:
        summary = summaries.so_far(self.setup, job, will_redraw=self.running)
        if summary.outcome:
            _show_summary(self.tab, self.place, summary, summary.status)
        elif self.keeps_last and self.place in self.tab.drawn:
            _show_summary(self.tab, self.place, self.tab.drawn[self.place], "outdated")
        else:
            self.tab.drawn.pop(self.place, None)
            self.tab.numbers[self.place.number] = ""
            st.container(height=_WAITING_HEIGHT, border=True).caption("The first results are on their way.")
        if job.run.warning:
            st.warning(literal(job.run.warning))


def offer_another_try(error: InputError, key: object) -> None:
    """Show a button, if another try may succeed where `error` has ended a part of the page."""
    if isinstance(error, WorkerDied):
        _show_retry_button(key)


def _show_retry_button(key: object) -> None:
    st.button("Try again", key=f"Try again/{key}", on_click=session.stay)


def _lower_defaults(study: Study, form: Form) -> None:
    """Run the page again with lower values for the settings that the reader has not chosen, if that is enough."""
    free = set(form.values) - set(form.address.parameters)
    lower = partial(fitting.to_first_limit, study, free, [_COMFORTABLE, _LIMITS], MEASURED_SPEEDS)
    with st.spinner("Looking for smaller settings"):
        changes = pool.shared.ask(lower)
    if changes:
        why = f"The usual settings would take too long here, so the page uses {fitting.in_words(changes)}."
        session.adjust(changes, why)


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


def _duration(seconds: float) -> str:
    if seconds > _MINUTES_FROM_SECONDS:
        return f"{seconds / 60:.0f} minutes"
    return f"{max(seconds, 1):.0f} s"
