import pytest

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.errors import InputError
from pfnviz.priors.logistic import Logistic
from pfnviz.studies.bayes.convergence import Convergence
from tests.reference import assert_matches, cases


@cases("e_kl_optimal")
def test_the_floor_between_p_star_and_the_truth(case):
    study = Convergence.presets()[0]
    stored = Run(study.plan(), Store.from_environment()).done
    assert_matches(case, "integrated_squared_bias", study.summarize(stored).floor)


def test_a_badly_placed_prior_washes_out_slowly():
    table = pfnviz.run("convergence", predictors=Convergence.presets()[0].predictors).table
    by_predictor = table.query("target == 'p*'").groupby("predictor", sort=False)
    vague, misplaced = (rows.value.to_numpy() for _, rows in by_predictor)
    assert (misplaced > 5 * vague).all()
    assert misplaced[-1] < misplaced[0] / 50


def test_planning_does_not_fit_p_star(monkeypatch):
    monkeypatch.setattr(Logistic, "closest", lambda prior, truth: pytest.fail("p* was fitted"))
    plan = Convergence(prior="logistic").plan()
    assert all(work.seconds() > 0 for work in plan.values())


def test_a_prior_without_p_star_is_refused_at_once():
    with pytest.raises(InputError, match=r"p\* is not known for the prior gp\."):
        Convergence(prior="gp")
