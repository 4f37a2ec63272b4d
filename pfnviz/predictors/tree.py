"""Classification trees on one feature, and their BIC-weighted average (section 6.2)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax, xlogy

from pfnviz.arrays import Floats
from pfnviz.errors import InputError, ascending, one_of, real_number
from pfnviz.predictors.base import Context, InputLimits, Predictor, frequencies
from pfnviz.predictors.naming import counted, listed

WEIGHTINGS = {"half": 0.5, "printed": 1.0}  # the factor c in exp(-c BIC)


@dataclass(frozen=True)
class Tree(Predictor):
    """The label frequencies in the query's leaf (section 6.2).

        q(y | x, D) = (#{i in the leaf of x: Y_i = y} + c) / (#{i in the leaf of x} + classes * c)

    The S `splits` cut the one feature into S + 1 leaves of the form (left, right], and c is the `pseudo_count`.
    An empty leaf gives every class the same probability.
    """

    splits: tuple[float, ...] = (-1.0, 0.0, 1.0)
    pseudo_count: float = 0.0

    stored_name = "predictors.tree.Tree"

    def __post_init__(self) -> None:
        ascending("splits", self.splits)
        real_number("pseudo_count", self.pseudo_count, 0, 1e9)

    @property
    def title(self) -> str:
        title = f"Tree split at {listed(self.splits)}" if self.splits else "Tree without splits"
        if self.pseudo_count:
            title += f", pseudo-count {self.pseudo_count:g}"
        return title

    @property
    def phrase(self) -> str:
        phrase = f"a tree split at {listed(self.splits)}" if self.splits else "a tree without splits"
        if self.pseudo_count:
            phrase += f" with pseudo-count {self.pseudo_count:g}"
        return phrase

    @property
    def limits(self) -> InputLimits:
        return InputLimits(features=1)

    def seconds(self, n: int, m: int, d: int) -> float:
        return 1e-5 + (n + m) * 4e-8

    def counts(self, context: Context) -> Floats:
        """How many rows of each class lie in each leaf, as [B, leaves, classes]."""
        self.check(d=context.d)
        shape = (len(context.x), len(self.splits) + 1, context.classes)
        dataset = np.arange(len(context.x))[:, None]
        leaf = np.searchsorted(self.splits, context.x[..., 0])  # [B, n]
        cell = np.ravel_multi_index((dataset, leaf, context.y), shape)
        counts = np.bincount(cell.ravel(), minlength=np.prod(shape))
        return counts.reshape(shape).astype(float)

    def bic(self, context: Context) -> Floats:
        """BIC = -2 log likelihood + (classes - 1) S log n as [B], with this tree's own number of splits S."""
        counts = self.counts(context)
        log_likelihood = xlogy(counts, frequencies(counts)).sum((1, 2))
        penalty = (context.classes - 1) * len(self.splits) * np.log(max(context.n, 1))
        return penalty - 2 * log_likelihood

    def predict(self, context: Context, query: Floats) -> Floats:
        by_leaf = frequencies(self.counts(context), self.pseudo_count)
        leaf = np.searchsorted(self.splits, query)  # [B, m, 1]
        return np.take_along_axis(by_leaf, leaf, axis=1)


@dataclass(frozen=True)
class Ensemble(Predictor):
    """A weighted average of trees on one feature (section 6.2).

        q(y | x, D) = sum over k of w_k q_k(y | x, D)

    The tree q_k has the k-th splits of `members`. The weights sum to 1. They are proportional to exp(-BIC_k / 2),
    or to exp(-BIC_k) if `weighting` is "printed", as in the paper.
    """

    members: tuple[tuple[float, ...], ...] = ((0.0,), (-1.0, 0.0, 1.0), (-1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5))
    weighting: str = "half"

    stored_name = "predictors.tree.Ensemble"

    def __post_init__(self) -> None:
        if not (isinstance(self.members, tuple) and self.trees):
            raise InputError(f"members must be lists of splits, such as [[0], [-1, 1]]; not {self.members!r}.")
        one_of("weighting", self.weighting, WEIGHTINGS)

    @property
    def trees(self) -> list[Tree]:
        return [Tree(splits) for splits in self.members]

    @property
    def title(self) -> str:
        title = f"Ensemble of {counted(len(self.members), 'tree')}"
        if self.members != Ensemble.members:
            title += f" ({self._listed_splits})"
        if self.weighting == "printed":
            title += ", printed weights"
        return title

    @property
    def phrase(self) -> str:
        phrase = f"an ensemble of {counted(len(self.members), 'tree')}"
        if self.members != Ensemble.members:
            phrase += f" (split at {self._listed_splits})"
        if self.weighting == "printed":
            phrase += " with the printed weights"
        return phrase

    @property
    def _listed_splits(self) -> str:
        return "; ".join(listed(splits) if splits else "no point" for splits in self.members)

    @property
    def limits(self) -> InputLimits:
        return InputLimits(features=1)

    def seconds(self, n: int, m: int, d: int) -> float:
        return 2 * sum(tree.seconds(n, m, d) for tree in self.trees)

    def weights(self, context: Context) -> Floats:
        """The weights w_k as [B, trees]."""
        bic = np.stack([tree.bic(context) for tree in self.trees], axis=1)
        return softmax(-WEIGHTINGS[self.weighting] * bic, axis=1)

    def predict(self, context: Context, query: Floats) -> Floats:
        weights = self.weights(context)
        answers = [tree.predict(context, query) for tree in self.trees]
        return np.einsum("bk,kbmc->bmc", weights, answers)
