import numpy as np
import pandas as pd
import pytest

from pfnviz.stats import margins
from pfnviz.studies.wording import counted, listed, number, percent, readable


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.000123, "0.00012"), (1260, "1,300"), (-0.5, "−0.50"), (-1e-17, "0"), (-0.0, "0"), (2.25, "2.2"), (37.4, "37")],
)
def test_a_number_has_two_digits_and_zero_has_no_sign(value, text):
    assert number(value) == text


def test_a_written_number_is_within_five_percent_of_the_value():
    rng = np.random.default_rng(0)
    for value in rng.normal(size=200) * 10.0 ** rng.integers(-8, 8, 200):
        assert float(number(value).replace(",", "").replace("−", "-")) == pytest.approx(value, rel=0.05)


def test_counts_shares_and_lists_read_as_english():
    assert [counted(count, "order") for count in (1, 2000)] == ["1 order", "2,000 orders"]
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "under 1%", "50%", "over 99%", "100%"]
    assert [listed(list("abc"[:count])) for count in (1, 2, 3)] == ["a", "a and b", "a, b and c"]


def test_a_readable_table_joins_each_estimate_to_its_error():
    table = pd.DataFrame(
        {"predictor": ["knn"], "n": [4000], "bias2": [0.01234], "bias2_se": [0.0005]}
        | {"value": [0.5], "se": [0.1], "low": [0.3], "high": [0.7]}
    )
    assert readable(table, "gap", {"knn": "Neighbours"}).iloc[0].to_dict() == {
        "predictor": "Neighbours",
        "n": "4,000",
        "squared bias (standard error)": "0.0123 (0.0005)",
        "gap": "0.500",
        "95% interval": "0.300 to 0.700",
    }


def test_a_plus_minus_in_a_readable_table_is_the_95_percent_interval():
    table = margins.added(pd.DataFrame({"mse": [1.0, 1.0], "mse_se": [0.1, 0.1]}), units=pd.Series([3, 1000]))
    assert readable(table).to_dict("list") == {"mean squared error ± 95% interval": ["1.0 ± 0.4", "1.00 ± 0.20"]}


def test_an_interval_that_is_not_centred_is_given_by_its_ends():
    table = pd.DataFrame({"auc": [0.99], "auc_se": [0.01], "auc_low": [0.9], "auc_high": [0.999]})
    assert readable(table).iloc[0].to_dict() == {"AUC": "0.990", "95% interval of the AUC": "0.900 to 0.999"}
