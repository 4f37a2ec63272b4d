"""The results that pages draw from a job. Their figures are the dearest thing that a page makes, so they are shared.

For a result that is large, or rests on a visitor's table or an unknown plugin, the page gets a stand-in, for which
workers derive every table, sentence and figure. They import this module, so it must not import Streamlit.

A drag cannot wait in their queue. For it, `at_hand` summarizes such a result in the server's process, if it is small.
"""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

import plotly.graph_objects as go

from pfnviz.engine.job import Job
from pfnviz.engine.parcels import Parcel
from pfnviz.engine.remote import Remote
from pfnviz.engine.store import length
from pfnviz.engine.work import Done
from pfnviz.errors import InputError
from pfnviz.figures import figures_of, theme
from pfnviz.studies.base import Study, StudyResult

_MOST_SUMMARIES = 8  # kept for one job; studies that differ only in their views share a job
_LEAST_PAUSE = 0.8  # seconds between two summaries of a running job; a little less than between a page's redraws
_PAUSE_FOR_EACH_JOB = 1.0  # in the queue, so that a busy server refreshes one partial result a second in all
_PAUSE_FOR_EACH_BYTE = 2e-7  # so that drawing a large result leaves the workers time to go on with it

T = TypeVar("T")


class _RemoteResult(Remote):
    """It can be used as a `StudyResult`. Only the study and the memo are in this process."""

    def __init__(self, study: Study, job: Job, done: Done) -> None:
        super().__init__(partial(study.summarize, done), size=job.array_bytes + Parcel.of(study).size)
        self._job = job  # the arrays count against the server's memory for as long as their job lives
        self.study = study
        self.memo: dict[object, Any] = {}


class _Summary(NamedTuple):
    """A result, with the number of indices behind it, and its time on the monotonic clock."""

    result: StudyResult
    indices: int
    made: float


def drawable(study: Study, done: Done) -> bool:
    """Tell whether the page has something to show for that work. An error is something to show."""
    try:
        return study.summarize(done) is not None
    except InputError:
        return True


def so_far(study: Study, job: Job, *, will_redraw: bool) -> StudyResult | None:
    """Summarize what the job has done. If the page `will_redraw`, a recent summary of less work may do for now."""
    may_lag = will_redraw and not job.run.finished
    done = dict(job.run.done)
    indices = sum(map(length, done.values()))
    key = repr(study)
    last = job.summaries.get(key)
    if last and (last.indices == indices or (may_lag and time.monotonic() - last.made < _pause(job))):
        return last.result
    result = _summarize(study, job, done)
    if result is not None:
        if last is None and len(job.summaries) >= _MOST_SUMMARIES:
            job.summaries.clear()
        job.summaries[key] = _Summary(result, indices, time.monotonic())
    return result


def derive(result: StudyResult, function: Callable[[Any], T]) -> T:
    """Return `function(result)`. Use it for an export, and for whatever goes through a large part of the result."""
    return result.apply(function) if isinstance(result, Remote) else function(result)


def remembered(result: StudyResult, function: Callable[..., T], *arguments: Hashable) -> T:
    """Derive `function(result, *arguments)` once, and keep it with the result under the function's name."""
    key = (function.__qualname__, *arguments)
    if key not in result.memo:
        result.memo[key] = derive(result, lambda whole: function(whole, *arguments))
    return result.memo[key]


def at_hand(result: StudyResult) -> StudyResult | None:
    """Return the result itself in place of its stand-in, summarized in this process; or None if it is large."""
    return result.fetch() if isinstance(result, Remote) else result


def figure(result: StudyResult, name: str, options: dict[str, Any], *, height: int | None, enlarged: bool) -> go.Figure:
    """Return the result's figure of that `name`."""
    make = partial(_figure, name=name, options=options, height=height, enlarged=enlarged)
    if isinstance(result, Remote):
        return go.Figure(result.apply(partial(_in_parts, make)))
    return make(result)


def _figure(result: StudyResult, name: str, options: dict[str, Any], height: int | None, enlarged: bool) -> go.Figure:
    made = figures_of(result.study)[name](result, **options)
    if height:
        made.update_layout(height=height)
    if enlarged:
        theme.enlarged(made)
    return made


def _in_parts(make: Callable[[StudyResult], go.Figure], result: StudyResult) -> dict[str, Any]:
    """A figure that is pickled whole comes back with its arrays as base 64, from which no CSV can be made."""
    made = make(result)
    return {"data": [trace.to_plotly_json() for trace in made.data], "layout": made.layout.to_plotly_json()}


def _summarize(study: Study, job: Job, done: Done) -> StudyResult | None:
    if job.is_light:
        return study.summarize(done)
    result = _RemoteResult(study, job, done)
    return None if result.is_none else cast(StudyResult, result)


def _pause(job: Job) -> float:
    _, waiting = job.queue or (0, 0)
    return max(_LEAST_PAUSE, _PAUSE_FOR_EACH_JOB * waiting, _PAUSE_FOR_EACH_BYTE * job.array_bytes)
