"""Cases from the panel, at the default sizes and seed, on which a simpler rule goes wrong."""

import numpy as np
import pytest

from benchmarks.audit_cases import CASES, Case, PowerOfN, Shrunk
from benchmarks.audit_panel import judge, measure
from pfnviz.predictors import as_predictor
from pfnviz.studies.audit.properties import floor_of, judge_properties
from tests.studies.audit.predictors import neighbours

HARD = (
    "n^0.6 neighbours, shrunk by 20%",
    "Growing k on the first 500 rows",
    "Window 0.1",
    "Shrinking window 1.5",
    "A fixed guess",
    "Window 0.9",
    "500 neighbours",
)
# Thirty data sets often cannot settle these, but they must not be judged wrongly.
UNCLEAR = {
    ("Growing k on the first 500 rows", "sensitivity exponent above 1/2"),
    ("500 neighbours", "bias vanishes"),
}


@pytest.mark.parametrize("name", HARD)
def test_the_audit_gives_the_known_answers(name):
    (case,) = [case for case in CASES if case.name == name]
    judgements = judge(case, seed=0)
    for property_name, known_answer in case.known_answers.items():
        allowed = [known_answer, "inconclusive"] if (name, property_name) in UNCLEAR else [known_answer]
        assert judgements[property_name].verdict in allowed, judgements[property_name].measured


def test_the_exponent_of_500_neighbours_is_zero():
    case = Case("500 neighbours", "knn(k=500)", "sine(d=5)", answers="-------")
    assert "is 0 (95% interval 0 to 0)" in judge(case, seed=0)["sensitivity exponent above 1/2"].measured


@pytest.mark.parametrize("k", [200, 2000, 3500])
def test_a_fixed_k_is_not_told_that_its_variance_vanishes(k):
    case = Case(f"{k} neighbours", f"knn(k={k})", "sine(d=2)", answers="-------")
    assert judge(case, seed=0)["variance vanishes"].verdict != "agrees"


def test_the_bounds_hold_the_floor_of_a_shrunk_average():
    evidence = measure(Case("Shrunk", Shrunk(PowerOfN(0.6), share=0.2), "sine(d=2)", answers="-------"), seed=0)
    true_floor = 0.2**2 * (1 - np.exp(-4)) / 8  # the mean of (p0 − 1/2)² = sin²(Σ x) / 4 over all x
    floor = floor_of(evidence, "bias2")
    assert 0 < floor.low <= true_floor <= floor.high


@pytest.mark.parametrize(
    ("is_random", "symmetric", "doubt"),
    [(False, "disagrees", "seems to subsample"), (True, "agrees", "its own randomness")],
    ids=["first rows", "random rows"],
)
def test_a_model_that_starts_to_subsample_is_not_credited_with_its_earlier_gains(is_random, symmetric, doubt):
    rng = np.random.default_rng(0)

    def subsampling(x, y, query):
        order = rng.permutation(len(x)) if is_random else np.arange(len(x))
        kept = order[:2000]
        return neighbours(lambda n: round(n**0.6))(x[kept], y[kept], query)

    case = Case("Subsampling", as_predictor(subsampling), "sine(d=2)", answers="-------")
    judgements = judge_properties(measure(case, seed=0, datasets=90))  # 30 tell noise from order only at times
    assert judgements["symmetric"].verdict == symmetric
    limits = [judgements[name] for name in ("variance vanishes", "bias vanishes", "local")]
    assert all(judgement.verdict != "agrees" for judgement in limits)
    assert any(doubt in judgement.measured for judgement in limits)
