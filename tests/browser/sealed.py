"""For a test's server: it can reach no other host, and it notes what it tried and which temporary files it opened."""

import os
import sys
from pathlib import Path

OUTSIDE_LOG = "outside.log"
TEMPORARY_LOG = "temporary.log"
_LOOPBACK = (None, "localhost", "127.0.0.1", "::1")


def seal():
    """Call this first in the server's process. The logs go to its working directory."""
    folder = Path.cwd()
    for name in (OUTSIDE_LOG, TEMPORARY_LOG):
        (folder / name).touch()

    def note(name, line):
        with (folder / name).open("a") as log:
            print(line, file=log)

    def watch(event, arguments):
        if _is_temporary_file(event, arguments):
            note(TEMPORARY_LOG, arguments[0])
        host = _host(event, arguments)
        if host not in _LOOPBACK:
            note(OUTSIDE_LOG, host)
            raise OSError(f"A test's server may not reach {host}.")  # this stops the call before it is made

    sys.addaudithook(watch)


def _host(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        return arguments[0]
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        return arguments[1][0]
    return None


def _is_temporary_file(event, arguments):
    """On Linux, `tempfile.TemporaryFile` opens its folder with a flag, and raises no event of its own."""
    if event == "open" and hasattr(os, "O_TMPFILE"):
        return arguments[2] & os.O_TMPFILE == os.O_TMPFILE
    return event == "tempfile.mkstemp"
