import numpy as np

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.studies.error.locality import Locality
from pfnviz.studies.wording import CANNOT_TELL


def test_far_labels_move_a_window_by_the_share_that_they_hold():
    settings = {
        "truth": "step(d=1, height=1, features=bounded)",
        "query": 0.9,
        "shrink": 0,
        "radius": 0.2,
        "sizes": 500,
    }
    narrow, wide = pfnviz.run("locality", predictors=["window(0.2)", "window(0.8)"], **settings).table.itertuples()
    assert narrow.value == 0
    assert abs(wide.value - 0.75) < 4 * wide.se


def test_the_page_opens_where_the_network_is_seen_not_to_be_local():
    table = complete(Locality.contrast()).table  # stored
    network, shrinking_window, _ = table.query("n == 4000").itertuples()
    assert network.low > 0.1
    assert shrinking_window.value == 0


def test_the_answer_names_who_notices():
    def answer(predictors, radius):
        study = Locality(predictors=predictors, radius=radius, shrink=0, sizes=200, datasets=6)
        return complete(study)._study_result.answer

    def moved_on_some_data_sets(x, y, query):
        return np.full(len(query), float(y[0]))

    both = answer(["window(0.8)", "window(0.2)"], radius=0.2)
    assert "a window of radius 0.8 notices: changing only the far labels moves its probability by 0." in both
    assert both.endswith("A window of radius 0.2 did not move at all.")
    assert answer("window(0.8)", radius=0.8).endswith("clearly notices. A window of radius 0.8 did not move at all.")
    assert answer(moved_on_some_data_sets, radius=1).startswith(CANNOT_TELL)
