"""What users stored with the first release opens today, and gives the same numbers."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pfnviz
from pfnviz.engine.run import Run
from tests.compatibility import first_release

FOLDER = Path(__file__).parents[1] / "data" / "first_release"
TABLES = json.loads((FOLDER / "tables.json").read_text())
PROBABILITIES = json.loads((FOLDER / "probabilities.json").read_text())


def assert_is_the_released_table(table, name):
    released = pd.DataFrame(TABLES[name])
    pd.testing.assert_frame_equal(table[list(released)], released, check_dtype=False, rtol=1e-4, atol=1e-7)


def run_as_released(name):
    """Sharing the test points was the only protocol then."""
    study, settings = first_release.studies(FOLDER)[name]
    protocol = {"shared_points": True} if study == "bias_variance" else {}
    return pfnviz.run(study, **settings, **protocol)


@pytest.mark.parametrize("name", TABLES)
def test_a_stored_study_opens_and_nothing_is_computed_again(name, cache_dir, monkeypatch):
    def refuse_work(self, ready, computer):  # the recheck of a user's objects does not come this way
        pytest.fail("a store key has changed, or an entry has failed its recheck")

    shutil.copytree(FOLDER / "store", cache_dir)
    monkeypatch.setattr(Run, "_compute", refuse_work)
    assert_is_the_released_table(run_as_released(name).table, name)


def test_a_checkpoint_predicts_what_it_did():
    assert_is_the_released_table(run_as_released("own network").table, "own network")


@pytest.fixture(scope="module")
def unpickled():
    return pickle.loads((FOLDER / "classifiers.pickle").read_bytes())


@pytest.mark.parametrize("name", PROBABILITIES)
def test_a_pickled_classifier_predicts_what_it_did(name, unpickled):
    _, (rows, _) = first_release.classifiers(FOLDER)[name]
    np.testing.assert_allclose(unpickled[name].predict_proba(rows[50:]), PROBABILITIES[name], atol=1e-5)


def test_predictions_for_exported_data_sets_are_imported():
    train = pd.read_csv(FOLDER / "export" / "train.csv")
    predictions = []
    for dataset, n in pd.read_csv(FOLDER / "export" / "fits.csv").to_numpy():
        share_of_ones = train[(train.dataset == dataset) & (train.row < n)].y.mean()
        predictions += [(dataset, n, point, share_of_ones) for point in range(4)]
    predictions = pd.DataFrame(predictions, columns=["dataset", "n", "point", "p1"])
    imported = pfnviz.import_predictions(FOLDER / "export", predictions, name="mean")

    def label_mean(x, y, query):
        return np.full(len(query), y.mean())

    settings = {"test_points": 4, "shared_points": True, "seed": 7, **first_release.SMALL}
    direct = pfnviz.bias_variance({"mean": label_mean}, "sine(d=2)", **settings)
    pd.testing.assert_frame_equal(imported.table, direct.table)
