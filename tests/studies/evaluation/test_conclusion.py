import re
from itertools import product

import numpy as np
import pytest

from pfnviz.stats import estimates
from pfnviz.studies.evaluation.conclusion import Conclusion, Effect, Finding, conclude, effect_of, in_words


@pytest.mark.parametrize(
    ("change", "spread", "beats_rivals", "effect"),
    [
        (-0.1, 0.1, True, Effect.HELPS),
        (-0.1, 0.1, False, Effect.DOUBTFUL_GAIN),
        (0.1, 0.1, True, Effect.HURTS),
        (0.001, 0.02, True, Effect.SMALL),
        (-0.01, 0.1, True, Effect.UNCLEAR),
    ],
)
def test_an_effect_follows_the_interval(change, spread, beats_rivals, effect):
    terms = change + spread * np.resize([-1, 1], 100)  # the interval reaches a fifth of the spread either way
    assert effect_of(estimates.mean(terms), beats_rivals=beats_rivals) is effect


def test_every_pair_of_effects_has_a_short_answer_that_says_no_only_if_neither_may_help():
    for effects in product(Effect, repeat=2):
        findings = {way: Finding(effect, 0.2) for way, effect in zip(("one way", "another"), effects, strict=True)}
        conclusion = conclude(findings)
        answer = in_words(conclusion, "your table", 0.5, findings)
        assert answer.startswith("Yes") == (Effect.HELPS in effects)
        if {Effect.UNCLEAR, Effect.DOUBTFUL_GAIN} & set(effects):
            assert conclusion is not Conclusion.NO
        assert len(re.findall(r"\d[\d.]*", answer)) <= 3
