import re

import pytest

from pfnviz.lessons.address import Address
from pfnviz.lessons.parts import Link, Text, walk
from pfnviz.lessons.reader import read
from pfnviz.studies.error.bias_variance import BiasVarianceResult


@pytest.fixture(scope="module")
def page():
    return read("/claims")


def test_every_claim_has_its_link(page):
    links = [part.to for part in walk(page.outcomes[0].parts) if isinstance(part, Link)]
    assert links == [Address.parse(claim.link_with_verdict) for claim in page.result.study.claims]


def test_the_contradicted_claims_are_named_above_the_cards(page):
    texts = [part.markdown for part in page.outcomes[0].parts if isinstance(part, Text)]
    failing = page.result.table.query("verdict == 'disagrees'")
    named = [text for text in texts if text.startswith("Contradicted")]
    assert len(named) == len(failing) > 0
    assert all(Text.plain(claim).markdown in text for claim, text in zip(failing.claim, named, strict=True))


def test_the_counts_for_theorem_5_4_add_up(page):
    measured = page.result.table.set_index("claim").measured["Theorem 5.4"]
    assert measured.startswith("6 predictors")
    assert sum(map(int, re.findall(r": (\d+)", measured))) == 6


def test_the_networks_squared_bias_has_one_value_in_all_claims_and_in_figure_1(page):
    results = [result for result in page.result.results.values() if isinstance(result, BiasVarianceResult)]
    assert len(results) == 2
    in_figure_1 = read("/figure-1").result.average("bias2", "pfn", 4000).value
    assert {result.average("bias2", "pfn", 4000).value for result in results} == {in_figure_1}
