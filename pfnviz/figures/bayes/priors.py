"""Draws from a prior with their data, and the size prior."""

import plotly.graph_objects as go

from pfnviz.figures import handles, marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.bayes.priors import DRAWS, SIZES, PriorsResult
from pfnviz.studies.grids import GAUSSIAN_LINE, grid_axis
from pfnviz.truths.named import Sine

_DRAWN = Style("The drawn truth", theme.PURPLE)
_BUNDLED = Style("The network, in the second half of its training", theme.BLUE)
_UNIFORM = Style("Uniform, as for the paper's TabPFN", dash="dash")


def draws(result: PriorsResult) -> go.Figure:
    """One panel for each draw, with its P(Y=1 | x) as a curve or a map, and its data set."""
    titles = [f"Draw {draw + 1}" for draw in range(DRAWS)]
    figure = theme.panels(*titles, height=360, gap=0.025)
    for draw in range(DRAWS):
        col = draw + 1
        surface = result.table[result.table.draw == draw]
        rows = result.rows[result.rows.draw == draw]
        if result.study.d == 1:
            marks.line(figure, surface.x1, surface.p1, _DRAWN, col)
            marks.rug(figure, rows.x1, rows.y, col=col)
            marks.probability_axes(figure, GAUSSIAN_LINE.reach, col, titled=col == 1)
        else:
            marks.probability_map(figure, grid_axis(Sine(d=2)), surface.p1, _DRAWN.name, col)
            marks.label_dots(figure, rows, "Row", col)
    handles.play(figure, result.study.n, SIZES)
    return figure


def sizes(result: PriorsResult) -> go.Figure:
    """The distribution functions of the two size priors."""
    table = result.sizes
    figure = theme.panels("", height=260)
    marks.line(figure, table.n, table.bundled.cumsum(), _BUNDLED)
    marks.line(figure, table.n, table.uniform.cumsum(), _UNIFORM)
    marks.size_axis(figure, [1, 4, 16, 64, 256, table.n.max()], room=1.05)
    figure.update_yaxes(title_text="P(size ≤ n)", range=[0, 1.02])
    return figure


FIGURES = {"draws": draws, "sizes": sizes}
