"""What /priors promises."""

import numpy as np
from scipy import stats

from pfnviz.lessons.reader import read
from pfnviz.priors import as_prior
from pfnviz.studies.bayes.priors import Variety
from tests.lessons.tries import tried


def turns(result):
    """How often the drawn curves change direction."""
    return (np.diff(np.sign(np.diff(result.draws["p1"]))) != 0).sum()


def test_a_shorter_length_scale_turns_more_often():
    short = tried("priors", "Shorten the Gaussian process's length scale").result
    assert turns(short) > 2 * turns(read("/priors").result)


def test_a_causal_model_invents_the_features_too():
    x = tried("priors", "Draw causal models with two features").result.draws["x"]
    p_values = stats.normaltest(x, axis=1).pvalue  # [draws, features]; under the other priors the features are normal
    assert p_values.min() < 1e-6


def test_the_networks_own_prior_is_varied():
    result = tried("priors", "See what the network was trained on").result
    assert result.study.prior == as_prior("general")
    assert result.conclusion is Variety.VARIED
