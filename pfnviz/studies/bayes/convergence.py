"""Where the PPD goes as n grows (Theorem 3.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple, Self

import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError
from pfnviz.predictors.ppd import Ppd, tractable
from pfnviz.priors.base import TractablePrior
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison, Trend
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import Judgement, within
from pfnviz.studies import wording
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.grids import feature_frame
from pfnviz.studies.setting_types import PredictorsSetting, PriorSetting, SizesSetting, TruthSetting, given_settings
from pfnviz.studies.settings import OnPredictors, OnSizes, OnTruth
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.truths import integrals

_NEGLIGIBLE_WEIGHT = 1e-12  # of a quadrature node
_NEGLIGIBLE_DISTANCE = 1e-10  # in mean square, between p* and the truth
_KEY_DECIMALS = 8  # the nodes enter store keys, which must not depend on a platform's last digit
_SLOPE_SIZES = 3  # a slope is fitted over this many of the largest sizes
_CONVERGING_SLOPE = -0.6
_SLOPE_MARGIN = 0.02


class Quadrature(NamedTuple):
    """A rule for averaging over the feature."""

    nodes: Floats  # [m, 1]
    weights: Floats  # [m]


@dataclass(frozen=True, kw_only=True)
class Convergence(OnTruth, OnSizes, OnPredictors):
    """The distance from a prediction to p*, where the PPD ends as n grows (Theorem 3.1).

    Among the members p of the `prior`'s support, p* has the least KL(p0 || p), where p0 is the truth.
    The distance of a predictor q is a mean square over the feature X and the data set D:

        E (q(1 | X, D) - p*(1 | X))^2.

    The same is measured against p0. The predictors default to the prior's PPD.
    """

    truth: TruthSetting = TruthSetting("sine(d=1)")
    prior: PriorSetting = PriorSetting("logistic")
    predictors: PredictorsSetting = PredictorsSetting(None, help="`None` gives the PPD of the prior.")
    sizes: SizesSetting = SizesSetting((4, 16, 64, 256, 1024, 4096))
    datasets: int = 60

    max_d = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        # Finding p* takes a fit, which is left to the result. Here it is enough that the prior defines one.
        defines_p_star = type(tractable(self.prior)).closest is not TractablePrior.closest
        if not defines_p_star:
            raise _unknown_p_star(self)

    @classmethod
    def presets(cls) -> Sequence[Self]:
        misplaced = cls.misplaced("logistic", 7)
        predictors = ("ppd(logistic)", f"ppd({misplaced})")
        return [cls(predictors=predictors), cls(predictors=predictors, truth="linear(d=1)")]

    @staticmethod
    def misplaced(family: str, conviction: float) -> str:
        """The spec of a prior that has the family's whole support, but puts its mass in the wrong place.

        The logistic one expects a falling curve, and the histogram expects that ones are rare.
        """
        if family == "logistic":
            return f"logistic(sd={1 / conviction:.2g}, slope=-2)"
        return f"histogram(b={conviction**2:g})"

    def default_predictors(self) -> Ppd:
        return Ppd(self.prior)

    @property
    def has_two_priors(self) -> bool:
        """Whether the predictors are two posteriors. Answer and legend then speak of the first prior and the second."""
        return [predictor.is_posterior for predictor in self.predictors.values()] == [True, True]

    @cached_property
    def quadrature(self) -> Quadrature:
        """The points at which predictions are made, and their weights under the truth."""
        jumps = getattr(self.prior, "splits", ())  # a histogram is not smooth at its splits
        nodes, weights = integrals.measure(self.truth, jumps)
        kept = weights > _NEGLIGIBLE_WEIGHT
        return Quadrature(nodes.round(_KEY_DECIMALS)[kept], weights[kept])

    def plan(self) -> Plan:
        plan = {}
        for name, predictor in self.predictors.items():
            for n in self.sizes:
                task = Predictions(predictor, self.truth, n, self.quadrature.nodes, self.seed)
                plan[Cell(name, n)] = Work(task, self.datasets)
        return plan

    def summarize(self, done: Done) -> "ConvergenceResult | None":
        ready = self.so_far(done)
        if not ready:
            return None
        return ConvergenceResult(*ready)


def _unknown_p_star(study: Convergence) -> InputError:
    prior = given_settings(study)["prior"]
    return InputError(f"p* is not known for the prior {prior}. Use histogram or logistic.")


class Course(Enum):
    """Where a predictor heads over the largest sizes."""

    TO_TRUTH = "closes in on p*, which is the truth"
    TO_BEST_CURVE = "closes in on p*, which is not the truth"
    PAST_BEST_CURVE = "is nearer to the truth than to p*"
    SLOW = "nears p*, but not clearly at a posterior's pace"
    STAYS_AWAY = "comes no nearer to p*"
    UNCLEAR = "unclear"


class Conclusion(NamedTuple):
    course: Course  # of the first predictor
    other: Comparison | None  # the farthest other predictor's distance to p* against the first's, at the largest size


@dataclass(frozen=True)
class ConvergenceResult(StudyResult):
    """Each predictor's distance to p* and to the truth, at each size."""

    study: Convergence
    done: Done

    tables = ("table", "curves")

    @cached_property
    def _targets(self) -> dict[str, Floats]:
        """P(Y=1) [m] at the quadrature's nodes, under p* and under the truth."""
        study = self.study
        p_star = tractable(study.prior).closest(study.truth)
        if p_star is None:
            raise _unknown_p_star(study)
        nodes = study.quadrature.nodes
        return {"p*": p_star(nodes), "p0": study.truth.p1(nodes)}

    @property
    def floor(self) -> float:
        """The mean squared distance between p* and the truth."""
        gaps = self._targets["p*"] - self._targets["p0"]
        return float(gaps**2 @ self.study.quadrature.weights)

    @property
    def truth_is_in_support(self) -> bool:
        return self.floor < _NEGLIGIBLE_DISTANCE

    def distance(self, name: str, n: int, target: str = "p*") -> Estimate:
        """The mean squared distance from a predictor to the `target`, which is "p*" or "p0"."""
        gaps = self.done[Cell(name, n)]["p1"] - self._targets[target]  # [data sets, m]
        return estimates.mean(gaps**2 @ self.study.quadrature.weights)

    @property
    def slope_sizes(self) -> tuple[int, ...]:
        """The sizes over which slopes are fitted."""
        return self.study.sizes[-_SLOPE_SIZES:]

    def slope(self, name: str) -> Estimate | None:
        """The log-log slope of the distance to p* against n, over the largest sizes."""
        distances = [self.distance(name, n) for n in self.slope_sizes]
        return estimates.slope(self.slope_sizes, distances)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Mean squared distances over the features."""
        rows = []
        for name, n in self.done:
            for target in self._targets:
                rows.append((name, n, target, self.distance(name, n, target)))
        return estimates.table(rows, "predictor", "n", "target")

    @property
    def curves(self) -> pd.DataFrame:
        """The first data set's predictions at every size."""
        nodes = feature_frame(self.study.quadrature.nodes)
        targets = nodes.assign(p0=self._targets["p0"], p_star=self._targets["p*"])
        frames = []
        for cell, arrays in self.done.items():
            frames.append(targets.assign(predictor=cell.name, n=cell.n, p1=arrays["p1"][0]))
        return pd.concat(frames, ignore_index=True)

    def converges(self, name: str) -> Judgement:
        """Whether the distance to p* falls briskly over the largest sizes. In theory its slope tends to −1."""
        return within("the slope of the squared distance to p*", self.slope(name), high=_CONVERGING_SLOPE)

    def course(self, name: str) -> Course:
        n = self.study.sizes[-1]
        if not self.truth_is_in_support:
            to_truth = decisions.by_ratio(self.distance(name, n, "p0"), self.distance(name, n), exact=True)
            if to_truth is Comparison.LOWER:
                return Course.PAST_BEST_CURVE
        if decisions.against(self.slope(name), _CONVERGING_SLOPE, margin=_SLOPE_MARGIN) is Comparison.LOWER:
            return Course.TO_TRUTH if self.truth_is_in_support else Course.TO_BEST_CURVE
        distances = [self.distance(name, size) for size in self.slope_sizes]
        match decisions.trend(self.slope_sizes, distances, exact=True):
            case Trend.FALLS:
                return Course.SLOW
            case Trend.LEVEL | Trend.RISES:
                return Course.STAYS_AWAY
            case Trend.UNCLEAR:
                return Course.UNCLEAR

    @property
    def _farthest_other(self) -> str:
        """Of the predictors after the first, the one that is farthest from p* at the largest size."""
        _, *others = self.study.predictors
        return max(others, key=lambda name: self.distance(name, self.study.sizes[-1]).value)

    @cached_property
    def conclusion(self) -> Conclusion:
        first, *others = self.study.predictors
        if not others:
            return Conclusion(self.course(first), None)
        n = self.study.sizes[-1]
        other_distance = self.distance(self._farthest_other, n)
        other = decisions.by_ratio(other_distance, self.distance(first, n), among=len(others), exact=True)
        return Conclusion(self.course(first), other)

    @property
    def answer(self) -> str:
        return f"{self._course_in_words()} {self._distances_in_words()}"

    def _course_in_words(self) -> str:
        name = next(iter(self.study.predictors))
        is_bayes = self.study.predictors[name] == Ppd(self.study.prior)
        subject = "Bayes" if is_bayes else self.study.phrase(name)
        opening = subject[0].upper() + subject[1:]
        best_curve = "the best curve that the prior allows"
        target = "the true curve" if self.truth_is_in_support else best_curve
        match self.conclusion.course:
            case Course.TO_TRUTH:
                return f"{opening} closes in on the true curve, which is among those that the prior allows."
            case Course.TO_BEST_CURVE:
                return f"{opening} closes in on {best_curve}, which is not the truth."
            case Course.PAST_BEST_CURVE:
                return f"{opening} is nearer to the truth than to {best_curve}."
            case Course.SLOW:
                return f"{opening} comes nearer to {target}, but this run does not show it closing in."
            case Course.STAYS_AWAY:
                return f"At these sizes, {subject} comes no nearer to {target}."
            case Course.UNCLEAR:
                return f"{wording.CANNOT_TELL} whether {subject} closes in on {target}."

    def _distances_in_words(self) -> str:
        study = self.study
        n = study.sizes[-1]
        rows = wording.counted(n, "row")
        first, *_ = study.predictors
        distance = wording.number(self.distance(first, n).value)
        comparison = self.conclusion.other
        if comparison is None:
            return f"With {rows}, its mean squared distance from that curve is {distance}."

        other = self._farthest_other
        rival = "Bayes with a second prior" if study.has_two_priors else study.phrase(other)
        reference = "the first" if study.has_two_priors else study.phrase(first)
        other_distance = wording.number(self.distance(other, n).value)
        distances = f"its mean squared distance from that curve is {other_distance}, against {distance} for {reference}"
        match comparison:
            case Comparison.HIGHER:
                return f"With {rows}, {rival} still lags behind: {distances}."
            case Comparison.LOWER:
                return f"With {rows}, {rival} is ahead: {distances}."
            case Comparison.ABOUT_EQUAL:
                return f"With {rows}, {rival} does about as well: {distances}."
            case Comparison.UNCLEAR:
                return f"With {rows}, this run cannot tell whether {rival} is nearer to that curve than {reference}."

    @property
    def numbers(self) -> pd.DataFrame:
        last = self.table[self.table.n == self.study.sizes[-1]]
        targets = last.target.map({"p*": "the prior's best curve", "p0": "the truth"})
        return wording.readable(last.assign(target=targets), "mean squared distance", self.study.titles)

    @property
    def findings(self) -> list[str]:
        if self.truth_is_in_support:
            support = "The truth is inside the prior's support: p* equals p0."
        else:
            support = f"The truth is outside the prior's support: p* is {self.floor:.2g} from p0, in mean square."
        return [support, *(self._finding(name) for name in self.study.predictors)]

    def _finding(self, name: str) -> str:
        largest_size = self.study.sizes[-1]
        distance = self.distance(name, largest_size)
        text = f"{self.study.title(name)}: at n = {largest_size:,} it is {distance:.2g} from p*."
        slope = self.slope(name)
        if slope is not None:
            text += f" From n = {self.slope_sizes[0]:,}, that distance has slope {slope:.2f}."
        return text


STUDY = Convergence
