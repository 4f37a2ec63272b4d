"""Bias, reach and sensitivity side by side: Theorem 5.4, and the trade-off that the paper notes after it."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError
from pfnviz.stats import estimates, floors, rules, trends
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE, Judgement
from pfnviz.studies.averaging.at_fresh_points import AtFreshPoints
from pfnviz.studies.averaging.base import FEWEST_DATASETS
from pfnviz.studies.averaging.fresh import FreshPoints
from pfnviz.studies.averaging.shared import SharedPoints
from pfnviz.studies.base import MIN_DATASETS, StudyResult
from pfnviz.studies.setting_types import PredictorsSetting, QuerySetting, SizesSetting, TruthSetting
from pfnviz.studies.settings import AtQuery, OnPredictors, OnSizes
from pfnviz.studies.tasks.changes import Changes
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.studies.tasks.reach import Reach
from pfnviz.studies.wording import CANNOT_TELL, counted, listed, readable

_PANEL = (
    "window(bandwidth=0.3)",
    "window",
    "attention",
    "window(bandwidth=0.8, scaling=shrinking)",
    "knn",
    "knn(k=15)",
)
_TEST_POINTS = 100
_PROBED_SHARE = 1 / 4  # of the data sets. Reach and sensitivity take many fits each, and vary little.
_BIAS_WORDS = {AGREES: "loses its bias", DISAGREES: "keeps a bias", INCONCLUSIVE: "may or may not keep a bias"}
_REACH_WORDS = {AGREES: "shrinks", DISAGREES: "does not shrink", INCONCLUSIVE: "shows no clear trend"}


@dataclass(frozen=True)
class Measurement:
    """The label of one kind of task, for one predictor at one size."""

    name: str
    n: int
    kind: type


@dataclass(frozen=True, kw_only=True)
class TradeOff(AtQuery, OnSizes, OnPredictors):
    """Whether the predictors that lose their bias are local, and what that costs in sensitivity (section 5.4).

    By Theorem 5.4, a predictor whose bias vanishes on a rich set of truths has a reach that shrinks. If the share
    of the rows within reach falls like n^(-eta), then about n^(1 - eta) rows carry the prediction. So one of them
    moves it by at least n^(-(1 - eta)), and the exponent of condition (5) is

        alpha <= 1 - eta.

    The bias is averaged over all x, and its verdict also reads shared test points, as the audit's does. Reach and
    sensitivity are measured at the `query`, on a quarter of the data sets. One truth stands in for the rich set, so
    the default is one that bends quickly.
    """

    truth: TruthSetting = TruthSetting("sine(d=1, frequency=3)")
    query: QuerySetting = QuerySetting(0.8)
    predictors: PredictorsSetting = PredictorsSetting(_PANEL)
    sizes: SizesSetting = SizesSetting((64, 256, 1024, 4096))
    datasets: int = 32

    @cached_property
    def shared(self) -> SharedPoints:
        return SharedPoints(self.truth, self.datasets, self.seed, _TEST_POINTS)

    @cached_property
    def fresh(self) -> FreshPoints:
        return FreshPoints(self.truth, max(self.datasets, FEWEST_DATASETS), self.seed, _TEST_POINTS)

    def plan(self) -> Plan:
        if len(self.sizes) < 2:
            raise InputError("A rate needs at least two sizes.")
        probed = max(MIN_DATASETS, round(_PROBED_SHARE * self.datasets))
        plan: dict[Hashable, Work] = {}
        for name, predictor in self.predictors.items():
            for n in self.sizes:
                predictions = Predictions(predictor, self.truth, n, _TEST_POINTS, self.seed)
                plan[Measurement(name, n, Predictions)] = self.shared.work(predictions)
                plan[Measurement(name, n, AtFreshPoints)] = self.fresh.work(predictions)
                for kind in (Reach, Changes):
                    task = kind(predictor, self.truth, n, self.query_point, self.seed)
                    plan[Measurement(name, n, kind)] = Work(task, probed)
        return plan

    def summarize(self, done: Done) -> "TradeOffResult | None":
        """A predictor is shown once all its measurements have a few data sets."""
        waiting = {label.name for label, arrays in done.items() if length(arrays) < MIN_DATASETS}
        names = [name for name in self.predictors if name not in waiting]
        return TradeOffResult(self, done, names) if names else None


class Link(Enum):
    """How a fading bias goes with a shrinking reach, among the predictors that are seen to lose their bias."""

    ALL_LOCAL = "the reach of each shrinks"
    FIXED_REACH = "one has a fixed reach"
    UNCLEAR_REACH = "the reach of one is unclear"
    NO_FADING_BIAS = "there are none"


class Properties(NamedTuple):
    """The three things that Theorem 5.4 speaks of, judged for one predictor by the audit's rules."""

    loses_bias: Judgement
    is_insensitive: Judgement  # condition (5) with alpha above 1/2
    is_local: Judgement


