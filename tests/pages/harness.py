"""Pages without a browser."""

import json
import time
from pathlib import Path

from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.testing.v1 import AppTest

from pfnviz.lessons.text import unescaped
from pfnviz.ui import live

ROOT = Path(__file__).parents[2]


def visit(address, **parameters):
    """The app, opened at that address."""
    app = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=60).run()
    return go(app, address, **parameters) if address != "home" or parameters else app


def go(app, address, **parameters):
    app.switch_page(f"../../pages/{address.replace('-', '_')}.py")
    app.query_params = {name: str(value) for name, value in parameters.items()}
    return app._run(WidgetStates())  # as a link does, it sends no control's value


def settle(app):
    """Rerun until no job is running."""
    deadline = time.monotonic() + 120
    while any(button.label == "Stop" for button in app.button):
        assert time.monotonic() < deadline
        app.run()
    return app


def views(app, name):
    """What each of the browser component's views of that name is sent, by its key."""
    envelopes = [json.loads(element.proto.json) for element in app.get("bidi_component")]
    return {envelope["key"]: envelope["data"] for envelope in envelopes if envelope["view"] == name}


def figures(app):
    return [json.loads(data["figure"]) for data in views(app, "figure").values()]


def python_snippets(app):
    """Open every figure's Export menu, and return the Python in them."""
    for data in views(app, "figure").values():
        app.session_state[f"export/{data['fileName']}"] = True
    return [code.value for code in app.run().code]


def complaints(app):
    """Every warning, error and exception on the page, without the Markdown escapes."""
    return [unescaped(element.value) for element in (*app.warning, *app.error, *app.exception)]


def stop_jobs():
    jobs = live.jobs()
    for watcher in list(jobs._watchers):
        jobs.release(watcher)
    while not jobs.idle:
        time.sleep(0.01)
    live.jobs.clear()
