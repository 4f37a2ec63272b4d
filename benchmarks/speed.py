"""Ratios against the loops that people write, each in one run and on one core."""

import os

# The numerical libraries read these when they are imported.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import resource
import subprocess
import sys
import time
import timeit
import warnings
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors, RadiusNeighborsClassifier

import pfnviz
from pfnviz.arrays import Floats, Integers
from pfnviz.predictors.base import Context
from pfnviz.predictors.knn import Knn
from pfnviz.predictors.pfn import Pfn
from pfnviz.studies.error.bias_variance import BiasVariance
from pfnviz.truths import as_truth

TRUTH = as_truth("sine(d=5)")
POINTS = TRUTH.test_points(0, 100)
MATRIX_SIDE = 1024  # of the product that shows how fast the machine is


def least_seconds(*calls: Callable[[], object], rounds: int = 3) -> Floats:
    """The least time of each call. They take turns, so that a slow spell of the machine meets them all."""
    seconds = np.empty((rounds, len(calls)))
    for turn in range(rounds):
        seconds[turn] = [timeit.timeit(call, number=1) for call in calls]
    return seconds.min(axis=0)


def compare(name: str, ours: Callable[[], ArrayLike], theirs: Callable[[], ArrayLike]) -> None:
    """Check that the two give the same numbers, and print how much faster ours is."""
    np.testing.assert_allclose(np.asarray(ours()), np.asarray(theirs()), atol=1e-5)
    our_seconds, their_seconds = least_seconds(ours, theirs)
    print(f"{name}: {their_seconds / our_seconds:.1f} times ({our_seconds:.3f} s against {their_seconds:.3f} s)")


def localized() -> None:
    """The localized network against a loop over the test points."""
    context = Context.draw(TRUTH, 0, [0], 1000)
    predictor = pfnviz.as_predictor("localized(pfn, k=paper)")
    k = 22  # the paper's rule at this n and d
    module = Pfn().weights.network()

    def ours() -> Floats:
        return predictor.p1(context, POINTS)[0]

    def loop(predict_one: Callable[[Floats, Integers, Floats], float]) -> list[float]:
        x = context.x[0]
        y = context.y[0]
        _, neighbours = NearestNeighbors(n_neighbors=k).fit(x).kneighbors(POINTS)
        return [predict_one(x[rows], y[rows], point[None]) for rows, point in zip(neighbours, POINTS, strict=True)]

    def fit_and_predict(x: Floats, y: Integers, query: Floats) -> float:
        return pfnviz.PFNClassifier().fit(x, y).predict_proba(query)[0, 1]

    def forward_pass(x: Floats, y: Integers, query: Floats) -> float:
        with torch.inference_mode():
            batch = [torch.tensor(array[None]) for array in (x, y, query)]
            return module(*batch).sigmoid().item()

    compare("Localized, against fit and predict for each point", ours, partial(loop, fit_and_predict))
    compare("Localized, against a bare forward pass for each point", ours, partial(loop, forward_pass))


