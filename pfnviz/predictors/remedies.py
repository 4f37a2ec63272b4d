"""Two wrappers that section 7 suggests: averaging over subsamples, and over neighbourhood sizes."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import softmax

from pfnviz.arrays import Floats, Integers
from pfnviz.errors import InputError, ascending, real_number, whole_number
from pfnviz.predictors.base import Calls, Context, Wrapper, rows_in
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.naming import Change, counted, listed
from pfnviz.stats import copies

_LEAST_PROBABILITY = 1e-6  # so that one held-out row cannot rule out every member
_ROWS_PER_HELD_OUT = 5  # at most one row in five is held out


@dataclass(frozen=True)
class Bagged(Wrapper):
    """The average of `base` over random subsamples (section 7).

        q(y | x, D) = mean over j of q_base(y | x, D_j)

    There are `bags` subsamples D_j. Each has ceil(share * n) rows, drawn without replacement.
    """

    share: float = 0.25
    bags: int = 16

    stored_name = "predictors.remedies.Bagged"
    needs_labels = False

    def __post_init__(self) -> None:
        real_number("share", self.share, 0, 1, strict=True)
        whole_number("bags", self.bags, 1, 10_000)

    @property
    def change(self) -> Change:
        share = f"{100 * self.share:g}%"
        clause = f"averaged over {counted(self.bags, 'bag')} of {share} of the rows"
        return Change("bagged", f"{self.bags:,} × {share}", clause)

    @property
    def symmetric(self) -> bool:
        return True

    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        return [Calls(datasets=self.bags, n=rows_in(self.share, n), m=m)]

    def predict(self, context: Context, query: Floats) -> Floats:
        bag_size = rows_in(self.share, context.n)
        answers = []
        for shuffled in islice(context.shuffles("bags"), self.bags):
            bag = shuffled.cut(slice(bag_size))
            answers.append(self.base.predict(bag, query))
        return np.mean(answers, axis=0)


@dataclass(frozen=True)
class Averaged(Wrapper):
    """A weighted average of `base` over several sizes of neighbourhood (section 7).

        q(y | x, D) = sum over j of w_j q_j(y | x, D)

    The member q_j is `base`, localized to the j-th of these `shares` of the rows. Its weight w_j is proportional
    to its likelihood of `held_out` random rows (at most a fifth of all), given the other rows. Those leave out
    the copies of the held-out rows.
    """

    shares: tuple[float, ...] = (0.0625, 0.25, 1)
    held_out: int = 64

    stored_name = "predictors.remedies.Averaged"

    def __post_init__(self) -> None:
        ascending("shares", self.shares, 20)
        if not (self.shares and self.shares[0] > 0 and self.shares[-1] <= 1):
            raise InputError(f"shares must lie above 0 and be at most 1, as in [0.1, 1]; not {list(self.shares)}.")
        whole_number("held_out", self.held_out, 0, 100_000)

    @property
    def change(self) -> Change:
        detail = counted(len(self.shares), "size")
        clause = f"averaged over {counted(len(self.shares), 'neighbourhood size')}"
        settings = []
        if self.shares != Averaged.shares:
            settings.append(f"shares {listed(self.shares)}")
        if self.held_out != Averaged.held_out:
            settings.append(f"{counted(self.held_out, 'row')} held out")
        unusual = f" ({'; '.join(settings)})" if settings else ""
        return Change("averaged", detail + unusual, clause + unusual)

    def _members(self, n: int) -> list[Localized]:
        return [Localized(self.base, k=max(1, rows_in(share, n))) for share in self.shares]

    def _held_out_rows(self, n: int) -> int:
        return min(self.held_out, n // _ROWS_PER_HELD_OUT)

    def calls(self, n: int, m: int, d: int) -> list[Calls]:
        held_out = self._held_out_rows(n)
        calls = []
        for member in self._members(n):  # to predict
            calls += member.calls(n, m, d)
        for member in self._members(n - held_out):  # to find the weights
            calls += member.calls(n - held_out, held_out, d)
        return calls

    def weights(self, context: Context) -> Floats:
        """The weights w_j as [members, B]. They are equal if no row can be held out."""
        held_out = self._held_out_rows(context.n)
        if not held_out:
            return np.full((len(self.shares), len(context.x)), 1 / len(self.shares))
        shuffled = next(context.shuffles("held out"))
        test = shuffled.cut(slice(held_out))
        train = shuffled.cut(slice(held_out, None))
        is_copy = np.stack([_is_copy_of_first(x, y, held_out) for x, y in zip(shuffled.x, shuffled.y, strict=True)])
        if not is_copy.any():
            return self._weights(train, test)
        by_dataset = []  # as their training rows now differ in number
        for index, left_out in enumerate(is_copy):
            one = slice(index, index + 1)
            by_dataset.append(self._weights(train.select(one).cut(np.flatnonzero(~left_out)), test.select(one)))
        return np.concatenate(by_dataset, axis=1)

    def _weights(self, train: Context, test: Context) -> Floats:
        log_likelihoods = []
        for member in self._members(train.n):
            likelihoods = (member.predict(train, test.x) * test.one_hot()).sum(-1)  # [B, held out]
            log_likelihoods.append(np.log(likelihoods.clip(_LEAST_PROBABILITY)).sum(-1))
        return softmax(log_likelihoods, axis=0)

    def predict(self, context: Context, query: Floats) -> Floats:
        answers = [member.predict(context, query) for member in self._members(context.n)]
        return np.einsum("kb,kbmc->bmc", self.weights(context), answers)


def _is_copy_of_first(x: Floats, y: Integers, count: int) -> np.ndarray:
    """Whether each row after the first `count` of one data set is a copy of one of those."""
    observations = copies.observations(x, y)
    return np.isin(observations[count:], observations[:count])
