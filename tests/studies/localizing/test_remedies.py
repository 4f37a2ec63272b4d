import pytest

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies.localizing.remedies import _WHAT_IT_DOES, Remedies
from pfnviz.studies.wording import CANNOT_TELL

SMALL = {"sizes": [100], "sweep": [], "datasets": 20, "test_points": 20}


def test_on_the_papers_truth_focusing_is_the_remedy():
    result = pfnviz.run("remedies")  # stored
    assert "“Focused” leaves" in result.answer
    errors = result.table[result.table.n == 4000].set_index("predictor").mse
    assert f"{errors['Focused'] / errors['Plain']:.0%} of its total error" in result.answer


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"predictor": "constant", "truth": "step(d=1)"}, "None of these remedies"),
        ({"predictor": "constant", "truth": "step(d=1, height=0)"}, "None of these remedies"),
        ({"predictor": "knn", "truth": "step(d=1)", "datasets": 3}, CANNOT_TELL),
        ({"predictor": "knn(k=1)", "truth": "step(d=1, height=0)"}, "random parts of the data helps"),
        ({"predictor": "knn(k=1)", "truth": "step(d=1, height=0)"}, "does not clearly lower its bias"),
    ],
)
def test_the_answer_follows_the_conclusion(settings, words):
    assert words in pfnviz.run("remedies", **SMALL | settings).answer


def test_every_remedy_can_be_described():
    assert set(_WHAT_IT_DOES) == set(Remedies().remedies) - {"Plain"}


def test_no_remedy_is_named_while_one_is_missing():
    study = Remedies()
    done = Run(study.plan(), Store.from_environment()).done
    result = study.summarize({cell: {} if cell.name == "Focused" else arrays for cell, arrays in done.items()})
    assert result.answer.startswith(CANNOT_TELL)
