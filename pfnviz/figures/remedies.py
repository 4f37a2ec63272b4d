"""Section 7's remedies: error and cost against n, and the trade-off in k."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies import estimates
from pfnviz.studies.bias_variance import QUANTITIES
from pfnviz.studies.remedies import Tried

_RANGE = (5e-4, 0.05)
_PARTS = {"bias2": (theme.RED, "square"), "variance": (theme.SKY, "diamond"), "mse": (theme.GREEN, "circle")}


def errors(tried: Tried) -> go.Figure:
    """The cost has a panel if the network's operations are counted."""
    study, counted = tried.study, tried.table.operations.notna().all()
    titles = [*map(str.capitalize, QUANTITIES.values()), *["Cost: operations"] * bool(counted)]
    figure, styles = theme.panels(*titles, height=380, gap=0.06), theme.styles(study.comparison)
    for name, rows in tried.table.groupby("predictor", sort=False):
        for col, quantity in enumerate(QUANTITIES, start=1):
            values = estimates.table((*tried.errors.paired(quantity, [(name, n)]),) for n in rows.n)
            marks.curve(figure, rows.n, values, styles[name], col)
        if counted:
            marks.line(figure, rows.n, rows.operations, styles[name], 4, mode="lines+markers")
    for col in (1, 2, 3):
        marks.log_axis(figure, *_RANGE, col)
    if counted:
        marks.log_axis(figure, 1e9, 1e11, 4)
    marks.size_axis(figure, study.ladder, title="rows, n")
    return figure


def sweep(tried: Tried) -> go.Figure:
    figure, table = theme.panels("", height=300), tried.sweep
    for quantity, label in QUANTITIES.items():
        rows = table[table.quantity == quantity]
        marks.curve(figure, rows.k, rows, Style(label.capitalize(), *_PARTS[quantity]))
    marks.log_axis(figure, *_RANGE, 1)
    marks.size_axis(
        figure, [*tried.study.ks, tried.study.ladder[-1]], title="neighbours kept, k (the last is all rows)"
    )
    return figure


FIGURES = {"errors": errors, "sweep": sweep}
