"""One update of a board during a drag, beside one redraw of a trivial Streamlit page.

All are timed inside the browser, from the input event to the first frame that shows the new picture. Each board opens
as a visitor sees it, and a point is dragged. The static playground is opened from a folder.
"""

import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page

from benchmarks.side_by_side import SCREEN, side_by_side
from pfnviz.studies.playground.playground import Playground
from pfnviz.studies.playground.points import MOST_POINTS
from tests.browser.board import Board, write_static_boards

POINTS = 64
ROUNDS = 3  # the pages take turns, so that a slow spell of the machine meets them all
MOVES = 8  # in each round
FULL_BOARD_MOVES = 4
PAUSE_MILLISECONDS = 200
BURST = 100  # moves without a pause
TRIVIAL = "trivial redraw"
SERVED = "/playground"

# Makes `window.elapsed`, a promise of the milliseconds from the next such `event` until PICTURE has changed.
STOPWATCH = """event => {
    const picture = () => PICTURE;
    const before = picture();
    window.elapsed = new Promise(resolve => addEventListener(event, ({ timeStamp }) => {
        const look = () => picture() !== before ? resolve(performance.now() - timeStamp) : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, { once: true, capture: true }));
}"""
CURVE = "document.querySelector('.js-plotly-plot .js-line')?.getAttribute('d') ?? before"
MAP = """(map => map.getContext('2d').getImageData(0, map.height / 2, map.width, 1).data.join())(
    document.querySelector('.paintable .map'))"""  # the middle line of the network's map
HAS_ANSWERED = "!window.pfnvizBoard || pfnvizBoard.idle"  # only the static site has that object


def trivial_redraws(page: Page) -> list[float]:
    page.bring_to_front()
    page.get_by_role("slider").focus()
    times = []
    for move in range(MOVES):
        page.wait_for_timeout(PAUSE_MILLISECONDS)
        page.evaluate(STOPWATCH.replace("PICTURE", CURVE), "keydown")
        page.keyboard.press("ArrowLeft" if move % 2 else "ArrowRight")
        times.append(page.evaluate("elapsed"))
    return times


def drag_updates(board: Board, path: np.ndarray) -> list[float]:
    """Drag the point at the first place of `path` along the rest. No place comes twice, so nothing is remembered."""
    page = board.page
    page.bring_to_front()
    board.hold(path[0], path[1], steps=1)
    times = []
    for place in path[2:]:
        pixel = board.pixel(place)
        page.wait_for_function(HAS_ANSWERED)
        page.wait_for_timeout(PAUSE_MILLISECONDS)
        page.evaluate(STOPWATCH.replace("PICTURE", MAP), "pointermove")
        page.mouse.move(*pixel)
        times.append(page.evaluate("elapsed"))
    page.mouse.up()
    return times


def burst(board: Board, start: np.ndarray, sent: list[object]) -> str:
    """Move as fast as the browser allows, and tell how much of that reached the server."""
    board.page.bring_to_front()
    sent.clear()
    board.hold(start, -start, steps=BURST)
    board.page.mouse.up()
    released = time.perf_counter()
    board.page.wait_for_selector(".paintable:not(.changing)")
    milliseconds = 1000 * (time.perf_counter() - released)
    return f"{BURST} moves without a pause sent {len(sent)} messages, and settled {milliseconds:.0f} ms after release"


def full_board(page: Page, static_url: str, path: np.ndarray) -> tuple[list[float], float]:
    """The updates of a drag on a full static board, and the seconds from its end to the finest map and all lines."""
    board = Board(page, f"{static_url}/playground.html?n={MOST_POINTS}&query=2.3,2.3", settles=False)
    page.wait_for_function("window.pfnvizBoard?.idle")
    times = drag_updates(board, path)
    released = time.perf_counter()
    board.settle()
    return times, time.perf_counter() - released


def main() -> None:
    rng = np.random.default_rng(0)
    first_place = place = Playground(n=POINTS).rows.x[0]
    times: dict[str, list[float]] = defaultdict(list)
    with side_by_side() as (browser, url, trivial_url), TemporaryDirectory() as folder:
        static_url = write_static_boards(Path(folder))
        trivial_page = browser.new_page(viewport=SCREEN)
        trivial_page.goto(trivial_url)
        trivial_page.wait_for_selector(".js-plotly-plot .js-line", state="attached")
        links = {
            SERVED: f"{url}/playground",
            "/inside": f"{url}/inside",
            "static playground": f"{static_url}/playground.html",
        }
        pages = {name: browser.new_page(viewport=SCREEN) for name in links}
        sent: list[object] = []
        pages[SERVED].on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
        boards = {name: Board(pages[name], f"{link}?n={POINTS}&query=2.3,2.3") for name, link in links.items()}
        for _ in range(ROUNDS):
            path = np.vstack([place, rng.uniform(-1.8, 1.8, (MOVES + 1, 2))])
            times[TRIVIAL] += trivial_redraws(trivial_page)
            for name, board in boards.items():
                times[f"{name}, {POINTS} points"] += drag_updates(board, path)
                board.settle()
            place = path[-1]
        after_burst = burst(boards[SERVED], place, sent)
        path = np.vstack([first_place, rng.uniform(-1.8, 1.8, (FULL_BOARD_MOVES + 1, 2))])
        full_times, finishing = full_board(pages["static playground"], static_url, path)
        times[f"static playground, {MOST_POINTS:,} points"] = full_times

    for name, own_times in times.items():
        low, median, high = np.percentile(own_times, [25, 50, 75])
        ratio = median / np.median(times[TRIVIAL])
        print(
            f"{name}: median {median:.0f} ms of {len(own_times)}, quartiles {low:.0f} and {high:.0f}, ratio {ratio:.2f}"
        )
    print(f"The full static board had its finest map and all its lines {finishing:.1f} s after release.")
    print(f"On {SERVED}, {after_burst}.")


if __name__ == "__main__":
    main()
