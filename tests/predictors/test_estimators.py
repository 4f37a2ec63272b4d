import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_moons
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pfnviz import InputError, LocalizedClassifier, PFNClassifier

X, Y = make_moons(200, noise=0.2, random_state=0)


def test_the_network_beats_a_linear_model_on_curved_data():
    network, linear = (
        cross_val_score(model, X, Y, scoring="neg_log_loss").mean() for model in (PFNClassifier(), LogisticRegression())
    )
    assert network > linear + 0.05


@pytest.mark.parametrize("model", [PFNClassifier(), LocalizedClassifier(k=30)], ids=repr)
def test_frames_text_labels_units_and_pickling(model):
    expected = model.fit(X, Y).predict_proba(X[:20])
    frame = pd.DataFrame(X * [1e-6, 1e3] + [0, 1e9], columns=["a", "b"])
    restored = pickle.loads(pickle.dumps(model.fit(frame, np.array(["no", "yes"])[Y])))
    np.testing.assert_allclose(restored.predict_proba(frame[:20]), expected, atol=1e-4)
    assert list(restored.predict(frame[:20])) == ["yes" if p > 0.5 else "no" for p in expected[:, 1]]


def test_a_constant_column_is_ignored():
    padded = PFNClassifier().fit(np.c_[X, np.full(200, 0.1)], Y).predict_proba(np.c_[X, np.arange(200)])
    np.testing.assert_allclose(padded, PFNClassifier().fit(X, Y).predict_proba(X), atol=1e-5)


def test_localizing_the_class_frequencies_gives_nearest_neighbours():
    x, y = load_iris(return_X_y=True)
    x = x + np.random.default_rng(0).normal(0, 1e-3, x.shape)  # no ties
    expected = make_pipeline(StandardScaler(), KNeighborsClassifier(9)).fit(x, y).predict_proba(x)
    np.testing.assert_allclose(LocalizedClassifier(DummyClassifier(), k=9).fit(x, y).predict_proba(x), expected)


def test_k_above_n_is_the_plain_model():
    localized = LocalizedClassifier(PFNClassifier(), k=999).fit(X, Y).predict_proba(X)
    np.testing.assert_array_equal(localized, PFNClassifier().fit(X, Y).predict_proba(X))


def test_k_can_be_searched():
    search = GridSearchCV(LocalizedClassifier(LogisticRegression(C=100)), {"k": [25, 999]}, cv=2).fit(X, Y)
    assert search.best_params_ == {"k": 25}


def test_one_class():
    assert PFNClassifier().fit(X, ["a"] * 200).predict_proba(X[:2]).tolist() == [[1], [1]]


@pytest.mark.parametrize(
    ("model", "x", "y", "message"),
    [
        (PFNClassifier(), np.tile(X, 5), Y, "at most 8 features"),
        (PFNClassifier(), X, np.arange(200) % 3, "at most 2 classes"),
        (LocalizedClassifier(k="near"), X, Y, "k must be"),
    ],
)
def test_limits_are_named_at_fit(model, x, y, message):
    with pytest.raises(InputError, match=message):
        model.fit(x, y)
