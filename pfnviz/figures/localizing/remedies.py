"""Section 7's remedies: error and cost against n, and the trade-off in k."""

from dataclasses import replace

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.stats import estimates
from pfnviz.studies.averaging.base import QUANTITIES
from pfnviz.studies.localizing.remedies import PLAIN, RemediesResult

_ERROR_RANGE = (8e-4, 0.07)
_COST_RANGE = (1e9, 1e11)
_COST_PANEL = len(QUANTITIES) + 1
_COLOURS_AND_SYMBOLS = {
    "bias2": (theme.RED, "square"),
    "variance": (theme.SKY, "diamond"),
    "mse": (theme.GREEN, "circle"),
}


def errors(result: RemediesResult) -> go.Figure:
    """A panel for each quantity against n. The cost has one too, if the predictor's operations are counted."""
    has_cost = result.table.operations.notna().all()
    titles = [label.capitalize() for label in QUANTITIES.values()]
    titles[list(QUANTITIES).index("mse")] = "Total error"
    if has_cost:
        titles.append("Cost: operations")
    styles = theme.styles(result.study.bias_variance, marked=True)
    styles[PLAIN] = replace(styles[PLAIN], symbol="circle-open", dash="solid")

    figure = theme.panels(*titles, height=380, gap=0.07)
    by_remedy = list(result.table.groupby("predictor", sort=False))
    for name, rows in reversed(by_remedy):  # the plain predictor is drawn last, on top
        style = styles[name]
        for col, quantity in enumerate(QUANTITIES, start=1):
            averages = [(n, result.bias_variance.average(quantity, name, n)) for n in rows.n]
            marks.curve(figure, rows.n, estimates.table(averages, "n"), style, col, bands=False)
        if has_cost:
            marks.line(
                figure, rows.n, rows.operations, style, _COST_PANEL, mode="lines+markers", marker_symbol=style.symbol
            )

    for col in range(1, _COST_PANEL):
        marks.log_axis(figure, *_ERROR_RANGE, col)
    if has_cost:
        marks.log_axis(figure, *_COST_RANGE, _COST_PANEL)
    marks.size_axis(figure, result.study.sizes, title="rows, n")
    return figure.update_layout(legend_traceorder="reversed")


def sweep(result: RemediesResult) -> go.Figure:
    """Each quantity against the number of neighbours k, at the largest size."""
    table = result.sweep
    figure = theme.panels("", height=300)
    for quantity, label in QUANTITIES.items():
        rows = table[table.quantity == quantity]
        colour, symbol = _COLOURS_AND_SYMBOLS[quantity]
        marks.curve(figure, rows.k, rows, Style(label.capitalize(), colour, symbol))
    marks.log_axis(figure, *_ERROR_RANGE, col=1)
    ticks = [*result.study.sweep, result.study.sizes[-1]]
    marks.size_axis(figure, ticks, title="neighbours kept, k (the last is all rows)")
    return figure


FIGURES = {"errors": errors, "sweep": sweep}
