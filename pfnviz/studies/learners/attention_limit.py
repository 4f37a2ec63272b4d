"""The one-layer network as n grows: its limit, its weights and its sensitivity (Theorems 6.2, 6.3 and A.1)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.seeds import stream
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.networks.one_layer import PRETRAINED_HEADS, layer_norm, with_label
from pfnviz.predictors import as_predictor
from pfnviz.predictors.attention import Attention
from pfnviz.predictors.base import Predictor
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import Judgement, within
from pfnviz.studies import wording
from pfnviz.studies.base import Cell, StudyResult, common_datasets
from pfnviz.studies.error.sensitivity import Sensitivity, SensitivityResult
from pfnviz.studies.grids import quantiles
from pfnviz.studies.learners import limiting_output
from pfnviz.studies.learners.attention import AttentionWeights, HeadWeights
from pfnviz.studies.learners.head_relevance import MEASURES, HeadRelevance, relevance
from pfnviz.studies.learners.limiting_output import LimitingOutput
from pfnviz.studies.learners.one_layer_settings import OneLayerSetting, OnOneLayer
from pfnviz.studies.setting_types import QuerySetting, Setting, SizesSetting, TruthSetting
from pfnviz.studies.settings import OnSizes
from pfnviz.truths import integrals

_POINTS = 60  # at which networks with different numbers of heads are compared
_POINT_DECIMALS = 8  # the points enter store keys, which must not depend on a platform's last digit
_SLOPE_SIZES = 3  # the variance's slope is fitted over this many of the largest sizes
_TINY_SIZES = (1, 2, 4)  # the heads' relevance is measured at these sizes too, where it changes most
_PAIRS = 10_000  # of inputs, on which LayerNorm's stretch is measured
_UNSEEN = 0.005  # a smaller difference of probabilities does not show in a figure


@dataclass(frozen=True)
class Concentration(HeadWeights):
    """How unevenly each head spreads its weights a_1, ..., a_n over the rows (section 6.3).

    For data set r, the arrays have the shape [heads]:

        largest    the largest a_j
        effective  the effective sample size, 1 / sum of a_j^2, which is n for equal weights
    """

    stored_name = "studies.attention_limit.Concentration"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        weights = super().__call__(indices)["weights"]  # [data sets, heads, n]
        return {"largest": weights.max(-1), "effective": 1 / (weights**2).sum(-1)}


@dataclass(frozen=True)
class ConcentrationAt:
    """The label of the weights' concentration at one size."""

    n: int


@dataclass(frozen=True)
class RelevanceAt:
    """The label of the heads' relevance at one size."""

    n: int


@dataclass(frozen=True)
class LimitWith:
    """The label of the limits of the network that has this many heads."""

    heads: int


class StandInSetting(Setting[object, Predictor]):
    """A predictor to run in the place of the study's network. None stands for the network itself."""

    label = "Predictor to run in the network's place"
    takes = "a predictor or its spec; `None` for the network itself"

    def convert(self, given: object, study: OnOneLayer) -> Predictor:
        return study.network if given is None else as_predictor(given)


