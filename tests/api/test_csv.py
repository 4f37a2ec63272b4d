"""Text stays in its cell of a CSV, and never begins like a formula."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from pfnviz.reports.exports import to_csv


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_any_text_comes_back_in_its_own_cell(dtype):
    random = np.random.default_rng(0)
    texts = ["yes\r=1+1", *("".join(random.choice(list('a\r\n\t ",=+-@＝'), 4)) for _ in range(300))]
    expected = [f"'{text}" if text.lstrip()[:1] in tuple("=+-@＝") else text for text in texts]

    column = to_csv(pd.DataFrame({"label": pd.Series(texts, dtype=dtype), "p": -0.5}))
    assert list(csv.reader(io.StringIO(column, newline="")))[1:] == [[text, "-0.5", "1"] for text in expected]
    header = to_csv(pd.DataFrame(columns=texts))
    assert list(csv.reader(io.StringIO(header, newline=""))) == [[*expected, "format_version"]]


def test_numbers_and_ordinary_text_are_written_plainly():
    table = pd.DataFrame({"mixed": [-1, "b", None], 7: [-0.1, np.nan, 2.0]})
    assert to_csv(table) == "mixed,7,format_version\n-1,-0.1,1\nb,,1\n,2.0,1\n"
