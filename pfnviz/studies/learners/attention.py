"""What each head of the one-layer network looks at, and the tilted law that this tends to (section 6.3)."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats, mesh
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.predictors.attention import Attention
from pfnviz.predictors.base import Context
from pfnviz.studies import fields, wording
from pfnviz.studies.base import StudyResult
from pfnviz.studies.grids import feature_frame, grid_axis
from pfnviz.studies.learners.one_layer_settings import OneLayerSetting, OnOneLayer
from pfnviz.studies.setting_types import QuerySetting, TruthSetting
from pfnviz.studies.tasks.predictions import drawing_seconds
from pfnviz.truths.base import TruthModel

PICTURE_SIZES = (1, 3, 10, 25, 50, 100, 200, 500, 1000, 4000)  # the play button steps through these
_CLEARLY_FAVOURED = 0.25  # of a head's weight, on the tenth of the rows that are nearest
_FEWEST_ROWS = 10  # of which a tenth can be taken
_MAX_ROWS = 10_000  # each is drawn in a figure
_GRID_WIDENING = 1.5  # a tilt can move unbounded features beyond the usual grid


@dataclass(frozen=True)
class HeadWeights:
    """The attention that the query v pays to the rows V_1, ..., V_n (section 6.3).

    For data set r, the array `weights` [heads, n] holds each head's softmax(v'W_q V_1, ..., v'W_q V_n).
    """

    network: Attention
    truth: TruthModel
    n: int
    query_point: Floats  # [1, d]
    seed: int

    stored_name = "studies.attention.HeadWeights"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, indices, self.n)
        weights = self.network.attention(context, self.query_point[None])  # [data sets, 1 layer, heads, 1 query, n]
        return {"weights": weights[:, 0, :, 0]}

    def seconds(self, count: int) -> float:
        return count * (drawing_seconds(self.n, self.truth.d) + self.network.seconds(self.n, 1, self.truth.d))


@dataclass(frozen=True)
class WeightsOnRows:
    """The label of the weights on the first data set."""


@dataclass(frozen=True, kw_only=True)
class AttentionWeights(OnOneLayer):
    """Each head's weights on one data set of `n` rows, beside the head's tilted law (section 6.3).

    A row V = (y, x) gets a weight in proportion to exp(t'V). That score is linear in the row, so a head favours
    a direction, and not a neighbourhood of the query. `OnOneLayer` defines t and the tilted law g.
    """

    truth: TruthSetting = TruthSetting("sine(d=1)", shown_d=2)
    query: QuerySetting = QuerySetting(0.8)
    network: OneLayerSetting = OneLayerSetting("attention")
    n: int = fields.whole(200, "Rows, n", 1, _MAX_ROWS, steps=PICTURE_SIZES)

    max_d = 2

    def plan(self) -> Plan:
        return {WeightsOnRows(): Work(HeadWeights(self.network, self.truth, self.n, self.query_point, self.seed))}

    def summarize(self, done: Done) -> "AttentionWeightsResult | None":
        arrays = done[WeightsOnRows()]
        if not arrays:
            return None
        return AttentionWeightsResult(self, arrays["weights"][0])


@dataclass(frozen=True)
class AttentionWeightsResult(StudyResult):
    """The weights on one data set. The tilted laws come from integrals, and do not depend on that data set."""

    study: AttentionWeights
    weights: Floats  # [heads, n]

    tables = ("table", "densities", "heads")

    @cached_property
    def table(self) -> pd.DataFrame:
        """The rows of the data set once for each head, with that head's weights."""
        x, y = self.study.truth.datasets(self.study.seed, [0], self.study.n)
        rows = feature_frame(x[0]).assign(y=y[0])
        parts = [rows.assign(head=head, weight=weights) for head, weights in enumerate(self.weights, start=1)]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def densities(self) -> pd.DataFrame:
        """The density of the features on a grid, under p0 and under each head's g.

        Split the tilt vector as t = (a, b), for the label and the features. Summing g over the label gives

            g(x) = p0(x) exp(b'x) (p0(0 | x) + p0(1 | x) exp(a)) / E exp(t'V).
        """
        study = self.study
        parts = []
        for head, (vector, tilt) in enumerate(zip(study.tilt_vectors, study.tilts, strict=True), start=1):
            x = self._grid_around(tilt.mean[1:])
            p1 = study.truth.p1(x)
            log_p0 = study.truth.log_density(x)
            a = vector[0]
            b = vector[1:]
            log_tilted = log_p0 + x @ b - tilt.log_normaliser
            g = (1 - p1) * np.exp(log_tilted) + p1 * np.exp(log_tilted + a)
            parts.append(feature_frame(x).assign(head=head, p0=np.exp(log_p0), g=g))
        return pd.concat(parts, ignore_index=True)

    @property
    def reach(self) -> float:
        """How far from zero the densities are always given."""
        truth = self.study.truth
        return truth.reach if truth.features == "bounded" else truth.reach * _GRID_WIDENING

    def _grid_around(self, centre: Floats) -> Floats:
        """A grid [points, d] that holds the features' own law, and that law moved to `centre` [d].

        Its first feature changes fastest. Bounded features cannot move beyond their range.
        """
        truth = self.study.truth
        unmoved = grid_axis(truth) * (self.reach / truth.reach)
        axes = []
        for shift in centre:
            moved = grid_axis(truth) + shift
            beyond = [] if truth.features == "bounded" else moved[np.abs(moved) > self.reach]
            axes.append(np.union1d(unmoved, beyond))
        return mesh(axes)

    @property
    def heads(self) -> pd.DataFrame:
        """The features' mean and spread, and the share of ones, under each head's g."""
        tilts = self.study.tilts
        means = np.array([tilt.mean for tilt in tilts])  # [heads, 1 + d], the label first
        table = feature_frame(means[:, 1:]).add_prefix("mean_")
        table.insert(0, "head", np.arange(1, len(tilts) + 1))
        return table.assign(spread=[tilt.spread for tilt in tilts], ones=means[:, 0])

    @property
    def near_weights(self) -> Floats:
        """Each head's weight [heads] on the tenth of the rows that lie nearest to the query."""
        study = self.study
        x, _ = study.truth.datasets(study.seed, [0], study.n)
        distances = np.linalg.norm(x[0] - study.query_point, axis=1)
        nearest = np.argsort(distances)[: study.n // 10]
        return self.weights[:, nearest].sum(axis=1)

    @property
    def conclusion(self) -> int | None:
        """How many heads clearly favour the query's neighbours on this data set. It is None if the rows are too few."""
        if self.study.n < _FEWEST_ROWS:
            return None
        return int((self.near_weights > _CLEARLY_FAVOURED).sum())

    @property
    def answer(self) -> str:
        heads = self.study.network.heads
        neighbours = "the tenth of the rows that lie nearest to the query"
        proviso = "But a head favours a direction or a label, so more rows will not narrow it around the query."
        match self.conclusion:
            case None:
                return f"{wording.CANNOT_TELL}. With fewer than ten rows, no row is much nearer than the rest."
            case 0:
                head = "The head" if heads == 1 else "Even the most local head"
                return (
                    f"No. {head} gives only {wording.percent(self.near_weights.max())} of its weight to {neighbours}, "
                    "because a head favours a direction and not a neighbourhood."
                )
            case 1:
                head = "the head" if heads == 1 else f"1 of the {heads} heads"
                share = wording.percent(self.near_weights.max())
                return f"Here {head} does: it gives {share} of its weight to {neighbours}. {proviso}"
            case count:
                return (
                    f"Here {count} of the {heads} heads do: each gives over {_CLEARLY_FAVOURED:.0%} of its weight to "
                    f"{neighbours}. {proviso}"
                )

    @property
    def numbers(self) -> pd.DataFrame:
        headings = {
            "mean_x1": "mean of x₁ that it sees",
            "mean_x2": "mean of x₂ that it sees",
            "spread": "their standard deviation",
            "ones": "share of ones",
        }
        table = self.heads.rename(columns=headings)
        table["weight on the nearest tenth of these rows"] = self.near_weights
        return wording.readable(table)

    @property
    def findings(self) -> list[str]:
        sentences = []
        for head, tilt in enumerate(self.study.tilts, start=1):
            feature_means = ", ".join(f"{value:.2f}" for value in tilt.mean[1:])
            sentences.append(
                f"Head {head} moves the features' mean from 0 to ({feature_means}), "
                f"and their standard deviation from 1 to {tilt.spread:.2f}. It sees {tilt.mean[0]:.0%} of ones."
            )
        sentences.append(
            "These are the limits as n grows: the weights of the network set them, and more rows change nothing."
        )
        return sentences


STUDY = AttentionWeights
