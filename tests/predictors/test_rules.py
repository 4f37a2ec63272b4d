import pytest
from hypothesis import given
from hypothesis import strategies as st

from pfnviz.predictors.rules import NeighbourRule
from tests.reference import assert_matches, cases


@cases("c_neighbours")
def test_the_papers_rule(case):
    rule = NeighbourRule(k="paper")
    assert_matches(case, "k_n", [rule.neighbours(n, case["inputs"]["d"]) for n in case["inputs"]["n"]])


@given(st.integers(1, 12), st.integers(1, 12), st.integers(-1, 1))
def test_the_papers_rule_is_exact_around_whole_powers(root, d, shift):
    n = max(1, min(root ** (d + 4), 10**9) + shift)
    k = NeighbourRule(k="paper").neighbours(n, d)
    assert (k - 1) ** (d + 4) < n**4
    assert k == 500 or k ** (d + 4) >= n**4


@pytest.mark.parametrize(
    ("rule", "ks"),
    [
        ({"k": "script"}, [0, 100, 926, 1260, 5268]),
        ({"k": "localpfn"}, [0, 100, 448, 633, 1000]),
        ({"k": "scaled", "prefactor": 2}, [0, 16, 59, 80, 334]),
        ({"k": 200}, [0, 100, 200, 200, 200]),
    ],
)
def test_the_other_rules(rule, ks):
    assert [NeighbourRule(**rule).neighbours(n, 5) for n in (0, 100, 2000, 4000, 100_000)] == ks


@given(st.integers(2, 10**9), st.integers(1, 1000))
def test_the_root_rule_is_the_least_k_that_reaches_half_of_n_or_ten_roots(n, d):
    k = NeighbourRule(k="root").neighbours(n, d)
    assert k < n
    assert 2 * k >= n or k**2 >= 100 * n
    assert 2 * (k - 1) < n
    assert (k - 1) ** 2 < 100 * n
