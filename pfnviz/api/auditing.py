"""`pfnviz.audit`: the contract first, then an estimate of the time, then a run that can be resumed."""

import re
import shutil
import sys
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pfnviz.api.result import Result
from pfnviz.engine.executors import Executor
from pfnviz.engine.keys import key
from pfnviz.engine.progress import progress_bar
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store, length
from pfnviz.engine.work import Done
from pfnviz.errors import InputError
from pfnviz.predictors import as_predictor
from pfnviz.studies.audit.audit import Audit
from pfnviz.studies.audit.controls import AUDITED
from pfnviz.studies.audit.experiments import ContractCheck, Experiment
from pfnviz.studies.audit.side_by_side import InAudit, SideBySide
from pfnviz.studies.audit.truths import GivenTruths

_LONGEST_IN_SECONDS = 90  # a longer time is given in minutes
_KEPT_SECONDS = 7 * 24 * 3600  # how long after its last progress a killed audit can resume


def audit(
    predictor: Any,
    *,
    truths: GivenTruths = Audit.truths,
    sizes: Sequence[int] = Audit.sizes,
    datasets: int = Audit.datasets,
    seed: int = 0,
    workers: int = 1,
    scheduler: str | None = None,
    progress: bool = True,
) -> Result:
    """Does this predictor's bias vanish? It is a spec, a scikit-learn classifier or a function `f(x, y, query)`.

    The table has a verdict on each property. A list of predictors, or {name: predictor}, is audited side by side,
    and every table then has the column `predictor`. If shape, range or class order is wrong, an InputError says so at
    once. With `progress`, the estimated time and a bar go to standard error. A killed audit resumes.
    """
    executor = Executor(workers, scheduler)
    store = Store.from_environment()
    settings: dict[str, Any] = {"truths": truths, "sizes": sizes, "datasets": datasets, "seed": seed}
    if isinstance(predictor, Mapping | list | tuple):
        return _side_by_side(SideBySide(predictors=predictor, **settings), store, executor, progress)

    study = Audit(predictor=as_predictor(predictor).resolved, **settings)
    _check_contract(study, store)
    (done,) = _carry_out({"audit": study}, store, executor, progress).values()
    result = study.summarize(done)
    assert result is not None, "a finished audit has a result"
    return Result(result)


def _side_by_side(study: SideBySide, store: Store, executor: Executor, progress: bool) -> Result:
    audits = {name: each.with_settings(predictor=each.predictor.resolved) for name, each in study.audits.items()}
    for name, each in audits.items():
        try:
            _check_contract(each, store)
        except InputError as error:
            raise InputError(f"The predictor {name!r} cannot be audited. {error}") from error
    by_name = _carry_out(audits, store, executor, progress)
    done = {InAudit(name, label): arrays for name, own in by_name.items() for label, arrays in own.items()}
    result = study.summarize(done)
    assert result is not None, "a finished audit has a result"
    return Result(result)


def _carry_out(audits: Mapping[str, Audit], store: Store, executor: Executor, progress: bool) -> dict[str, Done]:
    """Estimate the time of all the `audits`, and do them in turn. Each one's name stands on its bar."""
    prepared = {name: _prepare(study, store) for name, study in audits.items()}
    own_folders = {each.store.folder for each in prepared.values()} - {store.folder}
    _clear_abandoned(_unfinished(store), in_use=own_folders)

    runs = {name: each.checked_run(executor) for name, each in prepared.items()}
    if progress and not all(run.finished for run in runs.values()):
        seconds = sum(prepared[name].rehearsal.seconds_left(run) for name, run in runs.items())
        stored = sum(run.progress for run in runs.values()) / len(runs)
        duration = _in_words(seconds / executor.workers)
        print(
            f"The audit needs about {duration} on this computer. {stored:.0%} of it is stored already.", file=sys.stderr
        )

    done = {}
    for name, run in runs.items():
        with progress_bar(name, shown=progress) as show_progress:
            done[name] = run.finish(executor, show_progress)
    for folder in own_folders:
        shutil.rmtree(folder, ignore_errors=True)
    return done


@dataclass(frozen=True)
class _Prepared:
    """An audit whose predictor has a key, with the store for its results."""

    study: Audit
    store: Store
    rehearsal: "_Rehearsal"

    def checked_run(self, executor: Executor) -> Run:
        run = Run(self.study.plan(), self.store)
        run.recheck(executor)
        return run


def _prepare(study: Audit, store: Store) -> _Prepared:
    """A predictor without a key could not resume.

    It borrows one from its answers, and gets a store of its own, which is deleted when all the audits have ended.
    """
    rehearsal = _rehearse(study, store)
    if key(study.predictor) is None:
        study = study.with_settings(predictor=as_predictor(study.predictor, cache_key=rehearsal.answers_key))
        store = replace(store, folder=_unfinished(store) / str(rehearsal.answers_key))
    return _Prepared(study, store, rehearsal)


def _unfinished(store: Store) -> Path:
    return store.folder.with_name("unfinished")


def _clear_abandoned(unfinished: Path, in_use: Collection[Path]) -> None:
    """Delete the stores of killed audits that nobody has resumed for a week. Each is named by its key."""
    for folder in unfinished.glob("*"):
        if folder not in in_use and re.fullmatch("[0-9a-f]{32}", folder.name):
            with suppress(OSError):  # another audit may be deleting it too
                last_use = max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
                if time.time() - last_use > _KEPT_SECONDS:
                    shutil.rmtree(folder)


def _check_contract(study: Audit, store: Store) -> None:
    """Run the contract's task alone. Summarizing it raises an `InputError` if an essential check fails."""
    plan = study.plan()
    nothing_done: dict[object, Any] = {label: {} for label in plan}
    contract_done = Run({ContractCheck(): plan[ContractCheck()]}, store).finish()
    study.summarize({**nothing_done, **contract_done})


@dataclass(frozen=True)
class _Rehearsal:
    """What the first data set of each of the audited predictor's unfinished experiments showed."""

    seconds: dict[Experiment, float]  # the time that this data set took
    answers_key: str | None  # a hash of all the arrays that came back

    def seconds_left(self, run: Run) -> float:
        """How long the rest of the run takes, from these times or else from the tasks' own estimates."""
        seconds = 0.0
        for label, work in run.plan.items():
            datasets_left = work.count - length(run.done[label])
            seconds += datasets_left * self.seconds.get(label, work.task.seconds(1))
        return seconds


def _rehearse(study: Audit, store: Store) -> _Rehearsal:
    run = Run(study.plan(), store)
    seconds = {}
    answers: list[object] = []
    for label, work in run.plan.items():
        is_audited = isinstance(label, Experiment) and label.predictor_name == AUDITED
        if is_audited and run.available(label) < work.count:
            started = time.perf_counter()
            answers.extend(work.task(range(1)).values())
            seconds[label] = time.perf_counter() - started
    return _Rehearsal(seconds, key(answers))


def _in_words(seconds: float) -> str:
    if seconds > _LONGEST_IN_SECONDS:
        return f"{seconds / 60:.0f} minutes"
    return f"{max(seconds, 1):.0f} s"
