"""The network's running guess, layer by layer, and its attention beside the rows' effects."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.playground.inside import InsideResult
from pfnviz.studies.playground.tasks import cell_centres


def guesses(result: InsideResult) -> go.Figure:
    """The running guess at the query after each layer."""
    figure = theme.panels("", height=320)
    marks.line(figure, result.table.layer, result.table.p1, _style(result), mode="lines+markers")
    figure.update_xaxes(title_text="After layer", dtick=1)
    return figure.update_yaxes(title_text="Probability of class 1 at the query", range=[0, 1])


def maps(result: InsideResult) -> go.Figure:
    """The running guess on the whole board, after each layer."""
    titles = [f"Layer {layer}" for layer in result.table.layer]
    figure = theme.panels(*(titles or [""]), height=240, gap=0.01)
    for col, (title, p1) in enumerate(zip(titles, result.steps["maps"], strict=True), start=1):
        marks.probability_map(figure, cell_centres(result.study.resolution), p1, title, col)
    return figure.update_traces(zsmooth="best")


def influence(result: InsideResult) -> go.Figure:
    """Each row's mean attention, against the size of the effect of flipping its label."""
    figure = theme.panels("", height=400)
    marks.dots(figure, result.rows.attention, np.abs(result.rows.effect), _style(result))
    figure.update_xaxes(title_text="The row's mean share of the query's attention", rangemode="tozero")
    return figure.update_yaxes(title_text="Change of the prediction if its label is flipped", rangemode="tozero")


def _style(result: InsideResult) -> Style:
    return theme.styles(result.study)[result.study.name]


FIGURES = {"guesses": guesses, "maps": maps, "influence": influence}
