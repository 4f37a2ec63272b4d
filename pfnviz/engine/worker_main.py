"""The program of a server's worker process. It reads parcels from standard input, and answers on standard output.

It imports the modules that its arguments name, and then sends its process id. A request is two parcels: the server's
`sys.path` with the most bytes that the reply may have, and a list of (function, argument). `CANCEL` asks the calls
under way to stop. Each request gets one reply:

    ("results", list)                the result of each call
    ("refused", message)             a call raised an `InputError`
    ("unavailable", message)         the same, for an `Unavailable`
    ("failed", (message, trace))     a call raised another error
    ("cancelled", None)
    ("cannot travel", message)       the calls cannot be unpickled here, or their results cannot be pickled
    ("too large", bytes)

The input ends when the server does, however that comes about, and then this process ends too.
"""

import gc
import os
import signal
import sys
import threading
import traceback
from importlib import import_module
from io import BufferedIOBase
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from pfnviz.engine import cancel, memory
from pfnviz.engine.parcels import Parcel
from pfnviz.errors import InputError, Unavailable

CANCEL = "cancel"


class _Request(NamedTuple):
    path: list[str]
    most_bytes: int
    calls: Parcel
    cancelled: threading.Event


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server
    # The messages get descriptors of their own, so that a predictor that prints or reads cannot disturb them.
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    requests: SimpleQueue[_Request] = SimpleQueue()
    threading.Thread(target=_listen, args=[incoming, requests], daemon=True).start()
    gc.disable()  # what is imported stays, so no collection need go through it
    for module in sys.argv[1:]:
        import_module(module)
    gc.freeze()
    gc.enable()
    try:
        _serve(requests, outgoing)
    except BrokenPipeError:  # the server has ended during a reply
        os._exit(0)


def _serve(requests: SimpleQueue[_Request], outgoing: IO[bytes]) -> None:
    Parcel.of(("ready", os.getpid())).write(outgoing)
    while True:
        if _answer(requests.get(), outgoing) > memory.LARGE_BYTES:
            gc.collect()  # what is left in cycles would count against the next visitor's limit


def _listen(incoming: BufferedIOBase, requests: SimpleQueue[_Request]) -> None:
    cancelled = threading.Event()
    try:
        while True:
            message = Parcel.read(incoming).open()
            if message == CANCEL:
                cancelled.set()
            else:
                cancelled = threading.Event()
                path, most_bytes = message
                requests.put(_Request(path, most_bytes, Parcel.read(incoming), cancelled))
    finally:
        os._exit(0)


def _answer(request: _Request, outgoing: IO[bytes]) -> int:
    """Send the reply, and return the bytes that came and went."""
    outcome = _outcome(request)
    try:
        reply = Parcel.of(outcome)
    except Exception as error:  # an object refuses to be pickled with whatever error it likes
        reply = Parcel.of(("cannot travel", repr(error)))
    size = reply.size
    if size > request.most_bytes:
        reply = Parcel.of(("too large", size))
    reply.write(outgoing)
    return request.calls.size + size


def _outcome(request: _Request) -> tuple[str, Any]:
    sys.path[:] = request.path
    cancel.FLAG.set(request.cancelled)
    try:
        calls = request.calls.open()
    except Exception as error:  # it runs the code of whatever is in the calls
        return "cannot travel", repr(error)
    try:
        return "results", [function(argument) for function, argument in calls]
    except cancel.Cancelled:
        return "cancelled", None
    except Unavailable as error:
        return "unavailable", str(error)
    except InputError as error:
        return "refused", str(error)
    except MemoryError:
        return "refused", str(memory.OutOfMemory("This needs more memory than the server has."))
    except Exception as error:
        return "failed", (str(error), traceback.format_exc())


if __name__ == "__main__":
    main()
