"""What /optimality promises."""

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.figures.bayes.optimality import FIGURES
from pfnviz.studies.bayes.optimality import Optimality
from tests.lessons.tries import tried


def test_another_priors_posterior_is_a_rival_like_any():
    table = tried("optimality", "Draw the data from the logistic prior").result.table
    assert len(table) == 6
    assert (table.low > 0).all()


def test_the_network_of_this_prior_comes_close():
    result = tried("optimality", "Enter a network that was trained on this very prior").result
    small, general = (result.excess(name, result.study.sizes) for name in result.study.predictors)
    assert abs(small.value) < 0.003 < general.low


def test_a_prior_with_no_known_posterior_has_an_answer():
    study = Optimality(prior="general", predictors=["knn"], champion="window", sizes=[16], datasets=5)
    result = study.summarize(Run(study.plan(), Store.from_environment()).finish())
    assert "window" in result.answer
    assert "floor" not in FIGURES["excess"](result).to_json()
