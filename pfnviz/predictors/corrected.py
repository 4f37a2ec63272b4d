"""A predictor whose remaining error is learned from the rows that it has not read. It is pfnviz's, and not the paper's.

docs/remedies.md describes the method and measures it. The constants were chosen on draws from the prior, and on tables
that are not reported. To start a flexible model from a PFN's logits is the idea of PFN-Boost.
"""

from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.predictors import by_dataset
from pfnviz.predictors.base import Calls, Context, Wrapper
from pfnviz.predictors.correcting import regression, trees
from pfnviz.predictors.correcting.basis import Basis, most_functions
from pfnviz.predictors.correcting.correction import Correction, ErrorBars
from pfnviz.predictors.correcting.members import Design, Member, of_targets
from pfnviz.predictors.correcting.observations import Observations
from pfnviz.predictors.focusing.directions import direction_calls, learn_directions
from pfnviz.predictors.keeping import Allowance, Kept

LEAST_ROWS = 200  # with fewer, the answer is the base's own
CONTEXT_ROWS = 1000  # the most that a member's base reads
PLAIN_ROWS = 2 * CONTEXT_ROWS  # with fewer, the plain answer keeps some weight
_CONVINCING_GAIN = 20  # in log likelihood; it gives the correction all the weight at any size
_MEMBERS = (2, 4)  # the fewest and the most
_ROWS_OF_ALL_MEMBERS = 32_000  # which decides between these
_DIRECTION_ROWS = 4000  # or a quarter of all, if that is more
_NARROW_D = 8  # with more features, the gradients are dearer, and are taken from fewer rows

# For the estimate of the time, on one core.
_TREE_SECONDS = 0.02  # for each booster
_TREE_SECONDS_PER_NUMBER = 1e-6
_OPERATIONS_PER_SECOND = 5e10


@dataclass(frozen=True)
class Corrected(Wrapper):
    """`base` on a context of bounded size, with its error learned from all the other rows.

        q(1 | x, D) = mean over members k of E expit(logit q_base(1 | x, C_k) + f_k(x))

    1. The base reads a random context C_k, and answers for every other row.
    2. The correction f_k is a Bayesian logistic regression on those rows, with the base's logit as its offset. It is
       built from that logit, from lines, steps and bumps in x, and from the logit of boosted trees.
    3. A few members, with different contexts, are averaged. On a small table, the plain answer keeps some weight.

    With more than two classes, each is corrected against the rest, and the results are scaled to add up to 1.
    """

    stored_name = "predictors.corrected.Corrected"

    def predict(self, context: Context, query: Floats) -> Floats:
        self.check(d=context.d, classes=context.classes)
        if context.n < LEAST_ROWS:
            return self.base.predict(context, query)
        return by_dataset.predict(self.correct, context, query)

    def keep(self, context: Context, allowance: Allowance | None = None) -> Kept:
        self.check(d=context.d, classes=context.classes)
        if context.n < LEAST_ROWS:
            return self.base.keep(context, allowance)
        return by_dataset.keep(self.correct, context, allowance)

    @property
    def has_error_bars(self) -> bool:
        return True

    def error_bars(self, context: Context, points: Floats) -> ErrorBars:
        """Its own error bars for two classes, each array as [B, m], at the same `points` [m, d] for every data set."""
        self.check(d=context.d, classes=context.classes)
        bars = [self.correct(context, index).error_bars(points) for index in range(len(context.x))]
        return ErrorBars(*np.stack(bars, axis=1))

    def correct(self, context: Context, index: int = 0) -> Correction:
        """Learn the correction from data set `index`. No query has a part in that."""
        data = context.select(slice(index, index + 1))
        if data.n < LEAST_ROWS:
            return Correction(self.base, data, plain_rows=np.arange(data.n))
        observations = Observations.of(data)
        plain_rows = np.sort(observations.order[:PLAIN_ROWS])
        if len(observations) < LEAST_ROWS or np.ptp(data.y) == 0:
            return Correction(self.base, data, plain_rows)

        distinct = data.cut(observations.rows)
        n = distinct.n
        directions = learn_directions(self.base, distinct.cut(slice(_direction_rows(n, data.d))))
        basis = Basis.of(distinct.x[0], directions)
        boosters, tree_logits = _boost_targets(data, observations)
        design = Design(basis, distinct.x[0])

        members = []
        for start in np.arange(member_count(n)) * n // member_count(n):
            read, unread = np.split(np.roll(np.arange(n), -start), [context_rows(n)])
            answer = self.base.predict(distinct.cut(read), distinct.x[:, unread])[0]
            regressions = design.regressions(unread, answer, tree_logits[unread], observations.shares[unread])
            members.append(Member(observations.rows[read], observations.rows[unread], regressions))
        return Correction(self.base, data, plain_rows, _weight(members, n), tuple(members), basis, boosters)

    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        plain = Calls(datasets=1, n=n, m=m)
        if n < LEAST_ROWS:
            return [plain]
        read = context_rows(n)
        learning = Calls(datasets=member_count(n), n=read, m=n - read)
        answering = Calls(datasets=member_count(n), n=read, m=m)
        asked = [direction_calls(_direction_rows(n, d), d), learning, answering]
        return [*asked, plain] if n < PLAIN_ROWS else asked

    def own_seconds(self, n: int, m: int, d: int) -> float:
        """A rough time for the trees and the regressions of one data set, with two classes."""
        if n < LEAST_ROWS:
            return 0.0
        boosting = trees.FOLDS * (_TREE_SECONDS + (n + m) * (d + 5) * _TREE_SECONDS_PER_NUMBER)
        p = most_functions(n, d)
        one_round = n * p**2 + (regression.UPDATES + 1) * p**3
        one_member = regression.LEAST_ROUNDS * one_round / 2 + m * p**2  # groups are dropped on the way
        return boosting + member_count(n) * one_member / _OPERATIONS_PER_SECOND


