import numpy as np
import pytest
from scipy import stats

from pfnviz import InputError, as_predictor
from pfnviz.engine.seeds import stream
from pfnviz.pretraining.objective import draw_batch
from pfnviz.priors import PRIORS, as_prior
from pfnviz.studies.tasks.predictions import PriorPredictions
from pfnviz.truths import as_truth

TRACTABLE = ["gp", "histogram(a=2, b=3)", "logistic(slope=1)"]


@pytest.mark.parametrize("spec", TRACTABLE)
def test_the_ppd_is_calibrated_on_draws_from_its_prior(spec):
    arrays = PriorPredictions(as_predictor(f"ppd({spec})"), as_prior(spec), 6, 0)(range(500))
    for moment in (1, arrays["p1"] - 0.5):
        weighted_errors = (arrays["p0"] - arrays["p1"]) * moment
        assert stats.ttest_1samp(weighted_errors.mean(1), 0).pvalue > 1e-3


@pytest.mark.parametrize("spec", TRACTABLE)
def test_posterior_draws_average_to_the_ppd(spec):
    (x,), (y,) = as_truth("sine(d=1)").datasets(0, [0], 10)
    posterior = as_prior(spec).posterior(x, y)
    np.testing.assert_allclose(posterior.sample(stream(0), 20_000, x).mean(0), posterior.predict(x), atol=0.01)


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("name", PRIORS.entries)
def test_a_draw_is_a_truth_that_its_seed_decides(name, d):
    first = as_prior(name).draw(stream(0), d)
    same = as_prior(name).draw(stream(0), d)
    other = as_prior(name).draw(stream(1), d)
    x, y = first.datasets(0, range(2), 50)
    assert x.shape == (2, 50, d)
    assert y.shape == (2, 50)
    assert (abs(first.p1(x) - 0.5) <= 0.5 + 1e-12).all()
    np.testing.assert_array_equal(first.p1(x), same.p1(x))
    assert not np.allclose(first.p1(x), other.p1(x))


@pytest.mark.parametrize("spec", ["ppd(scm)", "ppd(histogram(splits=[1, 0]))", "ppd(gp(length=0))", "ppd(pfn)"])
def test_bad_priors_are_refused(spec):
    with pytest.raises(InputError):
        as_predictor(spec)


@pytest.mark.parametrize("spec", [*PRIORS.entries, "scm(noise=0.5)"])
def test_a_prior_gives_labels_unless_it_is_asked_for_real_responses(spec):
    """The causal model's `noise` is in its features."""
    batch = draw_batch(stream(0, "test"), as_prior(spec), features=1, largest=16, rows=64)
    assert set(batch.y.unique().tolist()) <= {0, 1}
    assert batch.noise is None
