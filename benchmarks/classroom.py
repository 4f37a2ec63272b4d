"""30 visitors on loopback for two minutes, who speak the browser's protocol, while one more runs a long study."""

import asyncio
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from websockets.asyncio.client import ClientConnection

from pfnviz.ui import warm_up
from pfnviz.ui.sitemap import ENTRIES
from tests.browser.harness import serving

VISITORS, SECONDS, READING = 30, 120, (4, 12)  # a visitor reads a page for that many seconds
HEAD_START = 30  # seconds, in which the server warms up


async def view(socket: ClientConnection, page: str, query: str = "") -> tuple[float, bool]:
    """How long the page took, and whether it came with a figure and without an error."""
    started = time.perf_counter()
    kinds = await warm_up.view(socket, page, query)
    return time.perf_counter() - started, not kinds & {"exception", "alert"} and bool(query or "plotly_chart" in kinds)


async def visitor(port: int, seed: int, end: float) -> list[tuple[float, bool]]:
    rng, views = np.random.default_rng(seed), []
    await asyncio.sleep(rng.uniform(0, READING[1]) * bool(seed))
    async with warm_up.browser("127.0.0.1", port) as socket:
        while time.monotonic() < end:
            views.append(
                await (view(socket, rng.choice(list(ENTRIES))) if seed else view(socket, "figure-1", "seed=1"))
            )
            await asyncio.sleep(rng.uniform(*READING) if seed else 1)
    return views


async def session(url: str, server: psutil.Process) -> None:
    port, end, memory = int(url.rpartition(":")[2]), time.monotonic() + SECONDS, []
    visits = asyncio.gather(*(visitor(port, seed, end) for seed in range(VISITORS + 1)))
    for _ in range(4):
        await asyncio.sleep(SECONDS / 4)
        memory.append(f"{server.memory_info().rss / 1e9:.2f}")
    studying, *others = await visits
    times, sound = np.array([each for views in others for each in views]).T
    errors = (sound == 0).sum() + sum(not fine for _, fine in studying)
    print(f"{len(times)} stored views, {errors} errors. Median, 95%: {np.quantile(times, [0.5, 0.95]).round(2)} s")
    print(f"Memory at each quarter: {', '.join(memory)} GB")


if __name__ == "__main__":
    with (
        TemporaryDirectory() as folder,
        serving([sys.executable, "-m", "pfnviz"], Path(folder), PYTHONPATH=str(Path.cwd())) as url,
    ):
        time.sleep(HEAD_START)
        asyncio.run(session(url, psutil.Process().children()[0]))
        done = [len(np.load(entry)["p1"]) for entry in Path(folder).glob("cache/results/*.npz")]
        print(f"The long study got through {min(done)} to {max(done)} data sets, by size and predictor")