@dataclass(frozen=True)
class TradeOffResult(StudyResult):
    """The measurements of the predictors in `names`."""

    study: TradeOff
    done: Done
    names: list[str]

    tables = ("table", "rates", "verdicts")

    def _by_size(self, name: str, kind: type, field: str) -> Floats:
        """One array of that kind of task, as [data sets, sizes, ...], on the data sets that every size has."""
        arrays = [self.done[Measurement(name, n, kind)][field] for n in self.study.sizes]
        datasets = min(map(len, arrays))
        return np.stack([array[:datasets] for array in arrays], axis=1)

    def _at_fresh_points(self, name: str) -> list[Floats]:
        """For each size, the predictions [data sets, test points]."""
        predictions = self.study.fresh.usable(self._by_size(name, AtFreshPoints, "p1"))
        return list(predictions.swapaxes(0, 1))

    def _floor(self, name: str) -> floors.Floor:
        """Whether the squared bias vanishes."""
        study = self.study
        at_shared_points = list(self._by_size(name, Predictions, "p1").swapaxes(0, 1))
        shared = study.shared.errors("bias2", at_shared_points)
        everywhere = study.fresh.errors("bias2", self._at_fresh_points(name))
        return floors.with_levels_of(
            everywhere=floors.vanishes(study.sizes, everywhere, floors.SQUARED_BIAS),
            shared=floors.vanishes(study.sizes, shared, floors.SQUARED_BIAS),
        )

    def alpha(self, name: str) -> Estimate | None:
        """The rate at which the effect of one row falls."""
        return rules.exponent(self.study.sizes, self._by_size(name, Changes, "change"))

    def eta(self, name: str) -> Estimate | None:
        """The rate at which the share of the rows within reach falls."""
        slope = trends.last_slope(self.study.sizes, self._by_size(name, Reach, "share"))
        return None if slope is None else estimates.combine(np.negative, slope)

    @cached_property
    def properties(self) -> dict[str, Properties]:
        """By the predictor's name."""
        sizes = self.study.sizes
        properties = {}
        for name in self.names:
            radii = self._by_size(name, Reach, "radius")
            shares = self._by_size(name, Reach, "share")
            properties[name] = Properties(
                loses_bias=self._floor(name).judgement,
                is_insensitive=rules.exponent_within(sizes, self.alpha(name)),
                is_local=rules.is_local(sizes, radii, shares),
            )
        return properties

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each predictor's average squared bias and its mean reach, at each size."""
        rows = []
        for name in self.names:
            radii = self._by_size(name, Reach, "radius")
            for n, p1, radius in zip(self.study.sizes, self._at_fresh_points(name), radii.T, strict=True):
                rows.append((name, n, "bias2", self.study.fresh.averages(p1)["bias2"]))
                rows.append((name, n, "reach", estimates.mean(radius)))
        return estimates.table(rows, "predictor", "n", "quantity")

    @cached_property
    def rates(self) -> pd.DataFrame:
        """`eta` and `alpha` over the largest sizes, for each predictor that has both."""
        rows = []
        for name in self.names:
            eta = self.eta(name)
            alpha = self.alpha(name)
            if eta is not None and alpha is not None:
                rows.append((name, "eta", eta))
                rows.append((name, "alpha", alpha))
        return estimates.table(rows, "predictor", "parameter")

    @property
    def verdicts(self) -> pd.DataFrame:
        """Whether each predictor loses its bias, is insensitive to one row and is local, with what was measured."""
        rows = []
        for name, properties in self.properties.items():
            for property_name, judgement in zip(Properties._fields, properties, strict=True):
                rows.append((name, property_name, *judgement))
        return pd.DataFrame(rows, columns=["predictor", "property", *Judgement._fields])

    @property
    def numbers(self) -> pd.DataFrame:
        return readable(self.rates, "rate", self.study.titles)

    def _losing_bias(self, locality: str) -> list[str]:
        """The predictors that lose their bias, and have this verdict on whether they are local."""
        return [
            name
            for name, properties in self.properties.items()
            if (properties.loses_bias.verdict, properties.is_local.verdict) == (AGREES, locality)
        ]

    @property
    def conclusion(self) -> Link:
        if self._losing_bias(DISAGREES):
            return Link.FIXED_REACH
        if self._losing_bias(INCONCLUSIVE):
            return Link.UNCLEAR_REACH
        if self._losing_bias(AGREES):
            return Link.ALL_LOCAL
        return Link.NO_FADING_BIAS

    @property
    def answer(self) -> str:
        def phrases(locality: str) -> str:
            return listed([self.study.phrase(name) for name in self._losing_bias(locality)])

        match self.conclusion:
            case Link.ALL_LOCAL:
                return (
                    f"In this run it does. The bias clearly fades for {len(self._losing_bias(AGREES))} of "
                    f"{counted(len(self.names), 'predictor')}, each of which rests on ever nearer rows as n grows."
                )
            case Link.FIXED_REACH:
                return (
                    f"On this truth, the bias of {phrases(DISAGREES)} fades although the reach does not shrink. "
                    "The theorem rules that out only if the bias vanishes on a rich set of truths."
                )
            case Link.UNCLEAR_REACH:
                return f"{CANNOT_TELL} whether a fading bias comes with a shrinking reach for {phrases(INCONCLUSIVE)}."
            case Link.NO_FADING_BIAS:
                return f"{CANNOT_TELL} whether losing the bias takes a shrinking reach, as no bias here clearly fades."

    @property
    def findings(self) -> list[str]:
        sentences = []
        for name, properties in self.properties.items():
            bias = _BIAS_WORDS[properties.loses_bias.verdict]
            reach = _REACH_WORDS[properties.is_local.verdict]
            sentence = f"{self.study.title(name)}: it {bias}, and its reach {reach}."
            eta = self.eta(name)
            alpha = self.alpha(name)
            if eta is not None and alpha is not None:
                sentence += f" η is {eta:.2f} and α is {alpha:.2f}."
            sentences.append(sentence)
        sentences.append(f"All this is what was seen {trends.in_words(self.study.sizes)}. No finite run shows a limit.")
        return sentences


STUDY = TradeOff
