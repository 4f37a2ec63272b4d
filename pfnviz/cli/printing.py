"""Standard output: keeping it for a command's result, whatever a user's model prints, and writing that result."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from pfnviz import outputs
from pfnviz.errors import InputError

OUTPUT = 1  # file descriptors
_ERRORS = 2


def stand_in_for_closed_streams() -> None:
    """Let a closed standard output or error lead nowhere. Otherwise the next file to be opened would take its place."""
    for name, descriptor in (("stdout", OUTPUT), ("stderr", _ERRORS)):
        if getattr(sys, name) is None:
            _lead_nowhere(descriptor)
            setattr(sys, name, open(descriptor, "w", closefd=False))  # noqa: SIM115


def check_open() -> None:
    """Refuse, before the work, to compute a result that nobody could see."""
    if sys.__stdout__ is None:
        raise InputError("The result cannot be written to standard output, which is closed. Send it to a file.")


def write_result(text: str) -> None:
    """Print the text. A reader that stops early, as in `pfnviz ... | head`, is no fault."""
    with outputs.explaining("The result", "standard output"):
        try:
            # Unbuffered, Python overlooks a write that was cut short, and only the next one fails.
            sys.stdout.write(text[:-1])
            sys.stdout.write(text[-1:])
            sys.stdout.flush()
        except OSError as error:
            _lead_nowhere(OUTPUT)  # Python's last flush must not fail again
            if not isinstance(error, BrokenPipeError):
                raise


def _lead_nowhere(descriptor: int) -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    if nowhere != descriptor:
        os.dup2(nowhere, descriptor)
        os.close(nowhere)
    os.set_inheritable(descriptor, True)


@contextmanager
def freely() -> Iterator[None]:
    """Within this, anyone may print. An OSError is explained if standard output turns out to be its cause."""
    try:
        yield
    except OSError as error:
        write_result("\n")
        if not isinstance(error, BrokenPipeError):
            raise


@contextmanager
def to_standard_error() -> Iterator[None]:
    """Within this, all printing goes to standard error: Python's, that of compiled code, and that of new processes."""
    sys.stdout.flush()
    output = os.dup(OUTPUT)
    os.dup2(_ERRORS, OUTPUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)  # what C's printf still holds
        os.dup2(output, OUTPUT)
        os.close(output)
