"""Squared bias beside reach, and the rate of the sensitivity against that of the reach."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.studies.error.trade_off import TradeOffResult

_LEAST_RANGE = (-0.15, 1.2)  # of both rates; the axes grow only if a rate leaves it


def reach(result: TradeOffResult) -> go.Figure:
    """The squared bias on the left and the reach on the right, both against n."""
    styles = theme.styles(result.study)
    figure = theme.panels("Squared bias", "Reach", height=420)
    for name in result.names:
        rows = result.table[result.table.predictor == name]
        for col, quantity in enumerate(("bias2", "reach"), start=1):
            marks.curve(figure, result.study.sizes, rows[rows.quantity == quantity], styles[name], col)
    marks.size_axis(figure, result.study.sizes)
    marks.log_axis(figure, 1e-4, 0.2, col=1)
    marks.log_axis(figure, 0.005, 3, col=2, title="distance from the query")
    return figure


def rates(result: TradeOffResult) -> go.Figure:
    """A point for each predictor, with 95% bars, and the line alpha = 1 - eta that none should lie above."""
    styles = theme.styles(result.study, marked=True)
    figure = theme.panels("", height=420)
    for name, rows in result.rates.groupby("predictor", sort=False):
        eta, alpha = rows.itertuples()
        style = styles[name]
        bars = {"color": style.colour, "thickness": 1}
        eta_bar = {"array": [eta.high - eta.value], **bars}
        alpha_bar = {"array": [alpha.high - alpha.value], **bars}
        marks.dots(figure, [eta.value], [alpha.value], style, size=12, error_x=eta_bar, error_y=alpha_bar)
    marks.theory(figure, [0, 1], [1, 0], "α = 1 − η, the best that is possible")
    marks.theory(figure, _LEAST_RANGE, [0.5, 0.5], "α = 1/2, above which the variance vanishes", colour=theme.RED)
    reach = [min([_LEAST_RANGE[0], *result.rates.low]), max([_LEAST_RANGE[1], *result.rates.high])]
    figure.update_xaxes(title_text="η: how fast the share of rows within reach falls", range=reach)
    return figure.update_yaxes(title_text="α: how fast one row's effect falls", range=reach)


FIGURES = {"reach": reach, "rates": rates}
