"""Pictures with a panel for each head of an attention layer. Beyond two features, the first two are drawn."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pfnviz.arrays import Floats
from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style

_LABEL_STYLES = (Style("y = 0", theme.PURPLE), Style("y = 1", theme.ORANGE, "diamond"))
_LEAST_DECADES = 1.6  # that the axis of weights shows on each side of the uniform weight
_SMALLEST_WEIGHT = 1e-12  # that the axis stretches to, as a multiple of the uniform weight
_UNIFORM_DOT_SIZE = 5  # in pixels, for a row whose weight is 1/n
_DOT_SIZE_RANGE = (1.5, 30)


def head_panels(heads: int, query: Floats, reach: float) -> go.Figure:
    """Empty panels over the features from -`reach` to `reach`. If `query` [d] has one feature, a line marks it."""
    one_feature = len(query) == 1
    titles = [f"Head {head + 1}" for head in range(heads)]
    figure = theme.panels(*titles, height=270 if one_feature else 320, gap=0.025, shared_yaxes=True)
    figure.update_xaxes(title_text="x" if one_feature else "x₁", range=[-reach, reach])
    for col in range(1, heads + 1):
        if one_feature:
            marks.query_line(figure, query[0], col)
        else:
            square = {"scaleanchor": marks.axes(col)["xaxis"], "matches": None, "constrain": "domain"}
            figure.update_yaxes(title_text="x₂" if col == 1 else None, range=[-reach, reach], col=col, **square)
            figure.update_xaxes(constrain="domain", col=col)
    return figure


def head_weights(table: pd.DataFrame, query: Floats, reach: float) -> go.Figure:
    """Each head's weights on the rows. `table` has the features, and the columns y, head and weight."""
    heads = table["head"].max()
    n = len(table) / heads
    relative = table.assign(weight=n * table.weight)  # as multiples of the uniform weight
    figure = head_panels(heads, query, reach)
    if len(query) == 1:
        _draw_weights_as_heights(figure, relative)
    else:
        _draw_weights_as_areas(figure, relative)
        for head in range(1, heads + 1):
            marks.query_star(figure, query[:2], head)
    return figure


def _draw_weights_as_heights(figure: go.Figure, table: pd.DataFrame) -> None:
    for (head, label), rows in table.groupby(["head", "y"]):
        marks.dots(figure, rows.x1, rows.weight, _LABEL_STYLES[label], head, size=5, opacity=0.8)
    low, high = np.log10(table.weight.agg(["min", "max"]).clip(_SMALLEST_WEIGHT))
    decades = [min(-_LEAST_DECADES, low - 0.1), max(_LEAST_DECADES, high + 0.1)]
    decades_between_ticks = 1 if low > -5 else 3
    figure.update_yaxes(type="log", range=decades, exponentformat="power", dtick=decades_between_ticks)
    figure.update_yaxes(title_text="n × weight", col=1)


def _draw_weights_as_areas(figure: go.Figure, table: pd.DataFrame) -> None:
    for (head, label), rows in table.groupby(["head", "y"]):
        dot_sizes = np.clip(_UNIFORM_DOT_SIZE * np.sqrt(rows.weight.to_numpy()), *_DOT_SIZE_RANGE)
        marks.dots(figure, rows.x1, rows.x2, _LABEL_STYLES[label], head, marker_size=dot_sizes, marker_line_width=0)
