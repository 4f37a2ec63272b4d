import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import pfnviz
from pfnviz.bayes import FAMILIES
from pfnviz.engine.keys import key
from pfnviz.predictors import PREDICTORS, as_predictor
from pfnviz.predictors.tabpfn import TabPfn
from pfnviz.predictors.window import Window
from pfnviz.priors import PRIORS
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.truths import TRUTHS, as_truth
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
    monkeypatch.setattr(part, "stored_version", part.stored_version + 1)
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


def test_moving_or_renaming_a_class_keeps_the_key():
    @dataclass(frozen=True)
    class Ball(Window):
        stored_name = Window.stored_name

    assert key(replace(TASK, predictor=Ball())) == key(replace(TASK, predictor=Window()))


@pytest.mark.parametrize("registry", [PREDICTORS, TRUTHS, PRIORS, FAMILIES], ids=lambda registry: registry.kind)
def test_everything_registered_declares_a_stored_name(registry):
    assert [name for name in registry.entries if "stored_name" not in vars(registry.load(name))] == []


def test_no_two_classes_share_a_stored_name():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(pfnviz.__file__).parent.rglob("*.py"))
    names = re.findall(r'^ +stored_name = "(.*)"', source, re.MULTILINE)
    assert "predictors.window.Window" in names
    assert sorted(names) == sorted(set(names))


def test_tabpfn_keeps_its_released_key_until_its_revision_is_raised(monkeypatch):
    monkeypatch.setattr(TabPfn, "provenance", {"checkpoint": "abc", "mode": "plain", "tabpfn": "9.2.0"})
    released = "7f7622caef7e1ef6fc048eb62ea11a7e"  # computed by release 52190a8
    assert key(TabPfn("v3", "plain")) == released
    monkeypatch.setattr("pfnviz.predictors.tabpfn._REVISION", 2)
    assert key(TabPfn("v3", "plain")) != released
