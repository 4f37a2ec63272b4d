"""What /convergence promises."""

from pfnviz.stats.decisions import Comparison
from pfnviz.studies.bayes.convergence import Course
from pfnviz.studies.wording import number
from tests.lessons.tries import tried


def test_an_allowed_truth_is_the_best_curve():
    result = tried("convergence", "Choose a truth that the prior allows").result
    assert result.conclusion.course is Course.TO_TRUTH


def test_a_histograms_best_curve_is_a_staircase():
    result = tried("convergence", "Use a histogram as the prior").result
    assert result.curves.p_star.nunique() == result.study.prior.cells


def test_the_answer_says_what_a_misplaced_prior_costs():
    result = tried("convergence", "Make the misplaced prior very sure of itself").result
    vague, misplaced = (result.distance(name, 4096).value for name in result.study.predictors)
    assert misplaced > 1000 * vague
    assert result.conclusion == (Course.TO_BEST_CURVE, Comparison.HIGHER)
    assert f"is {number(misplaced)}, against {number(vague)}" in result.answer
