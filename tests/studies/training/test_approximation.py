import pytest

import pfnviz


@pytest.mark.parametrize("prior", ["gp", "histogram", "logistic"])
def test_a_small_network_is_close_to_its_ppd_where_it_was_trained(prior):
    table = pfnviz.run("approximation", prior=prior).table  # stored
    standard, short, narrow = (rows.set_index("n") for _, rows in table.groupby("predictor", sort=False))
    assert standard.high[32] < 0.01
    assert standard.high[128] < min(short.low[128], narrow.low[128])
