import io
import json

import pandas as pd
import pytest

import pfnviz
from pfnviz.cli import main

STUDY = ["bias-variance", "-p", "knn(k=5)", "-p", "localized(window, k=9)", "--sizes", "20,40", "--datasets", "20"]


@pytest.mark.parametrize(
    ("form", "read"),
    [("csv", lambda text: pd.read_csv(io.StringIO(text))), ("json", lambda text: pd.DataFrame(json.loads(text)))],
)
def test_the_command_prints_the_librarys_table(form, read, capsys):
    assert main([*STUDY, "--truth", "xor", "--test-points", "7", "--seed", "3", "--format", form]) == 0
    expected = pfnviz.bias_variance(
        ["knn(k=5)", "localized(window, k=9)"], "xor", sizes=[20, 40], datasets=20, test_points=7, seed=3
    ).table
    assert list(expected) == [
        "predictor",
        "n",
        "bias2",
        "bias2_se",
        "variance",
        "variance_se",
        "mse",
        "mse_se",
        "datasets",
    ]
    pd.testing.assert_frame_equal(read(capsys.readouterr().out), expected.assign(format_version=1))
