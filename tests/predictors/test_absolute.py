"""A network that was trained on absolute positions sees the rows where they are, through every wrapper."""

import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from pfnviz import FocusedClassifier, InputError, LocalizedClassifier, Network, PFNClassifier, as_predictor
from pfnviz.engine.keys import key
from pfnviz.networks.transformer import Transformer
from pfnviz.predictors.base import Context
from pfnviz.predictors.focused import Focused
from pfnviz.predictors.small_pfn import small_path

FILE = small_path("gp", "narrow")
SPEC = "small_pfn(variant=narrow)"
RNG = np.random.default_rng(0)
X = RNG.uniform(1, 3, (160, 1))
Y = (RNG.random(160) < 0.5 + np.sin(6 * X[:, 0]) / 2).astype(int)


def test_the_classifier_answers_as_the_network_does():
    context = Context(X[None], Y[None], 2, np.zeros(1))
    got = PFNClassifier(checkpoint=FILE).fit(X, Y).predict_proba(X)[:, 1]
    np.testing.assert_allclose(got, as_predictor(SPEC).p1(context, X)[0], atol=1e-5)


@pytest.mark.parametrize(
    "model",
    [
        LocalizedClassifier(PFNClassifier(checkpoint=FILE)),
        LocalizedClassifier(make_pipeline(PFNClassifier(checkpoint=FILE))),
        LocalizedClassifier(LocalizedClassifier(SPEC)),
        LocalizedClassifier(f"bagged({SPEC}, bags=2)"),
        LocalizedClassifier(f"focused({SPEC})"),
        LocalizedClassifier(Network(as_predictor(SPEC).weights.network())),
        FocusedClassifier(PFNClassifier(checkpoint=FILE)),
    ],
    ids=["localized", "pipeline", "twice", "bagged", "focused spec", "module", "focused"],
)
def test_every_row_that_the_network_sees_is_a_row_of_the_table(model, monkeypatch):
    seen = []
    rows = Transformer.rows

    def recording(self, x, *others):
        seen.extend(x.flatten().tolist())
        return rows(self, x, *others)

    model.fit(X, Y)
    monkeypatch.setattr(Transformer, "rows", recording)
    model.predict_proba(X[:2])
    assert seen
    assert set(np.float32(seen)) <= set(np.float32(X[:, 0]))


def test_a_focused_absolute_network_reuses_no_result_from_rescaled_rows():
    focused = as_predictor(f"focused({SPEC})")
    as_released = object.__new__(Focused)
    vars(as_released)["base"] = focused.base
    assert key(focused) != key(as_released)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (pd.DataFrame({"x": np.where(Y, "a", "b")}), "'x' must hold a finite number"),
        (pd.DataFrame({"x": pd.date_range("2020-01-01", periods=160)}), "'x' must hold a finite number"),
        (np.r_[[[np.nan]], X[1:]], "must hold a finite number"),
        (50 * X, "mostly beyond ±6"),
        (np.c_[X, X**0.5], "pre-train a network with features=2"),
    ],
    ids=["text", "dates", "a gap", "far out", "too wide"],
)
def test_rows_that_cannot_be_shown_as_they_are_are_refused(rows, message):
    with pytest.raises(InputError, match=message):
        PFNClassifier(checkpoint=FILE).fit(rows, Y)


def test_a_checkpoint_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    shutil.copy(FILE, tmp_path / "own.safetensors")
    got = PFNClassifier(checkpoint="~/own.safetensors").fit(X, Y).predict_proba(X[:2])
    np.testing.assert_array_equal(got, PFNClassifier(checkpoint=FILE).fit(X, Y).predict_proba(X[:2]))
