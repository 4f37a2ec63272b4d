import numpy as np
import pytest

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies.localizing.boosting import BOOSTING, Boosting
from pfnviz.studies.wording import CANNOT_TELL

SMALL = {"truth": "step(d=1)", "n": 1000, "size": 50, "passes": 6, "datasets": 20, "test_points": 30}


def finished(**settings):
    study = Boosting(**SMALL | settings)
    return study.summarize(Run(study.plan(), Store.from_environment()).finish())


def test_the_errors_are_those_of_the_specs():
    result = finished(predictor="window")
    specs = ["bagged(window, share=0.05, bags=1)", "bagged(window, share=0.05, bags=6)", "boosted(window, 50, 6)"]
    mse = pfnviz.bias_variance(specs, truth="step(d=1)", sizes=1000, datasets=20, test_points=30).table.mse
    assert list(result.table.passes) == [1, 2, 2, 4, 4, 6, 6]
    assert list(result.table.mse.iloc[[0, -2, -1]]) == list(mse)
    assert result.ratios.value.iloc[-1] == mse[2] / mse[1]


@pytest.mark.parametrize(("noise", "winner"), [(0.5, "boosting"), (2, "bagging")])
def test_the_answer_gives_the_winner_and_the_ratio(noise, winner):
    study = Boosting(**SMALL | {"truth": "step(d=1, height=0)"})
    errors = np.random.default_rng(0).normal(0, 0.05, (20, 30))
    done = {method: {"p1": 0.5 + errors * (noise if method.name == BOOSTING else 1)} for method in study.methods}
    answer = study.summarize(done).answer
    assert f"{winner} does better" in answer
    assert "it has 25% of" in answer


def test_the_answer_names_no_winner_where_there_is_none():
    assert "about the same" in finished(predictor="constant", truth="sine(d=1)").answer
    assert finished(predictor="window", datasets=3).answer.startswith(CANNOT_TELL)


def test_a_context_that_holds_every_row_is_refused():
    with pytest.raises(pfnviz.InputError, match="size must be below"):
        Boosting(n=100, size=100)
