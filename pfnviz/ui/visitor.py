"""The background jobs of the server, and those of them that one browser tab watches."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from uuid import uuid4

import streamlit as st

from pfnviz.engine import cancel, memory
from pfnviz.engine.job import Job
from pfnviz.engine.jobs import Jobs
from pfnviz.engine.store import Store
from pfnviz.studies.base import Study
from pfnviz.ui import belongings, explorable, summaries
from pfnviz.ui.summaries import Summary

LIMIT_SECONDS = 3600  # of estimated work on one core, for one study
STEP_LIMIT_SECONDS = 60  # for one data set of it


class Place(NamedTuple):
    """Where a study is shown: a page, and the number of one of its experiments."""

    page: str
    number: int


@dataclass(frozen=True)
class HeldJob:
    """A job that one visitor keeps, on other pages too, until its place shows another study."""

    study: Study
    job: Job


@dataclass
class Visitor:
    """What one browser tab is looking at."""

    name: str = field(default_factory=lambda: uuid4().hex)
    watched: set[int] = field(default_factory=set)  # the numbers of the experiments whose jobs it may be watching
    still_watched: set[int] = field(default_factory=set)  # those that this run of the page has asked for
    redraws: dict[Place, Callable[[], None]] = field(default_factory=dict)  # of this run of the page
    drawn: dict[Place, Summary] = field(default_factory=dict)  # last, on this page
    numbers: dict[int, str] = field(default_factory=dict)  # the tables behind this run's answers; empty if unfinished
    stoppable: dict[Place, HeldJob] = field(default_factory=dict)  # those with a Stop button on this page
    stopped: dict[Place, HeldJob] = field(default_factory=dict)
    unstored: dict[Place, HeldJob] = field(default_factory=dict)  # what the store cannot give back

    def take(self, place: Place, study: Study) -> None:
        """Forget the jobs that were held at `place` for another study."""
        for held in (self.stoppable, self.stopped, self.unstored):
            if place in held and held[place].study != study:
                del held[place]

    def watcher(self, number: int) -> tuple[str, int]:
        """Return the name under which the visitor watches the job of that experiment."""
        return (self.name, number)

    def job_at(self, place: Place, study: Study) -> Job:
        """Return the job that is held at `place`, or else watch one. Watching again renews the lease."""
        watcher = self.watcher(place.number)
        if place in self.stopped:
            jobs().release(watcher)
            return self.stopped[place].job
        earlier = self.unstored[place].job if place in self.unstored else None
        if earlier and earlier.run.finished and earlier.ended.is_set():
            jobs().release(watcher)
            return earlier
        self.watched.add(place.number)
        self.still_watched.add(place.number)
        after = earlier.run if earlier else None
        watch = partial(jobs().watch, watcher, study.plan(), after=after, drawable=partial(summaries.drawable, study))
        try:
            job = watch()
        except memory.OutOfMemory:  # perhaps the visitor's last result is in the way
            explorable.forget_views()
            self.drawn.pop(place, None)
            job = watch()
        if not job.run.storable:
            self.unstored[place] = HeldJob(study, job)
        return job

    def stop(self, place: Place) -> None:
        """Stop watching the job at `place`, and hold on to what it has done."""
        if place in self.stoppable:
            jobs().release(self.watcher(place.number))
            self.stopped[place] = self.stoppable.pop(place)

    def resume(self, place: Place) -> None:
        self.stopped.pop(place, None)

    def leave(self, *, keeping: frozenset[int] = frozenset()) -> None:
        """Stop watching all jobs but those of these experiments."""
        for number in self.watched - keeping:
            jobs().release(self.watcher(number))

    def let_go(self) -> None:
        """Forget every study, job and result."""
        for held in (self.redraws, self.drawn, self.stoppable, self.stopped, self.unstored):
            held.clear()


@st.cache_resource(show_spinner=False)
def jobs() -> Jobs:
    """Return the server's background jobs, which all visitors share."""
    return Jobs(Store.from_environment(), limit=LIMIT_SECONDS, step_limit=STEP_LIMIT_SECONDS)


def current() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    return st.session_state["visitor"]


@st.cache_resource(scope="session", on_release=lambda leave: leave(), show_spinner=False)
def when_the_tab_closes(name: str, _leave: Callable[[], None]) -> Callable[[], None]:
    """Have Streamlit call `_leave` when the visitor's connection ends. Only the first with that `name` counts."""
    return _leave


def attend() -> None:
    """Tie what this run of the page waits for to its visitor, so that it is stopped once they have moved on."""
    cancel.WHILE_WAITING.set(_keep_watching)


def _keep_watching() -> None:
    visitor = current()  # Streamlit ends a run that is no longer wanted as soon as it reads the session's state
    for number in list(visitor.watched):
        jobs().keep(visitor.watcher(number))


@contextmanager
def watching(page: str) -> Iterator[None]:
    """Surround a run of `page`. Afterwards the visitor watches only the jobs that this run showed."""
    visitor = current()
    attend()
    when_the_tab_closes(visitor.name, visitor.leave)
    tab = belongings.of_this_tab()
    tab.open()
    tab.add("studies", visitor.let_go)
    when_the_tab_closes(f"{visitor.name}/belongings", tab.close)
    visitor.still_watched = set()
    visitor.redraws = {}
    visitor.numbers = {}
    visitor.drawn = {place: summary for place, summary in visitor.drawn.items() if place.page == page}
    visitor.stoppable = {place: held for place, held in visitor.stoppable.items() if place.page == page}
    try:
        yield
    finally:
        visitor.leave(keeping=frozenset(visitor.still_watched))
