"""A class on one server: `python -m benchmarks.classroom [sliders] [dragging] [--hostile] [--short]`.

sliders   60 visitors. Half of them open stored pages, and half ask for a new seed about every ten seconds.
dragging  30 visitors. Each drags a point in the playground for a third of the time, and opens stored pages otherwise.

With --hostile, 30 visitors open stored pages, first alone and then beside the three visitors of `hostile.py`.
With --short, the visitors stay for 90 seconds in all. Unless loads are named, they are those of `sliders`.
"""

import argparse
import asyncio
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks import hostile
from benchmarks.side_by_side import wait_until_warm
from benchmarks.visitor import Visitor, browser
from pfnviz.lessons.tour import TOUR
from pfnviz.studies.playground.playground import Playground
from tests.browser.harness import serving

STORED_PAGES = [entry.address for entry in TOUR]
SEEDED_PAGES = [page for page in STORED_PAGES if page not in ("home", "truth-and-model")]  # these two have no seed
READING_SECONDS = (6, 14)  # the range of a stay on a page
DRAG_SECONDS = 10
FRAME_SECONDS = 1 / 60  # a browser sends no more than one move in a frame
GIVING_UP_SECONDS = 45  # a visitor who has no figure by then counts as an error
MEMORY_READINGS = 10
PEAK_SECONDS = 0.5  # between readings of the memory, in search of its peak
SHORT_SECONDS = 90
READERS = 30  # beside the hostile visitors


@dataclass
class Lesson:
    """What the visitors meet until the time `end`."""

    end: float
    waits: dict[str, list[tuple[str, float]]] = field(default_factory=lambda: defaultdict(list))  # page and seconds
    errors: Counter[str] = field(default_factory=Counter)

    @property
    def is_over(self) -> bool:
        return time.monotonic() > self.end


Role = Callable[[Visitor, np.random.Generator, Lesson], Awaitable[None]]  # one round of a visitor's behaviour


async def read_stored_page(visitor: Visitor, rng: np.random.Generator, lesson: Lesson) -> None:
    page = str(rng.choice(STORED_PAGES))
    started = time.monotonic()
    await visitor.open(page)
    lesson.waits["a stored page"].append((page, time.monotonic() - started))
    if not visitor.has_figure:
        lesson.errors[f"{page}: no figure"] += 1
    await visitor.watch(until=time.monotonic() + rng.uniform(*READING_SECONDS))


async def try_new_seed(visitor: Visitor, rng: np.random.Generator, lesson: Lesson) -> None:
    """The visitor waits for a first figure, and moves on about ten seconds after asking, or at once if later."""
    page = str(rng.choice(SEEDED_PAGES))
    started = time.monotonic()
    name = "run" if page == "training" else "seed"
    await visitor.open(page, f"{name}={rng.integers(1, 10**6)}")
    while visitor.new_figure_at is None and visitor.timers and time.monotonic() < started + GIVING_UP_SECONDS:
        await visitor.redraw()
    if visitor.new_figure_at is None:
        lesson.errors[f"{page}: no new figure"] += 1
    seconds = (visitor.new_figure_at or time.monotonic()) - started
    lesson.waits["the first figure of a new setting"].append((page, seconds))
    await visitor.watch(until=started + rng.uniform(*READING_SECONDS))


async def drag_or_read(visitor: Visitor, rng: np.random.Generator, lesson: Lesson) -> None:
    """A drag is as long as a stay on a page, and is chosen one time in three."""
    if rng.random() > 1 / 3:
        await read_stored_page(visitor, rng, lesson)
        return
    await visitor.open("playground")
    points = Playground().rows.as_rows()
    end = time.monotonic() + DRAG_SECONDS
    while time.monotonic() < end:
        points[0] = [*rng.uniform(-2, 2, 2).round(2).tolist(), points[0][2]]
        started = time.monotonic()
        await visitor.gesture({"kind": "drag", "points": points})
        lesson.waits["an update while dragging"].append(("playground", time.monotonic() - started))
        await asyncio.sleep(FRAME_SECONDS)
    await visitor.gesture({"kind": "edit", "points": points})


LOADS: dict[str, list[Role]] = {
    "sliders": [*[read_stored_page] * 30, *[try_new_seed] * 30],
    "dragging": [drag_or_read] * 30,
}


async def attend(port: int, seed: int, role: Role, lesson: Lesson) -> None:
    rng = np.random.default_rng(seed)
    await asyncio.sleep(rng.uniform(0, READING_SECONDS[1]))
    async with browser(port) as connection:
        visitor = Visitor(connection)
        while not lesson.is_over:
            await role(visitor, rng, lesson)
        lesson.errors.update(visitor.errors)


