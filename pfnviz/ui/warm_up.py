"""A new server draws its pages once and starts its workers, so that its first visitors wait for neither."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module

from pfnviz.engine import cores, memory, pool
from pfnviz.engine.job import Job
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.errors import InputError
from pfnviz.lessons.address import Address
from pfnviz.lessons.route import on_route
from pfnviz.lessons.tour import ENTRIES, SHORT_ROUTE
from pfnviz.predictors import tabpfn, tabpfn_speed
from pfnviz.studies import STUDIES
from pfnviz.ui import site, summaries

_LOG = logging.getLogger(__name__)
_START_SECONDS = 30  # the longest wait for a worker, whose thread goes on if visitors have come meanwhile


def prepare(address: Address) -> None:
    """Keep the page at `address`, and the outcomes of those of its experiments that are stored."""
    settings = site.page_at(address).settings
    if settings.failures:
        raise next(iter(settings.failures.values()))
    for setup in settings.setups.values():
        if setup.experiment.board:
            continue
        job = Job(Run(setup.study.plan(), Store.from_environment()), pool.shared)
        if job.run.finished and job.is_light:
            summaries.so_far(setup, job, will_redraw=False)


async def _prepare_every_page() -> list[str]:
    """Return the pages that failed."""
    broken = []
    for address in [*map(Address, ENTRIES), *map(on_route, SHORT_ROUTE)]:
        try:
            await asyncio.to_thread(prepare, address)
        except Exception:  # one page must not keep the others from being prepared
            _LOG.exception("The page %s failed.", address)
            broken.append(str(address))
    return broken


def time_tabpfn() -> None:
    """Measure each TabPFN that has weights here. Pages then choose sizes for it that fit."""
    for predictor in tabpfn_speed.available():
        try:
            tabpfn.MEASURED_SPEEDS[predictor] = pool.shared.ask(partial(tabpfn_speed.measure, predictor))
        except (InputError, RuntimeError) as error:
            _LOG.warning("%s cannot be run: %s", predictor.title, error)


def _wait_for_workers() -> None:
    """Start the workers that no page has needed yet."""
    for workers in (pool.quick, pool.shared):
        for thread in workers.start():
            thread.join(_START_SECONDS)


async def _warm_up() -> None:
    broken = await _prepare_every_page()
    await asyncio.to_thread(_wait_for_workers)
    await asyncio.to_thread(time_tabpfn)
    gc.collect()
    gc.freeze()  # what is loaded by now stays, and a collection that went through it would stop every page
    print(f"  These pages failed: {', '.join(broken)}." if broken else "  Every page is ready.", flush=True)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Surround the server's life. Give it its worker processes, and prepare the pages in the background."""
    cores.limit_threads(1)  # the other cores are the workers'
    import_module("torch")  # now, as SciPy and scikit-learn fail in every other thread while it is half imported
    memory.worker_limit()  # a bad value stops the start
    modules = ["torch", *(entry.partition(":")[0] for entry in STUDIES.entries.values())]
    with pool.of_processes(cores.server_workers(), modules):
        warming = asyncio.create_task(_warm_up())
        yield
        warming.cancel()
