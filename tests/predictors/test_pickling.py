"""A pickled classifier names only public classes, holds plain data, and predicts the same when it is opened."""

import copy
import pickle
import shutil
from dataclasses import fields

import joblib
import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import pfnviz
from pfnviz import FocusedClassifier, LocalizedClassifier, PFNClassifier, as_predictor
from pfnviz.engine.keys import ADDED
from pfnviz.predictors import PREDICTORS, pickling, plugins
from pfnviz.predictors.small_pfn import small_path
from tests.compatibility.pickle_names import private_names
from tests.predictors.examples import SPECS

RNG = np.random.default_rng(0)
X = RNG.uniform(-2, 2, (160, 1))
Y = np.where(np.abs(X[:, 0]) < 1, "in", "out")
QUERY = np.array([[-1.5], [0.2]])


def label_mean(x, y, query):
    return np.full(len(query), y.mean())


class Smoother(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.tensor(2.0))

    def forward(self, x, y, query):
        weights = torch.softmax(-torch.cdist(query, x), dim=-1)
        return self.scale * (weights @ (2 * y - 1)[..., None])[..., 0]


class Subclass(LocalizedClassifier):
    def fit(self, X, y):
        self._own_note = "kept"
        return super().fit(X, y)


def reopened(classifier):
    assert not private_names(classifier)
    return pickle.loads(pickle.dumps(classifier))


def assert_survives(classifier):
    """Before and after `fit`. It returns the fitted classifier as it was opened."""
    unfitted = reopened(classifier)
    with pytest.raises(NotFittedError):
        unfitted.predict_proba(QUERY)
    expected = classifier.fit(X, Y).predict_proba(QUERY)
    fitted = reopened(classifier)
    np.testing.assert_array_equal(fitted.predict_proba(QUERY), expected)
    np.testing.assert_array_equal(unfitted.fit(X, Y).predict_proba(QUERY), expected)
    return fitted


def test_the_check_finds_a_private_name():
    assert "pfnviz.predictors.window.Window" in private_names([as_predictor("window")])


@pytest.mark.parametrize("spec", SPECS)
def test_every_predictor_survives_as_the_estimator(spec):
    predictor = as_predictor(spec)
    opened = assert_survives(LocalizedClassifier(predictor, k=12))
    assert opened.estimator == predictor
    assert vars(opened.estimator).keys() >= vars(predictor).keys()


OWN_ESTIMATORS = {
    "default": lambda: None,
    "spec": lambda: "bagged(window, bags=2)",
    "function": lambda: label_mean,
    "function with a key": lambda: as_predictor(label_mean, cache_key="mean"),
    "class weights": lambda: LogisticRegression(class_weight={"in": 1, "out": 9}),
    "classifier with a key": lambda: as_predictor(LogisticRegression(), cache_key="linear"),
    "network": lambda: pfnviz.Network(Smoother(), name="smoother", cache_key="smoother"),
    "ours in a pipeline": lambda: make_pipeline(LocalizedClassifier(as_predictor("window"), k=5)),
    "ours as a predictor": lambda: as_predictor(LocalizedClassifier(as_predictor("window"), k=5)),
}


@pytest.mark.parametrize("name", OWN_ESTIMATORS)
def test_a_users_estimator_survives(name):
    assert_survives(LocalizedClassifier(OWN_ESTIMATORS[name](), k=40))


@pytest.mark.parametrize("whole_result", [False, True])
def test_a_trained_network_survives(whole_result):
    trained = pfnviz.pretrain("gp", steps=1, width=8, layers=1, max_size=8, batch_rows=32, workers=1, progress=False)
    opened = assert_survives(LocalizedClassifier(trained if whole_result else trained.predictor, k=12))
    assert opened.estimator == trained.predictor


@pytest.mark.parametrize("estimator", [LogisticRegression(), "small_pfn(variant=narrow)"], ids=str)
def test_a_focus_survives(estimator):
    classifier = FocusedClassifier(estimator)
    opened = assert_survives(classifier)
    assert opened.local_weight_ == classifier.local_weight_
    assert classifier.__getstate__()["fitted"]["focus"]["patches"] is not None


def test_a_mixed_table_keeps_its_columns_and_their_checks():
    table = pd.DataFrame({"x": X[:, 0], "colour": ["red", "blue"] * 80, "day": pd.date_range("2024", periods=160)})
    classifier = PFNClassifier().fit(table, Y)
    opened = reopened(classifier)
    np.testing.assert_array_equal(opened.predict_proba(table[:3]), classifier.predict_proba(table[:3]))
    assert vars(opened._encoder).keys() == vars(classifier._encoder).keys()
    with pytest.raises(pfnviz.InputError, match="held dates"):
        opened.predict(table.assign(day=1.0))


