"""Each head's weights on the rows, and its tilted law beside the truth's."""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pfnviz.figures import handles, marks, theme
from pfnviz.figures.learners.heads import head_panels, head_weights
from pfnviz.figures.theme import Style
from pfnviz.studies.learners.attention import PICTURE_SIZES, AttentionWeightsResult

_STEPS_IN_REACH = 3
_LEAST_TOP = 0.7  # of the axis of densities, which grows only if they exceed this


def weights(result: AttentionWeightsResult) -> go.Figure:
    """Each head's weights on the rows of one data set."""
    figure = head_weights(result.table, result.study.query_point[0], result.reach)
    handles.play(figure, result.study.n, PICTURE_SIZES)
    return figure


def tilts(result: AttentionWeightsResult) -> go.Figure:
    """The density of the features under the truth and under each head's tilted law."""
    study = result.study
    densities = result.densities
    query = study.query_point[0]
    styles = {
        "p0": replace(theme.TRUTH, name="Where the rows lie"),
        "g": Style("Where they lie once weighted", theme.colour(study.network)),
    }
    figure = head_panels(study.network.heads, query, reach=_reach_of_tilts(result))
    if study.truth.d == 1:
        for head, rows in densities.groupby("head"):
            for column, style in styles.items():
                marks.line(figure, rows.x1, rows[column], style, head, fill="tozeroy", fillcolor=style.faded(0.15))
        top = max(_LEAST_TOP, 1.05 * densities.g.max())
        figure.update_yaxes(title_text="density of x", range=[0, top], col=1)
    else:
        for head, rows in densities.groupby("head"):
            for column, style in styles.items():
                _draw_contours(figure, rows, column, style, head)
            marks.query_star(figure, query, head)
    return figure


def _reach_of_tilts(result: AttentionWeightsResult) -> float:
    """The axes widen to hold a tilt that has moved far. They do so in steps, and so mostly hold still in a drag."""
    step = result.reach / _STEPS_IN_REACH
    farthest = result.densities.filter(like="x").abs().max(axis=None)
    return float(step * np.ceil(round(farthest / step, 6)))


def _draw_contours(figure: go.Figure, rows: pd.DataFrame, column: str, style: Style, col: int) -> None:
    """Draw a density on a grid, at a tenth, a half and nine tenths of its peak."""
    x1 = rows.x1.unique()
    x2 = rows.x2.unique()
    density = rows[column].to_numpy().reshape(len(x2), len(x1))
    peak = rows[column].max()
    figure.add_contour(
        x=x1,
        y=x2,
        z=density,
        name=style.name,
        showlegend=col == 1,
        contours={"coloring": "none", "start": 0.1 * peak, "end": 0.91 * peak, "size": 0.4 * peak},
        line={"color": style.colour, "width": 2, "dash": style.dash},
        **marks.axes(col),
    )


FIGURES = {"weights": weights, "tilts": tilts}
