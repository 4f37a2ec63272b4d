import numpy as np
import pytest

import pfnviz


def test_attention_weights_on_many_rows_follow_the_tilted_density():
    tables = pfnviz.run("attention", n=10_000).tables
    for head, rows in tables["table"].groupby("head"):
        density = tables["densities"].query(f"head == {head} and x1 >= 0")
        weight_on_the_right = rows.weight[rows.x1 > 0].sum()
        mass_on_the_right = np.trapezoid(density.g, density.x1)
        assert weight_on_the_right == pytest.approx(mass_on_the_right, abs=0.03)