@dataclass(frozen=True, kw_only=True)
class AttentionLimit(OnOneLayer, OnSizes):
    """The one-layer network's output q at the query, held against three results of section 6.3 and the appendix.

        Theorem A.1   With bounded features, replacing one row moves q by at most L / n.
        Theorem 6.2   So |q - E q| is of order n^(-1/2), and the variance falls like 1 / n.
        Theorem 6.3   E q tends to a limit that the heads' tilted laws decide, and which need not be the truth.

    A `predictor`, if given, is run in the network's place, and still held against the network's limit and bound.
    """

    network: OneLayerSetting = OneLayerSetting("attention")
    predictor: StandInSetting = StandInSetting(None)
    truth: TruthSetting = TruthSetting("sine(d=1, features=bounded)", shown_d=2)
    query: QuerySetting = QuerySetting(1.2)
    sizes: SizesSetting = SizesSetting((16, 64, 256, 1024, 4096), fewest_shown=2)

    max_d = 8

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self.tilts  # this refuses a truth whose tilted law is not known

    @classmethod
    def presets(cls) -> Sequence[Self]:
        """The second continues the example of the study `attention`."""
        return [cls(), cls(truth=AttentionWeights.truth, query=AttentionWeights.query)]

    @cached_property
    def sensitivity(self) -> Sensitivity:
        """The inner study that measures the output, and how far one row moves it."""
        return Sensitivity(
            predictors=[self.predictor],
            truth=self.truth,
            query=self.query,
            sizes=self.sizes,
            datasets=self.datasets,
            seed=self.seed,
        )

    @cached_property
    def points(self) -> Floats:
        """The points [m, d] at which networks with different numbers of heads are compared."""
        if self.truth.d == 1:
            return quantiles(self.truth, _POINTS)
        return self.truth.test_points(self.seed, _POINTS).round(_POINT_DECIMALS)

    @cached_property
    def networks_by_heads(self) -> dict[int, Attention]:
        """The study's network, and its unedited counterparts with other numbers of heads. The fewest come first."""
        networks = {heads: replace(self.network, heads=heads, w_q=None) for heads in PRETRAINED_HEADS}
        networks[self.network.heads] = self.network
        return dict(sorted(networks.items()))

    @property
    def relevance_sizes(self) -> list[int]:
        """The sizes at which the heads' relevance is measured. They begin with a single row."""
        return sorted({*_TINY_SIZES, *self.sizes})

    def plan(self) -> Plan:
        plan: dict[Cell | ConcentrationAt | RelevanceAt | LimitWith, Work] = dict(self.sensitivity.plan())
        for n in self.sizes:
            concentration = Concentration(self.network, self.truth, n, self.query_point, self.seed)
            plan[ConcentrationAt(n)] = Work(concentration, self.datasets)
        for n in self.relevance_sizes:
            head_relevance = HeadRelevance(self.network, self.truth, n, self.query_point, self.seed)
            plan[RelevanceAt(n)] = Work(head_relevance, self.datasets)
        for heads, network in self.networks_by_heads.items():
            plan[LimitWith(heads)] = Work(LimitingOutput(network, self.truth, self.points), len(self.points))
        return plan

    def summarize(self, done: Done) -> "AttentionLimitResult | None":
        cells = {label: arrays for label, arrays in done.items() if isinstance(label, Cell)}
        sensitivities = self.sensitivity.summarize(cells)
        concentration = common_datasets({n: done[ConcentrationAt(n)] for n in self.sizes})
        relevances = common_datasets({n: done[RelevanceAt(n)] for n in self.relevance_sizes})
        if sensitivities is None or concentration is None or relevances is None:
            return None
        if sensitivities.study.sizes != self.sizes:  # the largest sizes have not arrived
            return None
        limits = {heads: done[LimitWith(heads)] for heads in self.networks_by_heads}
        finished_limits = {heads: arrays for heads, arrays in limits.items() if length(arrays) == len(self.points)}
        return AttentionLimitResult(self, sensitivities, concentration, finished_limits, relevances)


class Ending(NamedTuple):
    """Where the output at the query ends up."""

    limit: Comparison  # against the truth; both are exact
    output: Comparison  # its mean at the largest size, against the limit


