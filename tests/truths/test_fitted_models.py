import sys
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pfnviz
from pfnviz.truths import as_truth

ROWS = np.array([[-1.0], [0], [1], [2]])
MODEL = LogisticRegression().fit(ROWS, [0, 0, 1, 1])
PIPELINE = make_pipeline(StandardScaler(), LogisticRegression()).fit(ROWS, [0, 0, 1, 1])
MODELS = {"best": MODEL}
SETTINGS = SimpleNamespace(MODEL=2.0)


def p1(model, x):
    return model.predict_proba(x)[:, 1]


def through_a_global(x):
    return p1(MODEL, x)


def closing_over(method):
    return lambda x: method(x)[:, 1]


class Shelf:
    model = MODEL


class Holder:
    def __init__(self, model):
        self.model = model

    def __call__(self, x):
        return p1(self.model, x)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "function",
    [
        MODEL.predict_proba,
        PIPELINE.predict_proba,
        through_a_global,
        lambda x: 1 - through_a_global(x),
        lambda x, model=MODEL: p1(model, x),
        lambda x: np.mean([p1(MODELS[name], x) for name in ["best"]], axis=0),
        closing_over(MODEL.predict_proba),
        partial(p1, MODEL),
        Holder(MODEL),
        lambda x: p1(Shelf.model, x),
        lambda x: p1(sys.modules[__name__].MODEL, x),
        lambda x: expit(x @ MODEL.coef_[0]),
    ],
)
def test_a_fitted_model_is_refused_unless_its_features_are_given(function):
    with pytest.raises(pfnviz.InputError, match=r"uses a fitted .* features=rows"):
        as_truth(pfnviz.Truth(function, d=1))
    for features in (ROWS, "gaussian", "bounded"):
        as_truth(pfnviz.Truth(function, d=1, features=features))


def test_a_model_that_only_shares_its_name_with_an_attribute_does_not_count():
    assert as_truth(pfnviz.Truth(lambda x: expit(SETTINGS.MODEL * x[:, 0]), d=1)).features == "gaussian"


def test_a_model_that_is_kept_nearby_and_never_used_does_not_count():
    settings = {"slope": 2.0, "baseline": MODEL}
    assert as_truth(pfnviz.Truth(lambda x: expit(settings["slope"] * x[:, 0]), d=1)).features == "gaussian"
