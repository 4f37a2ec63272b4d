"""Titles for legends, and phrases for sentences."""

from itertools import product

import pytest

from pfnviz.predictors import as_predictor

PLAIN = [
    *("pfn", "local_pfn", "sharpened_pfn", "sharpened_pfn(pivot=50)", "constant", "tabpfn", "tabpfn(mode=plain)"),
    *("window", "window(bandwidth=1.001)", "window(scaling=growing)", "window(pseudo_count=1)"),
    *("knn", "knn(k=1)", "knn(k=5)", "knn(k=scaled)", "knn(k=scaled, prefactor=2)"),
    *("tree", "tree(splits=[0,1,2])", "tree(splits=[])", "tree(pseudo_count=1)"),
    *("ensemble", "ensemble(weighting=printed)", "ensemble(members=[[0],[1]])", "ensemble(members=[[],[1]])"),
    *("attention", "attention(weights=random)", "attention(weights=random, seed=1)", "ppd", "ppd(logistic)"),
    *("small_pfn", "small_pfn(variant=short)", "small_pfn(variant=narrow)"),
]
WRAPPERS = [
    *("{}", "focused({})", "widened({})", "localized({})", "localized({}, k=5)", "latest({})", "symmetrized({})"),
    *("bagged({})", "averaged({})", "averaged({}, shares=[0.1,0.2,1])", "boosted({})", "boosted({}, step=1)"),
]


@pytest.mark.parametrize(
    ("spec", "title", "phrase"),
    [
        ("pfn", "Network", "the network"),
        ("focused(pfn)", "Focused network", "the focused network"),
        ("localized(pfn, k=script)", "Localized network, script rule", "the network localized by the script's rule"),
        ("window(bandwidth=0.3)", "Window 0.3", "a window of radius 0.3"),
        ("knn(k=5)", "Neighbours, k = 5", "the average of the 5 nearest neighbours"),
        ("focused(tabpfn)", "Focused TabPFN v2", "focused TabPFN v2"),
        (
            "focused(localized(pfn, k=9))",
            "Focused localized network, k = 9",
            "the network localized to the 9 nearest rows and then focused",
        ),
    ],
)
def test_names(spec, title, phrase):
    predictor = as_predictor(spec)
    assert (predictor.title, predictor.phrase) == (title, phrase)


def test_different_predictors_have_different_names():
    wrapped = {outer.format(inner.format("pfn")) for outer, inner in product(WRAPPERS, repeat=2)}
    predictors = [as_predictor(spec) for spec in {*PLAIN, *wrapped}]
    assert len({predictor.title for predictor in predictors}) == len(predictors)
    assert len({predictor.phrase for predictor in predictors}) == len(predictors)


def test_a_users_function_keeps_its_name():
    def Mine(x, y, query):
        return y.mean()

    assert as_predictor(Mine).title == as_predictor(Mine).phrase == "Mine"
