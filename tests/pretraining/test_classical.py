from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from pfnviz.predictors.base import Context
from pfnviz.predictors.window import SCALINGS, Window
from pfnviz.pretraining import classical
from pfnviz.pretraining.classical import BANDWIDTHS, SPLITS, LeafLosses, WindowLosses, best_bandwidth, best_splits
from pfnviz.priors import as_prior
from pfnviz.stats.losses import log_loss


@pytest.mark.parametrize("scaling", ["fixed", "shrinking"])
def test_the_searched_loss_is_the_window_predictors(scaling):
    prior = as_prior("logistic")
    (losses,) = WindowLosses(prior, 2, 50, 0, scaling=scaling)(range(1))["loss"]
    x, y, query, p1 = classical.draw_episode(prior, 2, 50, 0, 0, 16)
    context = Context(x[None], y[None], 2, np.zeros(1))
    expected = [log_loss(p1, Window(width, 1, scaling).p1(context, query)).mean() for width in BANDWIDTHS]
    np.testing.assert_allclose(losses, expected, rtol=1e-5)


def test_searches_that_differ_in_the_scaling_alone_share_one_pass_and_keep_their_results():
    searches = [WindowLosses(as_prior("logistic"), 2, 50, 0, True, scaling) for scaling in SCALINGS]
    others = [replace(searches[0], **change) for change in ({"seed": 1}, {"n": 51}, {"d": 1}, {"up_to": False})]
    assert len({search.shared_work for search in searches + others}) == 1 + len(others)
    for search, arrays in zip(searches, searches[0].together(searches, range(2, 5)), strict=True):
        np.testing.assert_array_equal(arrays["loss"], search(range(5))["loss"][2:])


def test_a_rougher_prior_trains_a_narrower_window():
    def trained_bandwidth(prior):
        search = WindowLosses(as_prior(prior), 1, classical.LARGEST_SIZE, 0, up_to=True)
        return best_bandwidth(search(range(classical.DRAWS))["loss"])

    assert trained_bandwidth("gp(length=0.3)") < trained_bandwidth("gp(length=3)") / 2


def leaf_losses(prior):
    return LeafLosses(as_prior(prior), 0)(range(1))["loss"][0]


def test_pre_training_finds_the_histogram_priors_own_edges():
    assert best_splits(leaf_losses("histogram(splits=[-1.2, 0.1, 0.7])"), 3) == (-1.2, 0.1, 0.7)


def test_the_splits_are_those_of_an_exhaustive_search():
    last = len(SPLITS) + 1
    losses = leaf_losses("gp")
    best = min(combinations(range(1, last), 3), key=lambda cut: sum(losses[leaf] for leaf in pairwise((0, *cut, last))))
    assert best_splits(losses, 3) == tuple(SPLITS[np.array(best) - 1])
