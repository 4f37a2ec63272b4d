"""Cases for the studies of sections 2 and 3. Each comment says why the outcome is known."""

from benchmarks.answers import Case
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.bayes.convergence import Convergence, Course
from pfnviz.studies.bayes.factorization import Cost, Factorization
from pfnviz.studies.bayes.optimality import Optimality
from pfnviz.studies.bayes.posterior import PosteriorPredictive, Update
from pfnviz.studies.bayes.priors import Priors, Variety

BAYES = "ppd(histogram)"
MISPLACED = "ppd(histogram(b=900))"
SURE_OF_ONE_HALF = "histogram(a=100000, b=100000)"
STEP = "step(d=1)"  # it jumps at 0, where the histogram has a split, so that prior allows it


def course(name: str, right: Course, **settings: object) -> Case:
    study = Convergence(prior="histogram", sizes=(64, 256, 1024), datasets=40).with_settings(**settings)
    return Case(f"convergence: {name}", study, right, [Course.UNCLEAR], lambda result: result.conclusion.course)


def second_prior(name: str, right: Comparison, *predictors: str) -> Case:
    study = Convergence(prior="histogram", predictors=predictors, sizes=(256,), datasets=20)
    return Case(f"convergence: {name}", study, right, [Comparison.UNCLEAR], lambda result: result.conclusion.other)


def rivals(name: str, right: Comparison, **settings: object) -> Case:
    study = Optimality(prior="histogram", sizes=(32,), datasets=60).with_settings(**settings)
    return Case(f"optimality: {name}", study, right, [Comparison.UNCLEAR])


CASES = [
    # Uniform rates differ by 1/3 on average, and Beta(100000, 100000) has a standard deviation of 0.001.
    Case("priors: uniform rates vary", Priors(prior="histogram"), Variety.VARIED),
    Case("priors: a certain prior does not", Priors(prior=SURE_OF_ONE_HALF), Variety.ALIKE),
    Case("posterior: no rows", PosteriorPredictive(prior="histogram", n=0), Update.NO_ROWS),
    Case(
        "posterior: rows from an allowed truth", PosteriorPredictive(prior="histogram", truth=STEP, n=60), Update.NEARER
    ),
    # A row in a cell that holds next to no features changes next to nothing.
    Case(
        "posterior: one row far out",
        PosteriorPredictive(prior="histogram(splits=[2.9])", truth="sine(d=1)", n=0, add=[(5, 1)]),
        Update.AS_FAR,
    ),
    Case(
        "posterior: a wrong label",
        PosteriorPredictive(prior="histogram", truth=STEP, n=0, add=[(0.3, 0)]),
        Update.FARTHER,
    ),
    Case(
        "posterior: a prior that rules the truth out",
        PosteriorPredictive(prior="logistic", truth="rings(d=1)", n=500),
        Update.TOO_SURE,
    ),
    # The cost is 0.03 with no rows. After 64 rows the log odds of the true sign are 80 ± 12.
    Case("factorization: no shift", Factorization(shift=0, sizes=(0,), datasets=5), Cost.NONE),
    Case("factorization: no rows", Factorization(sizes=(0,), datasets=30), Cost.CLEAR, [Cost.UNCLEAR]),
    Case("factorization: rows arrive", Factorization(sizes=(0, 64), datasets=30), Cost.FADING, [Cost.UNCLEAR]),
    Case("factorization: many rows", Factorization(sizes=(64,), datasets=30), Cost.NEGLIGIBLE, [Cost.UNCLEAR]),
    # These follow from Theorem 2.2.
    rivals("rivals lose", Comparison.HIGHER, predictors=("constant", "window(pseudo_count=1)")),
    rivals("Bayes ties with itself", Comparison.ABOUT_EQUAL, predictors=("constant", BAYES)),
    rivals("Bayes beats a constant", Comparison.LOWER, predictors=(BAYES,), champion="constant"),
    # A cell's error falls like 1/n. The misplaced prior's falls like (900 / (900 + rows in the cell))².
    course("an allowed truth", Course.TO_TRUTH, truth=STEP),
    course("a truth that is not allowed", Course.TO_BEST_CURVE),
    course("a misplaced prior", Course.SLOW, predictors=(MISPLACED,), sizes=(256, 1024, 4096), datasets=10),
    course("a constant", Course.STAYS_AWAY, predictors=("constant",), datasets=3),
    course("a consistent predictor", Course.PAST_BEST_CURVE, predictors=("window(0.15)",), sizes=(4096,), datasets=5),
    second_prior("the misplaced prior lags", Comparison.HIGHER, BAYES, MISPLACED),
    second_prior("the vague prior leads", Comparison.LOWER, MISPLACED, BAYES),
    second_prior("like priors tie", Comparison.ABOUT_EQUAL, BAYES, "ppd(histogram(a=1.01))"),
]
