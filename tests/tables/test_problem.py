import numpy as np
import pytest

from tests.tables.problems import FRAME, RNG, YES, study


@pytest.mark.parametrize(
    "labels", [YES, 7 - 4 * YES, 1.0 * YES, FRAME.Label.where(FRAME.x > 0, " " + FRAME.Label.str.upper())], ids=range(4)
)
def test_how_the_labels_are_spelled_changes_nothing(labels):
    np.testing.assert_array_equal(study(FRAME.assign(Label=labels), target=" label ").problem.y, study().problem.y)


@pytest.mark.parametrize(
    ("frame", "warning"),
    [
        (FRAME.assign(code=[f"P{index}" for index in range(200)]), "'code' looks like an identifier"),
        (FRAME.assign(number=range(1000, 1200)), "'number' looks like an identifier"),
        (FRAME.assign(bill=YES * 100 + FRAME.x), "'bill' alone nearly decides"),
        (FRAME.assign(ward=FRAME.site + FRAME.Label), "'ward' alone nearly decides"),
        (FRAME.assign(copy=YES ^ (FRAME.index < 2)), "'copy' alone nearly decides"),
        (FRAME.assign(PatientID=RNG.integers(10**8, size=200)), "'PatientID' looks like an identifier"),
    ],
    ids=range(6),
)
def test_a_trap_is_named(frame, warning):
    assert study().problem.warnings == []
    (found,) = study(frame).problem.warnings
    assert warning in found
