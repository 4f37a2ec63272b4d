"""Our styles and scripts, as part of the HTML that Streamlit starts from.

Sent as elements, they would arrive some time after the text of the first page, and a curtain's results would flash.
"""

from functools import cache
from importlib.resources import files

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pfnviz.ui.explorable import assets

_FOR_THE_UNCHANGED_FILE = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")  # headers


def text_of(name: str) -> str:
    """Return a style sheet or a script in this folder."""
    return (files("pfnviz.ui") / name).read_text(encoding="utf-8")


@cache
def _addition() -> bytes:
    """The figures' script, and with it Plotly, loads while Streamlit is still connecting."""
    return (
        f"<style>{text_of('lesson.css')}{text_of('site.css')}</style>"
        f"<script>{text_of('to_top.js')}</script>"
        f'<script type="module" async src="{assets.address()}figure.js"></script>'
    ).encode()


def _is_a_page(headers: Headers) -> bool:
    """A report that is downloaded is HTML too, and must stay as it is."""
    return headers.get("content-type", "").startswith("text/html") and "content-disposition" not in headers


class Frame:
    """Middleware that appends them to every HTML page. A browser takes what follows the body as a part of it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Headers(scope=scope).get("accept", ""):
            await self.app(scope, receive, send)
            return
        addition = b""

        async def send_with_addition(message: Message) -> None:
            nonlocal addition
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if message["status"] == 200 and _is_a_page(headers):
                    addition = _addition()
                    del headers["content-length"]
            elif message["type"] == "http.response.body" and not message.get("more_body"):
                message = {**message, "body": message.get("body", b"") + addition}
            await send(message)

        headers = [(name, value) for name, value in scope["headers"] if name not in _FOR_THE_UNCHANGED_FILE]
        await self.app({**scope, "headers": headers}, receive, send_with_addition)
