import contextlib
import gc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pfnviz import InputError
from pfnviz.networks.checkpoint import BUNDLED
from pfnviz.predictors import PREDICTORS
from pfnviz.specs import SAFE_PARSING
from pfnviz.truths import TRUTHS
from tests.engine.interruptions import parsing_at_every_collection


@pytest.mark.parametrize(
    ("registry", "spec"),
    [
        (PREDICTORS, "pfn"),
        (PREDICTORS, "window(bandwidth=0.5)"),
        (PREDICTORS, "localized(window(bandwidth=2), k=200)"),
        (PREDICTORS, "localized(pfn, k=scaled, prefactor=3.5)"),
        (PREDICTORS, f"pfn(checkpoint={str(BUNDLED)!r})"),
        (PREDICTORS, "averaged(" * 7 + "pfn" + ")" * 7),
        (TRUTHS, "sine(d=5)"),
        (TRUTHS, "rings(d=3, features=bounded, frequency=0.25)"),
    ],
)
def test_a_spec_survives_a_round_trip(registry, spec):
    assert registry.spec(registry.build(spec)) == spec


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", "not a predictor spec"),
        ("pfn(", "not a predictor spec"),
        ("os.system('true')", "not a predictor spec"),
        ("window(bandwidth=1+1)", "not a predictor spec"),
        ("window(bandwidth=open('f'))", "not a predictor spec"),
        ("window(**{})", "not a predictor spec"),
        ("pnf", "no predictor named 'pnf'. Choose from: pfn"),
        ("window(width=1)", "It takes bandwidth"),
        ("window(1, bandwidth=2)", "given twice"),
        ("window(bandwidth=-1)", "above 0"),
        ("window(bandwidth=1e999)", "above 0"),
        (f"window(bandwidth={'9' * 400})", "above 0"),
        ("knn(5)", "Name them: k"),
        ("knn(k=0)", "at least 1"),
        ("knn(k=2.5)", "whole number"),
        ("knn(k=True)", "whole number"),
        ("knn(k=paper, prefactor=3)", "k=scaled only"),
        ("localized(k=3)", "missing"),
        ("pfn(checkpoint='absent.safetensors')", "cannot be read"),
        ("localized(" * 60 + "pfn" + ")" * 60, "500 characters"),
        ("averaged(" * 8 + "pfn" + ")" * 8, "nested 8 deep"),
    ],
)
def test_a_bad_spec_names_its_fault(spec, message):
    with pytest.raises(InputError, match=message):
        PREDICTORS.build(spec)


@pytest.mark.parametrize("spec", ["pfn(checkpoint='a')", "pfn(a)", "localized(base=pfn(checkpoint=a))"])
def test_a_browser_cannot_name_a_file(spec):
    with pytest.raises(InputError, match="names a file"):
        PREDICTORS.build(spec, trusted=False)


WORDS = [*PREDICTORS.entries, *"()()=,[]'-.*\0", "k", "k=", "bandwidth=", "1", "0.5", "paper", "None", "é"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS), max_size=8).map("".join))
def test_any_text_is_refused_or_round_trips(text):
    predictor = None
    with contextlib.suppress(InputError):
        predictor = PREDICTORS.build(text, trusted=False)
    assert predictor is None or PREDICTORS.build(PREDICTORS.spec(predictor)) == predictor


def test_a_spec_is_parsed_although_other_code_parses_whenever_it_can():
    with parsing_at_every_collection():
        predictor = PREDICTORS.build("tree(splits=[-2, -1, 0, 1, 2])")
    assert predictor.splits == (-2, -1, 0, 1, 2)


@pytest.mark.parametrize("collecting", [True, False])
def test_parsing_leaves_the_collector_as_it_was(collecting):
    (gc.enable if collecting else gc.disable)()
    try:
        with SAFE_PARSING:
            with pytest.raises(InputError):
                PREDICTORS.build("pfn(")
            assert not gc.isenabled()
        assert gc.isenabled() == collecting
    finally:
        gc.enable()


def test_an_argument_to_what_takes_none_is_refused_in_whole_words():
    with pytest.raises(InputError, match=r"^constant takes no arguments\.$"):
        PREDICTORS.build("constant(0.7)")
