"""The two boards. Their answers speak of one data set, so each case holds for every sample, by construction."""

from operator import attrgetter

from benchmarks.answers import Case
from pfnviz.studies.playground.inside import Agreement, Inside
from pfnviz.studies.playground.playground import Playground

_SMALL = Playground(n=9, resolution=4)
_NETWORK = Inside(n=7, resolution=4)
_POSTERIOR = "window(bandwidth=10, pseudo_count=1)"  # nine labels never give one half, which copies would keep

CASES = [
    Case(
        "far labels reach the network, and not the two nearest neighbours",
        _SMALL.with_settings(predictors=["pfn", "knn(k=2)"]),
        (True, False),
    ),
    Case(
        "copies sharpen a posterior, and leave the network alone",
        _SMALL.with_settings(predictors=[_POSTERIOR, "pfn"], experiment="twice"),
        (True, False),
    ),
    Case("shuffled rows change nothing", _NETWORK.with_settings(experiment="shuffle"), False, (), attrgetter("moved")),
    Case("an added row counts", _NETWORK.with_settings(experiment="add"), True, (), attrgetter("moved")),
    Case("the farthest label counts", _NETWORK.with_settings(experiment="flip"), True, (), attrgetter("moved")),
    Case("seven rows are too few to rank", _NETWORK, Agreement.UNCLEAR),
]
