"""The best parameter depends on n, and the size prior decides the compromise (section 4)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.pretraining.classical import BANDWIDTHS, WindowLosses
from pfnviz.stats import estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate, Interval
from pfnviz.studies import fields, wording
from pfnviz.studies.base import StudyResult, common_datasets
from pfnviz.studies.setting_types import MAX_SIZE, PriorSetting, SizesSetting
from pfnviz.studies.settings import OnSizes

_FEATURES = 1
_BANDWIDTH_STEP = BANDWIDTHS[1] / BANDWIDTHS[0]  # the factor between neighbouring bandwidths of the search


@dataclass(frozen=True)
class LossesAt:
    """The label of the losses on data sets of n rows."""

    n: int


@dataclass(frozen=True)
class LossesUnderSizePrior:
    """The label of the losses on data sets whose sizes are drawn from the size prior."""


@dataclass(frozen=True, kw_only=True)
class SizePrior(OnSizes):
    """The window smoother's best bandwidth at each size, and the one that pre-training picks (section 4).

    On data sets D_n of n rows from the prior, the best bandwidth is

        theta*_n = argmax over theta of  E log q_theta(Y | X, D_n).

    Pre-training, which is objective (3), also averages over n. Here n is then uniform on 1, ..., `max_size`.
    Both are found by a search over a fixed list of bandwidths.
    """

    prior: PriorSetting = PriorSetting("gp", offered=("gp", "histogram", "logistic", "scm", "general"))
    max_size: int = fields.whole(100, "Largest size in pre-training", 1, MAX_SIZE, steps=(10, 30, 100, 300, 1023, 4000))
    sizes: SizesSetting = SizesSetting((4, 16, 64, 256, 1024, 4096))
    datasets: int = fields.datasets(300, "Draws from the prior")

    def plan(self) -> Plan:
        plan: dict[LossesAt | LossesUnderSizePrior, Work] = {}
        for n in self.sizes:
            at_size = WindowLosses(self.prior, _FEATURES, n, self.seed)
            plan[LossesAt(n)] = Work(at_size, self.datasets)
        under_size_prior = WindowLosses(self.prior, _FEATURES, self.max_size, self.seed, up_to=True)
        plan[LossesUnderSizePrior()] = Work(under_size_prior, self.datasets)
        return plan

    def summarize(self, done: Done) -> "SizePriorResult | None":
        ready = common_datasets(done)
        if not ready:
            return None
        return SizePriorResult(self, ready)


def _best_bandwidth(losses: Floats) -> float:
    """The bandwidth with the least mean of `losses` [data sets, bandwidths]."""
    return BANDWIDTHS[losses.mean(axis=0).argmin()]


@dataclass(frozen=True)
class SizePriorResult(StudyResult):
    """The best bandwidths, and what the others lose against them."""

    study: SizePrior
    done: Done

    tables = ("table", "losses")

    @property
    def datasets(self) -> int:
        """How many data sets the estimates rest on."""
        return len(self.done[LossesUnderSizePrior()]["loss"])

    def _optimum(self, label: LossesAt | LossesUnderSizePrior) -> Interval:
        """The best bandwidth, with a bootstrap interval that is widened by one step of the search."""
        (best,) = estimates.bootstrap(_best_bandwidth, self.done[label]["loss"], self.study.seed)
        return best._replace(low=best.low / _BANDWIDTH_STEP, high=best.high * _BANDWIDTH_STEP)

    @cached_property
    def best_bandwidths(self) -> dict[int, Interval]:
        """The best bandwidth theta*_n, by size."""
        return {n: self._optimum(LossesAt(n)) for n in self.study.sizes}

    @cached_property
    def pretrained_bandwidth(self) -> Interval:
        """The best bandwidth under the size prior."""
        return self._optimum(LossesUnderSizePrior())

    def regret(self, n: int) -> Estimate:
        """The log loss [bandwidths] at size n, minus that of the best bandwidth."""
        losses = self.done[LossesAt(n)]["loss"]  # [data sets, bandwidths]
        best = losses.mean(axis=0).argmin()
        return estimates.mean(losses - losses[:, [best]])

    @cached_property
    def table(self) -> pd.DataFrame:
        """The best bandwidth at each size."""
        return estimates.table(self.best_bandwidths.items(), "n")

    @property
    def losses(self) -> pd.DataFrame:
        """The regret of every bandwidth at each size."""
        frames = []
        for n in self.study.sizes:
            regret = self.regret(n)
            frames.append(pd.DataFrame({"n": n, "bandwidth": BANDWIDTHS, "regret": regret.value, "se": regret.se}))
        return pd.concat(frames, ignore_index=True)

    def against_best(self, n: int) -> Comparison:
        """The pre-trained bandwidth against the best one at size n. They differ if their intervals do not meet."""
        pretrained = self.pretrained_bandwidth
        best = self.best_bandwidths[n]
        if pretrained.low > best.high:
            return Comparison.HIGHER
        if pretrained.high < best.low:
            return Comparison.LOWER
        return Comparison.UNCLEAR

    @property
    def _telling_size(self) -> int:
        """The largest size, unless only the smallest wants another bandwidth than pre-training picks."""
        ends = (self.study.sizes[-1], self.study.sizes[0])
        return next((n for n in ends if self.against_best(n) is not Comparison.UNCLEAR), ends[0])

    @property
    def conclusion(self) -> Comparison:
        return self.against_best(self._telling_size)

    @property
    def answer(self) -> str:
        n = self._telling_size
        pretrained = wording.number(self.pretrained_bandwidth.value)
        best = wording.number(self.best_bandwidths[n].value)
        picked = (
            "A PFN that only averages the labels in a window around the query learns the radius that suits the sizes "
            f"that it saw, {pretrained}."
        )
        wanted = f"for data sets of {wording.counted(n, 'row')}, whose best radius is {best}."
        match self.conclusion:
            case Comparison.HIGHER:
                return f"Yes. {picked} That is too wide {wanted}"
            case Comparison.LOWER:
                return f"Yes. {picked} That is too narrow {wanted}"
            case Comparison.ABOUT_EQUAL | Comparison.UNCLEAR:
                return (
                    f"{wording.CANNOT_TELL}. Pre-training picks a window of radius {pretrained}, which is not clearly "
                    f"too wide or too narrow {wanted}"
                )

    @property
    def numbers(self) -> pd.DataFrame:
        rows = [(f"{n:,}", best) for n, best in self.best_bandwidths.items()]
        rows.append((f"1 to {self.study.max_size:,}, as in pre-training", self.pretrained_bandwidth))
        return wording.readable(estimates.table(rows, "rows"), "best radius")

    @property
    def findings(self) -> list[str]:
        smallest_size = self.study.sizes[0]
        largest_size = self.study.sizes[-1]
        pretrained = self.pretrained_bandwidth
        position = np.searchsorted(BANDWIDTHS, pretrained.value)
        regret = self.regret(largest_size)
        cost = estimates.plus_minus(regret.value[position], regret.margin[position])
        return [
            f"The best radius is {self.best_bandwidths[smallest_size]:.2f} at n = {smallest_size:,} "
            f"and {self.best_bandwidths[largest_size]:.2f} at n = {largest_size:,}.",
            f"Pre-training on sizes from 1 to {self.study.max_size:,} picks {pretrained:.2f}. "
            f"At n = {largest_size:,} that costs {cost} nats.",
        ]


STUDY = SizePrior
