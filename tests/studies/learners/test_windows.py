import pytest

import pfnviz
from pfnviz.studies.wording import CANNOT_TELL


@pytest.mark.parametrize("settings", [{}, {"truth": "sine(d=5)", "sizes": [50, 400], "prior": "logistic"}])
def test_simulated_windows_match_the_exact_ones(settings):
    tables = pfnviz.run("windows", **settings).tables
    for quantity in ("bias2", "variance"):
        assert (
            abs(tables["table"][quantity] - tables["exact"][quantity]) < 4.5 * tables["table"][f"{quantity}_se"]
        ).all()


@pytest.mark.parametrize(
    ("settings", "opening"),
    [
        ({}, "Yes."),
        ({"stretch": 0.1, "sizes": [2048], "datasets": 30}, "Not here."),
        ({"stretch": 100, "sizes": [64], "datasets": 30}, "Here it makes no difference."),
        ({"sizes": [1], "datasets": 3}, CANNOT_TELL),
    ],
)
def test_the_answer_follows_the_conclusion(settings, opening):
    assert pfnviz.run("windows", **settings).answer.startswith(opening)
