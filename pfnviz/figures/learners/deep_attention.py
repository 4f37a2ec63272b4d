"""A deep network's attention: near the query as n grows, against distance, and over the rows."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.errors import whole_number
from pfnviz.figures import marks, theme
from pfnviz.figures.learners.heads import head_weights
from pfnviz.figures.theme import Style
from pfnviz.studies.learners.deep_attention import DeepAttentionResult


def mass(result: DeepAttentionResult) -> go.Figure:
    """The share of each layer's attention that falls near the query, against n."""
    table = result.table
    sizes = result.study.sizes
    figure = theme.panels("", height=400)
    for layer, style in _layer_styles(result).items():
        marks.curve(figure, sizes, table[table.layer == layer], style, log=False)
    share_of_rows = table[table.layer == 1].share_of_rows  # it is the same in every layer
    marks.theory(figure, sizes, share_of_rows, "Uniform attention")
    marks.size_axis(figure, sizes)
    return figure.update_yaxes(title_text="share of the attention", range=[0, 1])


def distance(result: DeepAttentionResult) -> go.Figure:
    """Each layer's mean weight against the distance from the query. The radius is shaded."""
    table = result.distances
    farthest = table.distance.max()
    figure = theme.panels("", height=400)
    for layer, style in _layer_styles(result).items():
        rows = table[table.layer == layer]
        marks.line(figure, rows.distance, rows.weight, style, width=2, mode="lines+markers", marker_symbol=style.symbol)
    marks.theory(figure, [0, farthest], [1, 1], "Uniform attention")
    marks.shade(figure, 0, result.study.radius, Style(""))
    figure.update_xaxes(title_text="distance from the query", range=[0, farthest])
    return figure.update_yaxes(title_text="n × weight", type="log", range=[-2, 1.3], dtick=1, exponentformat="power")


def weights(result: DeepAttentionResult, *, layer: int | None = None) -> go.Figure:
    """The heads of one layer, by default the last. Beyond two features, the first two are drawn."""
    if layer is None:
        layer = result.layer_count
    whole_number("layer", layer, 1, result.layer_count)
    rows = result.weights[result.weights.layer == layer]
    reach = max(result.study.truth.reach, np.abs(rows.x1).max())
    return head_weights(rows, result.study.query_point[0], reach)


def _layer_styles(result: DeepAttentionResult) -> dict[int, Style]:
    """A style for each layer, counted from 1."""
    names = [f"Layer {layer + 1}" for layer in range(result.layer_count)]
    return dict(enumerate(theme.ordered(names), start=1))


FIGURES = {"mass": mass, "distance": distance, "weights": weights}
