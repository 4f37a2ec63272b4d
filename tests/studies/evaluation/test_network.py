import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import pfnviz


def table(labels):
    rng = np.random.default_rng(0)
    return pd.DataFrame({"x": rng.normal(size=100), "y": np.repeat(labels, [80, 20])})


@pytest.mark.parametrize("labels", [[1, 0], [2, 1], ["yes", "no"]], ids=str)
def test_a_classifier_in_an_evaluation_sees_the_tables_own_labels(labels):
    always_common = DummyClassifier(strategy="constant", constant=labels[0])
    result = pfnviz.evaluate(table(labels), "y", network=always_common, sizes=[40])
    assert result.table.brier.iloc[0] == pytest.approx(0.2, abs=0.01)


def test_a_network_on_absolute_positions_is_refused():
    with pytest.raises(pfnviz.InputError, match="absolute positions"):
        pfnviz.evaluate(table([1, 0]), "y", network="small_pfn")
