"""A new server visits its own pages and starts its workers, so that its first visitors wait for neither.

Streamlit has no public way to run a page, so this module sends the messages that its browser code sends.
`tests/pages/test_warm_up.py` fails if a new Streamlit no longer understands them.
"""

import asyncio
import gc
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module

import streamlit as st
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException
from websockets.typing import Subprotocol

from pfnviz.engine import cores, memory, pool
from pfnviz.errors import InputError
from pfnviz.lessons.tour import ENTRIES, HOME
from pfnviz.predictors import tabpfn, tabpfn_speed
from pfnviz.studies import STUDIES

# The address to connect to, by the address that the server listens on.
_LOOPBACK = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
_LISTENING_SECONDS = 1  # the server listens only once `lifespan` has yielded
_START_SECONDS = 30  # the longest wait for a worker, whose thread goes on if visitors have come meanwhile


def browser(host: str, port: int, path: str = "") -> connect:
    """Return a connection that speaks to the server as a browser does. `path` is the server's base path."""
    parts = [f"ws://localhost:{port}", path.strip("/"), "_stcore/stream"]
    url = "/".join(part for part in parts if part)
    link = socket.create_connection((host, port))
    return connect(url, sock=link, subprotocols=[Subprotocol("streamlit")], max_size=None, ping_interval=None)


async def view(connection: ClientConnection, page: str, query: str = "") -> set[str | None]:
    """Have a page run to its end, and return the kinds of element on it, such as "plotly_chart"."""
    request = BackMsg()
    request.rerun_script.page_name = "" if page == HOME.address else page
    request.rerun_script.query_string = query
    await connection.send(request.SerializeToString())

    kinds: set[str | None] = set()
    while True:
        message = ForwardMsg.FromString(await connection.recv(decode=False))
        if message.HasField("script_finished"):
            return kinds
        kinds.add(message.delta.new_element.WhichOneof("type"))


async def _visit_every_page() -> list[str]:
    """Return the pages that failed."""
    host = st.get_option("server.address")
    port = st.get_option("server.port")
    path = st.get_option("server.baseUrlPath")
    broken = []
    async with browser(_LOOPBACK.get(host, host), port, path) as connection:
        for page in ENTRIES:
            kinds = await view(connection, page)
            if "exception" in kinds:
                broken.append(page)
    return broken


def time_tabpfn() -> None:
    """Measure each TabPFN that has weights here. Pages then choose sizes for it that fit."""
    for predictor in tabpfn_speed.available():
        try:
            tabpfn.MEASURED_SPEEDS[predictor] = pool.shared.ask(partial(tabpfn_speed.measure, predictor))
        except (InputError, RuntimeError) as error:
            logging.getLogger(__name__).warning("%s cannot be run: %s", predictor.title, error)


def _wait_for_workers() -> None:
    """Start the workers that no page has needed yet."""
    for workers in (pool.quick, pool.shared):
        for thread in workers.start():
            thread.join(_START_SECONDS)


async def _warm_up() -> None:
    await asyncio.sleep(_LISTENING_SECONDS)
    try:
        broken = await _visit_every_page()
        await asyncio.to_thread(_wait_for_workers)
        await asyncio.to_thread(time_tabpfn)
    except (OSError, WebSocketException, InputError) as error:
        logging.getLogger(__name__).warning("Each page will be slow on its first visit: %s", error)
        return
    gc.collect()
    gc.freeze()  # what is loaded by now stays, and a collection that went through it would stop every page
    print(f"  These pages failed: {', '.join(broken)}." if broken else "  Every page is ready.", flush=True)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Surround the server's life. Give it its worker processes, and start the visits in the background."""
    cores.limit_threads(1)  # the other cores are the workers'
    import_module("torch")  # now, as SciPy and scikit-learn fail in every other thread while it is half imported
    memory.worker_limit()  # a bad value stops the start
    modules = ["torch", *(entry.partition(":")[0] for entry in STUDIES.entries.values())]
    with pool.of_processes(cores.server_workers(), modules):
        warming = asyncio.create_task(_warm_up())
        yield
        warming.cancel()
