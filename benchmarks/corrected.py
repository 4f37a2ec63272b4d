"""The corrected network on simulated truths, for docs/remedies.md: `python -m benchmarks.corrected [PART ...]`.

The parts are prior, named, slopes, large and audit; together they take about 17 minutes of one core. The plain
network, the corrected one and untuned gradient boosting see the same data sets and test points. Each ± is a 95%
interval. Times are CPU seconds on one thread. All of it is kept in the result store, so a stopped run resumes. To take
the times again, set PFNVIZ_CACHE_DIR to an empty folder.
"""

import resource
import sys
import time
from dataclasses import dataclass

import numpy as np
import torch
from scipy.stats import quantile_test
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

import pfnviz
from benchmarks.focused import MAXRSS_PER_GB
from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.run import Run
from pfnviz.engine.seeds import stream
from pfnviz.engine.store import Store
from pfnviz.engine.work import Work
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context, Predictor
from pfnviz.predictors.corrected import Corrected
from pfnviz.priors.base import Prior
from pfnviz.priors.general import General
from pfnviz.stats import estimates
from pfnviz.stats.estimates import Estimate
from pfnviz.truths import as_truth
from pfnviz.truths.base import TruthModel

PLAIN = as_predictor("pfn")
CORRECTED = Corrected(PLAIN)
BOOSTING = as_predictor(HistGradientBoostingClassifier(random_state=0), cache_key="untuned")
SEED = 1  # no constant was chosen on these draws
TEST_POINTS = 1000
D = 5
PRIOR_DRAWS = 60
PRIOR_N = 4000
NAMED = [f"{name}(d={d})" for name in ("sine", "linear", "step", "rings", "xor") for d in (2, 5)]
NAMED_DATASETS = {250: 8, 1000: 6, 4000: 4}
SLOPE_TRUTHS = ("rings(d=5)", "sine(d=5)")
SLOPE_SIZES = (1000, 4000, 16_000, 64_000)
SLOPE_DATASETS = 6
LARGE_N = 16_000
LARGE_DATASETS = 4
LARGEST_N = 160_000


@dataclass(frozen=True)
class Trial:
    """Index r -> the `errors` at the test points of data set r, the CPU `seconds`, and the process's peak `memory`.

    `covered` is the share of the points at which the corrected network's error bar holds the truth. If the `source` is
    a prior, each index draws its own truth. If `paired`, the data sets 2j and 2j + 1 share their points.
    """

    predictor: Predictor
    source: TruthModel | Prior
    n: int
    paired: bool = False
    test_points: int = TEST_POINTS
    seed: int = SEED

    stored_name = "benchmarks.corrected.Trial"
    stored_version = 1

    def __call__(self, indices: range) -> Arrays:
        results = [self._measure(index) for index in indices]
        return {name: np.array([result[name] for result in results]) for name in results[0]}

    def _measure(self, index: int) -> dict[str, Floats | float]:
        truth = self.source
        if isinstance(truth, Prior):
            truth = truth.draw(stream(self.seed, "fresh draws", index), D)
        context = Context.draw(truth, self.seed, [index], self.n)
        owner = index // 2 if self.paired else index
        points = truth.draw_features(stream(self.seed, "test points", owner), self.test_points)
        p0 = truth.p1(points)
        start = time.process_time()
        if self.predictor == CORRECTED:
            p1, _, low, high = CORRECTED.error_bars(context, points)
            covered = float(np.mean((low <= p0) & (p0 <= high)))
        else:
            p1 = self.predictor.p1(context, points)
            covered = np.nan
        measured = {"errors": p1[0] - p0, "covered": covered}
        if self.predictor is not BOOSTING:  # its stored results are rechecked, so they must repeat exactly
            measured["seconds"] = time.process_time() - start
            measured["memory"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_GB
        return measured

    def seconds(self, count: int) -> float:
        return count * self.predictor.seconds(self.n, self.test_points, D)


def measure(predictor: Predictor, source: TruthModel | Prior, n: int, datasets: int, *, paired: bool = False) -> Arrays:
    """The arrays of `Trial`, and each data set's `mse`. In a pair, each uses half of the points for that."""
    plan = {"trial": Work(Trial(predictor, source, n, paired), datasets)}
    arrays = Run(plan, Store.from_environment()).finish()["trial"]
    own_errors = [errors[index % 2 :: 2] if paired else errors for index, errors in enumerate(arrays["errors"])]
    return {**arrays, "mse": np.square(own_errors).mean(axis=1)}


def shown(estimate: Estimate) -> str:
    return estimates.plus_minus(estimate.value, estimate.margin)


def print_row(*cells: object) -> None:
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)


