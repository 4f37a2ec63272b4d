"""The tables of docs/remedies.md: `python -m benchmarks.focused`. It takes about 20 minutes of one core.

`focused(pfn)` and `pfn` see the same data sets and test points. Times are CPU seconds on one thread. All of it is
kept in the result store, so a stopped run resumes. To take the times again, set PFNVIZ_CACHE_DIR to an empty folder.
"""

import resource
import sys
import time
from dataclasses import dataclass

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from pfnviz.arrays import Arrays
from pfnviz.engine.run import Run
from pfnviz.engine.seeds import stream
from pfnviz.engine.store import Store
from pfnviz.engine.work import Work
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context, Predictor
from pfnviz.priors.base import Prior
from pfnviz.priors.general import General
from pfnviz.stats import estimates
from pfnviz.truths import TRUTHS, as_truth
from pfnviz.truths.base import TruthModel

PLAIN = as_predictor("pfn")
FOCUSED = as_predictor("focused(pfn)")
SEED = 0
TEST_POINTS = 1000
N = 4000
SINE = as_truth("sine(d=5)")
SINE_DATASETS = {250: 20, 1000: 20, 4000: 16, 16_000: 8}
LARGEST_N = 64_000
LARGEST_DATASETS = 3
NAMED_DATASETS = 6
PRIOR_DRAWS = 60
PRIOR_D = 5
MAXRSS_PER_GB = 1e9 if sys.platform == "darwin" else 1e6


@dataclass(frozen=True)
class Trial:
    """Index r -> the `mse` on data set r, the CPU `seconds`, and the most `memory` that the process has held, in GB.

    If the `source` is a prior, each index draws its own truth from it.
    """

    predictor: Predictor
    source: TruthModel | Prior
    n: int
    test_points: int = TEST_POINTS
    prior_d: int = PRIOR_D
    seed: int = SEED

    stored_name = "benchmarks.focused.Trial"
    stored_version = 1

    def __call__(self, indices: range) -> Arrays:
        mse, seconds, memory = np.transpose([self._measure(index) for index in indices])
        return {"mse": mse, "seconds": seconds, "memory": memory}

    def _measure(self, index: int) -> tuple[float, float, float]:
        truth = self.source
        if isinstance(truth, Prior):
            truth = truth.draw(stream(self.seed, "fresh draws", index), self.prior_d)
        context = Context.draw(truth, self.seed, [index], self.n)
        points = truth.draw_features(stream(self.seed, "test points", index), self.test_points)
        start = time.process_time()
        p1 = self.predictor.p1(context, points)
        seconds = time.process_time() - start
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_GB
        return float(np.mean((p1 - truth.p1(points)) ** 2)), seconds, memory

    def seconds(self, count: int) -> float:
        return count * self.predictor.seconds(self.n, self.test_points, self.prior_d)


def measure(predictor: Predictor, source: TruthModel | Prior, n: int, datasets: int) -> Arrays:
    plan = {"trial": Work(Trial(predictor, source, n), datasets)}
    return Run(plan, Store.from_environment()).finish()["trial"]


def compare(label: str, source: TruthModel | Prior, n: int, datasets: int) -> tuple[Arrays, Arrays]:
    """Print one row: both errors, their paired ratio, and both mean times. Each ± is a 95% interval."""
    plain = measure(PLAIN, source, n, datasets)
    focused = measure(FOCUSED, source, n, datasets)
    plain_error = estimates.mean(plain["mse"])
    focused_error = estimates.mean(focused["mse"])
    ratio = estimates.combine(np.divide, focused_error, plain_error)
    errors = [estimates.plus_minus(each.value, each.margin) for each in (plain_error, focused_error, ratio)]
    times = [f"{arrays['seconds'].mean():.2f} s" for arrays in (plain, focused)]
    print("|", " | ".join([label, f"{n:,}", str(datasets), *errors, *times]), "|", flush=True)
    return plain, focused


def sine_slope() -> None:
    """The slope from n = 1,000 on. The larger sizes have few data sets, so it uses the first few of every size."""
    sizes = [*(n for n in SINE_DATASETS if n >= 1000), LARGEST_N]
    errors = [estimates.mean(measure(FOCUSED, SINE, n, LARGEST_DATASETS)["mse"]) for n in sizes]
    centred = np.log(sizes) - np.log(sizes).mean()
    slope = estimates.combine(lambda *values: centred @ np.log(values) / (centred @ centred), *errors)
    print("Slope of the focused error:", estimates.plus_minus(slope.value, slope.margin), flush=True)


def largest_size() -> None:
    """The plain network runs once only, as that takes minutes."""
    for predictor, datasets in ((FOCUSED, LARGEST_DATASETS), (PLAIN, 1)):
        arrays = measure(predictor, SINE, LARGEST_N, datasets)
        print(
            f"{predictor.title} at n = {LARGEST_N:,}: errors {arrays['mse'].round(6)}, "
            f"{arrays['seconds'].mean():.0f} s, at most {arrays['memory'].max():.2f} GB",
            flush=True,
        )


def main() -> None:
    torch.set_num_threads(1)
    threadpool_limits(1)
    PLAIN.p1(Context.draw(SINE, SEED, [0], 10), SINE.test_points(SEED, 1))  # so that no time includes loading

    print("| Truth | n | Data sets | Plain | Focused | Ratio | Time, plain | Time, focused |")
    for n, datasets in SINE_DATASETS.items():
        compare("`sine(d=5)`", SINE, n, datasets)
    for spec in (f"{name}(d={d})" for name in TRUTHS.entries for d in (2, 5)):
        if as_truth(spec) != SINE:
            compare(f"`{spec}`", as_truth(spec), N, NAMED_DATASETS)

    plain, focused = compare("Draws from the prior", General(), N, PRIOR_DRAWS)
    ratios = focused["mse"] / plain["mse"]
    print(f"Ratios of single draws: median {np.median(ratios):.2f}, largest {ratios.max():.2f},", end=" ")
    print(f"{(ratios < 0.95).sum()} below 0.95 and {(ratios > 1.05).sum()} above 1.05", flush=True)

    largest_size()
    sine_slope()


if __name__ == "__main__":
    main()
