from itertools import product

from pfnviz.stats.verdicts import VERDICTS
from pfnviz.studies.audit.audit import Audit
from pfnviz.studies.audit.conclusion import Conclusion, conclude
from pfnviz.studies.audit.controls import BIAS, LEARNING, LOCALITY


def test_no_conclusion_is_firmer_than_the_verdicts_or_the_controls():
    reached = set()
    for bias, locality, learning, trusted in product(VERDICTS, VERDICTS, VERDICTS, (True, False)):
        conclusion = conclude({BIAS: bias, LOCALITY: locality, LEARNING: learning}, misjudges_a_control=not trusted)
        reached.add(conclusion)
        assert (conclusion is Conclusion.VANISHES) == (trusted and bias == locality == learning == "agrees")
        if conclusion is Conclusion.FLOOR:
            assert (bias, trusted) == ("disagrees", True)
        if conclusion is Conclusion.NOT_LOCAL:
            assert (bias, locality, trusted) == ("agrees", "disagrees", True)
    assert reached == set(Conclusion) - {Conclusion.UNFINISHED}


def test_truths_are_given_in_words_unless_those_would_not_tell_them_apart():
    truths = Audit(predictor="knn", truths=["rings(d=12)", "step(d=1)", "sine(d=2)", "sine(d=2, frequency=3)"]).truths
    rings, step, *sines = truths
    assert truths.phrase(rings) == "rings in 12 dimensions"
    assert truths.title(step) == "A step in one dimension"
    assert [truths.title(name) for name in sines] == sines
