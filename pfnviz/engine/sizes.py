"""How much of a plan the store holds, as far as the sizes and headers of its files tell. No array is read."""

from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from numpy.lib import format as npy

from pfnviz.engine.keys import keys_of
from pfnviz.engine.store import Store, _entry
from pfnviz.engine.work import Plan, Work
from pfnviz.specs import SAFE_PARSING


def stored_bytes(plan: Plan, store: Store) -> int:
    """The bytes that a `Run` of the plan would read, without those of work that needs other work."""
    total = 0
    for work in plan.values():
        for path in _files(work, store):
            with suppress(OSError):
                total += path.stat().st_size
    return total


def stored_counts(plan: Plan, store: Store) -> dict[Hashable, int]:
    """How many indices of each work are stored, if no entry turns out to be damaged or to fail its recheck."""
    longest = {label: max(map(_length, _files(work, store)), default=0) for label, work in plan.items()}
    return {label: min(longest[label], work.count) for label, work in plan.items()}


def _files(work: Work, store: Store) -> list[Path]:
    """Where an entry for that work may be. The key of a stand-in is not that of the real task."""
    if work.needs is not None:
        return []
    keys = keys_of(work.task)
    folders = [folder for folder in (store.folder, store.shipped) if folder]
    return [_entry(folder, key) for key in {keys.current, keys.former} if key for folder in folders]


def _length(path: Path) -> int:
    lengths = []
    try:
        with ZipFile(path) as entry, SAFE_PARSING:
            for name in entry.namelist():
                if not name.startswith("_"):
                    with entry.open(name) as file:
                        npy.read_magic(file)
                        shape, _, _ = npy.read_array_header_1_0(file)
                    lengths.append(shape[0])
    except Exception:  # a file that is missing or damaged fails in a dozen ways
        return 0
    return min(lengths, default=0)
