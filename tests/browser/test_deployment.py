"""Who gets in and what goes out, against a real server, the shipped nginx set-up and the image's health check.

Every request goes to the test's own server on loopback. Another site's name is only ever the text of a header.
"""

import http.client
import subprocess
import sys
import time
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser import sealed
from tests.browser.conftest import ADDED_HOST
from tests.browser.harness import nginx, open_page, serving
from tests.pages.harness import ROOT

pytestmark = pytest.mark.xdist_group("browser")  # one server

# The dashboard without preparing every page, which would slow the one that is asked for.
COLD_SERVER = """
from tests.browser import sealed
sealed.seal()
from pfnviz import cli
from pfnviz.ui import warm_up
warm_up.ENTRIES = warm_up.SHORT_ROUTE = {}
cli.main()
"""
PASSWORD = {"Authorization": "Basic dmlzaXRvcjpzZWNyZXQ="}  # visitor:secret
HANDSHAKE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


class Answer(NamedTuple):
    status: int
    cookies: dict[str, str]
    body: bytes


def ask(base, path, method="GET", body=None, wait=0, **headers):
    """Send one request. `wait` is how many seconds a slow visitor takes before reading the answer."""
    parts = urlsplit(base)
    link = http.client.HTTPConnection(parts.hostname, parts.port, timeout=60)
    link.request(method, f"{parts.path}/{path}", body, headers)
    time.sleep(wait)
    response = link.getresponse()
    cookies = SimpleCookie()
    for header in response.headers.get_all("Set-Cookie", []):
        cookies.load(header)
    answer = Answer(response.status, {name: cookie.value for name, cookie in cookies.items()}, response.read())
    link.close()
    return answer


def opens_socket(base, **headers):
    return ask(base, "_stcore/stream", **HANDSHAKE, **headers).status == 101


@pytest.fixture
def front(url, tmp_path):
    with nginx(url, tmp_path, "visitor", "secret") as address:
        yield address


@pytest.mark.parametrize(("name", "is_own"), [("localhost", True), (ADDED_HOST, True), ("other.invalid", False)])
def test_only_the_servers_own_names_get_pages_and_sockets(url, front, name, is_own):
    for base in (url, front):
        site = f"{name}:{urlsplit(base).port}"
        headers = {"Host": site, "Origin": f"http://{site}", **PASSWORD}
        assert opens_socket(base, **headers) == is_own
        for path in ("", "glossary", "_stcore/health", "_stcore/host-config", "explorable/any/board.js"):
            answer = ask(base, path, **headers)
            assert answer.status == (200 if is_own else 403)
            assert is_own or b"--allow-host" in answer.body


def test_a_foreign_page_is_refused_and_the_server_asks_no_other_host(url, front, folder):
    for base in (url, front):
        for origin in ("http://other.invalid", "null"):
            assert not opens_socket(base, Origin=origin, **PASSWORD)
            assert ask(base, "_stcore/upload_file/a/b", "OPTIONS", Origin=origin, **PASSWORD).status == 403
    assert opens_socket(url, Origin=f"https://{ADDED_HOST}")  # Streamlit itself would not know this one
    assert (folder / sealed.OUTSIDE_LOG).read_text() == ""


def test_the_socket_takes_a_ticket_in_place_of_the_password_and_nothing_else(front, page):
    for path in ("_stcore/health", "_stcore/host-config", "_stcore/new-ticket", "_stcore/ticket", "_stcore/stream"):
        answer = ask(front, path)
        assert answer.status in (401, 404)
        assert not answer.cookies

    open_page(page, f"{front}/posterior")
    cookies = page.context.cookies()
    (ticket,) = [each for each in cookies if (each["name"], each["path"]) == ("pfnviz_ticket", "/pfnviz/_stcore")]
    assert ticket["httpOnly"]
    assert time.time() < ticket["expires"] < time.time() + 24 * 60 * 60
    cookie = f"pfnviz_ticket={ticket['value']}"
    assert opens_socket(front, Cookie=cookie)
    assert opens_socket(front, Cookie=cookie, Host=f"{ADDED_HOST}:8443", Origin=f"https://{ADDED_HOST}:8443")
    assert opens_socket(front, Cookie=cookie, Origin=front.removesuffix("/pfnviz"))
    assert opens_socket(front, **PASSWORD)
    assert not opens_socket(front)
    assert not opens_socket(front, Cookie="pfnviz_ticket=")
    assert not opens_socket(front, Cookie=cookie[:-2])
    assert ask(front, "_stcore/host-config", Cookie=cookie).status == 401  # a ticket cannot renew itself


