"""How much each head of the one-layer network matters to its output (the remark after Theorem 6.3).

Head h sums up the rows by their weighted mean m_h = Σ_j a_j V_j, and the network goes on with Σ_h W_v m_h.
Two numbers say how relevant a head is:

    share   its part of that sum, ‖W_v m_h‖ / Σ_h ‖W_v m_h‖
    effect  how far the output moves if this head alone gives all rows the same weight

With one row, every m_h is that row, so no head's attention has an effect.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.networks.one_layer import OneLayer, with_label
from pfnviz.predictors.base import Context
from pfnviz.studies.learners.attention import HeadWeights

MEASURES = ("share", "effect")


def relevance(layer: OneLayer, query_point: Floats, means: Floats, plain_mean: Floats) -> Arrays:
    """Both measures as [B, heads] at the `query_point` [1, d].

    `means` [B, heads, 1 + d] are the heads' weighted means of the rows, and `plain_mean` [B, 1 + d] is unweighted.
    """
    query = with_label(query_point)
    summaries = means[:, :, None]  # [B, heads, 1 query, 1 + d]
    lengths = np.linalg.norm(summaries @ layer.w_v.mT, axis=-1)[..., 0]
    output = layer.output(query, summaries)[:, 0, 1]
    effects = np.empty_like(lengths)
    for head in range(means.shape[1]):
        without_attention = summaries.copy()
        without_attention[:, head, 0] = plain_mean
        effects[:, head] = np.abs(layer.output(query, without_attention)[:, 0, 1] - output)
    return {"share": lengths / lengths.sum(1, keepdims=True), "effect": effects}


@dataclass(frozen=True)
class HeadRelevance(HeadWeights):
    """For data set r, the arrays `share` and `effect` hold the `relevance` of each head, [heads]."""

    stored_name = "studies.attention_limit.HeadRelevance"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, indices, self.n)
        layer = self.network.network(self.truth.d)
        rows = with_label(context.x, context.y)  # [data sets, n, 1 + d]
        means = layer.means(rows, with_label(self.query_point))[:, :, 0]
        return relevance(layer, self.query_point, means, rows.mean(1))
