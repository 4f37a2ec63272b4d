"""Temporary files and folders whose names say which process owns them, so that a killed one's can be cleared."""

import hashlib
import os
import re
import secrets
import shutil
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from pfnviz.errors import InputError

_NAME = re.compile(r"\.pfnviz-(?P<computer>[0-9a-f]{8})-(?P<process>\d{1,9})-[0-9a-f]{8}\.tmp")
_LONGEST_LIFE = 7 * 24 * 3600  # seconds without a change; it settles the cases in which the owner cannot be asked


def new_path(parent: Path) -> Path:
    """An unused, hidden name in `parent`, which belongs to this process."""
    return parent / f".pfnviz-{_this_computer()}-{os.getpid()}-{secrets.token_hex(4)}.tmp"


def is_temporary(path: Path) -> bool:
    return _NAME.fullmatch(path.name) is not None


@contextmanager
def folder() -> Iterator[Path]:
    """A private folder among the system's temporary files. If this process is killed, the next call deletes it."""
    parent = Path(tempfile.gettempdir())
    clear_abandoned(parent)
    path = new_path(parent)
    try:
        path.mkdir(mode=0o700)
    except OSError as error:
        raise InputError(f"No folder can be made in {parent}: {error.strerror}. Point TMPDIR at another.") from error
    try:
        yield path
    finally:
        delete(path)


def clear_abandoned(parent: Path) -> None:
    """Delete what processes that no longer run have left in `parent`."""
    with suppress(OSError):  # a folder that cannot be listed may still take files
        for name in os.listdir(parent):
            owner = _NAME.fullmatch(name)
            if owner and _is_abandoned(parent / name, owner["computer"], int(owner["process"])):
                delete(parent / name)


def delete(path: Path) -> None:
    """Delete a file or a folder, as far as that is allowed. A symbolic link is not followed."""
    with suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()


def _is_abandoned(path: Path, computer: str, process: int) -> bool:
    if computer == _this_computer() and not psutil.pid_exists(process):
        return True
    try:
        return time.time() - path.lstat().st_ctime > _LONGEST_LIFE
    except FileNotFoundError:  # its owner has just finished with it
        return False


def _this_computer() -> str:
    return hashlib.sha256(socket.gethostname().encode()).hexdigest()[:8]
