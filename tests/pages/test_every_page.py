"""Streamlit draws every page. What the pages say is tested in tests/lessons."""

import pytest

from pfnviz.lessons import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.settings import read_settings
from pfnviz.lessons.tour import ENTRIES, TOUR
from tests.pages.harness import complaints, figures, go, unfold, visit

PREDICTOR_NAMES = {"predictor", "predictors", "network"}


@pytest.mark.parametrize("page", ENTRIES)
def test_it_opens_on_stored_figures_with_all_its_controls(page, no_work):
    app = visit(page)
    if any(fold.label == "More settings" for fold in app.sidebar.expander):
        unfold(app, "more-settings")
    assert not complaints(app)
    assert app.title[0].value == lesson_of(page).question
    assert sum("gray-badge[stored]" in text.value for text in app.markdown) == len(figures(app))
    assert app.get("bidi_component") or page == "glossary"
    assert not app.query_params


def offers_of_tabpfn():
    """Each page with the name of its control for the predictor, if that lists TabPFN."""
    for entry in TOUR:
        for control in read_settings(Address(entry.address)).form.controls:
            if control.name in PREDICTOR_NAMES and "tabpfn" in getattr(control, "options", ()):
                yield entry.address, control.name


def test_a_page_that_offers_tabpfn_takes_it_at_settings_that_fit(no_work, tabpfn_weights):
    offers = list(offers_of_tabpfn())
    assert len(offers) > 10
    app = visit("glossary")
    for page, name in offers:
        for spec in ("tabpfn", "tabpfn(mode=plain)"):
            assert not complaints(go(app, page, **{name: spec})), page
            lowered = set(app.session_state["tab"].address.parameters) - {name}
            assert any("would take too long" in caption.value for caption in app.caption) == bool(lowered), page
