"""A new server visits its own pages, so that its first visitors find their figures made."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException
from websockets.typing import Subprotocol

from pfnviz.ui.sitemap import ENTRIES, HOME

_LOOPBACK = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
_LISTENING_SECONDS = 1  # the server listens only once `lifespan` has yielded


def browser(host: str, port: int, path: str = "") -> connect:
    """A connection that speaks to the server as a browser does."""
    address = "/".join(filter(None, [f"ws://localhost:{port}", path.strip("/"), "_stcore/stream"]))
    link = socket.create_connection((host, port))
    return connect(address, sock=link, subprotocols=[Subprotocol("streamlit")], max_size=None, ping_interval=None)


async def view(connection: ClientConnection, page: str, query: str = "") -> set[str | None]:
    """Have a page run to its end. Returns the kinds of element on it."""
    request, kinds = BackMsg(), set[str | None]()
    request.rerun_script.page_name, request.rerun_script.query_string = "" if page == HOME.address else page, query
    await connection.send(request.SerializeToString())
    while not (message := ForwardMsg.FromString(await connection.recv(decode=False))).HasField("script_finished"):
        kinds.add(message.delta.new_element.WhichOneof("type"))
    return kinds


async def _visit_every_page() -> None:
    await asyncio.sleep(_LISTENING_SECONDS)
    host, port, path = (st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath"))
    try:
        async with browser(_LOOPBACK.get(host, host), port, path) as connection:
            broken = [page for page in ENTRIES if "exception" in await view(connection, page)]
    except (OSError, WebSocketException) as error:
        logging.getLogger(__name__).warning("Each page will be slow on its first visit: %s", error)
    else:
        print(f"  These pages failed: {', '.join(broken)}." if broken else "  Every page is ready.", flush=True)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    import_module("torch")  # now, as SciPy and scikit-learn fail in every other thread while it is half imported
    visit = asyncio.create_task(_visit_every_page())
    yield
    visit.cancel()
