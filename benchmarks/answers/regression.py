"""Cases for the study of real responses. Each predictor is the exact posterior with one known fault, or none."""

from dataclasses import dataclass

from benchmarks.answers import Case
from pfnviz.arrays import Floats
from pfnviz.predictors.base import Context, rows_in
from pfnviz.predictors.ppd import Ppd
from pfnviz.priors.gaussian_process import GaussianProcess
from pfnviz.stats.normal import Normal
from pfnviz.studies.training.regression import Growth, Match, Regression

PRIOR = GaussianProcess(noise=0.3)


@dataclass(frozen=True)
class Altered(Ppd):
    """The posterior on a `share` of the rows, with its mean shifted and its band scaled."""

    share: float = 1
    shift: float = 0
    widening: float = 1

    def distribution(self, context: Context, query: Floats) -> Normal:
        rows = rows_in(self.share, context.n)
        mean, sd = super().distribution(context.cut(slice(rows)), query)
        return Normal(mean + self.shift, sd * self.widening)


def match(name: str, right: Match, n: int = 8, **fault: float) -> Case:
    study = Regression(predictor=Altered(PRIOR, **fault), n=n, sizes=(1, 2), datasets=3)
    return Case(f"regression: {name}", study, right, conclude=lambda result: result.conclusion.match)


def growth(name: str, right: Growth, **fault: float) -> Case:
    study = Regression(predictor=Altered(PRIOR, **fault), sizes=(128, 512), datasets=30)
    undecided = [Growth.UNCLEAR] if right is Growth.KEEPS_UP else [Growth.UNCLEAR, Growth.LARGER]
    return Case(f"regression: {name}", study, right, undecided, lambda result: result.conclusion.growth)


CASES = [
    match("no rows", Match.NO_ROWS, n=0),
    match("the posterior itself", Match.CLOSE),
    # No band has a standard deviation above 1.53, so this shift costs at least 0.2 nats.
    match("a shifted mean", Match.OTHER_MEAN, shift=1),
    # These cost 0.81 and 0.32 nats at every x.
    match("half the width", Match.TOO_SURE, widening=0.5),
    match("twice the width", Match.TOO_UNSURE, widening=2),
    growth("the posterior keeps up with itself", Growth.KEEPS_UP),
    # The posterior's error falls nearly like 1/n, so this one has three to four times as much.
    growth("a quarter of the rows", Growth.LAGS, share=0.25),
    # A shift of 1 leaves a squared error of 1, beside which the posterior's own is under 1%.
    growth("a lasting shift", Growth.STOPS, shift=1),
]
