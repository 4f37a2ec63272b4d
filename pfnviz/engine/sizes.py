"""How much of a plan the store holds, as far as the sizes and headers of its files tell. No array is read."""

from collections.abc import Hashable
from pathlib import Path
from zipfile import ZipFile

from numpy.lib import format as npy

from pfnviz.engine.keys import keys_of
from pfnviz.engine.store import Store
from pfnviz.engine.work import Plan, Work
from pfnviz.specs import SAFE_PARSING


def stored_bytes(plan: Plan, store: Store) -> int:
    """The bytes that a `Run` of the plan would read, without those of work that needs other work."""
    return sum(_size(path) for work in plan.values() for path in _files(work, store))


def wanted_bytes(plan: Plan, store: Store) -> int:
    """How many of those bytes the run would keep. An entry may hold more indices than the plan wants."""
    total = 0
    for work in plan.values():
        kept = [_size(path) * min(1, work.count / max(1, _length(path))) for path in _files(work, store)]
        total += int(max(kept, default=0))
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
    return [path for key in {keys.current, keys.former} if key for path in store.files(key)]


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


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
