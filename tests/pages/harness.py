"""Pages without a browser."""

import json
import time
from pathlib import Path

from streamlit.testing.v1 import AppTest

from pfnviz.ui import live

ROOT = Path(__file__).parents[2]


def visit(address, **parameters):
    """The app, opened at that address."""
    app = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=60).run()
    return go(app, address, **parameters) if address != "home" or parameters else app


def go(app, address, **parameters):
    app.switch_page(f"../../pages/{address.replace('-', '_')}.py")
    app.query_params = {name: str(value) for name, value in parameters.items()}
    return app.run()


def settle(app):
    """Rerun until no job is running."""
    deadline = time.monotonic() + 120
    while any(button.label == "Stop" for button in app.button):
        assert time.monotonic() < deadline
        app.run()
    return app


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def complaints(app):
    """Every warning, error and exception on the page, without the Markdown escapes."""
    return [element.value.replace("\\", "") for element in (*app.warning, *app.error, *app.exception)]


def stop_jobs():
    jobs = live.jobs()
    for watcher in list(jobs._watchers):
        jobs.release(watcher)
    while not jobs.idle:
        time.sleep(0.01)
    live.jobs.clear()
