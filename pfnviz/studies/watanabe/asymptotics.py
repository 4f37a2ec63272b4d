"""The normalized observables over many data sets, as n grows."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.bayes.recipe import AVERAGED, REMAINDERS
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison, Trend
from pfnviz.stats.estimates import Estimate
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
_SLOPE_MARGIN = 0.02
_STEADY_SLOPE = 0.03  # an estimate of λ has settled if its log-log slope is nearer to zero than this
_LEAST_MOVE = 0.001  # of an estimate of λ, between the two largest sizes
_SAME_SHARE = 0.05  # an estimate of λ has arrived if it is within this share of the theory's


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
        """How legends call the family of that name."""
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


class Speed(Enum):
    """How a family's normalized generalization loss falls over the largest sizes."""

    SETTLED = "like λ/n, and the estimate of λ has settled"
    CREEPING = "the estimate of λ is still on its way"
    SLOWER = "more slowly than 1/n"
    UNCLEAR = "unclear"


_SPEED_BY_DRIFT = {  # by the estimate's trend, for a family whose λ is not known
    Trend.LEVEL: Speed.SETTLED,
    Trend.RISES: Speed.CREEPING,
    Trend.FALLS: Speed.CREEPING,
    Trend.UNCLEAR: Speed.UNCLEAR,
}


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

    def learning_coefficient(self, name: str, n: int | None = None) -> Estimate:
        """λ, as the mean of n (G + C) / 2, by default at the largest size. The noises of G and C largely cancel."""
        n = n or self.study.sizes[-1]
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

    def speed(self, name: str) -> Speed:
        among = len(self.study.families)
        rate = decisions.against(self.size_slope(name, "G"), SLOWEST_SLOPE, margin=_SLOPE_MARGIN, among=among)
        if rate is Comparison.HIGHER:
            return Speed.SLOWER
        last_sizes = self.study.sizes[-2:]
        coefficients = [self.learning_coefficient(name, n) for n in last_sizes]
        drift = decisions.trend(last_sizes, coefficients, margin=_STEADY_SLOPE, among=among)
        has_full_rate = rate is Comparison.LOWER or drift is Trend.LEVEL
        theory = self.study.families[name].learning_coefficient
        if theory is None:
            return _SPEED_BY_DRIFT[drift] if has_full_rate else Speed.UNCLEAR

        position = decisions.against(coefficients[-1], theory, margin=_SAME_SHARE * theory, among=among)
        movement = decisions.by_difference(coefficients[-1], coefficients[0], margin=_LEAST_MOVE, among=among)
        if position is Comparison.ABOUT_EQUAL and has_full_rate:
            return Speed.SETTLED
        if {position, movement} == {Comparison.LOWER, Comparison.HIGHER}:  # below and rising, or above and falling
            return Speed.CREEPING
        return Speed.UNCLEAR

    @cached_property
    def conclusion(self) -> dict[str, Speed]:
        """By the family's name."""
        return {name: self.speed(name) for name in self.study.families}

    @property
    def answer(self) -> str:
        """The families that have settled get the first sentence, and the others share the second."""
        names = {speed: [name for name in self.conclusion if self.conclusion[name] is speed] for speed in Speed}
        subject = "the gap in loss between the posterior and the best parameter"
        if len(names[Speed.UNCLEAR]) == len(self.conclusion):
            return f"{wording.CANNOT_TELL} how fast {subject} falls. Try more rows or data sets."

        clauses = []
        if names[Speed.CREEPING]:
            clauses.append(self._creeping_in_words(names[Speed.CREEPING]))
        if names[Speed.SLOWER]:
            clauses.append(
                f"for {self._listed(names[Speed.SLOWER])}, the gap falls more slowly than λ/n at these sizes"
            )
        if names[Speed.UNCLEAR]:
            clauses.append(f"for {self._listed(names[Speed.UNCLEAR])}, this run cannot tell")
        others = "; ".join(clauses)

        opening = f"In theory, {subject} falls like λ/n with n rows"
        if names[Speed.SETTLED]:
            most = 1 if names[Speed.CREEPING] else 2  # an answer has three numbers at most
            coefficients = self._coefficients_in_words(names[Speed.SETTLED], most)
            opening = f"With n rows, {subject} falls like λ/n, so a smaller λ is faster: λ is {coefficients}"
        if not others:
            return f"{opening}."
        return f"{opening}. {others[0].upper()}{others[1:]}."

    def _coefficients_in_words(self, names: Sequence[str], most: int) -> str:
        """The least and the greatest λ among these families, or only the least."""
        ranked = sorted(names, key=lambda name: self.learning_coefficient(name).value)
        phrases = []
        for name in dict.fromkeys([ranked[0], ranked[-1]][:most]):
            phrases.append(f"{wording.number(self.learning_coefficient(name).value)} for {self._listed([name])}")
        return wording.listed(phrases)

    def _creeping_in_words(self, names: Sequence[str]) -> str:
        """It gives the numbers of the first of these families."""
        first, *others = names
        estimate = wording.number(self.learning_coefficient(first).value)
        theory = self.study.families[first].learning_coefficient
        state = f"the estimate of λ is {estimate} and still changes with n"
        if theory is not None:
            state = f"λ is {theory:g}, and the estimate, at {estimate}, is still creeping there"
        words = f"for {self._listed([first])}, {state}"
        return f"{words}; nor has it settled for {self._listed(others)}" if others else words

    def _listed(self, names: Sequence[str]) -> str:
        return wording.listed([self.study.families.phrase(name) for name in names])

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
