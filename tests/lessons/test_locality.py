import pytest

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.lessons.address import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import open_page
from pfnviz.lessons.reader import read
from pfnviz.studies.error.locality import PICTURE_SIZES, Notice
from tests.lessons.tries import tried

SHRINKING_WINDOW = "window(bandwidth=0.8, scaling=shrinking)"


def test_by_default_the_network_notices_and_the_shrinking_window_does_not():
    result = read("/locality").result
    assert result.conclusion["pfn"] is Notice.MOVED
    assert result.conclusion[SHRINKING_WINDOW] is Notice.NEVER_MOVED
    assert lesson_of("locality").guess.right_choice(result) == 1


def test_a_radius_that_shrinks_too_fast_moves_a_local_predictor():
    result = tried("locality", "Shrink the radius faster than the window shrinks").result
    assert result.conclusion == {SHRINKING_WINDOW: Notice.MOVED}


def test_within_a_wide_radius_the_network_hardly_moves():
    assert tried("locality", "Keep the labels within a wide radius").result.conclusion["pfn"] is Notice.HARDLY_MOVED


def test_attention_is_moved_at_every_size_and_the_window_at_none():
    table = tried("locality", "Compare one layer of attention with a shrinking window").result.table
    assert (table.query("predictor == 'attention'").low > 0.1).all()
    assert (table[table.predictor == SHRINKING_WINDOW].value == 0).all()


@pytest.mark.parametrize("n", PICTURE_SIZES)
def test_play_has_nothing_to_wait_for(n):
    for setup in open_page(Address.of("locality", n=n)).settings.setups.values():
        assert Run(setup.study.plan(), Store.from_environment()).was_stored
