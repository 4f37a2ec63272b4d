import pytest

import pfnviz


@pytest.mark.parametrize("settings", [{}, {"truth": "sine(d=5)", "sizes": [50, 400], "prior": "logistic"}])
def test_simulated_windows_match_the_exact_ones(settings):
    tables = pfnviz.run("windows", **settings).tables
    for quantity in ("bias2", "variance"):
        assert (
            abs(tables["table"][quantity] - tables["exact"][quantity]) < 4.5 * tables["table"][f"{quantity}_se"]
        ).all()
