"""One update of the playground during a drag, beside one redraw of a trivial Streamlit page.

Both are timed inside the browser, from the input event to the first frame that shows the new picture. The board has
64 points, and opens as a visitor sees it: the bundled network beside nearest neighbours.
"""

import time

import numpy as np
from playwright.sync_api import Page

from benchmarks.side_by_side import SCREEN, side_by_side
from pfnviz.studies.playground.playground import Playground
from tests.browser.board import Board

POINTS = 64
ROUNDS = 4  # the pages take turns, so that a slow spell of the machine meets both
MOVES = 10  # in each round
PAUSE_MILLISECONDS = 300
BURST = 100  # moves without a pause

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
    document.querySelector('.explorable-board .map'))"""  # the middle line of the network's map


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
    board.hold(path[0], path[1])
    times = []
    for place in path[2:]:
        pixel = board.pixel(place)
        page.wait_for_timeout(PAUSE_MILLISECONDS)
        page.evaluate(STOPWATCH.replace("PICTURE", MAP), "pointermove")
        page.mouse.move(*pixel)
        times.append(page.evaluate("elapsed"))
    page.mouse.up()
    board.settle()
    return times


def burst(board: Board, start: np.ndarray, sent: list[object]) -> str:
    """Move as fast as the browser allows, and tell how much of that reached the server."""
    sent.clear()
    board.hold(start, -start, steps=BURST)
    board.page.mouse.up()
    released = time.perf_counter()
    board.page.wait_for_selector(".explorable-board[aria-busy=false]")
    milliseconds = 1000 * (time.perf_counter() - released)
    return f"{BURST} moves without a pause sent {len(sent)} messages, and settled {milliseconds:.0f} ms after release"


def main() -> None:
    rng = np.random.default_rng(0)
    place = Playground(n=POINTS).rows.x[0]
    trivial_times = []
    our_times = []
    with side_by_side() as (browser, url, trivial_url):
        trivial_page = browser.new_page(viewport=SCREEN)
        our_page = browser.new_page(viewport=SCREEN)
        sent: list[object] = []
        our_page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
        trivial_page.goto(trivial_url)
        trivial_page.wait_for_selector(".js-plotly-plot .js-line", state="attached")
        board = Board(our_page, f"{url}/playground?n={POINTS}&query=2.3,2.3")
        for _ in range(ROUNDS):
            path = np.vstack([place, rng.uniform(-1.8, 1.8, (MOVES + 1, 2))])
            trivial_times += trivial_redraws(trivial_page)
            our_times += drag_updates(board, path)
            place = path[-1]
        after_burst = burst(board, place, sent)

    for name, times in (("trivial redraw", trivial_times), ("update while dragging", our_times)):
        low, median, high = np.percentile(times, [25, 50, 75])
        print(f"{name}: median {median:.0f} ms of {len(times)}, quartiles {low:.0f} and {high:.0f}")
    print(f"ratio: {np.median(our_times) / np.median(trivial_times):.2f}")
    print(after_burst)


if __name__ == "__main__":
    main()
