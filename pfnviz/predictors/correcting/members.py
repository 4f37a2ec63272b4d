"""A member of a correction: the predictor on one context, and the regressions that mend its answer.

With two classes, a member has one regression, for class 1. With more, it has one for each class against the rest.
These are the *targets*.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, logit, softmax

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import blocks
from pfnviz.predictors.correcting.basis import Basis, smooth_step
from pfnviz.predictors.correcting.regression import Regression, Sample, regress

_LEAST_PROBABILITY = 1e-4  # so that a predictor that is wrongly certain can be corrected
_SHARES_OF_OFFSET = np.array([1, 0.25, 0])  # with which a regression may start
_SLOPE_SCALE = 2  # the logit is divided by this in its line, and by the next in its steps
_STEP_SCALE = 4
_LOGIT_CUTS = np.linspace(-1, 1, 7)
_OWN_GROUP_SIZES = (2, len(_LOGIT_CUTS), 1)
_OWN_COLUMNS = sum(_OWN_GROUP_SIZES)
_SLOPE_COLUMN = 1
_TREES_COLUMN = _OWN_COLUMNS - 1
_BLOCK_ROWS = 2048


@dataclass(frozen=True)
class Member:
    """What one member has learned."""

    context: Integers  # the rows of the data set that the predictor reads
    unread: Integers  # the rows from which the correction is learned: one for each other observation
    regressions: tuple[Regression, ...]  # one for each target

    def logits(self, answer: Floats, tree_logits: Floats, functions: Floats) -> tuple[Floats, Floats]:
        """The mean and the variance of the corrected logits, each as [m, targets].

        At the m queries, the predictor gave its `answer` [m, classes], the trees gave `tree_logits` [m, targets],
        and the basis has the values `functions` [m, p].
        """
        means = as_logits(answer)
        variances = np.empty_like(means)
        for target, regression in enumerate(self.regressions):
            own = _own_features(means[:, target], tree_logits[:, target])
            change, variances[:, target] = regression(np.hstack([own, functions]))
            means[:, target] += change
        return means, variances


class Design:
    """The features of all N observations. The basis is evaluated once, and each regression adds its own columns."""

    def __init__(self, basis: Basis, x: Floats) -> None:
        sizes = [*_OWN_GROUP_SIZES, *(group.shape[1] for group in basis.groups(x[:1]))]
        self._groups = np.repeat(np.arange(len(sizes)), sizes)
        self._features = np.zeros((len(x), len(self._groups)), np.float32)
        for block in blocks(len(x), 1, _BLOCK_ROWS):
            self._features[block, _OWN_COLUMNS:] = np.hstack(basis.groups(x[block]))

    def regressions(
        self, unread: Integers, answer: Floats, tree_logits: Floats, shares: Floats
    ) -> tuple[Regression, ...]:
        """Regress the errors of the predictor's `answer` [u, classes] at the `unread` [u] observations.

        `tree_logits` is [u, targets], and the labels' `shares` are [u, classes].
        """
        # A row's trees have seen the other folds, and the basis is fitted to all folds. The basis less the trees would
        # thus give away the row's own label, so the trees must not get a negative weight.
        never_negative = np.arange(len(self._groups)) == _TREES_COLUMN
        # Where the predictor is wrongly certain, the likelihood has no curvature, and Newton's method would go astray.
        starts = np.zeros((len(_SHARES_OF_OFFSET), len(self._groups)))
        starts[:, _SLOPE_COLUMN] = (_SHARES_OF_OFFSET - 1) * _SLOPE_SCALE
        fitted = []
        for offset, of_trees, targets in zip(as_logits(answer).T, tree_logits.T, of_targets(shares).T, strict=True):
            self._features[unread, :_OWN_COLUMNS] = _own_features(offset, of_trees)
            sample = Sample(self._features, unread, offset, targets)
            fitted.append(regress(sample, self._groups, never_negative, starts))
        return tuple(fitted)


def of_targets(by_class: Floats) -> Floats:
    """The columns of `by_class` [m, classes] that belong to the targets."""
    return by_class[:, 1:] if by_class.shape[1] == 2 else by_class


def as_logits(probabilities: Floats) -> Floats:
    """The targets' logits [m, targets], from `probabilities` [m, classes]."""
    return logit(of_targets(probabilities).astype(float).clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))


def as_probabilities(means: Floats, variances: Floats) -> Floats:
    """Class probabilities [m, classes], from normal logits whose `means` and `variances` are [m, targets].

    E expit(logit) is about expit(mean / √(1 + π variance / 8)), so an uncertain logit gives a cautious answer.
    """
    logits = means / np.sqrt(1 + np.pi * variances / 8)
    if logits.shape[1] == 1:
        logits = np.hstack([-logits, logits])
    return softmax(log_expit(logits), axis=1)


def _own_features(offset: Floats, tree_logit: Floats) -> Floats:
    """Three groups, as [m, columns]: a line in the predictor's logit, steps in it, and the way to the trees' logit."""
    scaled = offset[:, None] / _STEP_SCALE
    steps = smooth_step(scaled, _LOGIT_CUTS) / np.sqrt(len(_LOGIT_CUTS))
    return np.column_stack([np.ones(len(offset)), offset / _SLOPE_SCALE, steps, tree_logit - offset])
