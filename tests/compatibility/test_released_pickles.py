"""A released pickle that is pickled again has today's format, and the same predictions."""

import pickle
from importlib import import_module
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

from pfnviz.predictors.released_pickles import NAMED_CLASSES
from tests.compatibility import first_release
from tests.compatibility.pickle_names import private_names
from tests.compatibility.wrapped_classifiers import QUERY

DATA = Path(__file__).parents[1] / "data"
FIRST = DATA / "first_release" / "classifiers.pickle"
WRAPPED = [DATA / "wrapped_classifiers" / f"{release}.pickle" for release in ("52190a8", "2e2ce8a")]
MORE = [DATA / "more_classifiers" / f"{writer}.pickle" for writer in ("2e2ce8a", "format-1")]


def assert_is_converted(classifier, query, name):
    assert not private_names(classifier), name
    again = pickle.loads(pickle.dumps(classifier))
    np.testing.assert_array_equal(again.predict_proba(query), classifier.predict_proba(query), err_msg=name)


def test_the_first_release_is_converted():
    cases = first_release.classifiers(FIRST.parent)
    stored = pickle.loads(FIRST.read_bytes())
    assert stored.keys() == cases.keys()
    for name, (_, (rows, _)) in cases.items():
        assert_is_converted(stored[name], rows[50:53], name)


@pytest.mark.parametrize("file", WRAPPED, ids=lambda file: file.stem)
def test_wrappers_are_converted(file):
    for name, (classifier, _) in pickle.loads(file.read_bytes()).items():
        assert_is_converted(classifier, QUERY[:3], name)


@pytest.mark.parametrize("file", MORE, ids=lambda file: file.stem)
def test_predictor_objects_and_a_focus_predict_what_they_did(file):
    stored = pickle.loads(file.read_bytes())
    assert len(stored) == 5
    for name, (classifier, query, probabilities) in stored.items():
        np.testing.assert_allclose(classifier.predict_proba(query), probabilities, atol=1e-5, err_msg=name)
        assert_is_converted(classifier, query, name)


def test_every_class_that_a_released_pickle_may_name_is_in_its_place():
    for module, names in NAMED_CLASSES.items():
        for name in names:
            assert isinstance(getattr(import_module(module), name), type)


@pytest.mark.parametrize("file", [FIRST, *WRAPPED, MORE[0]], ids=lambda file: file.stem)
def test_the_list_has_every_class_that_the_released_files_name(file):
    named = set()

    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            named.add((module, name))
            return super().find_class(module, name)

    Noting(BytesIO(file.read_bytes())).load()
    ours = {(module, name) for module, name in named if module.startswith("pfnviz")}
    assert ours
    assert ours <= {(module, name) for module, names in NAMED_CLASSES.items() for name in names}