def context_rows(n: int) -> int:
    """How many of n observations a member's base reads."""
    return min(n // 2, CONTEXT_ROWS)


def member_count(n: int) -> int:
    """The number of members. With many rows fewer will do, as the correction then removes most of a context's noise."""
    fewest, most = _MEMBERS
    return min(max(round(_ROWS_OF_ALL_MEMBERS / n), fewest), most)


def _direction_rows(n: int, d: int) -> int:
    """From how many of n observations the directions are learned."""
    affordable = max(_DIRECTION_ROWS, n // 4) * _NARROW_D // max(d, _NARROW_D)
    return min(n, max(affordable, CONTEXT_ROWS))


def _boost_targets(data: Context, observations: Observations) -> tuple[tuple[trees.Boosters, ...], Floats]:
    """Each target's boosters, and the logits [N, targets] that they give the observations that they have not seen."""
    shuffled = data.cut(observations.order)
    folds = observations.places * trees.FOLDS // len(observations)
    indicators = of_targets(shuffled.one_hot()[0]) > 0
    fitted = [trees.boost(shuffled.x[0], is_in_class, folds) for is_in_class in indicators.T]
    logits = np.empty((len(observations), len(fitted)))
    logits[observations.places] = np.column_stack([of_rows for _, of_rows in fitted])
    return tuple(boosters for boosters, _ in fitted), logits


def _weight(members: list[Member], n: int) -> float:
    """The weight of the members' average, beside the plain answer.

    On a small table, a member reads only half of the rows that the plain answer reads, and has few to learn from. So
    the weight rises with n, and with what the corrections gain.
    """
    gain = float(np.mean([sum(each.gain for each in member.regressions) for member in members]))
    return float(min(1, (n / PLAIN_ROWS) ** 2 + max(0, gain) / _CONVINCING_GAIN))
