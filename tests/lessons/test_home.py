"""The home page's answer comes from its run."""

import numpy as np

from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.reader import read
from pfnviz.studies import wording
from pfnviz.studies.error.bias_variance import BiasVarianceResult


def test_the_answer_gives_the_tables_fall_of_the_variance_and_the_floor_of_the_bias():
    result = read("/").result
    network = result.table.query("predictor == 'pfn'").set_index("n")
    answer = lesson_of("home").answer(result)
    assert answer.startswith("Because")
    assert f"is {wording.percent(network.variance[4000] / network.variance[50])} of what it is with 50" in answer
    assert answer.endswith("stops falling.")
    assert network.bias2[4000] > 0.8 * network.bias2[1000]


def test_a_network_that_grew_no_steadier_would_get_no_such_answer():
    result = read("/").result
    unchanging = {cell: np.copy(result.predictions["pfn", 50]) for cell in result.predictions}
    answer = lesson_of("home").answer(BiasVarianceResult(result.study, result.averaging, unchanging))
    assert answer.startswith(wording.CANNOT_TELL)
