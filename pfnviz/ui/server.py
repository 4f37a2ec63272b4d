"""What `app.py` puts around Streamlit's server: the guards on each request, our styles, and the steps of its start."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from pfnviz.networks.tabpfn import licences
from pfnviz.ui import admission, frame, ticket, warm_up

_NEVER = 0  # as the size at which a spooled file moves to the disk


def middleware() -> list[Middleware]:
    """Return the middleware for `st.App`, in the order in which a request meets it."""
    return [
        Middleware(admission.Admission, added=admission.added_names()),
        Middleware(ticket.Tickets),
        Middleware(frame.Frame),
    ]


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Surround the server's life. It listens only once this has yielded."""
    # Starlette would write an upload of over 1 MB to a temporary file. Streamlit caps the size as the bytes arrive.
    MultiPartParser.spool_max_size = _NEVER
    for version in licences.versions_here():
        print(f"  This server offers TabPFN {version} to its visitors. {licences.notice(version)}", flush=True)
    async with warm_up.lifespan(app):
        yield
