"""What /coherence promises."""

import pytest

from pfnviz.lessons import Address
from pfnviz.lessons.editing import edited
from pfnviz.lessons.page import read_settings
from pfnviz.lessons.reader import read
from pfnviz.predictors import as_predictor
from tests.lessons.tries import tried


def test_with_two_rows_the_order_matters_less():
    few = tried("coherence", "Keep only two rows").result
    usual = read("/coherence").result
    _, *networks = few.study.predictors
    assert len(networks) == 2
    for name in networks:
        assert few.mean(name, "order").high < usual.mean(name, "order").low / 5


def test_a_window_fails_the_first_two_laws():
    result = tried("coherence", "Test a window smoother").result
    assert result.broken_laws(result.subject) == ["order", "martingale"]


def test_the_network_is_judged_by_duplicates_alone():
    result = read("/coherence?predictors=pfn").result
    assert result.answer == "No. Unlike a posterior, the network does not notice when every row is given twice."


@pytest.mark.parametrize(
    ("link", "after"),
    [
        ("/coherence", ["ppd(logistic)", "small_pfn(prior=logistic)", "pfn"]),
        ("/coherence?predictors=small_pfn(prior=histogram),knn", ["small_pfn(prior=logistic)", "knn"]),
        ("/coherence?prior=gp&predictors=ppd(gp),small_pfn", ["ppd(logistic)", "small_pfn(prior=logistic)"]),
    ],
)
def test_a_new_prior_brings_its_own_networks(link, after):
    address = Address.parse(link)
    (control,) = [control for control in read_settings(address).form.controls if control.name == "prior"]
    changed = edited(address, control.change(address, "logistic")).address
    predictors = read_settings(changed).setups[0].study.predictors
    assert list(predictors.values()) == [as_predictor(spec) for spec in after]
