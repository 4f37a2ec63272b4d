"""Three windows' bias and variance, with the exact values drawn over the simulation."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.error.bias_variance import measured
from pfnviz.figures.theme import Style
from pfnviz.studies.learners.windows import WindowsResult


def curves(result: WindowsResult) -> go.Figure:
    """Squared bias and variance against n. Rings mark the exact values."""
    figure = theme.panels("Squared bias", "Variance", height=420, gap=0.07)
    styles = theme.styles(result.bias_variance.study)
    for col, quantity in enumerate(("bias2", "variance"), start=1):
        measured(figure, result.bias_variance, quantity, col)
        for name, rows in result.exact.groupby("predictor"):
            ring = {"symbol": "circle-open", "size": 14, "color": styles[name].colour, "line": {"width": 1.5}}
            marks.dots(figure, rows.n, rows[quantity], Style("Exact"), col, marker=ring, meta="guide")
    return figure


FIGURES = {"curves": curves}