def over_sizes(spec: str, classifier_for_size: Callable[[int], BaseEstimator], datasets: int = 200) -> None:
    """The study of bias and variance against fitting scikit-learn's classifier for each data set and size."""
    sizes = BiasVariance.sizes

    def ours() -> ArrayLike:
        with TemporaryDirectory() as empty_store:
            os.environ["PFNVIZ_CACHE_DIR"] = empty_store
            return pfnviz.bias_variance(spec, sizes=sizes, datasets=datasets).table.mse

    def theirs() -> ArrayLike:
        squared_errors = []
        asked = TRUTH.fresh_points(0, range(datasets // 2), len(POINTS)).repeat(2, axis=0)
        for x, y, points in zip(*TRUTH.datasets(0, range(datasets), sizes[-1]), asked, strict=True):
            fits = (classifier_for_size(n).fit(x[:n], y[:n]) for n in sizes)
            probabilities = np.array([fit.predict_proba(points) for fit in fits])  # [sizes, points, 2]
            p1 = np.where(probabilities.any(axis=-1), probabilities[..., 1], 0.5)  # an empty window gives zeros
            squared_errors.append((p1 - TRUTH.p1(points)) ** 2)
        return np.mean(squared_errors, axis=(0, 2))

    compare(f"All sizes of {spec}", ours, theirs)
    (drawing,) = least_seconds(lambda: Context.draw(TRUTH, 0, range(datasets), sizes[-1]))
    print(f"    of which drawing the data sets: {drawing:.3f} s")


def network_rate(n: int, datasets: int, queries: int) -> None:
    """The network's operations per second, as a share of those of a large matrix product."""
    predictor = Pfn()
    context = Context.draw(TRUTH, 0, range(datasets), n)
    matrix = torch.ones(MATRIX_SIDE, MATRIX_SIDE)
    our_seconds, torch_seconds, numpy_seconds = least_seconds(
        partial(predictor.p1, context, POINTS[:queries]),
        lambda: matrix @ matrix,
        lambda: matrix.numpy() @ matrix.numpy(),
        rounds=15,
    )
    our_rate = datasets * predictor.operations(n, queries, TRUTH.d) / our_seconds / 1e9
    for library, seconds in (("torch", torch_seconds), ("NumPy", numpy_seconds)):
        rate = 2 * MATRIX_SIDE**3 / seconds / 1e9
        print(f"Network, {datasets} x {n} rows: {our_rate / rate:.0%} of {library}'s {rate:.0f} GFLOP/s")


def network_memory() -> None:
    Pfn().p1(Context.draw(TRUTH, 0, [0], 16_000), POINTS)
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Peak memory after n = 16,000: {kilobytes / 1e6:.2f} GB")


def growth() -> None:
    """How the time of the local predictors grows with n."""
    sizes = (1000, 10_000, 100_000)
    for spec in ("knn", "window", "localized(constant, k=paper)"):
        predictor = pfnviz.as_predictor(spec)
        calls = [partial(predictor.p1, Context.draw(TRUTH, 0, [0], n), POINTS) for n in sizes]
        slope, _ = np.polyfit(np.log(sizes), np.log(least_seconds(*calls)), 1)
        print(f"Time of {spec} to n = 100,000: log-log slope {slope:.2f}")


def time_commands(*, processes: int, datasets: int, workers: int) -> float:
    """Seconds for several copies of one command that run at once, each with an empty store of its own."""
    command = [sys.executable, "-m", "pfnviz", "bias-variance", "-p", "pfn", "--sizes", "4000", "--seed", "1"]
    command += ["--datasets", str(datasets), "--workers", str(workers)]
    with TemporaryDirectory() as folder:
        started = time.perf_counter()
        running = []
        for index in range(processes):
            environment = os.environ | {"PFNVIZ_CACHE_DIR": f"{folder}/{index}"}
            process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            running.append(process)
        assert not any(process.wait() for process in running)
        return time.perf_counter() - started


def two_workers() -> None:
    """The gain from two workers, beside that from two separate processes which each do half of the job."""
    alone = time_commands(processes=1, datasets=104, workers=1)
    apart = time_commands(processes=2, datasets=52, workers=1)
    shared = time_commands(processes=1, datasets=104, workers=2)
    print(f"A job of {alone:.0f} s: two processes {alone / apart:.2f} times, two workers {alone / shared:.2f} times")


def main() -> None:
    warnings.simplefilter("ignore")  # scikit-learn's, about empty windows
    localized()
    over_sizes("window(bandwidth=1)", lambda n: RadiusNeighborsClassifier(1, outlier_label=-1))
    over_sizes("window(bandwidth=2)", lambda n: RadiusNeighborsClassifier(2, outlier_label=-1))
    over_sizes("knn", lambda n: KNeighborsClassifier(Knn().neighbours(n, TRUTH.d)))
    growth()
    network_rate(n=4000, datasets=1, queries=100)
    network_rate(n=256, datasets=64, queries=1)
    network_memory()
    two_workers()


if __name__ == "__main__":
    main()
