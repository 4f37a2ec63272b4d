"""Every parameter that a released page took is still read."""

import pytest

from pfnviz.lessons import Address
from pfnviz.lessons.settings import read_settings

USUAL = "sizes datasets seed"
ONE_LAYER = "truth x1 x2 heads weights w10 w11 w12 w20 w21 w22"
RELEASED = {  # by an address at which all of them have a use
    "/": "present",
    "/playground": "predictors points truth n seed draw query experiment layer head",
    "/priors": "prior d n seed",
    "/posterior": "prior truth n add flip remove move click seed",
    "/factorization": f"shift {USUAL}",
    "/optimality": f"prior predictors {USUAL}",
    "/convergence": f"truth prior conviction {USUAL}",
    "/approximation": f"prior n {USUAL}",
    "/training": "prior width layers max_size steps run",
    "/size-prior": f"prior max_size {USUAL}",
    "/monte-carlo": f"n a b {USUAL}",
    "/decomposition?truth=sine(d=2)": f"truth x1 x2 predictor {USUAL}",
    "/symmetry": "truth x1 predictor orders n datasets seed",
    "/sensitivity?truth=sine(d=2)": f"truth x1 x2 predictors {USUAL}",
    "/locality": f"truth x1 predictors radius shrink n panel {USUAL}",
    "/windows": f"truth prior stretch {USUAL}",
    "/trees": f"truth prior splits split_at weighting {USUAL}",
    "/attention?truth=sine(d=2)&layer=1": f"{ONE_LAYER} n seed deep deep_truth radius layer",
    "/attention-limit?truth=sine(d=2)": f"{ONE_LAYER} {USUAL}",
    "/localization?truth=sine(d=2)": "truth x1 x2 n k prefactor predictor seed",
    "/figure-1": f"truth k prefactor predictor test_points show n remote {USUAL}",
    "/remedies": f"truth predictor sweep test_points {USUAL}",
    "/boosting": "truth n size passes predictor datasets test_points seed",
    "/coverage": f"truth predictors n updates span test_points {USUAL}",
    "/truth-and-model": "family",
    "/observables": f"family n alpha {USUAL}",
    "/asymptotics": f"families {USUAL}",
    "/coherence": "prior predictors n orders datasets seed",
    "/audit": f"predictor {USUAL}",
    "/your-table": "example network sizes test_rows fitted seed",
    "/glossary": "present",
    "/claims": "seed",
}


@pytest.mark.parametrize("link", RELEASED)
def test_a_released_parameter_is_still_read(link):
    assert set(RELEASED[link].split()) <= set(read_settings(Address.parse(link)).form.values)
