import numpy as np
import pytest

from pfnviz.api.studies import complete
from pfnviz.studies.error.trade_off import TradeOff
from pfnviz.studies.wording import CANNOT_TELL

SHRINKING = "window(bandwidth=0.8, scaling=shrinking)"


@pytest.fixture(scope="module")
def tables():
    return complete(TradeOff()).tables  # stored


@pytest.mark.parametrize(("name", "eta"), [("window(bandwidth=0.3)", 0), (SHRINKING, 1 / 5), ("knn(k=15)", 1)])
def test_a_rule_that_counts_labels_has_the_rates_of_lemma_6_1(tables, name, eta):
    rates = tables["rates"].set_index(["predictor", "parameter"]).value
    assert rates[name, "eta"] == pytest.approx(eta, abs=0.07)
    assert rates[name, "alpha"] == pytest.approx(1 - eta, abs=0.07)


def test_a_windows_reach_is_just_inside_its_radius(tables):
    reach = tables["table"].query("quantity == 'reach' and n == 4096").set_index("predictor").value
    assert 0.9 < reach["window(bandwidth=0.3)"] / 0.3 < 1
    assert 0.9 < reach[SHRINKING] / (0.8 * 4096**-0.2) < 1


def test_a_constant_has_no_reach_and_no_rates():
    result = complete(TradeOff(predictors="constant", sizes=[20, 80], datasets=4))
    assert result.tables["rates"].empty
    assert "shows no clear trend" in result.findings[0]
    assert result.figure("reach").data
    assert result.figure("rates").data


def test_the_answer_follows_who_loses_the_bias():
    def knows_the_truth(x, y, query):
        """Unbiased, as the sine's mean label is 1/2, and yet it listens to every row."""
        return np.clip(0.5 + np.sin(3 * query.sum(1)) / 2 + 0.3 * (y.mean() - 0.5), 0, 1)

    def answer(**settings):
        return complete(TradeOff(**settings))._study_result.answer

    assert "The bias clearly fades for 1 of 2 predictors" in answer(predictors=[SHRINKING, "window"])  # stored
    assert answer(predictors="window").startswith(CANNOT_TELL)  # stored
    assert "although the reach does not shrink" in answer(predictors=knows_the_truth, datasets=12)