def test_an_address_that_is_exempt_from_the_password_gives_no_ticket(url, tmp_path):
    exempt = ("_stcore/health", "_stcore/host-config", "static", "favicon.png")
    locations = [f"location /pfnviz/{path} {{ proxy_pass {url}/{path}; }}" for path in exempt]
    locations.append(f"location = /pfnviz/ {{ proxy_pass {url}/; }}")
    with nginx(url, tmp_path, "visitor", "secret", site="\n".join(locations)) as front:
        for path in ("", *exempt, "_stcore/health/_stcore/new-ticket", "static../_stcore/new-ticket"):
            answer = ask(front, path)
            assert answer.status != 401
            assert "pfnviz_ticket" not in answer.cookies


def test_a_sites_own_pattern_does_not_take_our_addresses(url, tmp_path):
    with nginx(url, tmp_path, "visitor", "secret", site=r"location ~ \.js$ { return 418; }") as front:
        assert ask(front.removesuffix("/pfnviz"), "own.js").status == 418
        assert ask(front, "explorable/any/board.js").status == 401
        assert ask(front, "explorable/any/board.js", **PASSWORD).status == 200


def test_a_request_without_a_host_header_gets_the_sites_name(url, tmp_path):
    """HTTP/3 has no such header. This nginx may lack HTTP/3, so HTTP/1.0, which can omit it, stands in."""
    with nginx(url, tmp_path, "visitor", "secret", site=f"server_name {ADDED_HOST};") as front:
        link = http.client.HTTPConnection("127.0.0.1", urlsplit(front).port)
        link.send(f"GET /pfnviz/ HTTP/1.0\r\nAuthorization: {PASSWORD['Authorization']}\r\n\r\n".encode())
        with link.sock, link.sock.makefile("rb") as answer:
            assert b" 200 " in answer.readline()


def open_session(connection):
    """Run a page to its end, and return the session's id."""
    request = BackMsg()
    request.rerun_script.page_name = "glossary"
    connection.send(request.SerializeToString())
    session = None
    while not (message := ForwardMsg.FromString(connection.recv(timeout=60))).HasField("script_finished"):
        session = message.new_session.initialize.session_id or session
    return session


def test_a_large_upload_and_a_slow_download_use_no_temporary_file(url, front, folder, tmp_path):
    for name in ("client_body", "proxy"):  # nginx now fails if it needs a file in either
        (tmp_path / name).rmdir()
        (tmp_path / name).touch()

    start = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="table.csv"\r\n\r\n'
    body = start + b"1,2\n" * 1_000_000 + b"\r\n--edge--\r\n"
    token = ask(front, "_stcore/health", **PASSWORD).cookies["_streamlit_xsrf"]
    headers = {
        "Cookie": f"_streamlit_xsrf={token}",
        "X-Xsrftoken": token,
        "Content-Type": "multipart/form-data; boundary=edge",
    }
    with connect(f"{url.replace('http', 'ws')}/_stcore/stream", subprotocols=["streamlit"], proxy=None) as connection:
        path = f"_stcore/upload_file/{open_session(connection)}/one"
        before = (folder / sealed.TEMPORARY_LOG).read_text()
        assert ask(front, path, "PUT", body, **headers, **PASSWORD).status == 204
        assert (folder / sealed.TEMPORARY_LOG).read_text() == before

    large_file = "explorable/any/plotly.js"
    assert ask(front, large_file, wait=0.5, **PASSWORD).body == ask(url, large_file).body


def test_a_server_works_under_a_base_path_and_keeps_what_it_had_finished_when_it_is_killed(
    page, url, folder, tmp_path, monkeypatch
):
    def is_healthy(address):
        check = [sys.executable, ROOT / "scripts" / "health.py", str(urlsplit(address).port)]
        return subprocess.run(check, capture_output=True).returncode == 0

    link = "windows?seed=77&datasets=10"
    environment = {"PYTHONPATH": str(ROOT), "PFNVIZ_CACHE_DIR": str(folder / "cache"), "PFNVIZ_WORKERS": "1"}
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "/lab/pfn/")
    with serving([sys.executable, "-c", COLD_SERVER], tmp_path, base_path="/lab/pfn", **environment) as second:
        assert is_healthy(second)
        assert "pfnviz_ticket" in ask(second, "_stcore/new-ticket").cookies
        monkeypatch.delenv("STREAMLIT_SERVER_BASE_URL_PATH")
        assert not is_healthy(second)

        open_page(page, f"{second}/{link}")
        expect(page.get_by_text("computed live", exact=True).first).to_be_visible()
        expect(page.locator(".st-key-answer-0")).to_have_css("border-left-width", "4px")  # our styles have come
    page.goto(f"{url}/{link}")  # this server has the same store
    expect(page.get_by_text("stored", exact=True).first).to_be_visible()
