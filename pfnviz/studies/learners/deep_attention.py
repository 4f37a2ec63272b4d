"""Whether the attention of a deep network gathers around the query as n grows (after sections 5.4 and 6.3)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError
from pfnviz.predictors.base import Context, Predictor
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Trend
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import fields, wording
from pfnviz.studies.base import StudyResult, common_datasets
from pfnviz.studies.grids import feature_frame
from pfnviz.studies.setting_types import PredictorSetting, QuerySetting, SizesSetting, TruthSetting
from pfnviz.studies.settings import AtQuery, OnSizes
from pfnviz.studies.tasks.predictions import drawing_seconds
from pfnviz.truths.base import TruthModel

_MAX_ROWS = 10_000  # in the picture, where each is drawn
_BINS = 16  # of equally many rows, by distance from the query
_TREND_SIZES = 3  # the findings say how the mass changes over this many of the largest sizes
_CLEAR_GAIN = 0.02  # the mass is level if it changes by less over those sizes


@dataclass(frozen=True)
class QueryWeights:
    """The attention that the query pays to the rows.

    For data set r, the arrays are:

        weights   [layers, heads, n], each head's weights on the rows
        distance  [n], each row's Euclidean distance from the query
    """

    predictor: Predictor
    truth: TruthModel
    n: int
    query_point: Floats  # [1, d]
    seed: int

    stored_name = "studies.deep_attention.QueryWeights"
    stored_version: ClassVar[int] = 1

    def __post_init__(self) -> None:
        self.predictor.check(d=self.truth.d)

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, indices, self.n)
        queries = np.tile(self.query_point, (len(indices), 1, 1))
        weights = self.predictor.attention(context, queries)  # [data sets, layers, heads, 1 query, n]
        if weights is None:
            raise InputError(
                f"The attention of {self.predictor.title} cannot be read. pfnviz reads that of its own networks, that "
                "of a Network whose module has a method attention(x, y, query), and "
                "that of tabpfn(version=v2, mode=plain) as release 9.2 of the tabpfn package builds it."
            )
        distance = np.linalg.norm(context.x - self.query_point, axis=-1)
        return {"weights": weights[..., 0, :], "distance": distance}

    def seconds(self, count: int) -> float:
        return count * (drawing_seconds(self.n, self.truth.d) + self.predictor.seconds(self.n, 1, self.truth.d))


@dataclass(frozen=True)
class NearMass(QueryWeights):
    """The attention that falls within `radius` of the query.

    For data set r, the arrays are:

        mass  [layers, heads], the sum of each head's weights on the rows there
        rows  one number, the share of the rows that lie there
    """

    radius: float

    stored_name = "studies.deep_attention.NearMass"

    def __call__(self, indices: range) -> Arrays:
        arrays = super().__call__(indices)
        near = arrays["distance"] <= self.radius  # [data sets, n]
        mass = (arrays["weights"] * near[:, None, None]).sum(-1)
        return {"mass": mass.astype(np.float32), "rows": near.mean(-1)}


@dataclass(frozen=True)
class WeightsByLayer:
    """The label of the weights on the first data set."""


@dataclass(frozen=True)
class NearMassAt:
    """The label of the attention near the query, at one size."""

    n: int


@dataclass(frozen=True, kw_only=True)
class DeepAttention(AtQuery, OnSizes):
    """Whether a deep network's attention becomes local, which that of one layer does not (sections 5.4 and 6.3).

    For a head with the weights a_1, ..., a_n on the rows, the study measures the *mass* near the query x,

        the sum of a_j over the rows with |X_j - x| <= `radius`.

    Uniform attention makes the mass equal to the share of the rows that lie there. Attention that localized would
    take it to 1 as n grows. The study also keeps the weights themselves, for a picture of one data set of `n` rows.
    """

    truth: TruthSetting = TruthSetting("sine(d=1)")
    query: QuerySetting = QuerySetting(0.8)
    predictor: PredictorSetting = PredictorSetting("pfn")
    radius: float = fields.real(0.5, "Radius around the query", 0, 100, strict=True)
    n: int = fields.whole(200, "Rows in the picture, n", 2, _MAX_ROWS)
    sizes: SizesSetting = SizesSetting((32, 128, 512, 1024, 4096))
    datasets: int = 20

    smallest_size = 2

    def plan(self) -> Plan:
        weights = QueryWeights(self.predictor, self.truth, self.n, self.query_point, self.seed)
        plan: dict[WeightsByLayer | NearMassAt, Work] = {WeightsByLayer(): Work(weights)}
        for n in self.sizes:
            mass = NearMass(self.predictor, self.truth, n, self.query_point, self.seed, self.radius)
            plan[NearMassAt(n)] = Work(mass, self.datasets)
        return plan

    def summarize(self, done: Done) -> "DeepAttentionResult | None":
        masses = common_datasets({n: done[NearMassAt(n)] for n in self.sizes})
        picture = done[WeightsByLayer()]
        if masses is None or not picture:
            return None
        return DeepAttentionResult(self, masses, picture["weights"][0], picture["distance"][0])


@dataclass(frozen=True)
class DeepAttentionResult(StudyResult):
    """The mass near the query at each size, and the weights on one data set. Tables count layers and heads from 1."""

    study: DeepAttention
    masses: Done  # the arrays of `NearMass`, by size
    picture_weights: Floats  # [layers, heads, n]
    picture_distances: Floats  # [n]

    tables = ("table", "heads", "weights", "distances")

    @property
    def layer_count(self) -> int:
        return len(self.picture_weights)

    def sketch(self, study: DeepAttention, compute: Callable[[Plan], Done | None]) -> Self | None:
        """This result with the picture of `study`, for use during a drag. `compute` gives None for slow work."""
        label = WeightsByLayer()
        done = compute({label: study.plan()[label]})
        if done is None:
            return None
        (weights,) = done[label]["weights"]
        (distances,) = done[label]["distance"]
        return replace(self, study=study, picture_weights=weights, picture_distances=distances)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The mass within the radius by layer, averaged over its heads, beside the share of rows there."""
        rows = []
        for n, arrays in self.masses.items():
            share_of_rows = arrays["rows"].mean()
            for layer in range(self.layer_count):
                mass = arrays["mass"][:, layer].mean(-1)  # [data sets]
                rows.append((n, layer + 1, share_of_rows, estimates.mean(mass)))
        return estimates.table(rows, "n", "layer", "share_of_rows")

    @property
    def heads(self) -> pd.DataFrame:
        """The mass within the radius for each single head."""
        rows = []
        for n, arrays in self.masses.items():
            for layer, head in np.ndindex(self.picture_weights.shape[:2]):
                mass = arrays["mass"][:, layer, head]  # [data sets]
                rows.append((n, layer + 1, head + 1, estimates.mean(mass)))
        return estimates.table(rows, "n", "layer", "head")

    @cached_property
    def weights(self) -> pd.DataFrame:
        """The rows of the picture's data set once for each head of each layer, with that head's weights."""
        x, y = self.study.truth.datasets(self.study.seed, [0], self.study.n)
        rows = feature_frame(x[0]).assign(y=y[0], distance=self.picture_distances)
        parts = [
            rows.assign(layer=layer + 1, head=head + 1, weight=self.picture_weights[layer, head])
            for layer, head in np.ndindex(self.picture_weights.shape[:2])
        ]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def distances(self) -> pd.DataFrame:
        """Each layer's mean weight in bins of distance, as a multiple of the uniform weight 1/n."""
        n = self.study.n
        ranks = self.weights.groupby(["layer", "head"]).distance.rank(method="first") - 1
        bins = ranks * _BINS // n
        means = self.weights.groupby(["layer", bins])[["distance", "weight"]].mean()
        by_layer = means.droplevel(1).reset_index()
        return by_layer.assign(weight=by_layer.weight * n)

    @property
    def _has_room_to_change(self) -> bool:
        """Whether there are two sizes, and enough rows on both sides of the radius for their mass to show a trend."""
        share_of_rows = self.masses[self.study.sizes[-1]]["rows"].mean()
        return len(self.study.sizes) > 1 and 0 < share_of_rows < 1 - _CLEAR_GAIN

    @property
    def conclusion(self) -> Trend:
        """What the mass near the query does over the largest sizes, averaged over all layers and heads."""
        if not self._has_room_to_change:
            return Trend.UNCLEAR
        return decisions.trend_of_slope(self._gain(self.study.sizes[-_TREND_SIZES:]), margin=_CLEAR_GAIN)

    @property
    def answer(self) -> str:
        if not self._has_room_to_change:
            return f"{wording.CANNOT_TELL}. That takes two sizes, and enough rows both inside and outside the radius."
        n = self.study.sizes[-1]
        level = (
            f"Of {n:,} rows, the {wording.percent(self.masses[n]['rows'].mean())} that lie near the query get "
            f"{wording.percent(self._overall_mass(n).value)} of the attention"
        )
        match self.conclusion:
            case Trend.RISES:
                return f"Attention is still gathering around the query. {level}, and that share rises as rows arrive."
            case Trend.LEVEL:
                return (
                    f"Attention does not close in on the query. {level}, and that share hardly changes as rows arrive."
                )
            case Trend.FALLS:
                return f"Attention moves away from the query. {level}, and that share falls as rows arrive."
            case Trend.UNCLEAR:
                return f"{wording.CANNOT_TELL} whether attention gathers around the query as rows arrive. {level}."

    @property
    def numbers(self) -> pd.DataFrame:
        rows = [(n, arrays["rows"].mean(), self._overall_mass(n)) for n, arrays in self.masses.items()]
        return wording.readable(estimates.table(rows, "n", "share of rows near the query"), "their share of attention")

    def _gain(self, sizes: Sequence[int]) -> Estimate:
        """How much the overall mass rises from the first of the `sizes` to the last."""
        return estimates.combine(np.subtract, self._overall_mass(sizes[-1]), self._overall_mass(sizes[0]))

    @property
    def findings(self) -> list[str]:
        sentences = [self._finding_at_largest_size()]
        if len(self.study.sizes) > 1:
            sentences.append(self._finding_on_trend())
        return sentences

    def _overall_mass(self, n: int) -> Estimate:
        """The mass within the radius, averaged over all layers and heads."""
        return estimates.mean(self.masses[n]["mass"].mean((1, 2)))

    def _finding_at_largest_size(self) -> str:
        study = self.study
        n = study.sizes[-1]
        share_of_rows = self.masses[n]["rows"].mean()
        most_local = self.heads.query(f"n == {n}").nlargest(1, "value").iloc[0]
        return (
            f"{study.predictor.title}: at n = {n:,}, {share_of_rows:.1%} of the rows lie within "
            f"{study.radius:g} of the query. Over all layers and heads, their share of the attention is "
            f"{self._overall_mass(n):.3f}. The most local head (layer {most_local['layer']:.0f}, "
            f"head {most_local['head']:.0f}) gives them {most_local['value']:.2f}."
        )

    def _finding_on_trend(self) -> str:
        sizes = self.study.sizes[-_TREND_SIZES:]
        gain = self._gain(sizes)
        trend = {
            Trend.RISES: "rises",
            Trend.LEVEL: "is level",
            Trend.FALLS: "falls",
            Trend.UNCLEAR: "shows no clear trend",
        }[self.conclusion]
        return (
            f"From n = {sizes[0]:,} to {sizes[-1]:,} that share {trend}: it moves by {gain:.3f}. "
            "Attention that localized would take it to 1, whatever the radius."
        )


STUDY = DeepAttention
