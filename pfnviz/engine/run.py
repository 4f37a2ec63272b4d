"""Carrying out a plan. A `Computer` computes the chunks, and the run joins them and has them stored."""

import copy
import time
from collections.abc import Callable, Generator, Hashable, Iterator
from contextlib import closing

import numpy as np

from pfnviz.arrays import Arrays
from pfnviz.engine.chunks import Bundle, chunks_of
from pfnviz.engine.executors import HERE, Computer, Executor
from pfnviz.engine.keys import Keys, keys_of
from pfnviz.engine.recheck import Recheck
from pfnviz.engine.store import Store, first_indices, length
from pfnviz.engine.work import Done, Plan, Work

_SAVING_SHARE = 0.1  # of the time, at most, goes into saving unfinished tasks


class Run:
    """A plan on its way to being done. It starts from whatever the store holds.

    An entry that rests on a user's `cache_key` enters `done` only once it has passed its recheck, which is the first
    work of the run. Until then, the estimates of what is left take it that the entry will pass.

    `plan` is the given plan, with each stand-in replaced as soon as its prerequisite is finished.
    Other threads may read `plan` and `done` while it runs: their values are replaced, never changed in place.
    """

    def __init__(self, plan: Plan, store: Store) -> None:
        self.plan = dict(plan)
        self.done: dict[Hashable, Arrays] = {label: {} for label in plan}
        self.warning: str | None = None  # why results are not being saved
        self._store = store
        self.keys: dict[Hashable, str | None] = {}
        self._own_objects: dict[Hashable, frozenset[int]] = {}
        self._rechecks: dict[Hashable, Recheck] = {}
        for label in plan:
            self._load(label)
        self._replace_stand_ins()
        self.storable = all(self.keys.values())
        self._needed_no_work = not self.unfinished

    @property
    def was_stored(self) -> bool:
        """Whether all the results came from the store."""
        return self._needed_no_work and self.finished

    @property
    def holds_own_objects(self) -> bool:
        """Whether a result rests on a user's `cache_key`."""
        return any(self._own_objects.values())

    def available(self, label: Hashable) -> int:
        """How many indices of that work are done, or are stored and wait for their recheck."""
        recheck = self._rechecks.get(label)
        if recheck and recheck.indices:
            return min(length(recheck.entry), self.plan[label].count)
        return length(self.done[label])

    @property
    def unfinished(self) -> list[Work]:
        """The work of which some indices are not `available`."""
        return [work for label, work in self.plan.items() if self.available(label) < work.count]

    @property
    def finished(self) -> bool:
        return all(length(self.done[label]) >= work.count for label, work in self.plan.items())

    @property
    def seconds_left(self) -> float:
        """A rough time, on one core."""
        computing = sum(work.seconds(self.available(label)) for label, work in self.plan.items())
        rechecking = sum(len(each.indices) * self.plan[label].task.seconds(1) for label, each in self._rechecks.items())
        return computing + rechecking

    @property
    def progress(self) -> float:
        """The finished share of the estimated time."""
        if self.finished:
            return 1.0
        return max(0.0, 1 - self.seconds_left / sum(work.seconds() for work in self.plan.values()))

    def continuation(self) -> "Run":
        """A run that starts from what this one has done, even if the store cannot hold that."""
        run = copy.copy(self)
        run.done = dict(self.done)
        run.plan = dict(self.plan)
        run.keys = dict(self.keys)
        run._own_objects = dict(self._own_objects)
        run._rechecks = {label: each for label, each in self._rechecks.items() if not run.done[label]}
        run._replace_stand_ins()
        return run

    def finish(self, executor: Executor = HERE, report: Callable[[float], None] | None = None) -> Done:
        """Compute all that is missing, and `report` the progress after each chunk."""
        for _ in self.steps(executor):
            if report:
                report(self.progress)
        return self.done

    def steps(self, computer: Computer = HERE) -> Generator[None, None, None]:
        """Compute what is missing, yielding after each chunk. Closing the generator saves what has come in."""
        unsaved: set[Hashable] = set()
        next_save = time.monotonic() + computer.saving_pause
        try:
            self.recheck(computer)
            while ready := self._ready():
                for labels in self._compute(ready, computer):
                    unsaved.update(labels)
                    started = time.monotonic()
                    if started >= next_save:
                        self._save(unsaved, computer)
                        next_save = started + max(computer.saving_pause, (time.monotonic() - started) / _SAVING_SHARE)
                    yield
                self._replace_stand_ins()
                self.recheck(computer)
        finally:
            self._save(unsaved, computer)

    def recheck(self, computer: Computer = HERE) -> None:
        """Take the waiting entries that the user's objects still give, and drop the rest. `steps` does this too."""
        while rechecks := self._rechecks:
            changed = self._changed_objects(rechecks, computer)
            for label, recheck in rechecks.items():
                holds_changed = any(objects <= self._own_objects[label] for objects in changed)
                if recheck.indices and not holds_changed:
                    self._accept(label, recheck, computer)
                else:
                    self._reject(label, recheck)
            self._rechecks = {}
            self._replace_stand_ins()

    def _changed_objects(self, rechecks: dict[Hashable, Recheck], computer: Computer) -> set[frozenset[int]]:
        """The user's objects of each task that fails. Their other entries go too, as those may pass by chance."""
        remade = [(label, index) for label, recheck in rechecks.items() for index in recheck.indices]
        bundles = {label: Bundle([self.plan[label].task]) for label in rechecks}
        changed = set()
        with closing(computer.map([(bundles[label], range(index, index + 1)) for label, index in remade])) as results:
            for (label, index), (arrays,) in zip(remade, results, strict=True):
                if not rechecks[label].agrees(index, arrays):
                    changed.add(self._own_objects[label])
        return changed

    def _accept(self, label: Hashable, recheck: Recheck, computer: Computer) -> None:
        """Use the entry. One from under a former key moves to the current one, so that no other object can take it."""
        self.done[label] = first_indices(recheck.entry, self.plan[label].count)
        store_key = self.keys[label]
        if store_key and store_key != recheck.key:
            self._write({store_key: recheck.entry}, computer)
            if not self.warning:
                self._store.discard(recheck.key)

    def _reject(self, label: Hashable, recheck: Recheck) -> None:
        """Make room for the new results. An entry under a former key is not in their way, and may be another's."""
        self._needed_no_work = False
        if recheck.key == self.keys[label]:
            self._store.discard(recheck.key)

    def _ready(self) -> Plan:
        """The unfinished work that waits for no other."""
        return {
            label: work
            for label, work in self.plan.items()
            if work.needs is None and length(self.done[label]) < work.count
        }

    def _compute(self, ready: Plan, computer: Computer) -> Iterator[list[Hashable]]:
        """Add one chunk after another to `done`, and yield the labels that each has added to."""
        chunks = chunks_of(ready, finished={label: length(self.done[label]) for label in ready})
        with closing(computer.map([(chunk.bundle, chunk.indices) for chunk in chunks])) as results:
            for chunk, result in zip(chunks, results, strict=True):
                for label, arrays in zip(chunk.labels, result, strict=True):
                    self.done[label] = _joined(self.done[label], arrays)
                yield chunk.labels

    def _load(self, label: Hashable) -> None:
        """Take what the store holds for that work. A stand-in's results would not be the real task's."""
        work = self.plan[label]
        keys = keys_of(work.task)
        self.keys[label] = keys.current
        self._own_objects[label] = keys.own_objects
        if keys.current is None or work.needs is not None:
            return
        if not keys.own_objects:
            self.done[label] = first_indices(self._store.read(keys.current), work.count)
        elif recheck := self._recheck_of(work, keys):
            self._rechecks = self._rechecks | {label: recheck}

    def _recheck_of(self, work: Work, keys: Keys) -> Recheck | None:
        for store_key in (keys.current, keys.former):
            entry = self._store.read(store_key) if store_key else {}
            if store_key and length(entry):
                return Recheck.of(work.task, store_key, entry)
        return None

    def _replace_stand_ins(self) -> None:
        for label, work in self.plan.items():
            if work.needs is None:
                continue
            earlier = self.done[self._label_of(work.needs.work)]
            if length(earlier) == work.needs.work.count:
                self.plan[label] = Work(work.needs.make_task(earlier), work.count)
                self._load(label)

    def _label_of(self, prerequisite: Work) -> Hashable:
        for label, work in self.plan.items():
            if work is prerequisite and work.needs is None:
                return label
        raise ValueError("A prerequisite must itself be in the plan, and may not need other work.")

    def _save(self, unsaved: set[Hashable], computer: Computer) -> None:
        """Store the work with those labels, and empty the set."""
        entries: dict[str, Arrays] = {}
        for label in sorted(unsaved, key=lambda label: length(self.done[label])):  # of equal keys, the longest stays
            if store_key := self.keys[label]:
                entries[store_key] = self.done[label]
        unsaved.clear()
        self._write(entries, computer)

    def _write(self, entries: dict[str, Arrays], computer: Computer) -> None:
        """After one failure, nothing more is tried."""
        if entries and not self.warning and not self._store.read_only:
            self.warning = computer.save(self._store, entries)


def _joined(before: Arrays, after: Arrays) -> Arrays:
    if not before:
        return after
    return {field: np.concatenate([before[field], values]) for field, values in after.items()}
