"""What oversampling a table of categories does to its AUC, and whether honest tables with equal classes lose any.

    python -m benchmarks.oversampling [--seeds 100]

Each row is scored by the share of class 1 in its category, on the folds of `evaluate`, and on those of scikit-learn,
which keep no copies together. An oversampled table has labels that are coin flips, so its AUC should be 1/2.

The honest table is the one that looks most like it. Its categories have real effects, and people are taken as they
come until each class has its quota. So its classes are equal, and it ends in a long block of the rarer one.
"""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from pfnviz.arrays import Integers
from pfnviz.tables import splits
from pfnviz.tables.problem import Problem

_EFFECT = 0.6  # the standard deviation of the categories' log odds in an honest table


@dataclass(frozen=True)
class Design:
    """So many equally likely `categories` and `people`, of whom class 1 has the `share`."""

    categories: int
    people: int
    share: float

    def oversampled(self, rng: np.random.Generator, *, was_sorted: bool = False) -> pd.DataFrame:
        y = (rng.random(self.people) < self.share).astype(int)
        if was_sorted:
            y.sort()
        table = pd.DataFrame({"category": rng.integers(self.categories, size=self.people), "y": y})
        drawn = rng.choice(np.flatnonzero(y), self.people - 2 * y.sum())
        return pd.concat([table, table.iloc[drawn]], ignore_index=True)

    def first_sorted(self, rng: np.random.Generator) -> pd.DataFrame:
        return self.oversampled(rng, was_sorted=True)

    def shuffled(self, rng: np.random.Generator) -> pd.DataFrame:
        return self.oversampled(rng).sample(frac=1, random_state=rng, ignore_index=True)

    def honest(self, rng: np.random.Generator) -> pd.DataFrame:
        p1 = expit(logit(self.share) + _EFFECT * rng.normal(size=self.categories))
        category = rng.integers(self.categories, size=10 * round(self.people / self.share))
        arrivals = pd.DataFrame({"category": category, "y": (rng.random(len(category)) < p1[category]).astype(int)})
        quota = round(self.people * (1 - self.share))
        return arrivals.groupby("y").head(quota).reset_index(drop=True)


DESIGNS = (
    Design(4, 400, 0.15),
    Design(9, 400, 0.15),
    Design(27, 400, 0.15),
    Design(27, 400, 0.3),
    Design(64, 600, 0.1),
)


def auc(table: pd.DataFrame, pairs: Iterable[tuple[Integers, Integers]]) -> float:
    """The mean over the `pairs` of training and test rows."""
    category = table.category.to_numpy()
    y = table.y.to_numpy()
    found = []
    for train, test in pairs:
        ones = np.bincount(category[train], y[train], minlength=category.max() + 1)
        rows = np.bincount(category[train], minlength=category.max() + 1)
        shares = (ones + 0.5) / (rows + 1)
        found.append(roc_auc_score(y[test], shares[category[test]]))
    return float(np.mean(found))


def mean_aucs(draw: Callable[[np.random.Generator], pd.DataFrame], seeds: int) -> tuple[float, float]:
    """On the folds of `evaluate`, and on those of scikit-learn."""
    ours = []
    plain = []
    for seed in range(seeds):
        table = draw(np.random.default_rng(seed))
        folds = splits.folds(Problem.of(table, "y", []), "stratified", None, splits.FOLDS * len(table), seed)
        ours.append(auc(table, [(fold.train, fold.test) for fold in folds]))
        plain.append(auc(table, StratifiedKFold(splits.FOLDS, shuffle=True, random_state=seed).split(table, table.y)))
    return float(np.mean(ours)), float(np.mean(plain))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=100)
    seeds = parser.parse_args().seeds
    print(
        "| Categories | People | Class 1 | Oversampled | First sorted | Then shuffled | Honest |\n" + "|---" * 7 + "|"
    )
    for design in DESIGNS:
        draws = (design.oversampled, design.first_sorted, design.shuffled, design.honest)
        found = [mean_aucs(draw, seeds) for draw in draws]
        cells = " | ".join(f"{ours:.3f} ({plain:.3f})" for ours, plain in found)
        print(f"| {design.categories} | {design.people} | {design.share:.0%} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
