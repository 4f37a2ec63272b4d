"""A real server on loopback, and real Chromium."""

import os
import re
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from pfnviz.lessons.lesson import lesson_of

expect.set_options(timeout=60_000)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def missing(what):
    """Skip a test that lacks a program. In CI, where nothing may be skipped, fail it."""
    if os.environ.get("CI"):
        pytest.fail(what)
    pytest.skip(what)


@contextmanager
def nginx(upstream, folder, user, password, site=""):
    """The shipped configuration in front of `upstream`, with only its port and its password file changed.

    The server block limits visitors' addresses, as a campus may. That must not stand in for the password.
    `site` is more text for that block.
    """
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not program:
        missing("install nginx")
    port = free_port()
    shipped = (Path(__file__).parents[2] / "deploy" / "nginx.conf").read_text()
    location = shipped.replace("http://127.0.0.1:8501", upstream).replace("/etc/nginx", str(folder))
    scratch = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "pfnviz.htpasswd").write_text(f"{user}:{{PLAIN}}{password}\n")
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; error_log stderr; events {{}}\n"
        f"http {{ access_log off; {scratch} server {{ listen 127.0.0.1:{port};\n"
        f"allow 127.0.0.1; deny all;\n{site}\n{location} }} }}"
    )
    server = subprocess.Popen([program, "-p", folder, "-e", "stderr", "-c", "nginx.conf"])
    try:
        while not (folder / "pid").exists():
            assert server.poll() is None, "nginx ended"
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}/pfnviz"
    finally:
        server.kill()
        server.wait()


@contextmanager
def serving(command, folder, *, output=None, base_path="", **environment):
    """Run `command serve` in `folder`, and yield its address once it answers. It prints to the file `output`."""
    port = free_port()
    address = f"http://127.0.0.1:{port}{base_path}"
    defaults = {"PFNVIZ_CACHE_DIR": str(folder / "cache"), "STREAMLIT_SERVER_HEADLESS": "1"}
    server = subprocess.Popen(
        [*command, "serve", "--port", str(port)],
        cwd=folder,
        env=os.environ | defaults | environment,
        stdout=output,
        stderr=output,
    )
    try:
        deadline = time.monotonic() + 60
        while True:
            with suppress(OSError), urllib.request.urlopen(f"{address}/_stcore/health", timeout=5):
                break
            assert server.poll() is None, "the server ended"
            assert time.monotonic() < deadline, "the server did not answer"
            time.sleep(0.1)
        yield address
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium(*flags):
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("PFNVIZ_TEST_BROWSER") or next(filter(None, found), None)
    if not path:
        missing("install Chromium, or set PFNVIZ_TEST_BROWSER")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic", *flags])
        yield browser
        browser.close()


@contextmanager
def warm_context(browser, url, **options):
    """A context with a tab that stays open on the site. Later tabs then find its scripts compiled, and load quickly."""
    with browser.new_context(viewport={"width": 1366, "height": 768}, **options) as context:
        context.new_page().goto(f"{url}/_stcore/health")
        yield context


def wait_for_figures(page):
    """Until the page has run to its end and drawn finished figures. One that is folded away may wait to be seen."""
    expect(page.locator(".js-plotly-plot .cartesianlayer, .paintable .map").first).to_be_attached()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page.locator(".explorable-figure:not(:has(.cartesianlayer), details:not([open]) *)")).to_have_count(0)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def open_page(page, address):
    page.goto(address)
    wait_for_figures(page)


def move_to(page, address):
    """Go to an address as Forward would, which is much quicker than loading Streamlit again."""
    page.evaluate(
        """address => new Promise(resolve => {
            const app = document.querySelector("[data-testid=stApp]");
            new MutationObserver(() => app.dataset.testScriptState === "notRunning" && resolve())
                .observe(app, {attributeFilter: ["data-test-script-state"]});
            history.pushState({}, "", address);
            dispatchEvent(new PopStateEvent("popstate"));
        })""",
        address,
    )


def follow_try(page, lesson, **parameters):
    """Click the first link under "Try this" that has these parameters, however it is worded. Return its address."""
    tries = lesson_of(lesson).tries
    place = next(place for place, attempt in enumerate(tries) if parameters.items() <= attempt.parameters.items())
    page.locator(".st-key-try-this").get_by_role("link").nth(place).click()
    return tries[place].address(lesson)


def slider(page, name=None):
    """The sidebar's slider of that name, or its first. One that was replaced stays behind it until the run ends."""
    return page.get_by_test_id("stSidebar").get_by_role("slider", name=name).first


def settings(page):
    """The parameters of the page's address."""
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def expect_settings(page, **expected):
    """Wait until the address has these parameters and no others."""
    texts = {name: str(value) for name, value in expected.items()}
    _wait_for_settings(page, lambda found: found == texts, texts)


def expect_added_rows(page, rows):
    """Wait until the address has these added rows (x, y), and return its text for them. A click is exact to a pixel."""

    def has_them(found):
        numbers = [float(number) for number in re.findall(r"[^,:]+", found.get("add", ""))]
        return numbers == pytest.approx([number for row in rows for number in row], abs=0.021)

    _wait_for_settings(page, has_them, rows)
    return settings(page)["add"]


def _wait_for_settings(page, are_right, wanted):
    deadline = time.monotonic() + 60
    while not are_right(found := settings(page)):
        assert time.monotonic() < deadline, f"The address has {found}, and not {wanted}."
        page.wait_for_timeout(20)


def place_of(page, x, y):
    """Where a point of the first figure's first panel is on the screen."""
    return page.locator(".js-plotly-plot").first.evaluate(
        """(plot, [x, y]) => {
            const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
            return [box.left + xaxis._offset + xaxis.c2p(x), box.top + yaxis._offset + yaxis.c2p(y)];
        }""",
        [x, y],
    )


def pixels_per_unit(page):
    return place_of(page, 1, 1)[0] - place_of(page, 0, 1)[0]


def handle(page, name):
    """The first handle of that name on the page's figures."""
    return page.locator(".explorable").get_by_role("slider", name=name, exact=True).first


def centre_of(element):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, element, across, down=0, *, release=True):
    """Drag with the mouse, by that many pixels."""
    x, y = centre_of(element)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=8)
    if release:
        page.mouse.up()


def drag_by_touch(page, element, across, down=0):
    """Drag with a finger, by that many pixels."""
    x, y = centre_of(element)
    screen = page.context.new_cdp_session(page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    for share in (0.25, 0.5, 0.75, 1):
        finger = {"x": x + share * across, "y": y + share * down}
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
