"""The device that the user asked for. It is in the environment, so that worker processes inherit it."""

import os
from contextvars import ContextVar

VARIABLE = "PFNVIZ_DEVICE"
SENT: ContextVar[str | None] = ContextVar("device", default=None)  # on a cluster's worker, it comes with each chunk


def wanted() -> str:
    return SENT.get() or os.environ.get(VARIABLE) or "cpu"
