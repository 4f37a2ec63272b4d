"""The result store: one .npz file per task, holding its arrays for indices 0, 1, 2, ...

Files are replaced atomically, so readers need no lock. The zip checksums reveal damage, and
nothing is unpickled. The least recently used files go when the folder outgrows its bound.
"""

import os
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from pfnviz import temporary
from pfnviz.arrays import Arrays
from pfnviz.errors import InputError, StoreWarning, real_number
from pfnviz.paths import user_path
from pfnviz.replacing import replace_files
from pfnviz.specs import SAFE_PARSING

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "assets" / "results"
_DEFAULT_MEGABYTES = 2000
_LOCK_SECONDS = 30
_SLACK = 0.05  # of the bound; a full store frees this much, and a process looks again after it has written this much
_ENTRY_NAME = re.compile(r"[0-9a-f]{32}\.v\d+\.npz")  # a key and a format; any other file is someone else's

# The bytes that this process may still write to a store before it adds up the folder, which is slow for a full one.
_room: dict["Store", float] = {}


def length(arrays: Arrays) -> int:
    """How many indices `arrays` covers."""
    return min(map(len, arrays.values()), default=0)


def first_indices(arrays: Arrays, count: int) -> Arrays:
    """`arrays` for the indices below `count` alone."""
    return {field: values[:count] for field, values in arrays.items()}


@dataclass(frozen=True)
class Store:
    """A folder of results that holds at most `max_bytes`."""

    folder: Path
    max_bytes: float = _DEFAULT_MEGABYTES * 1e6
    shipped: Path | None = SHIPPED  # a read-only layer beneath `folder`
    read_only: bool = False  # then writing does nothing

    @classmethod
    def from_environment(cls) -> "Store":
        root = user_path(os.environ.get("PFNVIZ_CACHE_DIR") or user_cache_path("pfnviz"))
        text = os.environ.get("PFNVIZ_CACHE_MB") or _DEFAULT_MEGABYTES
        try:
            megabytes = float(text)
        except ValueError:
            raise InputError(f"PFNVIZ_CACHE_MB must be a number of megabytes, not {text!r}.") from None
        return cls(root / "results", real_number("PFNVIZ_CACHE_MB", megabytes, 0) * 1e6)

    def files(self, key: str) -> list[Path]:
        """Where an entry under `key` may be."""
        return [_entry(folder, key) for folder in (self.folder, self.shipped) if folder]

    def read(self, key: str) -> Arrays:
        """The longest entry under `key`; empty if there is none, or only a damaged one."""
        path = _entry(self.folder, key)
        own = _read(path, key)
        with suppress(OSError):
            os.utime(path)  # marks it as recently used
        if self.shipped is None:
            return own
        shipped = _read(_entry(self.shipped, key), key)
        return max(shipped, own, key=length)

    def write(self, key: str, arrays: Arrays) -> str | None:
        """Keep `arrays`, unless a longer entry is there. On failure, warns and returns the warning."""
        if self.read_only:
            return None
        path = _entry(self.folder, key)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "lock", timeout=_LOCK_SECONDS):
                if length(_read(path, key)) < length(arrays):
                    self._replace(path, key, arrays)
                    _room[self] = _room.get(self, 0) - path.stat().st_size
                    if _room[self] < 0:
                        self._evict()
        except OSError as error:
            message = (
                f"Results are not being saved: {error.strerror or error}. "
                "Point PFNVIZ_CACHE_DIR at a writable folder with free space."
            )
            warnings.warn(message, StoreWarning, stacklevel=2)
            return message
        return None

    def write_all(self, entries: dict[str, Arrays]) -> str | None:
        """Write each entry under its key. The first failure ends that, and its warning is returned."""
        for key, arrays in entries.items():
            if warning := self.write(key, arrays):
                return warning
        return None

    def discard(self, key: str) -> None:
        """Delete the entry under `key`, so that a shorter one can take its place."""
        if not self.read_only:
            with suppress(OSError):  # an entry that stays is rechecked at its next use, and `write` does the warning
                _entry(self.folder, key).unlink()

    def _replace(self, path: Path, key: str, arrays: Arrays) -> None:
        def write_entry(file: BinaryIO) -> None:
            np.savez(file, allow_pickle=False, _format=FORMAT, _key=key, **arrays)
            if file.tell() > self.max_bytes:
                raise OSError("one result is larger than PFNVIZ_CACHE_MB")

        replace_files({path: write_entry}, syncs=False)  # an entry that a power cut damages is computed again

    def _evict(self) -> None:
        """If the folder is beyond its bound, delete the least recently used entries until there is some room."""
        temporary.clear_abandoned(self.folder)
        entries = [(path.lstat(), path) for path in self.folder.iterdir() if _ENTRY_NAME.fullmatch(path.name)]
        entries.sort(key=lambda entry: entry[0].st_mtime_ns)
        free = self.max_bytes - sum(stat.st_size for stat, _ in entries)
        slack = _SLACK * self.max_bytes
        if free < 0:
            for stat, path in entries[:-1]:  # the last was just written
                with suppress(PermissionError):  # Windows keeps a file that is being read, so the next one goes instead
                    path.unlink()
                    free += stat.st_size
                if free >= slack:
                    break
        _room[self] = min(free, slack)


def _entry(folder: Path, key: str) -> Path:
    return folder / f"{key}.v{FORMAT}.npz"


def _read(path: Path, key: str) -> Arrays:
    """The arrays in that file; none if it is missing, damaged, or of another format or key."""
    try:
        content = BytesIO(path.read_bytes())  # the file is closed at once, as a writer may be waiting for that
        with SAFE_PARSING, np.load(content, allow_pickle=False) as entry:
            if entry.zip.testzip() or entry["_format"] != FORMAT or entry["_key"] != key:
                return {}
            return {name: entry[name] for name in entry.files if not name.startswith("_")}
    except Exception:  # a damaged zip fails in a dozen ways, and each means "compute it again"
        return {}
