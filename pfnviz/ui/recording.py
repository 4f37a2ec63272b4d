"""Run the dashboard's pages without a browser, and write down what they show. The static site is made of that."""

import json
import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from streamlit.proto.GapSize_pb2 import GapSize
from streamlit.testing.v1 import AppTest, app_test
from streamlit.testing.v1.element_tree import Block, Widget

from pfnviz import outputs, temporary
from pfnviz.errors import InputError
from pfnviz.figures import figures_of
from pfnviz.lessons import tour
from pfnviz.lessons.text import unescaped
from pfnviz.reports.site import content
from pfnviz.studies import STUDIES
from pfnviz.studies.base import StudyResult
from pfnviz.ui import links

_RUN_SECONDS = 600  # the longest that one run of a page may take
_POLL_SECONDS = 0.5
_FIGURE_MODULES = ("layout.js", "narrow.js")  # in explorable/; they import nothing
_BOARD_CAPTION = (
    "This is a still picture of the board. Where the live board draws lines from the query, this one draws rings "
    "around the points on which the prediction rests, and a larger ring means more attention."
)
_SITE_SCRIPT = """
from pathlib import Path
from pfnviz.ui import site
site.show(Path({scripts!r}), above=lambda studies: None)
"""
_LEFT_OUT = ("html", "empty", "popover")  # the dashboard's own styles and scripts, places held, and Export menus


def record(scripts: Path, report: Callable[[float], None] = lambda share: None) -> content.Course:
    """Return every page in the folder `scripts`, with its default settings. `report` hears the share that is done."""
    logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").disabled = True  # it misses a server
    pages = []
    with _site(scripts) as app:
        for entry in tour.MENU:
            app.switch_page(str(scripts / entry.script)).run()
            pages.append(_finished_page(app, entry))
            report(len(pages) / len(tour.MENU))
    style = (files("pfnviz.ui") / "lesson.css").read_text(encoding="utf-8")
    return content.Course(tuple(pages), style, _figure_script())


@contextmanager
def _site(scripts: Path) -> Iterator[AppTest]:
    """The running site. Its script is in a folder that the next export deletes, if this one is killed.

    Streamlit makes a temporary folder for such scripts when it is imported. A kill would leave that one for good, so
    it is taken away meanwhile.
    """
    streamlits_folder = Path(app_test.TMP_DIR.name)
    with suppress(OSError):  # it is in use
        streamlits_folder.rmdir()
    try:
        with temporary.folder() as folder:
            script = folder / "recorded_site.py"
            outputs.write_file("A temporary script", script, _SITE_SCRIPT.format(scripts=str(scripts)))
            yield AppTest.from_file(script, default_timeout=_RUN_SECONDS).run()
    finally:
        with suppress(OSError):
            streamlits_folder.mkdir(mode=0o700)


def _figure_script() -> str:
    """Return the modules that fit a figure to its page, as one plain script. A page from a folder cannot import."""
    modules = [(files("pfnviz.ui.explorable") / name).read_text(encoding="utf-8") for name in _FIGURE_MODULES]
    return re.sub(r"^export ", "", "\n".join(modules), flags=re.MULTILINE)


def _finished_page(app: AppTest, entry: tour.Entry) -> content.Page:
    """Wait for whatever the store lacks, and return the page."""
    while app.get("progress"):
        time.sleep(_POLL_SECONDS)
        app.run()
    failures = [unescaped(element.value) for element in (*app.error, *app.exception)]
    if failures:
        raise InputError(f"The page {entry.address} could not be made. {failures[0]}")

    settings = [_control(node) for node in app.sidebar if isinstance(node, Widget) and node.type != "toggle"]
    results = [result for result in app.session_state["lesson"].results.values() if result]
    items = _items(app.main, results)
    return content.Page(entry.address, entry.title, tour.part_of(entry.address).title, tuple(settings), items)


def _items(block: Block, results: list[StudyResult]) -> tuple[content.Item, ...]:
    nodes = [node for node in block.children.values() if not _is_left_out(node)]
    items = [_group(node, results) if isinstance(node, Block) else _element(node, results) for node in nodes]
    return tuple(item for item in items if item)


def _is_left_out(node: Any) -> bool:
    return node.type in _LEFT_OUT or (node.type == "toggle" and node.label == "Presentation")


def _group(block: Any, results: list[StudyResult]) -> content.Group | content.Fold | None:
    """Return a container with its items, or None if it has none."""
    items = _items(block, results)
    if not items:
        return None
    if block.type == "expander":
        return content.Fold(block.label, items)
    if block.type == "column":
        return content.Group(items, ("column",))
    layout = block.proto.flex_container
    styles = {
        "row": layout.direction == layout.HORIZONTAL,
        "bordered": layout.border,
        "tight": layout.gap_config.gap_size == GapSize.NONE,
        f"st-key-{block.key}": block.key is not None,
    }
    return content.Group(items, tuple(style for style, applies in styles.items() if applies))


def _element(element: Any, results: list[StudyResult]) -> content.Item:
    if isinstance(element, Widget):
        return _control(element)
    match element.type:
        case "title" | "header" | "subheader":
            return content.Heading(element.value, int(element.tag[1]), element.anchor or "")
        case "markdown" | "divider":
            return content.Text(element.value)
        case "caption":
            return content.Text(element.value, "caption")
        case "info" | "warning":
            return content.Text(element.value, "notice")
        case "code":
            return content.Code(element.value)
        case "dataframe":
            return content.Table(element.value)
        case "page_link":
            link = element.proto
            return content.Link(
                link.page or tour.HOME.address, link.label, link.query_string, link.icon == links.BACK
            )
        case "bidi_component":
            return _figure(json.loads(element.proto.json), results)
    raise NotImplementedError(f"The static site cannot show Streamlit's {element.type}. Add it to {__name__}.")


def _figure(envelope: dict[str, Any], results: list[StudyResult]) -> content.Figure | content.Group:
    """Return what a view of the browser component draws. For the playground's board, it is the study's main figure."""
    if envelope["view"] == "figure":
        return content.Figure(json.loads(envelope["data"]["figure"]), envelope["data"]["fileName"])
    result = results[0]
    name, make_figure = next(iter(figures_of(result.study).items()))
    figure = content.Figure(json.loads(make_figure(result).to_json()), f"{STUDIES.name(result.study)}-{name}")
    return content.Group((figure, content.Text(_BOARD_CAPTION, "notice")))


def _control(widget: Any) -> content.Control:
    """Return a widget's label, and its value in the words that the widget shows."""
    match widget.type:
        case "selectbox" | "radio":
            value = widget.options[widget.index]
        case "multiselect":
            value = "; ".join(widget.values)
        case "slider" | "select_slider" | "number_input" | "text_input":
            value = str(widget.value)
        case _:
            value = ""
    return content.Control(widget.label, value)
