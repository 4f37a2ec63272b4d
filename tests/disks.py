"""Disks that fail, or that lack something."""

import errno
import os
from contextlib import contextmanager

import pytest


def failing(code):
    """A stand-in for a system call, which fails with that error number."""

    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


def without_locks(monkeypatch, code=errno.ENOSYS):
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", failing(code))


@contextmanager
def room_for(size):
    """Within this, the system lets no file grow beyond `size` bytes."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def snapshot(folder):
    """Everything in the folder, hidden or not, with the content of each file."""
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
