import numpy as np

import pfnviz
from pfnviz.predictors.base import Context
from pfnviz.studies.learners.head_relevance import HeadRelevance
from pfnviz.truths import as_truth


def test_attention_has_no_effect_on_one_row_and_relevance_reaches_its_limit():
    table = pfnviz.run("attention_limit").tables["relevance"]  # stored
    assert table.query("n == 1 and quantity == 'effect'").value.max() < 1e-12
    last = table.query("n == 4096")
    np.testing.assert_allclose(last.value, last["limit"], atol=0.005)
    assert last.query("quantity == 'effect'").value.max() > 0.05


def test_the_effect_is_that_of_a_head_whose_scores_are_zero():
    truth = as_truth("sine(d=1)")
    query = np.array([[0.7]])
    network = pfnviz.as_predictor("attention")
    blind_first_head = pfnviz.as_predictor("attention(w_q=[[0, 0], [0, 0]])")
    context = Context.draw(truth, 0, range(5), 30)
    expected = np.abs(blind_first_head.p1(context, query) - network.p1(context, query))[:, 0]
    arrays = HeadRelevance(network, truth, 30, query, 0)(range(5))
    np.testing.assert_allclose(arrays["effect"][:, 0], expected, atol=1e-9)
    np.testing.assert_allclose(arrays["share"].sum(1), 1)
