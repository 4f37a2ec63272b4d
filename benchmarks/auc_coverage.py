"""How often the intervals for an AUC, and for a difference of two, hold the true value when rows come in groups.

    python -m benchmarks.auc_coverage [--samples 300]

A row's score is normal with variance 1, of which a share is common to its group, and class 1 lies higher by the
distance that gives the AUC. A second method has the AUC less 0.02, and scores that correlate by 0.8 with the first's.
The true value is the mean of the estimate over all samples: the AUC within a fold, which is what an evaluation reports.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pfnviz.arrays import Floats, Integers
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.evaluation import measures
from pfnviz.tables.splits import FOLDS

_ROWS = 1000
_SHORTFALL = 0.02  # of the second method's AUC


@dataclass(frozen=True)
class Design:
    """Equal `groups`. Either each has one label, as a patient has, or each has both, as a hospital has."""

    groups: int
    has_one_label: bool
    shared: float  # the share of a score's variance that is common to the rows of one group and class
    auc: float

    def sample(self, rng: np.random.Generator) -> tuple[Estimate, Estimate]:
        """The first method's AUC, and its difference from the second's."""
        group = np.arange(_ROWS) % self.groups
        y = (group if self.has_one_label else np.arange(_ROWS) // self.groups) % 2
        first_noise, other_noise = (self._noise(rng, group, y) for _ in range(2))
        first = _auc(first_noise + y * np.sqrt(2) * ndtri(self.auc), y, group)
        second_noise = 0.8 * first_noise + 0.6 * other_noise
        second = _auc(second_noise + y * np.sqrt(2) * ndtri(self.auc - _SHORTFALL), y, group)
        return first, measures.difference(first, second)

    def _noise(self, rng: np.random.Generator, group: Integers, y: Integers) -> Floats:
        common = rng.normal(size=(self.groups, 2))[group, y]
        return np.sqrt(self.shared) * common + np.sqrt(1 - self.shared) * rng.normal(size=_ROWS)

    def measure(self, samples: int) -> dict[str, float]:
        """The coverage and the mean width of both intervals."""
        rng = np.random.default_rng(0)
        aucs, differences = zip(*(self.sample(rng) for _ in range(samples)), strict=True)
        found = {}
        for name, estimates in (("auc", aucs), ("difference", differences)):
            value, _, low, high = np.array([estimate.interval for estimate in estimates]).T
            found[f"{name} coverage"] = np.mean((low <= value.mean()) & (value.mean() <= high))
            found[f"{name} width"] = np.mean(high - low)
        return found


def _auc(scores: Floats, y: Integers, group: Integers) -> Estimate:
    folds = [np.flatnonzero(group % FOLDS == fold) for fold in range(FOLDS)]
    scored = [(np.c_[-scores[rows], scores[rows]], y[rows]) for rows in folds]
    estimate = measures.estimate("auc", scored, group[np.concatenate(folds)])
    assert estimate is not None
    return estimate


def designs() -> Iterator[Design]:
    for groups, has_one_label, shared, auc in product((10, 20, 100), (False, True), (0, 0.1, 0.9), (0.8, 0.98)):
        yield Design(groups, has_one_label, shared, auc)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--samples", type=int, default=300)
    samples = parser.parse_args().samples
    table = pd.DataFrame([vars(design) | design.measure(samples) for design in designs()])
    print(table.round(3).to_string(index=False))


if __name__ == "__main__":
    main()
