"""The PPD beside formula (1), when the prior does not factorize."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.bayes.factorization import FactorizationResult
from pfnviz.studies.grids import GAUSSIAN_LINE
from pfnviz.studies.wording import counted

_PPD = Style("The Bayesian prediction", theme.RED)
_FORMULA = Style("Ignoring the position, as the paper's formula (1) does", theme.BLUE, dash="dash")


def gap(result: FactorizationResult) -> go.Figure:
    """Both predictions from one data set, and the formula's excess log loss against n."""
    smallest_size = result.study.sizes[0]
    rows = counted(smallest_size, "row") if smallest_size else "no rows"
    figure = theme.panels(f"Predictions from {rows}", "The cost of ignoring the position", height=400, gap=0.1)

    curves = result.curves
    marks.line(figure, curves.x1, curves.ppd, _PPD)
    marks.line(figure, curves.x1, curves.formula_1, _FORMULA)
    marks.probability_axes(figure, GAUSSIAN_LINE.reach, rails=False)

    marks.curve(figure, result.table.n, result.table, _FORMULA, col=2, log=False)
    figure.update_xaxes(title_text="rows in the data set, n", col=2)
    figure.update_yaxes(title_text="excess log loss, in nats", range=[-0.003, 0.135], col=2)
    return figure


FIGURES = {"gap": gap}
