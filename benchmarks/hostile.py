"""Three visitors who ask a server for as much as they can. `python -m benchmarks.classroom --hostile` sends them.

Each keeps one tab open, and asks again with new input as soon as it has an answer.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import cache
from io import BytesIO
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from benchmarks.visitor import Visitor, browser
from pfnviz.engine.keys import key
from pfnviz.engine.store import Store
from pfnviz.studies.error.bias_variance import BiasVariance

NESTED = "symmetrized(symmetrized(constant,orders=10000),orders=1000)"
SIZES = (1, 2, 3, 5, 8, 10, 20, 30, 50, 100, 200, 250)
TEST_POINTS = 4000
DATASETS = 2000
FIGURE_SEEDS = 2  # the visitor takes turns between these, so that no summary is still in memory
ROWS = 1_000_000
COLUMNS = 50
STAY_SECONDS = 10  # at the most, on a page that is still at work

Attack = Callable[[Visitor, int], Awaitable[None]]  # it gets the number of the round


async def nested_playground_link(visitor: Visitor, turn: int) -> None:
    """The link's estimate is a fraction of a second, and its work has no end."""
    await visitor.open("playground", urlencode({"n": 0, "predictors": NESTED, "seed": turn}))
    for _ in range(STAY_SECONDS):
        await asyncio.sleep(1)
        await visitor.gesture({"kind": "refresh"})


async def huge_upload(visitor: Visitor, turn: int) -> None:
    content = await asyncio.to_thread(huge_table)
    if turn == 0:
        await visitor.open("your-table")
    await visitor.upload(content)
    await visitor.watch(until=time.monotonic() + STAY_SECONDS if visitor.timers else 0)


async def largest_figure_1(visitor: Visitor, turn: int) -> None:
    sizes = ",".join(map(str, SIZES))
    settings = {"predictor": "constant", "k": "", "sizes": sizes, "test_points": TEST_POINTS, "datasets": DATASETS}
    await visitor.open("figure-1", urlencode(settings | {"seed": turn % FIGURE_SEEDS}))


ATTACKS: list[Attack] = [nested_playground_link, huge_upload, largest_figure_1]


async def visit(port: int, attack: Attack) -> None:
    """Repeat the attack until this is cancelled, and then print what the visitor got."""
    outcomes: Counter[str] = Counter()
    try:
        async with browser(port) as connection:
            visitor = Visitor(connection)
            for turn in count():
                await attack(visitor, turn)
                outcomes[visitor.errors[0].replace("\\", "") if visitor.errors else "a page without an error"] += 1
                visitor.errors.clear()
    finally:
        print(f"  {attack.__name__} got: {dict(outcomes) or 'no answer yet'}", flush=True)


@cache
def huge_table() -> bytes:
    """A small Parquet file that holds as many cells as the limits allow."""
    features = {f"x{place}": np.arange(ROWS) % (place + 3) / 2 for place in range(COLUMNS - 1)}
    file = BytesIO()
    parquet.write_table(pa.table(features | {"label": np.arange(ROWS) % 2}), file, compression="zstd")
    return file.getvalue()


def store_figure_1(cache_folder: Path) -> None:
    """Fill the store for `largest_figure_1`. The predictor is constant, so one data set stands for all."""
    store = Store(cache_folder / "results")
    for seed in range(FIGURE_SEEDS):
        study = BiasVariance(predictors="constant", sizes=SIZES, test_points=TEST_POINTS, datasets=DATASETS, seed=seed)
        for work in study.plan().values():
            arrays = {name: np.repeat(values, work.count, axis=0) for name, values in work.task(range(1)).items()}
            store.write(str(key(work.task)), arrays)
    huge_table()  # now, so that making it slows no reader
