import numpy as np

import pfnviz


def test_symmetrizing_a_mean_of_the_last_rows_follows_its_closed_form():
    result = pfnviz.run("symmetry", predictor="latest(window(99))", truth="step(d=1, height=0)", n=40, orders=4)
    rows = result.table[result.table.quantity == "variance"]
    variance_of_all_rows = 0.25 / 40
    variance_of_last_rows = 0.25 / 10
    orders = np.maximum(rows.orders, 1)  # the predictor as it is sees one order
    exact = variance_of_all_rows + (variance_of_last_rows - variance_of_all_rows) / orders
    assert (abs(rows.value - exact) < 4 * rows.se).all()
