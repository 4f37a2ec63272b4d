import pytest
from starlette.responses import Response

from pfnviz.ui.frame import Frame, text_of
from tests.ui.asgi import run


def body_of(media_type, accept, headers=None):
    sent = []

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "headers": [(b"accept", accept)]}
    run(Frame(Response("original", headers=headers, media_type=media_type))(scope, None, send))
    start, end = sent
    assert int(dict(start["headers"]).get(b"content-length", len(end["body"]))) == len(end["body"])
    return end["body"].decode()


def test_a_page_gets_the_rules_that_hide_a_curtains_results():
    page = body_of("text/html", b"text/html,*/*")
    assert page.startswith("original<style>")
    assert text_of("lesson.css") in page


@pytest.mark.parametrize(("media_type", "accept"), [("text/csv", b"text/html,*/*"), ("text/javascript", b"*/*")])
def test_a_download_or_a_script_is_left_alone(media_type, accept):
    assert body_of(media_type, accept) == "original"


def test_a_report_in_html_is_left_alone():
    assert (
        body_of("text/html", b"text/html,*/*", {"Content-Disposition": 'attachment; filename="a.html"'}) == "original"
    )
