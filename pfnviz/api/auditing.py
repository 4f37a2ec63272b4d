"""`pfnviz.audit`: the contract first, then an estimate of the time, then a run that can be resumed."""

import re
import shutil
import sys
import time
from collections.abc import Sequence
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
from pfnviz.predictors import as_predictor
from pfnviz.studies.audit.audit import Audit
from pfnviz.studies.audit.controls import AUDITED
from pfnviz.studies.audit.experiments import ContractCheck, Experiment
from pfnviz.studies.audit.settings import GivenTruths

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

    The table has a verdict on each property. If shape, range or class order is wrong, an InputError says so at
    once. With `progress`, the estimated time and a bar go to standard error. A killed audit resumes.
    """
    predictor = as_predictor(predictor).resolved
    executor = Executor(workers, scheduler)
    study = Audit(predictor=predictor, truths=truths, sizes=sizes, datasets=datasets, seed=seed)
    store = Store.from_environment()
    _check_contract(study, store)
    rehearsal = _rehearse(study, store)

    # A predictor without a key could not resume. It borrows one from its answers, and gets a store of its
    # own, which is deleted when the audit ends.
    borrows_key = key(predictor) is None
    unfinished = store.folder.with_name("unfinished")
    if borrows_key:
        study = study.with_settings(predictor=as_predictor(predictor, cache_key=rehearsal.answers_key))
        store = replace(store, folder=unfinished / str(rehearsal.answers_key))
    _clear_abandoned(unfinished, in_use=store.folder)

    run = Run(study.plan(), store)
    run.recheck(executor)
    if progress and not run.finished:
        _announce_time(run, rehearsal, workers)
    with progress_bar("audit", shown=progress) as show_progress:
        result = study.summarize(run.finish(executor, show_progress))
    assert result is not None, "a finished audit has a result"
    if borrows_key:
        shutil.rmtree(store.folder, ignore_errors=True)
    return Result(result)


def _clear_abandoned(unfinished: Path, in_use: Path) -> None:
    """Delete the stores of killed audits that nobody has resumed for a week. Each is named by its key."""
    for folder in unfinished.glob("*"):
        if folder != in_use and re.fullmatch("[0-9a-f]{32}", folder.name):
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


def _announce_time(run: Run, rehearsal: _Rehearsal, workers: int) -> None:
    """Print how long the rest will take, from the rehearsal's times or else from the tasks' own estimates."""
    seconds = 0.0
    for label, work in run.plan.items():
        datasets_left = work.count - length(run.done[label])
        seconds += datasets_left * rehearsal.seconds.get(label, work.task.seconds(1))
    duration = _in_words(seconds / workers)
    message = f"The audit needs about {duration} on this computer. {run.progress:.0%} of it is stored already."
    print(message, file=sys.stderr)


def _in_words(seconds: float) -> str:
    if seconds > _LONGEST_IN_SECONDS:
        return f"{seconds / 60:.0f} minutes"
    return f"{max(seconds, 1):.0f} s"
