"""The rules on Host and Origin, case by case. tests/browser/test_deployment.py tries them on a real server."""

import pytest

from pfnviz.ui.admission import Admission
from tests.ui.asgi import call, page

ADDED = "stats.example.org"


def status(host, origin=None, arrived_at="127.0.0.1"):
    given = {"host": host, "origin": origin}
    headers = {name: value for name, value in given.items() if value is not None}
    return call(Admission(page, {ADDED}), "/", headers, arrived_at).status


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST.:9", "127.0.0.1:8501", "[::1]:8501", ADDED, f"{ADDED}:8443"])
def test_its_own_names_are_served(host):
    assert status(host) == status(host, f"http://{host}") == 200


@pytest.mark.parametrize(
    "host",
    [
        None,
        "",
        "other.invalid",
        "localhost.other.invalid",
        "127.0.0.1.other.invalid",
        f"www.{ADDED}",
        "other.invalid@localhost",
        "localhost/other.invalid",
        "localhost:port",
        "[::1",
        "192.0.2.7",
    ],
)
def test_other_names_are_refused(host):
    assert status(host) == 403


@pytest.mark.parametrize("arrived_at", ["192.0.2.7", "::ffff:192.0.2.7"])
def test_a_server_on_all_addresses_answers_to_the_one_that_was_reached(arrived_at):
    assert status("192.0.2.7:8501", "http://192.0.2.7:8501", arrived_at) == 200
    assert status("192.0.2.8:8501", None, arrived_at) == 403


@pytest.mark.parametrize(
    ("host", "origin", "expected"),
    [
        (ADDED, f"https://{ADDED}:8443", 200),  # nginx drops the port
        ("127.0.0.1:8501", f"https://{ADDED}", 200),  # a proxy that rewrites Host
        ("localhost:8501", "http://localhost:3000", 403),  # another program's page on this computer
        (f"{ADDED}:8501", f"http://{ADDED}:3000", 403),
        (f"{ADDED}:443", f"https://{ADDED}", 200),  # a browser leaves out the scheme's default port
        (f"{ADDED}:80", f"http://{ADDED}", 200),
        (f"{ADDED}:443", f"http://{ADDED}", 403),
        ("localhost:8501", "http://localhost", 403),
        (ADDED, "http://localhost", 403),
        ("localhost:8501", "http://other.invalid:8501", 403),
        ("localhost:8501", "null", 403),
        ("localhost:8501", "", 403),
    ],
)
def test_which_pages_may_send_requests(host, origin, expected):
    assert status(host, origin) == expected