def compare(label: str, source: TruthModel | Prior, n: int, datasets: int, *, paired: bool = False) -> list[Arrays]:
    """Print the plain network's error, the two others' as shares of it, and the coverage of the error bars."""
    results = [measure(each, source, n, datasets, paired=paired) for each in (PLAIN, CORRECTED, BOOSTING)]
    plain, *others = (estimates.mean(arrays["mse"]) for arrays in results)
    ratios = [shown(estimates.combine(np.divide, other, plain)) for other in others]
    print_row(label, f"{n:,}", datasets, shown(plain), *ratios, shown(estimates.mean(results[1]["covered"])))
    return results


def print_heading() -> None:
    print_row("Truth", "n", "Data sets", "Plain", "Corrected / plain", "Boosting / plain", "Coverage")


def prior() -> None:
    print_heading()
    plain, *others = compare("Draws from the prior", General(), PRIOR_N, PRIOR_DRAWS)
    for name, arrays in zip(("Corrected", "Boosting"), others, strict=True):
        ratios = arrays["mse"] / plain["mse"]
        low, high = quantile_test(ratios).confidence_interval()
        print(
            f"{name}: median ratio {np.median(ratios):.2f} ({low:.2f} to {high:.2f}), largest {ratios.max():.2f}, "
            f"{(ratios < 0.95).sum()} below 0.95 and {(ratios > 1.05).sum()} above 1.05"
        )
    print("Boosting beats the corrected network on", (others[1]["mse"] < others[0]["mse"]).sum(), flush=True)


def named() -> None:
    print_heading()
    for n, datasets in NAMED_DATASETS.items():
        for spec in NAMED:
            compare(f"`{spec}`", as_truth(spec), n, datasets)


def slopes() -> None:
    """The squared bias over all x. For a pair of data sets, the mean product of their errors is unbiased for it."""
    print_row("Truth", "Predictor", *(f"{n:,}" for n in SLOPE_SIZES), "Slope", "Slope of the last step")
    for spec in SLOPE_TRUTHS:
        for name, predictor in {"Corrected": CORRECTED, "Boosting": BOOSTING}.items():
            runs = [measure(predictor, as_truth(spec), n, SLOPE_DATASETS, paired=True) for n in SLOPE_SIZES]
            biases = [estimates.mean((run["errors"][::2] * run["errors"][1::2]).mean(axis=1)) for run in runs]
            fitted = [slope(SLOPE_SIZES, biases), slope(SLOPE_SIZES[-2:], biases[-2:])]
            print_row(f"`{spec}`", name, *(shown(each) for each in [*biases, *fitted]))
            print_row("", "its whole error", *(shown(estimates.mean(run["mse"])) for run in runs), "", "")


def slope(sizes: tuple[int, ...], values: list[Estimate]) -> Estimate:
    """The least-squares slope of log value on log n."""
    centred = np.log(sizes) - np.log(sizes).mean()
    return estimates.combine(lambda *means: centred @ np.log(means) / (centred @ centred), *values)


def large() -> None:
    """The errors at 16,000 rows, and the cost from there to 160,000."""
    print_heading()
    for spec in SLOPE_TRUTHS:
        truth = as_truth(spec)
        plain, corrected, _ = compare(f"`{spec}`", truth, LARGE_N, LARGE_DATASETS, paired=True)
        seconds = [estimates.mean(arrays["seconds"]) for arrays in (corrected, plain)]
        print(f"Seconds: {shown(seconds[0])} against {shown(seconds[1])}.", end=" ")
        print("Ratio:", shown(estimates.combine(np.divide, *seconds)))
        largest = measure(CORRECTED, truth, LARGEST_N, 1)
        print(
            f"At n = {LARGEST_N:,}: {largest['seconds'][0]:.0f} s, "
            f"or {largest['seconds'][0] / seconds[0].value:.1f} times as long; at most {largest['memory'][0]:.2f} GB; "
            f"error {largest['mse'][0]:.5f}, and boosting's {measure(BOOSTING, truth, LARGEST_N, 1)['mse'][0]:.5f}",
            flush=True,
        )


def audit() -> None:
    audited = pfnviz.audit(CORRECTED, truths=["sine(d=5)"], sizes=(256, 724, 2048), datasets=20)
    for row in audited.table.itertuples():
        print_row(row.property, row.verdict, row.measured)


PARTS = {part.__name__: part for part in (prior, named, slopes, large, audit)}


def main() -> None:
    torch.set_num_threads(1)
    threadpool_limits(1)
    warm_up = as_truth("sine(d=5)")
    CORRECTED.p1(
        Context.draw(warm_up, SEED, [0], 200), warm_up.test_points(SEED, 1)
    )  # so that no time includes loading
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()