def gigabytes(server: psutil.Process) -> float:
    """The memory of the server and its workers. Where the system can tell, pages that they share count once."""
    readings = []
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):  # a worker that has just been stopped
            readings.append(process.memory_full_info())
    return sum(getattr(reading, "pss", reading.rss) for reading in readings) / 1e9


async def teach(port: int, server: psutil.Process, roles: list[Role], seconds: float) -> None:
    """Run all visitors at once, and print their waits and the server's memory."""
    lesson = Lesson(end=time.monotonic() + seconds)
    visits = asyncio.gather(*(attend(port, seed, role, lesson) for seed, role in enumerate(roles)))
    memory = []
    for _ in range(MEMORY_READINGS):
        await asyncio.sleep(seconds / MEMORY_READINGS)
        memory.append(f"{await asyncio.to_thread(gigabytes, server):.2f}")
    await visits

    for what, waits in lesson.waits.items():
        median, high = np.quantile([wait for _, wait in waits], [0.5, 0.95])
        print(f"  {what}: {len(waits):,} times, median {median:.2f} s, 95th percentile {high:.2f} s")
        print(f"    the slowest pages, by their medians: {slowest(waits)}")
    print(f"  errors: {lesson.errors.total()} {dict(lesson.errors) or ''}")
    print(f"  memory at each tenth: {', '.join(memory)} GB", flush=True)


def slowest(waits: list[tuple[str, float]]) -> str:
    medians = {page: np.median([wait for its_page, wait in waits if its_page == page]) for page, _ in waits}
    pages = sorted(medians, key=lambda page: -medians[page])[:6]
    return ", ".join(f"{page} {medians[page]:.1f} s" for page in pages)


async def read_beside(port: int, server: psutil.Process, others: list[hostile.Attack], seconds: float) -> np.ndarray:
    """Print the readers' waits and the peak of the memory. Return the median and the 95th percentile of the waits."""
    lesson = Lesson(end=time.monotonic() + seconds)
    attacks = [asyncio.create_task(hostile.visit(port, attack)) for attack in others]
    visits = asyncio.gather(*(attend(port, seed, read_stored_page, lesson) for seed in range(READERS)))
    peak = 0.0
    while not visits.done():
        peak = max(peak, await asyncio.to_thread(gigabytes, server))
        await asyncio.sleep(PEAK_SECONDS)
    await visits

    waits = [wait for _, wait in lesson.waits["a stored page"]]
    median, high = quantiles = np.quantile(waits, [0.5, 0.95])
    print(f"  a stored page: {len(waits):,} times, median {median:.3f} s, 95th percentile {high:.3f} s")
    print(f"  errors: {lesson.errors.total()} {dict(lesson.errors) or ''}")
    print(f"  peak memory of the server with its workers: {peak:.2f} GB", flush=True)
    for attack in attacks:
        attack.cancel()
        with suppress(asyncio.CancelledError):
            await attack
    return quantiles


def compare_with_hostile(seconds: float) -> None:
    """The readers open the same pages in both halves."""
    with warm_server(prepare=hostile.store_figure_1) as (port, server):
        print("alone")
        usual = asyncio.run(read_beside(port, server, [], seconds))
        print("beside three hostile visitors")
        beside = asyncio.run(read_beside(port, server, hostile.ATTACKS, seconds))
        median, high = beside / usual
        print(f"times the usual wait: median {median:.2f}, 95th percentile {high:.2f}")


@contextmanager
def warm_server(prepare: Callable[[Path], None] = lambda cache: None) -> Iterator[tuple[int, psutil.Process]]:
    """Yield the port and the process of a new server. `prepare` gets the folder of its cache before it starts."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder / "cache")
        log = folder / "log"
        command = [sys.executable, "-m", "pfnviz"]
        with log.open("w") as output, serving(command, folder, output=output, PYTHONPATH=str(Path.cwd())) as url:
            wait_until_warm(log)
            (server,) = psutil.Process().children()
            yield int(url.rpartition(":")[2]), server
        _, _, complaints = log.read_text().partition("Every page is ready.")
        print(complaints.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("loads", nargs="*", help="default: both")
    parser.add_argument("--hostile", action="store_true", help="in the place of the loads")
    parser.add_argument("--minutes", type=float, help="for each load (default: 10), or each half (default: 1.25)")
    parser.add_argument("--short", action="store_true", help="in the place of --minutes")
    arguments = parser.parse_args()
    if arguments.hostile:
        compare_with_hostile(SHORT_SECONDS / 2 if arguments.short else 60 * (arguments.minutes or 1.25))
        return
    loads = arguments.loads or (["sliders"] if arguments.short else list(LOADS))
    seconds = SHORT_SECONDS / len(loads) if arguments.short else 60 * (arguments.minutes or 10)
    for load in loads:
        with warm_server() as (port, server):
            print(load)
            asyncio.run(teach(port, server, LOADS[load], seconds))


if __name__ == "__main__":
    main()
