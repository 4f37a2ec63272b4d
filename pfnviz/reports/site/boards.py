"""The playground and the look inside the network, alive in the static site.

The views are those of the dashboard. The scripts `local_*.js` beside them stand in for the server, and run the bundled
network in a worker. A page that was opened from a folder can load neither modules nor data files. So the scripts are
joined into one classic script, and the weights go into another.
"""

import base64
import json
import re
from dataclasses import asdict
from html import escape
from typing import Any, cast

import numpy as np

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.figures import theme
from pfnviz.lessons.address import MANNERS, Address, as_text
from pfnviz.lessons.boards import choices
from pfnviz.lessons.boards.base import Board
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.outcome import Setup
from pfnviz.lessons.page import read_settings
from pfnviz.networks.checkpoint import BUNDLED, shipped
from pfnviz.networks.settings import CLIP
from pfnviz.predictors.knn import Knn
from pfnviz.predictors.window import Window
from pfnviz.reports.dashboard import SERVER
from pfnviz.reports.site import scripts
from pfnviz.studies.fields import Choice, declarations
from pfnviz.studies.playground.inside import EXPERIMENTS
from pfnviz.studies.playground.on_board import OnBoard, resampling_stream
from pfnviz.studies.playground.playground import Playground
from pfnviz.studies.playground.points import MOST_POINTS, REACH, encode, sample
from pfnviz.studies.playground.tasks import SHOWN_NUMBERS
from pfnviz.truths import as_truth

FILE_NAMES = ("boards.js", "boards.css", "boards-data.js")
_OTHER_PAGE = {"playground": "inside", "inside": "playground"}
_STYLES = ("board_base.css", "board.css", "inside.css", "local_page.css")
_WINDOWS = {"window(bandwidth=0.5)": Window(0.5), "window": Window()}
_SPECS = ("pfn", "knn", *_WINDOWS)
_DRAWS = 21  # of each truth; "Draw a fresh sample" then begins again
_SPARE_NUMBERS = 8  # a resample rejects one random number in millions


def files() -> dict[str, str]:
    """Return the text of each file that the two pages need beside them."""
    worker = json.dumps(scripts.joined("local_worker.js"))
    script = f"window.pfnvizBoard = {scripts.joined('local_page.js')}.start(window.pfnvizStock, {worker});\n"
    styles = re.sub(r"^@import .*$", "", "".join(map(scripts.source, _STYLES)), flags=re.MULTILINE)
    data = f"window.pfnvizStock = {json.dumps(_stock(), separators=(',', ':'))};\n"
    return dict(zip(FILE_NAMES, (script, styles, data), strict=True))


def link(address: Address) -> str:
    """Return the link to any address of the two pages. They read their settings from it."""
    _, mark, settings = str(address).partition("?")
    return f"{address.page}.html{mark}{settings}"


def html(setup: Setup) -> str:
    """Return the answer and the board of that experiment. The answer is the one for an address that sets nothing."""
    page = setup.address.page
    board = cast(Board, setup.experiment.board)
    opening = read_settings(Address(page)).setups[setup.number]
    result = opening.study.summarize(Run(opening.study.plan(), Store.from_environment()).finish())
    assert result is not None
    description = json.dumps(_description(opening, board)).replace("<", r"\u003c")  # no text can end the script
    script, styles, data = FILE_NAMES
    return f"""<div class="local-board">
<link rel="stylesheet" href="{styles}">
<p class="local-notice" role="status"></p>
<div class="st-key-board-answer"><div class="st-key-answer-0">{escape(result.answer)}</div></div>
<div class="explorable explorable-{board.view}" style="--height: {board.height}px"></div>
<p class="local-note">The network runs in your browser, and your points stay there. The page's link holds them, and
<a class="on-server" href="{SERVER}/{page}">opens on a dashboard</a> too, if you run one.</p>
<script type="application/json">{description}</script>
<script defer src="{data}"></script>
<script defer src="{script}"></script>
</div>"""


def _description(opening: Setup, board: Board) -> dict[str, Any]:
    """Return what the scripts must know of one page."""
    page = opening.address.page
    study = cast(OnBoard, opening.study)
    menus = board.menus(study) | {
        "predictors": [[spec, choices.menu_label(spec)] for spec in _SPECS],
        "formulaLink": "attention.html",
    }
    # What the lines show by default depends on other parameters.
    defaults = {name: value for name, value in opening.values.items() if name not in (*MANNERS, "lines")}
    return {
        "name": page,
        "other": _OTHER_PAGE[page],
        "view": board.view,
        "menus": menus,
        "resolution": study.resolution,
        "experiments": list(cast(Choice, declarations(type(study))["experiment"]).options),
        "defaults": {name: as_text(value) for name, value in defaults.items() if value is not None},
        "manners": MANNERS,
        "tries": [
            {"settings": attempt.address(page).settings, "text": f"{attempt.label}. {attempt.look_for}"}
            for attempt in lesson_of(page).tries
        ],
    }


def _stock() -> dict[str, Any]:
    """Return what both pages compute with: the predictors, the truths' samples, and random numbers for resamples."""
    truths = {spec: as_truth(spec) for spec in choices.TRUTHS_IN_WORDS}
    streams = [resampling_stream(OnBoard.seed, draw) for draw in range(_DRAWS)]
    return {
        "reach": REACH,
        "mostPoints": MOST_POINTS,
        "shownNumbers": SHOWN_NUMBERS,
        "experiments": EXPERIMENTS,
        "predictors": _predictors(),
        "samples": {
            spec: [encode(sample(truth, OnBoard.seed, draw, MOST_POINTS)) for draw in range(_DRAWS)]
            for spec, truth in truths.items()
        },
        "resampling": [
            _in_base64(stream.integers(2**32, size=MOST_POINTS + _SPARE_NUMBERS, dtype=np.uint32), "<u4")
            for stream in streams
        ],
    }


def _predictors() -> dict[str, dict[str, Any]]:
    """Return the settings of each predictor of local_predictors.js, by its spec."""
    checkpoint = shipped(BUNDLED)
    weights = {
        name: {"shape": array.shape, "numbers": _in_base64(array, "<f4")} for name, array in checkpoint.weights.items()
    }
    settings: dict[str, dict[str, Any]] = {
        "pfn": {"kind": "network", "architecture": asdict(checkpoint.architecture), "clip": CLIP, "weights": weights},
        "knn": {"kind": "neighbours", "counts": [Knn().neighbours(n, 2) for n in range(2 * MOST_POINTS + 1)]},
        **{spec: {"kind": "window", "radius": window.bandwidth} for spec, window in _WINDOWS.items()},
    }
    study = Playground(predictors=_SPECS, n=0)
    colours = theme.colours(study.predictors)
    return {spec: settings[spec] | {"phrase": study.phrase(spec), "colour": colours[spec]} for spec in _SPECS}


def _in_base64(array: np.ndarray, kind: str) -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()