@pytest.mark.parametrize(
    "make",
    [
        lambda file: PFNClassifier(checkpoint=file),
        lambda file: LocalizedClassifier(f"sharpened_pfn({str(file)!r})", k=12),
    ],
)
def test_a_checkpoint_may_be_gone(make, tmp_path):
    file = tmp_path / "own.safetensors"
    shutil.copy(small_path("gp", "narrow"), file)
    classifier = make(file).fit(X, Y)
    expected = classifier.predict_proba(QUERY)
    file.unlink()
    np.testing.assert_array_equal(reopened(reopened(classifier)).predict_proba(QUERY), expected)


def test_a_plugin_may_be_gone(monkeypatch):
    monkeypatch.setenv(plugins.VARIABLE, f"mine={__name__}:label_mean")
    classifier = LocalizedClassifier("plugin(mine)", k=40).fit(X, Y)
    monkeypatch.delenv(plugins.VARIABLE)
    np.testing.assert_array_equal(reopened(classifier).predict_proba(QUERY), classifier.predict_proba(QUERY))


def test_tabpfn_is_pickled_without_its_weights(no_published_weights):
    predictor = as_predictor("tabpfn(mode=plain)")
    assert reopened(LocalizedClassifier(predictor)).estimator == predictor


def test_a_subclass_keeps_its_own_attributes():
    opened = assert_survives(Subclass("window", k=12))
    assert type(opened) is Subclass
    assert opened._own_note == "kept"


def test_copies_clones_and_joblib(tmp_path):
    classifier = FocusedClassifier(as_predictor(LogisticRegression(), cache_key="linear")).fit(X, Y)
    expected = classifier.predict_proba(QUERY)
    file = tmp_path / "classifier.joblib"
    joblib.dump(classifier, file)
    assert b"pfnviz." not in file.read_bytes()
    others = [joblib.load(file), joblib.load(file, mmap_mode="r"), copy.copy(classifier), copy.deepcopy(classifier)]
    for other in [*others, clone(classifier).fit(X, Y), classifier]:
        np.testing.assert_array_equal(other.predict_proba(QUERY), expected)
        assert other.estimator.cache_key == "linear"


def test_weights_are_stored_once():
    classifier = FocusedClassifier(as_predictor("pfn")).fit(X[:20], Y[:20])
    weights = sum(array.nbytes for array in classifier.estimator.weights.weights.values())
    assert weights < len(pickle.dumps(classifier)) < 1.1 * weights


def test_a_later_format_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(pickling, "FORMAT", 2)
        content = pickle.dumps(PFNClassifier())
    with pytest.raises(pfnviz.InputError, match=r"format 2.*Upgrade pfnviz"):
        pickle.loads(content)


FIELDS_OF_FORMAT_1 = """
pfn checkpoint precision
tabpfn version mode checkpoint
window bandwidth pseudo_count scaling
knn k prefactor
constant
attention heads weights seed w_q
small_pfn checkpoint precision prior variant
ppd prior
tree splits pseudo_count
ensemble members weighting
local_pfn checkpoint precision
sharpened_pfn checkpoint precision pivot
plugin name
latest base share
symmetrized base orders
localized k prefactor base
focused base
corrected base
bagged base share bags
boosted base size rounds pool step
averaged base shares held_out
widened base
gp length scale
histogram splits a b
logistic sd slope intercept
function model cache_key
classifier model cache_key
labelled_classifier model cache_key labels
trained_pfn checkpoint precision trained
checkpoint digest architecture training weights
architecture features width layers heads hidden absolute
rows x y classes seeds
focus base data order patches weight
patches balls data rows keeps_features
balls directions centres radii
directions mean vectors strengths
correction base data plain_rows weight members basis boosters
member context unread regressions
regression columns coefficients covariance_root gain
basis mean spread cuts step_means directions bumps_in_features bumps_in_directions
bumps landmarks width whitening
"""


def test_the_fields_are_those_of_the_format():
    """A changed field needs a new format and a migration. A new predictor only needs its line."""
    for line in FIELDS_OF_FORMAT_1.strip().splitlines():
        kind, *names = line.split()
        released = [field.name for field in fields(pickling.KINDS.load(kind)) if field.metadata != ADDED]
        assert released == names, kind
    assert set(PREDICTORS.entries) <= {line.split()[0] for line in FIELDS_OF_FORMAT_1.strip().splitlines()}
