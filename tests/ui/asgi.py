"""Call a middleware with no server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse


class Answer(NamedTuple):
    status: int
    headers: Headers


async def page(scope, receive, send):
    """Stands in for Streamlit, which answers any address."""
    await PlainTextResponse("a page")(scope, receive, send)


def run(coroutine):
    """On a thread of its own, as Playwright may hold this thread's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def call(app, path, headers, arrived_at="127.0.0.1"):
    scope = {"type": "http", "path": path, "headers": Headers(headers).raw, "server": (arrived_at, 8501)}
    sent = []

    async def send(message):
        sent.append(message)

    run(app(scope, None, send))
    return Answer(sent[0]["status"], Headers(raw=sent[0]["headers"]))
