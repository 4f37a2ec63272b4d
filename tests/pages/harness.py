"""Pages in Streamlit, without a browser. What a lesson says is tested more quickly in tests/lessons."""

import json
import time
from pathlib import Path

from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from pfnviz.lessons.text import unescaped
from pfnviz.ui import summaries, visitor

ROOT = Path(__file__).parents[2]


def visit(page, **parameters):
    """The app, opened at that address."""
    return go(AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=60), page, **parameters)


def go(app, page, **parameters):
    app._page_hash = calc_hash(page)  # `switch_page` would first need a run of the home page
    app.query_params = {name: str(value) for name, value in parameters.items()}
    return app._run(WidgetStates())  # as a link does, it sends no control's value


def settle(app):
    """Rerun until no job is running."""
    deadline = time.monotonic() + 120
    while any(button.label == "Stop" for button in app.button):
        assert time.monotonic() < deadline
        app.run()
    return app


def unfold(app, key):
    """Open the fold or menu with that key: "more-settings", "numbers" or "export/0"."""
    app.session_state[key] = True
    return app.run()


def widget(app, name):
    """The widget of the control of that name."""
    return next(node for node in app if (getattr(node, "key", None) or "").partition("#")[0] == name)


def views(app, name):
    """What each of the browser component's views of that name is sent, by its key."""
    envelopes = [json.loads(element.proto.json) for element in app.get("bidi_component")]
    return {envelope["key"]: envelope["data"] for envelope in envelopes if envelope["view"] == name}


def figures(app):
    return [json.loads(data["figure"]) for data in views(app, "figure").values()]


def python_snippets(app):
    """Open every Export menu, and return the Python in them."""
    for key in views(app, "figure"):
        _, number, _ = key.split("/")
        app.session_state[f"export/{number}"] = True
    return [code.value for code in app.run().code]


def complaints(app):
    """Every warning, error and exception on the page, without the Markdown escapes."""
    return [unescaped(element.value) for element in (*app.warning, *app.error, *app.exception)]


def stop_jobs():
    jobs = visitor.jobs()
    for watcher in list(jobs._watchers):
        jobs.release(watcher)
    while not jobs.idle:
        time.sleep(0.01)
    visitor.jobs.clear()
    summaries.kept.clear()
