"""What `Corrected` has learned from one data set, and how that answers queries."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import blocks
from pfnviz.errors import InputError
from pfnviz.predictors.base import Context, Predictor
from pfnviz.predictors.correcting.basis import Basis
from pfnviz.predictors.correcting.members import Member, as_logits, as_probabilities, of_targets
from pfnviz.predictors.correcting.trees import Boosters, mean_logit
from pfnviz.predictors.keeping import Allowance, Kept
from pfnviz.stats.estimates import LEVEL

_BLOCK_ROWS = 2048


class ErrorBars(NamedTuple):
    """A prediction of P(Y=1 | x), the variance that is claimed for it, and the ends of its 95% interval."""

    p1: Floats
    variance: Floats
    low: Floats
    high: Floats


class Steps(NamedTuple):
    """The three steps on one data set, as P(Y=1) at m queries. The first two are those of the first member."""

    context: Integers  # the rows that the predictor reads
    base: Floats  # [m]; step 1, its answer from those rows
    unread: Integers  # [u]; the rows from which the correction is learned
    residuals: Floats  # [u]; their labels, less the predictor's answer at them
    member: Floats  # [m]; step 2, its corrected answer
    corrected: Floats  # [m]; step 3, the average


class _Answers(NamedTuple):
    probabilities: Floats  # [m, classes]
    means: Floats  # [members, m, targets]; of the corrected logits
    variances: Floats  # [members, m, targets]


@dataclass(frozen=True)
class Correction:
    """It answers any queries without learning again. Without members, it gives the plain answer."""

    base: Predictor
    data: Context  # one data set, in the order in which it was given
    plain_rows: Integers  # those that the plain answer reads
    weight: float = 0.0  # of the members' average; the rest goes to the plain answer
    members: tuple[Member, ...] = ()
    basis: Basis | None = None
    boosters: tuple[Boosters, ...] = ()  # for each target

    def predict(self, query: Floats) -> Floats:
        """Class probabilities [m, classes] at `query` [m, d]."""
        return self.keep(Allowance(0))(query[None])[0]

    def keep(self, allowance: Allowance) -> Kept:
        """`predict` for several batches of queries."""
        if not self.members:
            return self._keep_rows(self.plain_rows, allowance)
        answers = self._keep_answers(allowance)
        return lambda query: answers(query[0]).probabilities[None]

    def error_bars(self, query: Floats) -> ErrorBars:
        """Error bars [m] at `query` [m, d], for two classes. docs/remedies.md says how often they hold the truth.

        The interval is normal on the scale of logits. Its variance is that of the mixture of the members' posteriors:
        the mean of their variances, plus the variance of their means. Without members it is all of [0, 1].
        """
        self._check_two_classes("Error bars")
        if not self.members:
            m = len(query)
            return ErrorBars(self.predict(query)[:, 1], np.full(m, 1 / 4), np.zeros(m), np.ones(m))
        probabilities, means, variances = self._keep_answers(Allowance(0))(query)
        p1 = probabilities[:, 1]
        variance = variances[..., 0].mean(axis=0) + means[..., 0].var(axis=0, ddof=1)
        half_width = ndtri((1 + LEVEL) / 2) * np.sqrt(variance)
        centre = as_logits(probabilities)[:, 0]
        low = np.minimum(expit(centre - half_width), p1)  # the centre is clipped, and p1 is not
        high = np.maximum(expit(centre + half_width), p1)
        return ErrorBars(p1, variance * (p1 * (1 - p1)) ** 2, low, high)

    def steps(self, query: Floats) -> Steps:
        """What each step gives at `query` [m, d], for two classes."""
        self._check_two_classes("The steps")
        if not self.members:
            raise InputError("With so few different rows, or one class, nothing is corrected. Use more rows.")
        first = self.members[0]
        points = np.concatenate([query, self.data.x[0, first.unread]])
        base = self._keep_rows(first.context, Allowance(0))(points[None])[0, :, 1]
        residuals = self.data.y[0, first.unread] - base[len(query) :]
        probabilities, means, variances = self._keep_answers(Allowance(0))(query)
        member = as_probabilities(means[0], variances[0])[:, 1]
        return Steps(first.context, base[: len(query)], first.unread, residuals, member, probabilities[:, 1])

    def _check_two_classes(self, subject: str) -> None:
        if self.data.classes != 2:
            raise InputError(f"{subject} of a correction need two classes, not {self.data.classes}.")

    def _keep_rows(self, rows: Integers, allowance: Allowance) -> Kept:
        return self.base.keep(self.data.cut(rows), allowance)

    def _keep_answers(self, allowance: Allowance) -> Callable[[Floats], _Answers]:
        readers = [self._keep_rows(member.context, allowance) for member in self.members]
        plain = self._keep_rows(self.plain_rows, allowance) if self.weight < 1 else None

        def answers(query: Floats) -> _Answers:
            means, variances = self._logits(query, [reader(query[None])[0] for reader in readers])
            probabilities = np.mean([as_probabilities(*each) for each in zip(means, variances, strict=True)], axis=0)
            if plain is not None:
                probabilities = self.weight * probabilities + (1 - self.weight) * plain(query[None])[0]
            return _Answers(probabilities, means, variances)

        return answers

    def _logits(self, query: Floats, base_answers: list[Floats]) -> tuple[Floats, Floats]:
        """The means and variances [members, m, targets], from the predictor's answer [m, classes] for each member."""
        assert self.basis is not None
        means = np.empty((len(self.members), *of_targets(base_answers[0]).shape))
        variances = np.empty_like(means)
        for block in blocks(len(query), 1, _BLOCK_ROWS):
            functions = np.hstack(self.basis.groups(query[block]))
            tree_logits = np.column_stack([mean_logit(boosters, query[block]) for boosters in self.boosters])
            for index, (member, answer) in enumerate(zip(self.members, base_answers, strict=True)):
                means[index, block], variances[index, block] = member.logits(answer[block], tree_logits, functions)
        return means, variances
