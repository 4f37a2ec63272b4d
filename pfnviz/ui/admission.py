"""Which requests the server answers: those that call it by one of its names, and that no other site's page has sent.

A web page can make its own name point at 127.0.0.1 (DNS rebinding), and a browser then lets it use the dashboard.
Its requests still carry that name in the header Host. A page that keeps its own address is named in the header Origin.

Streamlit's `server.allowedHosts` guards only the socket. Starlette's `TrustedHostMiddleware` does not tell a refused
operator what to do, and cannot accept the address at which a request arrived.
"""

import logging
import os
import re
from contextlib import suppress
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from pfnviz.errors import InputError

VARIABLE = "PFNVIZ_ALLOWED_HOSTS"
_LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}
_DEFAULT_PORTS = {"http": 80, "https": 443}
_DOMAIN_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_UNKNOWN_NAME = (
    "This pfnviz server does not answer to the name in this address. "
    f"Its operator can add the name with `pfnviz serve --allow-host NAME`, or in {VARIABLE}."
)
_FOREIGN_PAGE = (
    "This pfnviz server does not answer requests from another site's page. "
    f"If that site is its own proxy, add the site's name with `pfnviz serve --allow-host NAME`, or in {VARIABLE}."
)


class _Site(NamedTuple):
    name: str
    port: int | None  # None for a Host without one, as that header has no scheme


def added_names() -> set[str]:
    """Return the names and addresses that the operator has added. Raise `InputError` for one that cannot be a host."""
    names = set()
    for entry in os.environ.get(VARIABLE, "").replace(",", " ").split():
        name = _normalized(entry)
        is_ipv6 = ":" in name and _is_address(name)
        if not is_ipv6 and not _DOMAIN_NAME.fullmatch(name):
            raise InputError(
                f"--allow-host and {VARIABLE} take names such as stats.example.org, or IP addresses; not {entry!r}. "
                "Give each name in ASCII, with no scheme, port, path or wildcard."
            )
        names.add(name)
    return names


class Admission:
    """Middleware that refuses a foreign name or a foreign page with status 403, before Streamlit sees the request."""

    def __init__(self, app: ASGIApp, added: set[str]) -> None:
        self._app = app
        self._added = added

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        objection = self._objection(scope)
        if objection is None:
            # Streamlit would judge the origin again, and might ask outside hosts for this computer's address to do so.
            del MutableHeaders(scope=scope)["Origin"]
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            logging.getLogger(__name__).warning("A socket was refused. %s", objection)  # a browser shows no reason
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(objection, status_code=403)(scope, receive, send)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = _site("//" + headers.get("Host", ""))
        if host is None or host.name not in _own_names(scope) | self._added:
            return _UNKNOWN_NAME
        if "Origin" in headers and not self._is_own_page(_site(headers["Origin"]), host):
            return _FOREIGN_PAGE
        return None

    def _is_own_page(self, origin: _Site | None, host: _Site) -> bool:
        if origin is None:
            return False
        if origin.name == host.name:
            return host.port in (origin.port, None)  # nginx passes the name on without its port
        return origin.name in self._added  # some proxies put the server's own address in Host


def _own_names(scope: Scope) -> set[str]:
    """The loopback names, the address that the server was told to listen on, and the one that this request reached."""
    arrived_at, _ = scope.get("server") or (None, None)
    addresses = (st.get_option("server.address"), arrived_at)
    return _LOOPBACK_NAMES | {_normalized(address) for address in addresses if address}


def _site(url: str) -> _Site | None:
    """Return None if the text names no site, as the origin "null" does not."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.hostname and parts.username is None and not parts.path:
            return _Site(_normalized(parts.hostname), parts.port or _DEFAULT_PORTS.get(parts.scheme))
    return None


def _normalized(name: str) -> str:
    """One spelling for each name: lower case, no final dot, and an IP address in its short form without brackets."""
    name = name.lower().removesuffix(".").removeprefix("[").removesuffix("]")
    if not _is_address(name):
        return name
    address = ip_address(name)
    as_ipv4 = getattr(address, "ipv4_mapped", None)  # how a server on :: sees a request to its IPv4 address
    return str(as_ipv4 or address)


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
