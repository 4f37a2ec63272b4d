"""The network's running guess, layer by layer, and its attention beside the rows' effects."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.playground.playground import rings
from pfnviz.figures.theme import Style
from pfnviz.studies.playground.inside import InsideResult
from pfnviz.studies.playground.points import REACH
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
    """The rows twice over. A ring's area is the row's mean attention, and then the size of its label's effect."""
    rows = result.rows
    weights = {"Attention": rows.attention, "Effect of flipping the label": rows.effect.abs()}
    figure = theme.panels(*weights, height=480, gap=0.04)
    for col, (name, weight) in enumerate(weights.items(), start=1):
        rings(figure, result.study.rows.x, weight.to_numpy(), name, col, colour=_style(result).colour)
        marks.label_dots(figure, rows, "Row", col)
        marks.query_star(figure, result.study.query_point[0], col)
    figure.update_xaxes(title_text="x₁", range=[-REACH, REACH])
    return figure.update_yaxes(title_text="x₂", range=[-REACH, REACH])


def _style(result: InsideResult) -> Style:
    return theme.styles(result.study)[result.study.name]


FIGURES = {"guesses": guesses, "maps": maps, "influence": influence}
