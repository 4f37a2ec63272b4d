"""A pickled classifier keeps its predictions, even where a new fit would give others."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from tests.compatibility.wrapped_classifiers import QUERY

FOLDER = Path(__file__).parents[1] / "data" / "wrapped_classifiers"


@pytest.mark.parametrize(("release", "count"), [("52190a8", 6), ("2e2ce8a", 9)])
def test_a_pickled_wrapper_predicts_what_it_did(release, count):
    stored = pickle.loads((FOLDER / f"{release}.pickle").read_bytes())
    assert len(stored) == count
    for name, (classifier, probabilities) in stored.items():
        np.testing.assert_allclose(classifier.predict_proba(QUERY), probabilities, atol=1e-5, err_msg=name)
