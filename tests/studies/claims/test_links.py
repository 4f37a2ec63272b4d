"""Each claim's link opens a page that runs the claim's experiment, and shows its number."""

import pytest

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.lessons import claim_box
from pfnviz.lessons.address import Address
from pfnviz.lessons.page import open_page
from pfnviz.lessons.parts import Text, walk
from pfnviz.lessons.reader import read
from pfnviz.studies.claims.claims import Claims

SEED = 7  # not the default, so that a link without the seed would show other data
CLAIMS = {claim.name: claim for claim in Claims(seed=SEED).claims}


def text_of(parts):
    """Their text, without the Markdown escapes."""
    return "\n".join(part.markdown for part in walk(parts) if isinstance(part, Text)).replace("\\", "")


def runs_the_experiment(link, claim):
    page = open_page(Address.parse(link))
    assert not page.settings.failures
    assert not page.settings.form.problems
    assert not page.settings.unknown
    return any(claim.is_part_of(setup.study.plan()) for setup in page.settings.setups.values())


def verdict_on(address):
    """The text of the box that judges the claim which the address names."""
    finished = read(address)
    setups = finished.page.settings.setups
    boxes = [claim_box.verdict(setup.values, setup.study, finished.done[number]) for number, setup in setups.items()]
    return "".join(map(text_of, boxes))


@pytest.fixture(scope="module")
def stored_table():
    return pfnviz.run("claims").table.set_index("claim")


@pytest.mark.parametrize("name", CLAIMS)
def test_a_link_runs_the_claims_experiment(name):
    assert runs_the_experiment(CLAIMS[name].link_with_verdict, CLAIMS[name])


def test_a_link_without_its_seed_would_run_another_experiment():
    assert not runs_the_experiment("/symmetry", CLAIMS["Lemma 5.1"])


@pytest.mark.parametrize("name", CLAIMS)
def test_a_link_shows_the_number_in_the_table(name, stored_table):
    row = stored_table.loc[name]
    text = verdict_on(row.link)
    assert row.measured in text
    assert f"badge[{row.verdict}]" in text


def test_the_number_comes_from_the_pages_own_run(stored_table):
    row = stored_table.loc["Lemma 6.1"]
    (outcome,) = read(Address.parse(row.link).changed({"seed": SEED})).outcomes.values()
    claim = CLAIMS["Lemma 6.1"]
    assert claim.judge(complete(claim.study)._study_result).measured in text_of(outcome.verdict)
    assert row.measured not in text_of(outcome.verdict)


def test_other_settings_get_no_verdict(stored_table):
    address = Address.parse(stored_table.link["Lemma 6.1"]).changed({"datasets": 100})
    assert "gets no verdict here" in text_of(open_page(address).notices)
    assert not verdict_on(address)


def test_a_claim_of_another_page_is_refused():
    page = open_page(Address.of("monte-carlo", claim="Lemma 6.1"))
    assert "This page tests Theorem B.1; Theorem B.2." in text_of(page.notices)
