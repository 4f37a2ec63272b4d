"""A cookie that proves to a proxy that this browser has given the password.

Safari may send no password on a WebSocket. But a page asks for `_stcore/host-config` before each connection, and that
request does carry the password. `deploy/nginx.conf` sends it on to `_stcore/new-ticket`, which gives the same answer
and sets a ticket. nginx then lets a socket through if `_stcore/ticket` accepts that ticket.

None of Streamlit's own addresses sets a ticket, so an operator who exempts one from the password gives nothing away.
A ticket is a random text, signed with its time by a key that is drawn when the server starts. Without a proxy it guards
nothing.
"""

import secrets

import streamlit as st
from itsdangerous import TimestampSigner
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "pfnviz_ticket"
_LIFETIME_SECONDS = 12 * 60 * 60


class Tickets:
    """Middleware that issues tickets and checks them."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._signer = TimestampSigner(secrets.token_bytes(32))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"] if scope["type"] == "http" else None
        if path == _path_of("ticket"):
            await self._verdict(Request(scope))(scope, receive, send)
        elif path == _path_of("new-ticket"):
            for_host_config = {**scope, "path": _path_of("host-config")}
            await self._app(for_host_config, receive, self._with_ticket(send, Headers(scope=scope)))
        else:
            await self._app(scope, receive, send)

    def _verdict(self, request: Request) -> Response:
        shown = request.cookies.get(_COOKIE, "")
        is_valid = self._signer.validate(shown, max_age=_LIFETIME_SECONDS)
        return Response(status_code=204 if is_valid else 401)

    def _with_ticket(self, send: Send, request_headers: Headers) -> Send:
        """The cookie names no path, so a browser returns it only within `_stcore/`, whatever the proxy's prefix is."""
        ticket = self._signer.sign(secrets.token_urlsafe(16)).decode()
        cookie = f"{_COOKIE}={ticket}; Max-Age={_LIFETIME_SECONDS}; HttpOnly; SameSite=Strict"
        if request_headers.get("X-Forwarded-Proto") == "https":
            cookie += "; Secure"

        async def send_with_ticket(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", cookie)
                headers["Cache-Control"] = "no-store"
            await send(message)

        return send_with_ticket


def _path_of(name: str) -> str:
    """The whole path. To match only its end would let `_stcore/health/_stcore/new-ticket` set a ticket."""
    base_path = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base_path}/_stcore/{name}" if base_path else f"/_stcore/{name}"
