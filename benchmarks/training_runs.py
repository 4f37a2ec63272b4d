"""How often `bias_variance` tells two sets of training runs apart, and how often its interval covers a set's error.

    python -m benchmarks.training_runs [--seeds 400]

A stand-in for a run predicts the mean of half of the labels plus an offset. Each run picks its own half, and draws its
offset from a normal distribution with a mean m and a standard deviation s. On a flat truth with n rows, the mean
squared error over all runs is then m² + s² + 1 / (2 n).
"""

import argparse
import math
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies.error.bias_variance import BiasVariance

RUN_COUNTS = (2, 3, 5)
SPREADS = (0, 0.005, 0.03)  # s: no variation between runs, about as much as from the data sets, and far more
OFFSET = 0.1  # m
WORSE_OFFSET = 0.2
ROWS = 400


def trained(rng: np.random.Generator, offset: float, spread: float) -> Callable[..., np.ndarray]:
    own_offset = rng.normal(offset, spread)
    own_rows = rng.permutation(ROWS)[: ROWS // 2]
    return lambda x, y, query: np.full(len(query), y[own_rows].mean() + own_offset)


def tally(spread: float, seeds: int, store: Store) -> dict[int, Counter[str]]:
    """For each number of runs, how many of the seeds show each event."""
    counts: dict[int, Counter[str]] = {count: Counter() for count in RUN_COUNTS}
    exact = OFFSET**2 + spread**2 + 1 / (2 * ROWS)
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        offsets = {"first": OFFSET, "alike": OFFSET, "worse": WORSE_OFFSET}
        sets = {name: [trained(rng, m, spread) for _ in range(max(RUN_COUNTS))] for name, m in offsets.items()}
        whole = BiasVariance(
            predictors=sets, truth="step(d=1, height=0)", sizes=ROWS, datasets=20, test_points=1, seed=seed
        )
        done = Run(whole.plan(), store).finish()
        for count, other in product(RUN_COUNTS, ("alike", "worse")):
            study = whole.with_settings(predictors={name: sets[name][:count] for name in ("first", other)})
            result = study.summarize({cell: done[cell] for cell in study.plan()})
            assert result is not None
            assert result.conclusion.ranking is not None
            difference = result.difference("mse", other, "first", ROWS)
            counts[count][f"{other}: interval"] += abs(difference.value) > difference.margin
            counts[count][f"{other}: answer"] += result.conclusion.ranking.winner is not None
            if other == "alike":
                error = result.average("mse", "first", ROWS)
                counts[count]["covered"] += error.low <= exact <= error.high
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=400)
    seeds = parser.parse_args().seeds
    events = {
        "alike: interval": "Alike: the difference's interval excludes 0",
        "alike: answer": "Alike: the answer names a winner",
        "worse: answer": "Twice the offset: the answer names a winner",
        "covered": "A set's interval covers its error",
    }
    print(f"| s | Runs | {' | '.join(events.values())} |\n|---|---|{'---|' * len(events)}")
    with TemporaryDirectory() as folder:
        store = Store(Path(folder), math.inf, shipped=None)
        for spread in SPREADS:
            for count, seen in tally(spread, seeds, store).items():
                shares = " | ".join(f"{seen[event] / seeds:.1%}" for event in events)
                print(f"| {spread} | {count} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
