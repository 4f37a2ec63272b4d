import numpy as np
import pytest
from scipy.special import betaln

import pfnviz
from pfnviz.priors.histogram import Histogram
from pfnviz.studies.watanabe.coherence import CHECKS, Coherence


def test_for_an_exact_ppd_the_one_step_sum_is_the_free_energy_in_every_order():
    settings = {"predictors": "ppd(histogram)", "n": 15, "datasets": 4, "orders": 3}
    result = pfnviz.run("coherence", **settings)
    task = Coherence(**settings).plan()["ppd(histogram)"].task
    context, _, _ = task.episodes(range(4))
    left_out = []
    training = []
    for index, (x, y) in enumerate(zip(context.x[..., 0], context.y, strict=True)):
        cells = np.searchsorted(Histogram().splits, x)
        ones = np.bincount(cells, y)
        zeros = np.bincount(cells, 1 - y)
        sums = result.tables["orders"].query(f"dataset == {index}")["sum"]
        np.testing.assert_allclose(sums, -betaln(ones + 1, zeros + 1).sum())
        alike = np.where(y, ones[cells], zeros[cells])
        size = (ones + zeros)[cells]
        left_out.append(-np.log(alike / (size + 1)).mean())
        training.append(-np.log((alike + 1) / (size + 2)).mean())
    values = result.table.set_index("quantity").value
    assert (values["leave-one-out"], values["training"]) == pytest.approx((np.mean(left_out), np.mean(training)))
    assert values["martingale"] < 1e-12 < 0.01 < min(values["update"], values["duplication"])


def test_the_checks_tell_the_three_apart():
    table = pfnviz.run("coherence").table
    values = table.pivot(index="predictor", columns="quantity", values="value")[list(CHECKS)]
    assert (values > 1e-4).to_dict("index") == {
        "ppd(histogram)": {"order": False, "martingale": False, "duplication": True},
        "small_pfn(prior=histogram)": {"order": True, "martingale": True, "duplication": True},
        "pfn": {"order": True, "martingale": True, "duplication": False},
    }


def test_the_martingale_gap_of_a_biased_updater():
    def drifting(x, y, query):
        return np.full(len(query), len(x) / 100)

    values = pfnviz.run("coherence", predictors=drifting, n=5, datasets=3).table.set_index("quantity").value
    assert (values["martingale"], values["update"], values["duplication"]) == pytest.approx((0.01, 0.01, 0.05))


def test_the_findings_state_their_hypothesis_and_that_the_bundled_prior_does_not_meet_it():
    exact, small, bundled, hypothesis = pfnviz.run("coherence").findings
    assert "passes all three checks" in exact
    assert "not exactly Bayesian under a prior of the kind in Remark 2.1" in small
    assert "as it is blind to duplicates" in bundled
    assert "the network's prior is not of that kind" in bundled
    assert "the features say nothing about" in hypothesis


def test_an_approximate_posterior_is_called_one():
    result = pfnviz.run("coherence", prior="gp", predictors=["ppd(gp)", "localized(ppd(gp), k=2)"], n=3, datasets=3)
    plain, wrapped, _ = result.findings
    assert "approximately, by expectation propagation" in plain
    assert "not exactly Bayesian" not in plain
    assert "approximation by expectation propagation" in wrapped


def test_a_smaller_loss_is_said_to_be_smaller():
    def sure(x, y, query):
        return np.full(len(query), 0.999)

    def comparison(*predictors):
        return pfnviz.run("coherence", predictors=predictors, n=3, datasets=20).findings[1].split("loss ")[-1]

    worse = comparison("ppd(histogram)", sure)
    better = comparison(sure, "ppd(histogram)")
    assert worse.startswith("exceeds")
    assert better.startswith("is below")
    assert worse.split(" by ")[-1] == better.split(" by ")[-1]
