"""The settings that the studies of the one-layer network share (section 6.3)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.errors import InputError
from pfnviz.networks.one_layer import OneLayer, with_label
from pfnviz.predictors import as_predictor
from pfnviz.predictors.attention import Attention
from pfnviz.studies.setting_types import QuerySetting, Setting, TruthSetting
from pfnviz.studies.settings import AtQuery
from pfnviz.truths import integrals
from pfnviz.truths.integrals import Tilt

_MAX_QUERY = 10  # in each feature


class OneLayerSetting(Setting[str | Attention, Attention]):
    """The one-layer network as a predictor, or its spec, such as `attention(heads=2)`."""

    label = "One-layer network"
    takes = "a spec such as `attention(heads=2)`"

    def convert(self, given: str | Attention, study: object) -> Attention:
        predictor = as_predictor(given)
        if not isinstance(predictor, Attention):
            raise InputError(
                f"network must be a spec such as 'attention(heads=2)', not {given!r}. This study needs that network's "
                "matrices. The study deep_attention takes any predictor whose attention can be read."
            )
        return predictor


@dataclass(frozen=True, kw_only=True)
class OnOneLayer(AtQuery):
    """A study of the one-layer `network` at one query.

    Write a row as V = (y, x) and the query as v = (0, x). A head with the matrix W_q gives a row a weight in
    proportion to exp(t'V), where t = W_q'v is the head's *tilt vector*. As n grows, the weighted rows come to
    follow the head's *tilted law* (Theorem 6.3):

        g(V) = exp(t'V) p0(V) / E exp(t'V).
    """

    truth: TruthSetting = TruthSetting("sine(d=1)")
    query: QuerySetting = QuerySetting(0.8)
    network: OneLayerSetting = OneLayerSetting("attention")

    def __post_init__(self) -> None:
        if np.abs(self.query_point).max() > _MAX_QUERY:
            raise InputError(f"The query must lie within {_MAX_QUERY} of zero in each feature.")
        self.network.check(d=self.truth.d)
        super().__post_init__()

    @cached_property
    def layer(self) -> OneLayer:
        """The network's matrices for the truth's number of features."""
        return self.network.network(self.truth.d)

    @cached_property
    def tilt_vectors(self) -> Floats:
        """Each head's t at the query, [heads, 1 + d]."""
        return self.layer.tilts(with_label(self.query_point))[:, 0]

    @cached_property
    def tilts(self) -> list[Tilt]:
        """Each head's tilted law g."""
        return [integrals.tilt(self.truth, vector) for vector in self.tilt_vectors]
