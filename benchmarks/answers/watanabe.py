"""Cases for the studies of the post. Their outcomes are known from the theory; see docs/bayes.md."""

from benchmarks.answers import Case
from pfnviz.studies.watanabe.asymptotics import Asymptotics, Speed
from pfnviz.studies.watanabe.coherence import Coherence, Conduct
from pfnviz.studies.watanabe.diagnosis import Diagnosis, Place, Trouble
from pfnviz.studies.watanabe.observables import ObservablesStudy, Waic

STRONG_PRIOR = "normal_mean(prior_mean=0.5, prior_sd=0.2)"


def place(family: str, right: Place) -> Case:
    return Case(f"diagnosis: {family}", Diagnosis(family=family), right, [None])


def speed(family: str, right: Speed, sizes: tuple[int, ...], datasets: int) -> Case:
    study = Asymptotics(families=family, sizes=sizes, datasets=datasets)
    name = f"asymptotics: {family} up to {sizes[-1]}"
    return Case(name, study, right, [Speed.UNCLEAR], lambda result: result.conclusion[family])


def conduct(predictor: str, right: Conduct) -> Case:
    return Case(f"coherence: {predictor}", Coherence(predictors=predictor, n=4, orders=3, datasets=3), right)


CASES = [
    place("line", Place(is_realizable=True, is_regular=True, trouble=Trouble.NONE)),
    place("square(variance=2)", Place(is_realizable=False, is_regular=False, trouble=Trouble.NONE)),
    place("curve", Place(is_realizable=False, is_regular=False, trouble=Trouble.NEAR_BEST_FIT)),
    place("circle", Place(is_realizable=False, is_regular=False, trouble=Trouble.SEVERAL_DISTRIBUTIONS)),
    place("beta_bernoulli", Place(is_realizable=True, is_regular=True, trouble=Trouble.AT_EDGE)),
    # C − W is of order 1/n², and C − T of order 1/n. With one row, C is the loss of the prior's predictive.
    Case("observables: many rows", ObservablesStudy(n=200), Waic.CLOSE),
    Case("observables: one row", ObservablesStudy(family="normal_mean(prior_sd=100)", n=1), Waic.OFF),
    speed("normal_mean", Speed.SETTLED, sizes=(64, 256), datasets=60),
    # This prior is centred on the truth and weighs as much as 25 rows, so that n E G is about n² / (2 (n + 25)²).
    speed(STRONG_PRIOR, Speed.CREEPING, sizes=(200, 400), datasets=100),
    speed(STRONG_PRIOR, Speed.SLOWER, sizes=(16, 64), datasets=100),
    speed("circle", Speed.SLOWER, sizes=(16, 256), datasets=30),
    conduct("ppd(histogram)", Conduct.KEEPS_LAWS),
    conduct("constant", Conduct.UNMOVED),
    conduct("window(pseudo_count=1)", Conduct.BREAKS_LAWS),
    conduct("ppd(gp)", Conduct.APPROXIMATE),
]
