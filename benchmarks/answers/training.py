"""Cases for the studies of section 4. Each comment says why the outcome is known."""

from dataclasses import dataclass

from benchmarks.answers import Case
from pfnviz.predictors.ppd import Ppd
from pfnviz.priors.histogram import Histogram
from pfnviz.stats.decisions import Comparison
from pfnviz.studies.training.approximation import Approximation
from pfnviz.studies.training.monte_carlo import MonteCarlo
from pfnviz.studies.training.size_prior import SizePrior
from pfnviz.studies.training.training import LiveTraining, Progress

UNCLEAR = [Comparison.UNCLEAR]


@dataclass(frozen=True)
class StandIn(Ppd):
    """Another prior's PPD, which stands in for a network whose divergence is known."""

    largest_seen: int = 0

    stored_name = "benchmarks.answers.StandIn"

    @property
    def pretrained_up_to(self) -> int:
        return self.largest_seen


def beyond(name: str, right: Comparison, strength: float, sizes: tuple[int, int]) -> Case:
    stand_in = StandIn(Histogram(a=strength, b=strength), largest_seen=sizes[0])
    study = Approximation(prior="histogram", predictors={"stand-in": stand_in}, sizes=sizes, datasets=60)
    return Case(f"approximation: {name}", study, right, UNCLEAR)


def tiny(name: str, right: Progress, prior: str, steps: int) -> Case:
    study = LiveTraining(prior=prior, steps=steps, width=4, layers=1, max_size=1)
    return Case(f"training: {name}", study, right, [Progress.UNCLEAR])


CASES = [
    # A network that sees one row at most learns little more than the prior's mean.
    tiny("Bayes is a constant", Progress.CLOSE, "histogram(a=8000, b=2000)", steps=60),
    tiny("the mean is part of it", Progress.SHORT, "histogram(a=2, b=0.5)", steps=60),
    tiny("the mean is a guess", Progress.NO_GAIN, "histogram", steps=20),
    # The data overrule a weak prior. A certain one stays at 1/2, while the PPD moves out to the true rates.
    beyond("a certain prior falls behind", Comparison.HIGHER, 1e6, sizes=(2, 128)),
    beyond("a weak prior catches up", Comparison.LOWER, 5, sizes=(16, 1024)),
    beyond("a certain prior stays behind", Comparison.ABOUT_EQUAL, 1e6, sizes=(2000, 4000)),
    # The best window narrows as the rows grow in number.
    Case(
        "size prior: trained on short data sets",
        SizePrior(prior="histogram", max_size=10, sizes=(1024,), datasets=50),
        Comparison.HIGHER,
        UNCLEAR,
    ),
    Case(
        "size prior: trained on long data sets",
        SizePrior(prior="histogram", max_size=2000, sizes=(8,), datasets=50),
        Comparison.LOWER,
        UNCLEAR,
    ),
    # Theorem B.1.
    Case("Monte Carlo: the root rate", MonteCarlo(sizes=(400, 6400), datasets=300), Comparison.ABOUT_EQUAL, UNCLEAR),
]
