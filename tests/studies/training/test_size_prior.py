import pfnviz


def test_the_best_bandwidth_shrinks_with_n():
    table = pfnviz.run("size_prior").table  # stored
    assert table.high.iloc[-1] < table.low.iloc[0] / 2
