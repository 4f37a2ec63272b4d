import numpy as np
import pytest
from scipy import stats

import pfnviz
from pfnviz.studies.wording import CANNOT_TELL


def test_attention_weights_on_many_rows_follow_the_tilted_density():
    tables = pfnviz.run("attention", n=10_000).tables
    for head, rows in tables["table"].groupby("head"):
        density = tables["densities"].query(f"head == {head} and x1 >= 0")
        weight_on_the_right = rows.weight[rows.x1 > 0].sum()
        mass_on_the_right = np.trapezoid(density.g, density.x1)
        assert weight_on_the_right == pytest.approx(mass_on_the_right, abs=0.03)


def test_the_answer_counts_the_heads_that_favour_the_neighbours():
    network = "attention(w_q=[[0, 0], [0, 3]])"
    result = pfnviz.run("attention", network=network, query=2.2)
    rows = result.table.assign(distance=(result.table.x1 - 2.2).abs())
    near = rows.sort_values("distance").groupby("head").head(20).groupby("head").weight.sum()
    assert (near > 0.25).sum() == 3
    assert result.answer.startswith("Here 3 of the 4 heads do")


@pytest.mark.parametrize(
    ("study", "settings", "words"),
    [
        ("attention", {}, "No. Even the most local head"),
        ("attention", {"network": "attention(heads=1, w_q=[[0, 0], [0, 1]])", "query": 2}, "Here the head does"),
        ("attention", {"n": 5}, CANNOT_TELL),
        ("attention_limit", {}, "has already reached that limit"),
        ("attention_limit", {"predictor": "constant", "sizes": [16, 64], "datasets": 3}, "still below that limit"),
        ("attention_limit", {"sizes": [16, 64], "datasets": 3}, CANNOT_TELL),
        ("deep_attention", {}, "does not close in"),
        ("deep_attention", {"sizes": [32]}, CANNOT_TELL),
        ("deep_attention", {"predictor": "attention", "radius": 100, "sizes": [8, 16], "datasets": 3}, CANNOT_TELL),
    ],
)
def test_the_answer_follows_the_conclusion(study, settings, words):
    assert words in pfnviz.run(study, **settings).answer


@pytest.mark.parametrize("query", [[2], [-3], [2, -1]])
def test_a_far_tilt_stays_within_the_table_and_the_figure(query):
    """Tilting N(0, I) by b gives N(b, I), and here b is 4 times the query."""
    d = len(query)
    w_q = np.diag([0] + [4] * d).tolist()
    result = pfnviz.run("attention", network=f"attention(heads=1, w_q={w_q})", truth=f"sine(d={d})", query=query)
    densities = result.tables["densities"]
    x = densities[["x1", "x2"][:d]].to_numpy()
    np.testing.assert_allclose(densities.g, stats.norm.pdf(x - 4 * np.array(query)).prod(axis=1), atol=1e-6)
    assert densities.g.max() > 0.95 * stats.norm.pdf(0) ** d
    low, high = result.figure("tilts").layout.xaxis.range
    assert low <= 4 * query[0] - 3
    assert high >= 4 * query[0] + 3
