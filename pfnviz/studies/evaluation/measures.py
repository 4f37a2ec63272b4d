"""How predictions for held-out rows are scored.

Each measure is the mean of one term for each test row, so that methods can be paired row by row.
Throughout, `probabilities` is [m, classes], the labels `y` are [m], and the terms are [m].
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from pfnviz.arrays import Floats, Integers
from pfnviz.stats import estimates
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.evaluation.auc_intervals import Auc, AucDifference, independent_rows, lost_freedom

MIN_PROBABILITY = 1e-6  # so that one confident mistake does not make the log loss infinite


def log_loss_terms(probabilities: Floats, y: Integers) -> Floats:
    """-log q(y), where q(y) is the probability given to the row's own label."""
    of_own_label = probabilities[np.arange(len(y)), y]
    return -np.log(of_own_label.clip(MIN_PROBABILITY))


def brier_terms(probabilities: Floats, y: Integers) -> Floats:
    """The sum over classes c of (q(c) - 1{y = c})². For two classes it is halved, which gives (q(1) - y)²."""
    classes = probabilities.shape[1]
    one_hot = np.eye(classes)[y]
    squares = ((probabilities - one_hot) ** 2).sum(axis=1)
    return squares / 2 if classes == 2 else squares


def auc_terms(probabilities: Floats, y: Integers) -> Floats:
    """Terms whose mean is the AUC, averaged over one class against the rest, and whose spread is DeLong's error.

    A class counts only if two rows are in it and two are not, because a single row has no spread.
    If no class counts, the terms are NaN.
    """
    per_class = np.bincount(y)
    labels = np.flatnonzero((per_class > 1) & (per_class < len(y) - 1))
    if not len(labels):
        return np.full(len(y), np.nan)
    terms = [_binary_auc_terms(probabilities[:, label], y == label) for label in labels]
    return np.mean(terms, axis=0)


def _binary_auc_terms(scores: Floats, positive: np.ndarray) -> Floats:
    """The AUC plus each row's influence on it. The AUC is the chance that a positive row outscores a negative one."""
    negative = ~positive
    ranks = rankdata(scores)
    beaten = np.empty(len(scores))  # the share of the other side that a row outscores, where a tie counts half
    for side, other_side in ((positive, negative), (negative, positive)):
        beaten[side] = (ranks[side] - rankdata(scores[side])) / other_side.sum()
    auc = beaten[positive].mean()
    deviations = np.where(positive, beaten, 1 - beaten) - auc
    on_own_side = np.where(positive, positive.sum(), negative.sum())
    return auc + deviations * len(scores) / np.sqrt(on_own_side * (on_own_side - 1))


MEASURES: dict[str, Callable[[Floats, Integers], Floats]] = {
    "log_loss": log_loss_terms,
    "brier": brier_terms,
    "auc": auc_terms,
}


def estimate(measure: str, folds: Sequence[tuple[Floats, Integers]], units: Integers) -> Estimate | None:
    """A measure over all `folds`, each of which is (probabilities, y). `units` gives the unit of each of their rows."""
    terms = np.concatenate([MEASURES[measure](probabilities, y) for probabilities, y in folds])
    mean = mean_over_units(terms, units)
    if mean is None or measure != "auc":
        return mean
    scored = np.isfinite(terms)
    labels = np.concatenate([y for _, y in folds])
    scores = np.concatenate([probabilities[np.arange(len(y)), y] for probabilities, y in folds])  # of the own class
    classes = [scored & (labels == label) for label in np.unique(labels[scored])]
    rarest = min(independent_rows(scores[of_class], units[of_class]) for of_class in classes)
    fold_of_row = np.repeat(range(len(folds)), [len(y) for _, y in folds])
    scored_folds = [fold_of_row == fold for fold in np.unique(fold_of_row[scored])]
    lost = sum(lost_freedom(labels[in_fold], units[in_fold]) for in_fold in scored_folds)
    return Auc.of(mean, rarest, lost)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """The first estimate minus the second, paired by unit."""
    gap = estimates.combine(np.subtract, first, second)
    if isinstance(first, Auc) and isinstance(second, Auc):
        return AucDifference(gap.value, gap.replicates, min(first.rarest, second.rarest), first.freedom)
    return gap


def mean_over_units(terms: Floats, units: Integers) -> Estimate | None:
    """The mean of the finite `terms`, with a jackknife that leaves out all the rows of one unit at a time.

    `units` [m] gives each row's unit. With fewer than two units there is no error, and the answer is None.
    """
    finite = np.isfinite(terms)
    unit_codes, _ = pd.factorize(units[finite])
    sums = np.bincount(unit_codes, terms[finite])
    rows = np.bincount(unit_codes)
    if len(rows) < 2:
        return None
    mean = sums.sum() / rows.sum()
    without_each_unit = (sums.sum() - sums) / (rows.sum() - rows)
    return Estimate(mean, without_each_unit)
