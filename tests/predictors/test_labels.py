"""Whatever a wrapped classifier says about a label stays with that label. The reference is the classifier alone."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from pfnviz import FocusedClassifier, InputError, LocalizedClassifier, as_predictor
from pfnviz.engine.keys import key
from pfnviz.predictors.base import Context
from pfnviz.predictors.labelled import with_labels
from pfnviz.predictors.widened import Widened

RNG = np.random.default_rng(0)
CODES = np.arange(90) % 3
X = StandardScaler().fit_transform(RNG.normal(size=(90, 2)) + 100 * (CODES == 0)[:, None] * [1, 0])  # class 0 is far
NEAR = CODES > 0
LABELS = [(1, 2, 3), ("ant", "bee", "cow"), (-1, 0, 1), (0, 1, 2)]


def weighted(weights):
    return LogisticRegression(class_weight=weights)


def search_for_recall(label):
    scorer = make_scorer(recall_score, labels=[label], pos_label=None, average="macro")
    return GridSearchCV(weighted(None), {"class_weight": [{label: 0.1}, {label: 9}]}, scoring=scorer, cv=2)


def vote(weights):
    return VotingClassifier([("only", weighted(weights))], voting="soft")


def pairs(a, b, c):
    """A classifier for the labels a, b and c, and one that means the same where a does not occur."""
    steps = Pipeline([("last", GaussianNB())])
    return {
        "weights": (weighted({a: 5, b: 9, c: 1}), weighted({b: 9, c: 1})),
        "some weights": (weighted({a: 5, b: 9}), weighted({b: 9})),
        "pipeline": (make_pipeline(weighted({a: 5, b: 9})), weighted({b: 9})),
        "priors": (GaussianNB(priors=[0.5, 0.4, 0.1]), GaussianNB(priors=[0.8, 0.2])),
        "LDA": (LinearDiscriminantAnalysis(priors=[0.5, 0.4, 0.1]), LinearDiscriminantAnalysis(priors=[0.8, 0.2])),
        "grid": (GridSearchCV(weighted(None), [{"class_weight": [{a: 5, b: 9}]}], cv=2), weighted({b: 9})),
        "grid of steps": (GridSearchCV(steps, {"last": [weighted({a: 5, b: 9})]}, cv=2), weighted({b: 9})),
        "scorer": (search_for_recall(b), weighted({b: 9})),
        "vote, keyed by place": (vote({0: 5, 1: 9}), weighted({b: 9})),
        "one against the rest": (OneVsRestClassifier(weighted({1: 9})), weighted({c: 9})),
    }


@pytest.mark.parametrize("labels", LABELS, ids=str)
@pytest.mark.parametrize("case", pairs(0, 1, 2))
def test_settings_follow_their_labels_with_all_classes_and_with_one_absent(case, labels):
    y = np.array(labels)[CODES]
    model, without_first = pairs(*labels)[case]
    query = X[NEAR][:2]

    all_rows = LocalizedClassifier(model, k=90).fit(X, y).predict_proba(query)
    np.testing.assert_allclose(all_rows, clone(model).fit(X, y).predict_proba(query), atol=1e-6)

    rows = X[:, :1]  # the 60 rows nearest to one of the last two classes are all of those classes
    near_rows = LocalizedClassifier(model, k=60).fit(rows, y).predict_proba(rows[NEAR][:2])
    expected = without_first.fit(rows[NEAR], y[NEAR]).predict_proba(rows[NEAR][:2])
    np.testing.assert_allclose(near_rows, np.insert(expected, 0, 0, axis=1), atol=1e-4)


class NumberedOnly(LogisticRegression):
    """Like XGBoost, it refuses any labels but 0, 1, 2, and so on."""

    def fit(self, x, y):
        if set(y) != set(range(len(set(y)))):
            raise ValueError("Invalid classes")
        return super().fit(x, y)


class MeanOfLabels:
    """It takes the labels for 0 and 1, and would not complain of others."""

    def fit(self, x, y):
        self.mean = y.mean()

    def predict_proba(self, query):
        return np.tile([1 - self.mean, self.mean], (len(query), 1))


@pytest.mark.parametrize("labels", [(1, 2), ("1", "2"), ("no", "yes"), (False, True)], ids=str)
@pytest.mark.parametrize("kind", [LogisticRegression, NumberedOnly, HistGradientBoostingClassifier])
@pytest.mark.parametrize("wrapper", [LocalizedClassifier, FocusedClassifier])
def test_nine_times_the_weight_gives_nine_times_the_odds(wrapper, kind, labels):
    rows = np.zeros((80, 1))
    model = wrapper(kind(class_weight={labels[0]: 9})).fit(rows, np.tile(labels, 40))
    np.testing.assert_allclose(model.predict_proba(rows[:1]), [[0.9, 0.1]], atol=1e-3)


def test_a_classifier_that_reports_no_classes_gets_zeros_and_ones():
    model = LocalizedClassifier(MeanOfLabels(), k=4).fit(X[:4], [-1, 1, 1, 1])
    assert model.predict_proba(X[:1]).tolist() == [[0.25, 0.75]]


@pytest.mark.parametrize("labels", LABELS, ids=str)
@pytest.mark.parametrize("k", [1, 20, 90])
def test_a_constant_is_predicted_even_where_no_neighbour_has_it(labels, k):
    constant = make_pipeline(DummyClassifier(strategy="constant", constant=labels[0]))
    model = LocalizedClassifier(constant, k=k).fit(X, np.array(labels)[CODES])
    assert set(model.predict(X[:6])) == {labels[0]}


def test_classes_that_are_numbered_in_another_order_than_their_labels():
    labels = ["cow", "ant", "bee"]
    model = GaussianNB(priors=[0.1, 0.2, 0.7])
    context = Context(X[None], CODES[None], 3, np.zeros(1, dtype=int))
    got = with_labels(Widened(as_predictor(model)), labels).predict(context, X[None])[0]
    np.testing.assert_allclose(got, model.fit(X, np.array(labels)[CODES]).predict_proba(X)[:, [2, 0, 1]])


def test_labels_enter_the_key_of_a_classifier_alone():
    own = as_predictor(LogisticRegression(), cache_key="own")
    assert len({key(own), key(with_labels(own, [1, 2])), key(with_labels(own, [2, 1])), None}) == 4
    assert key(with_labels(as_predictor(LogisticRegression()), [1, 2])) is None
    network = as_predictor("widened(pfn)")
    assert with_labels(network, [1, 2]) is network


@pytest.mark.parametrize(
    "model",
    [
        weighted({0: 9, 1: 1}),
        make_pipeline(GaussianNB(priors=[0.5, 0.5])),
        DummyClassifier(strategy="constant", constant=0),
        vote({"ant": 9}),
    ],
    ids=["weights", "priors", "constant", "vote"],
)
def test_a_setting_for_other_labels_is_refused(model):
    with pytest.raises(InputError, match="Write the setting for those labels"):
        LocalizedClassifier(model).fit(X, np.array(LABELS[1])[CODES])
