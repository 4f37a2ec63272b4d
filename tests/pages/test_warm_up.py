"""A new server prepares its pages. That all of them succeed is tested on the installed one, in tests/browser."""

from pfnviz.ui import site, summaries, warm_up
from tests.pages.harness import complaints, figures, visit
from tests.ui.asgi import run


def test_a_page_that_fails_is_named_and_the_others_are_ready_for_their_first_visitor(monkeypatch):
    def page_at(address, original=site.page_at):
        if address.page == "symmetry":
            raise RuntimeError("This page is broken on purpose.")
        return original(address)

    monkeypatch.setattr(warm_up, "ENTRIES", ["symmetry", "trees"])
    monkeypatch.setattr(warm_up, "SHORT_ROUTE", [])
    monkeypatch.setattr(site, "page_at", page_at)
    assert run(warm_up._prepare_every_page()) == ["/symmetry"]

    monkeypatch.delattr(summaries, "Summary")
    app = visit("trees")
    assert figures(app)
    assert not complaints(app)
