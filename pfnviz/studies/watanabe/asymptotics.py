"""The normalized observables over many data sets, as n grows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.bayes.recipe import AVERAGED, REMAINDERS
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.stats import estimates
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE, Judgement, within
from pfnviz.studies import wording
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.setting_types import SizesSetting
from pfnviz.studies.settings import OnSizes
from pfnviz.studies.watanabe.fits import NormalizedObservables
from pfnviz.studies.watanabe.settings import FamiliesSetting

LOSSES = ("G", "T", "C", "W")  # the observables that are per row, and are therefore shown times n

_TAIL_SIZES = 3  # slopes are fitted to this many of the largest sizes
_ROUNDING = 1e-13  # a remainder below this has no slope worth fitting
SLOWEST_SLOPE = -0.8  # a loss falls like 1/n if its log-log slope is this or steeper


@dataclass(frozen=True, kw_only=True)
class Asymptotics(OnSizes):
    """How the normalized observables of several `families` behave as n grows.

    The post's basic theorem says that second-order expansions miss G, T and C by o_p(1/n). The limits go beyond
    the post. With relatively finite variance, a compact parameter set and an analytic model, Watanabe's theory
    gives a learning coefficient λ of order m and a singular fluctuation ν, such that after normalizing

        n E G, n E C, n E W -> λ      n E T -> λ - 2ν      E V -> 2ν
        F = λ log n - (m - 1) log log n + O_p(1)
    """

    families: FamiliesSetting = FamiliesSetting(("line", "square", "curve"))
    sizes: SizesSetting = SizesSetting((16, 64, 256, 1024))
    datasets: int = 400

    @classmethod
    def presets(cls) -> Sequence[Self]:
        return [
            cls(),
            cls(families=("product", "line(variance=2)", "circle")),
            cls(families=("beta_bernoulli", "normal_mean")),
        ]

    def title(self, name: str) -> str:
        """How legends and sentences call the family of that name."""
        return self.families.title(name)

    def plan(self) -> Plan:
        plan = {}
        for name, family in self.families.items():
            for n in self.sizes:
                plan[Cell(name, n)] = Work(NormalizedObservables(family, n, self.seed), self.datasets)
        return plan

    def summarize(self, done: Done) -> "AsymptoticsResult | None":
        ready = self.so_far(done)
        return AsymptoticsResult(*ready) if ready else None


@dataclass(frozen=True)
class AsymptoticsResult(StudyResult):
    """In the methods, `name` is a family's name and `quantity` is an observable's letter."""

    study: Asymptotics
    done: Done

    tables = ("table", "coefficients", "remainders", "datasets")

    @property
    def tail(self) -> tuple[int, ...]:
        """The largest sizes, to which slopes are fitted."""
        return self.study.sizes[-_TAIL_SIZES:]

    def values(self, name: str, n: int, quantity: str) -> Floats:
        """The normalized observable, as [datasets]. A loss is multiplied by n."""
        normalized = self.done[Cell(name, n)]["normalized"][:, AVERAGED.index(quantity)]
        scale = n if quantity in LOSSES else 1
        return normalized * scale

    def remainder(self, name: str, n: int, quantity: str) -> Estimate:
        """The mean absolute value of one of `REMAINDERS`."""
        remainders = self.done[Cell(name, n)]["remainders"][:, REMAINDERS.index(quantity)]
        return estimates.mean(np.abs(remainders))

    def remainder_slope(self, name: str, quantity: str) -> Estimate | None:
        """The log-log slope of `remainder` in n. It is None if the remainder is lost in rounding."""
        means = [self.remainder(name, n, quantity) for n in self.tail]
        if min(mean.value for mean in means) > _ROUNDING:
            return estimates.slope(self.tail, means)
        return None

    def size_slope(self, name: str, quantity: str) -> Estimate | None:
        """The log-log slope in n of a normalized loss's mean absolute value."""
        means = [estimates.mean(np.abs(self.values(name, n, quantity)) / n) for n in self.tail]
        return estimates.slope(self.tail, means)

    def free_energy_slope(self, name: str) -> Estimate | None:
        """The slope of the mean normalized free energy in log n, which tends to λ."""
        if len(self.tail) < 2:
            return None
        free_energies = [self.values(name, n, "F") for n in self.tail]
        slopes, _ = np.polyfit(np.log(self.tail), free_energies, deg=1)  # one for each data set
        return estimates.mean(slopes)

    def learning_coefficient(self, name: str) -> Estimate:
        """λ, as the mean of n (G + C) / 2 at the largest size. The noises of G and C largely cancel."""
        n = self.study.sizes[-1]
        return estimates.mean((self.values(name, n, "G") + self.values(name, n, "C")) / 2)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The mean of each normalized observable."""
        rows = []
        for name, n in self.done:
            for quantity in AVERAGED:
                label = f"n{quantity}" if quantity in LOSSES else quantity
                rows.append((name, n, label, estimates.mean(self.values(name, n, quantity))))
        return estimates.table(rows, "family", "n", "quantity")

    @property
    def coefficients(self) -> pd.DataFrame:
        """Two estimates of λ, beside the theory's where it is known."""
        rows = []
        for name, family in self.study.families.items():
            theory = family.learning_coefficient
            slope = self.free_energy_slope(name)
            if slope is not None:
                rows.append((name, theory, "slope of F", slope))
            rows.append((name, theory, "n (G + C) / 2", self.learning_coefficient(name)))
        return estimates.table(rows, "family", "theory", "method")

    @cached_property
    def remainders(self) -> pd.DataFrame:
        """The mean absolute value of each remainder."""
        rows = []
        for name, n in self.done:
            for quantity in REMAINDERS:
                rows.append((name, n, quantity, self.remainder(name, n, quantity)))
        return estimates.table(rows, "family", "n", "quantity")

    @cached_property
    def datasets(self) -> pd.DataFrame:
        """The normalized observables of each data set. Here the losses are not multiplied by n."""
        parts = []
        for cell, arrays in self.done.items():
            frame = pd.DataFrame(arrays["normalized"], columns=AVERAGED).rename_axis("dataset")
            parts.append(frame.assign(family=cell.name, n=cell.n))
        return pd.concat(parts).reset_index()

    def remainder_findings(self, name: str) -> list[str]:
        """A sentence on how fast the remainders fall, or none if no slope can be fitted."""
        phrases = []
        for quantity in REMAINDERS:
            slope = self.remainder_slope(name, quantity)
            if slope is not None:
                phrases.append(f"{estimates.plus_minus(slope.value, slope.margin)} for {quantity}")
        if not phrases:
            return []
        return [f"From n = {self.tail[0]:,}, the remainders have log-log slopes {', '.join(phrases)}."]

    def learns_at_full_rate(self, name: str) -> Judgement:
        """Whether the normalized generalization loss falls like 1/n."""
        return within("the slope of |G|", self.size_slope(name, "G"), high=SLOWEST_SLOPE)

    @property
    def answer(self) -> str:
        verdicts = {name: self.learns_at_full_rate(name).verdict for name in self.study.families}
        fast = [name for name in verdicts if verdicts[name] == AGREES]
        slow = [self._short_name(name) for name in verdicts if verdicts[name] == DISAGREES]
        unclear = [self._short_name(name) for name in verdicts if verdicts[name] == INCONCLUSIVE]
        if not fast and not slow:
            return f"{wording.CANNOT_TELL} how fast the loss falls. Try more rows or data sets."
        if not fast:
            return f"For {wording.listed(slow)}, the loss nears its best value more slowly than the theory's λ/n."

        opening = f"The loss nears its best value like λ/n, where {self._coefficients_in_words(fast)}."
        if slow:
            return f"{opening} For {wording.listed(slow)}, it falls more slowly than that."
        if unclear:
            return f"{opening} For {wording.listed(unclear)}, this run cannot tell."
        return f"{opening} A smaller λ means faster learning."

    def _coefficients_in_words(self, names: Sequence[str]) -> str:
        """The least and the greatest λ among these families."""
        ranked = sorted(names, key=lambda name: self.learning_coefficient(name).value)
        phrases = []
        for name in dict.fromkeys([ranked[0], ranked[-1]]):
            phrases.append(f"{wording.number(self.learning_coefficient(name).value)} for {self._short_name(name)}")
        return f"λ is about {wording.listed(phrases)}"

    @staticmethod
    def _short_name(name: str) -> str:
        """A family's name without its settings."""
        words = name.partition("(")[0].replace("_", " ")
        return f"the “{words}” model"

    @property
    def numbers(self) -> pd.DataFrame:
        table = self.coefficients.rename(columns={"theory": "λ in theory"})
        return wording.readable(table.assign(family=table.family.map(self.study.title)), "estimate of λ")

    @property
    def findings(self) -> list[str]:
        return [self._finding(name) for name in self.study.families]

    def _finding(self, name: str) -> str:
        n = self.study.sizes[-1]
        generalization = self.values(name, n, "G")
        leave_one_out = self.values(name, n, "C")
        slope = self.free_energy_slope(name)
        theory = self.study.families[name].learning_coefficient

        sentences = [f"{self.study.title(name)}: at n = {n:,}, the mean of nG is {estimates.mean(generalization):.2f}."]
        if slope is not None:
            sentences.append(f"From n = {self.tail[0]:,}, F has slope {slope:.2f} in log n.")
        if theory is not None:
            sentences.append(f"In theory both tend to λ = {theory:g}.")
        if min(generalization.std(), leave_one_out.std()) > 0:
            correlation = np.corrcoef(generalization, leave_one_out)[0, 1]
            sentences.append(f"Over data sets, G and C have correlation {correlation:.2f}.")
        return " ".join(sentences)


STUDY = Asymptotics