@dataclass(frozen=True)
class AttentionLimitResult(StudyResult):
    """The network's outputs and weights at each size, beside what the theorems say of them."""

    study: AttentionLimit
    sensitivities: SensitivityResult
    concentration: Done  # by size
    limits_by_heads: Done
    relevances: Done  # by size

    tables = ("table", "weights", "limits", "relevance")

    @cached_property
    def outputs(self) -> Floats:
        """P(Y=1) at the query, [data sets, sizes]."""
        (name,) = self.study.sensitivity.predictors
        return self.sensitivities.predictions(name)

    @cached_property
    def limit(self) -> float:
        """Theorem 6.3's limit at the query."""
        study = self.study
        return float(limiting_output.limit(study.layer, study.truth, study.query_point)[0])

    @property
    def gap(self) -> Estimate:
        """The mean output minus the limit, at the largest size."""
        return estimates.mean(self.outputs[:, -1] - self.limit)

    @property
    def variance_slope(self) -> Estimate | None:
        """The slope of the output's log variance on log n, over the largest sizes. Theorem 6.2 suggests -1."""
        variances = [estimates.variance(p1) for p1 in self.outputs.T[-_SLOPE_SIZES:]]
        return estimates.slope(self.study.sizes[-_SLOPE_SIZES:], variances)

    @property
    def bound(self) -> float | None:
        """L for (5) with alpha = 1. Unbounded features have none."""
        truth = self.study.truth
        if truth.features != "bounded":
            return None
        query = with_label(self.study.query_point)[0]
        largest_norm = truth.reach * truth.d**0.5  # that of a corner of the features' cube
        return self.study.layer.lipschitz_constant(query, largest_norm)

    @property
    def largest_change(self) -> float:
        """The largest n times change on any data set, which the bound must exceed."""
        (name,) = self.study.sensitivity.predictors
        changes = self.sensitivities.changes(name)  # [data sets, sizes]
        return float((changes * self.study.sizes).max())

    @cached_property
    def stretch(self) -> float:
        """The most that LayerNorm stretched a pair of inputs, in units of |gamma_1 / gamma_2| (Lemma A.2)."""
        rng = stream(self.study.seed, "pairs")
        gamma = self.study.layer.gamma
        starts = _vectors_of_many_scales(rng, self.study.truth.d + 1)
        steps = _vectors_of_many_scales(rng, self.study.truth.d + 1)
        moves = layer_norm(starts + steps, gamma) - layer_norm(starts, gamma)
        stretches = np.linalg.norm(moves, axis=1) / np.linalg.norm(steps, axis=1)
        return float(stretches.max() * abs(gamma[1] / gamma[0]))

    @cached_property
    def table(self) -> pd.DataFrame:
        """The output's mean at each size. The middle 95% of single outputs lie from `lower` to `upper`."""
        study = self.study
        means = [estimates.mean(p1) for p1 in self.outputs.T]
        table = estimates.table(zip(study.sizes, means, strict=True), "n")
        lower, upper = np.quantile(self.outputs, [0.025, 0.975], axis=0)
        p0 = study.truth.p1(study.query_point)[0]
        return table.assign(lower=lower, upper=upper, limit=self.limit, p0=p0)

    @cached_property
    def weights(self) -> pd.DataFrame:
        """Each head's largest weight and effective sample size, averaged over the data sets."""
        rows = []
        for n, arrays in self.concentration.items():
            for quantity in ("largest", "effective"):
                for head, values in enumerate(arrays[quantity].T, start=1):
                    rows.append((n, head, quantity, estimates.mean(values)))
        return estimates.table(rows, "n", "head", "quantity")

    @cached_property
    def relevance(self) -> pd.DataFrame:
        """Each head's share of the sum and the effect of its attention, with the `limit` that Theorem 6.3 implies."""
        study = self.study
        tilted_means = np.array([tilt.mean for tilt in study.tilts])  # [heads, 1 + d]
        plain_mean = integrals.tilt(study.truth, np.zeros(1 + study.truth.d)).mean
        limits = relevance(study.layer, study.query_point, tilted_means[None], plain_mean[None])
        rows = []
        for n, arrays in self.relevances.items():
            for measure in MEASURES:
                for head, values in enumerate(arrays[measure].T):
                    rows.append((n, head + 1, measure, limits[measure][0, head], estimates.mean(values)))
        return estimates.table(rows, "n", "head", "quantity", "limit")

    @cached_property
    def limits(self) -> pd.DataFrame:
        """The plain and the localized limit at the study's `points`, by the number of heads."""
        truth = self.study.truth
        points = self.study.points
        rows = pd.DataFrame({"index": truth.index(points), "p0": truth.p1(points)})
        if not self.limits_by_heads:
            return rows[:0].assign(heads=0, limit=0.0, localized=0.0)  # the columns alone
        parts = [rows.assign(heads=heads, **arrays) for heads, arrays in self.limits_by_heads.items()]
        return pd.concat(parts, ignore_index=True)

    @property
    def reaches_limit(self) -> Judgement:
        """Whether the `gap` is too small to see."""
        return within("the mean output minus the limit", self.gap, -_UNSEEN, _UNSEEN)

    @property
    def conclusion(self) -> Ending:
        return Ending(
            limit=decisions.against(self.limit, self.table.p0[0], margin=_UNSEEN),
            output=decisions.against(self.gap, 0, margin=_UNSEEN, exact=True),
        )

    @property
    def answer(self) -> str:
        return f"{self._answer_on_limit()} {self._answer_on_output()}"

    def _answer_on_limit(self) -> str:
        match self.conclusion.limit:
            case Comparison.LOWER | Comparison.HIGHER:
                return (
                    f"With endless data it predicts a probability of {self.limit:.3f} where the truth is "
                    f"{self.table.p0[0]:.3f}, so its bias stays."
                )
            case Comparison.ABOUT_EQUAL:
                return (
                    f"With endless data it predicts a probability of {self.limit:.2f}, which at this query happens to "
                    "be the truth."
                )
            case Comparison.UNCLEAR:
                return f"{wording.CANNOT_TELL}, as the limit could not be computed."

    def _answer_on_output(self) -> str:
        rows = wording.counted(self.study.sizes[-1], "row")
        match self.conclusion.output:
            case Comparison.ABOUT_EQUAL:
                return f"With {rows}, its mean prediction has already reached that limit."
            case Comparison.LOWER:
                return f"With {rows}, its mean prediction is still below that limit."
            case Comparison.HIGHER:
                return f"With {rows}, its mean prediction is still above that limit."
            case Comparison.UNCLEAR:
                return f"{wording.CANNOT_TELL} whether its mean prediction has reached that limit with {rows}."

    @property
    def numbers(self) -> pd.DataFrame:
        return wording.readable(self.table.drop(columns=["lower", "upper"]), "mean output")

    @property
    def findings(self) -> list[str]:
        sizes = self.study.sizes
        sentences = [
            f"The limit at the query is {self.limit:.3f} and the truth is {self.table.p0[0]:.3f}. At n = "
            f"{sizes[-1]:,}, the mean output differs from the limit by {self.gap:.4f}."
        ]
        if self.variance_slope is not None:
            first_size = sizes[-_SLOPE_SIZES:][0]
            sentences.append(f"From n = {first_size:,}, its variance has slope {self.variance_slope:.2f}.")
        sentences.append(self._finding_on_the_bound())
        for heads, rows in self.limits.groupby("heads"):
            plain = estimates.mean((rows["limit"] - rows.p0).to_numpy() ** 2)
            localized = estimates.mean((rows["localized"] - rows.p0).to_numpy() ** 2)
            if self.study.truth.d > 1:  # the points are random, and not quantiles
                ends = f"{plain:.2g}; localized, to {localized:.2g}"
            else:
                ends = f"{plain.value:.2g}; localized, to {localized.value:.2g}"
            sentences.append(f"With H = {heads}, the squared bias over x, from {_POINTS} points, tends to {ends}.")
        sentences.append(f"On {_PAIRS:,} pairs, LayerNorm stretched distances by at most {self.stretch:.2f} |γ₁/γ₂|.")
        sentences.append(self._finding_on_relevance())
        return sentences

    def _finding_on_relevance(self) -> str:
        n = self.study.relevance_sizes[-1]
        effects = self.relevance[(self.relevance.n == n) & (self.relevance.quantity == "effect")]
        largest = effects.loc[effects.value.idxmax()]
        return (
            f"With one row, all heads see the same. At n = {n:,}, the attention of head {largest['head']} matters "
            f"most: with equal weights in its place, the output moves by {largest.value:.3f} on average."
        )

    def _finding_on_the_bound(self) -> str:
        measured = f"One row moved the output by at most {self.largest_change:.2g} / n."
        if self.bound:
            return f"{measured} The bound is {self.bound:,.5g} / n."
        return f"{measured} Gaussian features are unbounded, so no bound holds."


def _vectors_of_many_scales(rng: np.random.Generator, width: int) -> Floats:
    """Gaussian vectors [pairs, width], each with its own scale, which is log-uniform from 0.001 to 10."""
    vectors = rng.standard_normal((_PAIRS, width))
    scales = 10 ** rng.uniform(-3, 1, (_PAIRS, 1))
    return vectors * scales


STUDY = AttentionLimit
