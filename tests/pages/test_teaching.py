import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from pfnviz.lessons.tour import ENTRIES
from tests.pages.harness import ROOT, complaints, figures, go, views, visit

LINKS = re.findall(r"\((http://[^)]*)\)", (ROOT / "docs" / "lecture.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize("link", LINKS)
def test_a_lectures_link_opens_on_stored_figures(link):
    parts = urlsplit(link)
    app = visit(parts.path.strip("/") or "home", **dict(parse_qsl(parts.query)))
    assert not complaints(app)
    assert sum("[stored]" in text.value for text in app.markdown) == len(figures(app))
    assert figures(app) or views(app, "board")


def test_presenting_folds_the_text_enlarges_the_type_and_follows_the_visitor():
    usual = visit("locality")
    presenting = visit("locality", present=1)
    assert len(usual.subheader) >= 2
    assert len(presenting.subheader) == 0
    assert figures(presenting)[0]["layout"]["font"]["size"] > 15
    assert not go(presenting, "trees").subheader
    assert not go(presenting, "trees", splits=4).subheader
    assert presenting.toggle[0].set_value(False).run().subheader


@pytest.mark.parametrize("page", ["playground", "figure-1", "trees"])
def test_a_presentation_hides_the_answer_until_it_is_revealed(page):
    def answers(app):
        return [text.value for text in app.get_by_key("answer-0").markdown]

    app = visit(page)
    (answer,) = answers(app)
    go(app, page, present=1)
    assert not answers(app)
    assert answers(app.button(key="reveal/answer-0").click().run()) == [answer]


def test_next_and_previous_run_through_every_page():
    def follow(app, word):
        (link,) = [link.proto for link in app.get("page_link") if link.proto.label.strip("*").startswith(word)]
        return link.page or "home"

    app = visit("home")
    visited = ["home"]
    while (page := follow(app, "Next")) != "home":
        assert follow(go(app, page), "Previous") == visited[-1]
        visited.append(page)
    assert set(visited) == set(ENTRIES) - {"glossary"}
