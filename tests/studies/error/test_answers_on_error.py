"""The words of the answers. Their decisions are tested on the cases in benchmarks/answers/error.py."""

import re

import pytest

import pfnviz
from benchmarks.answers.error import CASES
from pfnviz.api.studies import complete
from pfnviz.studies.wording import CANNOT_TELL

STEP = {"truth": "step(d=1)", "sizes": [64, 256, 1024], "datasets": 40}
WORDS = {
    "bias_variance: a bias like n^(-1/4)": "its bias keeps falling",
    "bias_variance: a fixed bias": "its bias levels off",
    "bias_variance: a growing window": "its bias rises. Its squared bias ends",
    "bias_variance: no bias": "its bias is negligible",
    "bias_variance: the second is better": "With 200 rows, “b” has the least squared error, 2",
    "bias_variance: two mirror images": "“a” and “b” have about the same squared error",
    "bias_variance: two mirror images beat a third": "has less squared error than “c”, but not clearly less than",
    "decomposition: the constant": "mostly bias: it predicts 0.500 on average, where the truth is 0.900",
    "decomposition: the mean label": "mostly variance",
    "decomposition: a shift of one standard deviation": "about as much of one as of the other",
    "decomposition: the constant on the flat truth": "has neither",
    "symmetry: a window": "changed none of its predictions",
    "symmetry: the first label": "cuts their variance to",
    "symmetry: a mean that the first label nudges": "leaves the variance about where it was",
    "sensitivity: the mean label": "by up to about 0.010. As rows are added, that effect shrinks fast enough",
    "sensitivity: one neighbour": "does not shrink fast enough",
    "sensitivity: the mean of √n labels": "at about the rate",
    "sensitivity: the constant": "none of the replacements",
    "locality: a wide window": "“it” notices",
    "locality: a window with 1% of its rows outside": "“it” hardly moves",
    "locality: a window inside the radius": "“it” did not move at all",
    "remote_points: a bias like x²": "hundredth of the points carries about",
    "remote_points: the same bias everywhere": "only about its share",
    "remote_points: a bias in the centre": "less than its share",
    "remote_points: a rival with less bias": "“b” has less squared bias than “a”, about 2",
    "remote_points: a rival with more bias": "“b” has more squared bias than “a”",
    "remote_points: a mirror image": "about as much squared bias",
}


@pytest.mark.parametrize("name", WORDS)
def test_each_conclusion_has_its_own_words(name):
    (case,) = [case for case in CASES if case.name == name]
    assert WORDS[name] in complete(case.study).answer


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("bias_variance", {"predictors": "pfn"}, "keeps falling, but its bias levels off"),
        ("bias_variance", {"predictors": "window(1)", **STEP}, "bias levels off"),
        ("bias_variance", {"predictors": "window(1, scaling=shrinking)", **STEP}, "bias keeps falling"),
        ("bias_variance", {"predictors": ["knn(k=25)", "constant"], **STEP}, "neighbours has the least squared error"),
        ("bias_variance", {"predictors": ["constant", "knn(k=25)"], **STEP}, "neighbours has the least squared error"),
        ("remote_points", {"predictors": ["window(1)", "knn(k=25)"], **STEP}, "has less squared bias than"),
    ],
)
def test_the_answer_on_real_predictors(name, settings, words):
    assert words in pfnviz.run(name, **settings).answer


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("bias_variance", {"predictors": "pfn", "sizes": 50}),
        ("bias_variance", {"predictors": ["knn(k=1)", "constant"], "sizes": [1, 2], "datasets": 3}),
        ("bias_variance", {"predictors": "knn", "sizes": [1, 2], "datasets": 3, "shared_points": True}),
        ("decomposition", {"sizes": 32, "datasets": 3}),
        ("decomposition", {"predictor": "knn(k=1)", "query": 1.2}),
        ("symmetry", {"orders": 1, "datasets": 10}),
        ("symmetry", {"orders": 1, "datasets": 30}),
        ("sensitivity", {"predictors": "window", "sizes": [1, 2], "datasets": 3, "query": 3}),
        ("remote_points", {"predictors": "constant", "sizes": 1, "datasets": 3}),
        ("remote_points", {"predictors": "constant", "sizes": 1, "datasets": 20}),
    ],
)
def test_thin_evidence_decides_nothing_and_still_gives_a_report(name, settings):
    result = pfnviz.run(name, **settings)
    assert result.answer.startswith(CANNOT_TELL)
    assert not re.search(r"\bnan\b|\b1 rows\b", result.answer)
    assert result.findings
    assert len(result._study_result.numbers)
    assert result.figure().data
