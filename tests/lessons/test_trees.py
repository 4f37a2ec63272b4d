import numpy as np

from pfnviz.lessons import Address, Edit
from pfnviz.lessons.editing import edited
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import open_page
from pfnviz.lessons.reader import read
from pfnviz.priors.histogram import Histogram
from pfnviz.studies.learners.trees import BiasLeft
from tests.lessons.tries import tried


def test_on_a_step_the_ensemble_turns_to_its_finest_tree():
    result = tried("trees", "Make the truth a step").result
    assert all(0 not in splits for splits in (result.tree.splits, *result.ensemble.members))
    assert result.weights.query("n == 16384 and splits == 16").value.item() > 0.9
    assert result.conclusion is BiasLeft.OF_BOTH


def test_the_splits_follow_the_cells_of_the_histogram_prior():
    result = tried("trees", "Pre-train on the histogram prior").result
    np.testing.assert_allclose(result.tree.splits, Histogram().splits, atol=0.051)  # splits are multiples of 0.1


def test_a_drag_moves_one_split_and_leaves_the_others():
    def dragged(address, index, place):
        setup = open_page(address).settings.setups[0]
        gesture = {"type": "release", "setting": "split_at", "index": index, "value": [place]}
        edit = Edit(gesture, setup.study, setup.values, lambda: read("/trees").result)
        return edited(address, lesson_of("trees").edit(edit)).address

    first, _ = read("/trees").result.tree.splits
    once = dragged(Address.of("trees"), 1, 1.25)
    assert once == Address.of("trees", split_at=(first, 1.25))
    assert dragged(once, 0, -2) == Address.of("trees", split_at=(-2, 1.25))
    assert dragged(once, 2, 0) == once


def test_splits_placed_by_hand_give_way_to_the_slider_and_the_button():
    finished = read("/trees?split_at=1,-1,0&sizes=16,64&datasets=3")
    handles = finished.outcomes[0].figures[0].view.data["handles"]
    assert [handle["value"][0] for handle in handles] == [-1, 0, 1]

    address = finished.page.address
    slider, button = [control for control in finished.page.main_controls if control.listed_as == "splits"]
    assert slider.value == 3
    untouched = address.changed({"split_at": None})
    assert edited(address, slider.change(address, 1)).address == untouched.changed({"splits": 1})
    assert edited(address, button.change(address, None)).address == untouched
