from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import pfnviz
from pfnviz.engine.keys import key
from pfnviz.predictors import as_predictor
from pfnviz.predictors.window import Window
from pfnviz.studies.predictions import Predictions
from pfnviz.truths import as_truth
from pfnviz.truths.named import Sine

TASK = Predictions(as_predictor("localized(window, k=5)"), as_truth("sine(d=2)"), 50, 10, 0)


def test_every_setting_changes_the_key():
    predictors = ["localized(window, k=6)", "localized(window(0.5), k=5)", "localized(knn, k=5)", "window", "pfn"]
    truths = ["sine(d=3)", "sine(d=2, frequency=2)", "sine(d=2, features=bounded)", "step(d=2)", "xor(d=2)"]
    tasks = [TASK, replace(TASK, n=51), replace(TASK, seed=1), replace(TASK, points=11)]
    tasks += [replace(TASK, points=np.full((10, 2), value)) for value in (0.0, 1e-12)]
    tasks += [replace(TASK, predictor=as_predictor(spec)) for spec in predictors]
    tasks += [replace(TASK, truth=as_truth(spec)) for spec in truths]
    assert len({key(task) for task in tasks} - {None}) == len(tasks)


@pytest.mark.parametrize("part", [Window, Sine, Predictions])
def test_every_version_changes_the_key(part, monkeypatch):
    before = key(TASK)
    monkeypatch.setattr(part, "version", part.version + 1)
    assert key(TASK) != before


def test_spelling_does_not_change_the_key():
    assert key(replace(TASK, predictor=as_predictor("localized( window(bandwidth=1), k = 5)"))) == key(TASK)


def test_users_objects_have_a_key_only_if_given_one():
    def guess(x, y, query):
        return np.full(len(query), 0.5)

    @dataclass(frozen=True)
    class Mine(Window):
        pass

    assert key(replace(TASK, predictor=as_predictor(guess))) is None
    assert key(replace(TASK, predictor=Mine())) is None
    assert key(replace(TASK, truth=pfnviz.Truth(np.sin, d=1))) is None
    keys = {key(replace(TASK, predictor=as_predictor(guess, cache_key=name))) for name in "aab"}
    assert len(keys - {None}) == 2


def test_different_models_stay_apart_under_one_cache_key():
    models = [LogisticRegression(), LogisticRegression(C=2), GaussianNB(), lambda x, y, q: 0.1, lambda x, y, q: 0.2]
    predictors = [as_predictor(model, cache_key="v1") for model in models]
    assert len(set(map(key, [*predictors, as_predictor(predictors[0], cache_key="v2")]))) == 6
