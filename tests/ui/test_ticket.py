import time

import pytest

from pfnviz.ui.ticket import Tickets
from tests.ui.asgi import call, page

HOUR = 60 * 60


def new_ticket(server):
    return call(server, "/_stcore/new-ticket", {}).headers["Set-Cookie"].partition(";")[0]


def accepts(server, cookie):
    return call(server, "/_stcore/ticket", {"Cookie": cookie}).status == 204


def test_each_visitor_gets_another_ticket_and_a_restart_ends_them_all():
    server = Tickets(page)
    first = new_ticket(server)
    second = new_ticket(server)
    assert first != second
    assert accepts(server, first)
    assert accepts(server, second)
    assert not accepts(Tickets(page), first)


@pytest.mark.parametrize(("hours", "is_accepted"), [(11.9, True), (12.1, False)])
def test_the_server_itself_lets_a_ticket_expire(hours, is_accepted, monkeypatch):
    server = Tickets(page)
    ticket = new_ticket(server)
    later = time.time() + hours * HOUR
    monkeypatch.setattr(time, "time", lambda: later)
    assert accepts(server, ticket) == is_accepted


@pytest.mark.parametrize("value", ["", ".", "a.b.c", "é.é.é", "a..", '"\\000"'])
def test_a_malformed_ticket_is_refused(value):
    assert not accepts(Tickets(page), f"pfnviz_ticket={value}")


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_behind_tls_the_cookie_is_for_tls_alone(scheme):
    cookie = call(Tickets(page), "/_stcore/new-ticket", {"X-Forwarded-Proto": scheme}).headers["Set-Cookie"]
    assert ("; Secure" in cookie) == (scheme == "https")
