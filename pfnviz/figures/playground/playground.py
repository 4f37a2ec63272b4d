"""Each predictor's map of the board, with the points and what the query's prediction rests on."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.arrays import Floats
from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.playground.on_board import effects_in
from pfnviz.studies.playground.playground import Map, PlaygroundResult, Reading, attention_on_rows
from pfnviz.studies.playground.points import REACH
from pfnviz.studies.playground.tasks import cell_centres

_WIDEST_RING = 28  # in pixels, around the row that has the largest weight


def maps(
    result: PlaygroundResult, layer: int | None = None, head: int | None = None, attention: bool = False
) -> go.Figure:
    """One map for each predictor. A ring's area shows the effect of that point's label on the prediction at the query.

    With `attention`, a `layer` or a `head`, it shows the query's attention instead, if the predictor has any. Those
    two are counted from 1, and None is the mean over all.
    """
    study = result.study
    titles = {name: study.title(name) for name in study.predictors}
    figure = theme.panels(*titles.values(), height=480, gap=0.02)
    for col, (name, title) in enumerate(titles.items(), start=1):
        marks.probability_map(figure, cell_centres(study.resolution), result.done[Map(name)]["p1"], title, col)
        reading = result.done[Reading(name)]
        if "attention" in reading and (attention or layer or head):
            rings(figure, study.rows.x, attention_on_rows(reading, layer, head), "Attention", col)
        else:
            effects = effects_in(result.done, name, len(study.original))
            rings(figure, study.original.x, np.abs(effects), "Effect of flipping the label", col)
        marks.label_dots(figure, result.points, "Point", col)
        marks.query_star(figure, study.query_point[0], col)
        _near_circle(figure, result, col)
    figure.update_traces(zsmooth="best", selector={"type": "heatmap"})
    figure.update_xaxes(range=[-REACH, REACH])
    return figure.update_yaxes(range=[-REACH, REACH])


def _near_circle(figure: go.Figure, result: PlaygroundResult, col: int) -> None:
    """The dashed circle that holds the nearer half of the points."""
    radius = result.study.near_radius
    if radius:
        left, bottom = result.study.query_point[0] - radius
        look = {"color": theme.INK, "dash": "dash", "width": 1}
        figure.add_shape(
            type="circle", x0=left, y0=bottom, x1=left + 2 * radius, y1=bottom + 2 * radius, line=look, row=1, col=col
        )


def rings(figure: go.Figure, x: Floats, weights: Floats, name: str, col: int, colour: str = theme.INK) -> None:
    """Draw a ring around each row of x [n, 2], with an area in proportion to its weight. NaN gets no ring."""
    ringed = weights > 0
    if not ringed.any():
        return
    sizes = _WIDEST_RING * np.sqrt(weights[ringed] / weights[ringed].max())
    ring = {"symbol": "circle-open", "size": sizes, "color": colour, "opacity": 0.5}
    marks.dots(figure, x[ringed, 0], x[ringed, 1], Style(name), col, marker=ring)


FIGURES = {"maps": maps}
