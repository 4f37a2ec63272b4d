"""Each claim's link opens a page that runs the claim's experiment, and shows its number."""

from urllib.parse import parse_qsl, urlsplit

import pytest

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.engine.keys import key
from pfnviz.studies.bayes.convergence import Convergence
from pfnviz.studies.claims.claims import Claims
from pfnviz.studies.error.locality import Locality
from pfnviz.studies.watanabe.observables import ObservablesStudy
from pfnviz.ui import live
from tests.pages.harness import complaints, go, settle, stop_jobs, visit

SEED = 7  # not the default, so that a link without the seed would show other data
CLAIMS = {claim.name: claim for claim in Claims(seed=SEED).claims}

# These claims' pages run the whole experiment too, and show one more thing beside it.
MISPLACED_PPD = f"ppd({Convergence.misplaced('logistic', 7)})"
ONE_POSTERIOR = ObservablesStudy(family="square", seed=SEED)
ALSO_SHOWN = {
    "Theorem 3.1, inside the support": Convergence(truth="linear(d=1)", predictors=MISPLACED_PPD, seed=SEED),
    "Theorem 3.1, outside the support": Convergence(predictors=MISPLACED_PPD, seed=SEED),
    "Theorem 5.4": Locality.contrast().with_settings(seed=SEED),
    "Post, basic theorem": ONE_POSTERIOR,
    "Post, WAIC": ONE_POSTERIOR,
}


def work_of(*studies):
    """The store key of each task of these studies, with its number of data sets."""
    found = set()
    for study in studies:
        found |= {(key(work.task), work.count) for work in study.plan().values()}
    assert all(task_key for task_key, _ in found)
    return found


def go_to(app, link, **changes):
    address = urlsplit(link)
    parameters = dict(parse_qsl(address.query, keep_blank_values=True))
    return go(app, address.path.strip("/"), **parameters | changes)


def text_of(app):
    """The page's text, without the Markdown escapes."""
    return "\n".join(element.value for element in (*app.markdown, *app.caption)).replace("\\", "")


@pytest.fixture(scope="module")
def stored_table():
    return pfnviz.run("claims").table.set_index("claim")


@pytest.fixture
def app():
    yield visit("monte-carlo")
    stop_jobs()


@pytest.fixture
def open_link(monkeypatch):
    """A function that follows a link, and returns the page and the studies that it asked for. None is computed.

    The visitor comes from a page with another truth and seed, which a careless link would inherit.
    """
    shown = []
    monkeypatch.setattr(live, "show", lambda study, *_, **__: shown.append(study))

    def follow(link):
        app = visit("decomposition", truth="step(d=1)", seed=SEED + 1)
        shown.clear()
        go_to(app, link)
        return app, shown

    return follow


@pytest.mark.parametrize("name", CLAIMS)
def test_a_link_runs_the_claims_experiment(name, open_link):
    claim = CLAIMS[name]
    expected = [claim.study]
    if name in ALSO_SHOWN:
        expected.append(ALSO_SHOWN[name])
    app, shown = open_link(claim.link)
    assert not complaints(app)
    assert work_of(*shown) == work_of(*expected)


def test_a_link_without_parameters_would_run_another_experiment(open_link):
    _, shown = open_link("/symmetry")
    assert shown[0].seed == SEED + 1
    assert work_of(*shown).isdisjoint(work_of(CLAIMS["Lemma 5.1"].study))


def test_every_link_shows_the_number_in_the_table(app, stored_table):
    assert list(stored_table.index) == list(CLAIMS)
    for name, row in stored_table.iterrows():
        text = text_of(settle(go_to(app, row.link)))
        assert not complaints(app), name
        assert row.measured in text, name
        assert f"badge[{row.verdict}]" in text, name


def test_the_number_comes_from_the_pages_own_run(app, stored_table):
    row = stored_table.loc["Lemma 6.1"]
    text = text_of(settle(go_to(app, row.link, seed=SEED)))
    claim = CLAIMS["Lemma 6.1"]
    assert claim.judge(complete(claim.study)._study_result).measured in text
    assert row.measured not in text


def test_other_settings_get_no_verdict(app, stored_table):
    text = text_of(go_to(app, stored_table.link["Lemma 6.1"], datasets=100))
    assert "gets no verdict here" in text
    assert "badge[agrees]" not in text


def test_a_claim_of_another_page_is_refused(app):
    (notice,) = complaints(go(app, "monte-carlo", claim="Lemma 6.1"))
    assert "This page tests Theorem B.1; Theorem B.2." in notice
