"""Squared bias and variance over all of x: by how remote the test points are, and against n."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.studies.localizing.remote_points import EVERYWHERE, QUANTITIES, SHARES, RemotePointsResult

_ERROR_RANGE = (5e-4, 0.05)


def bands(result: RemotePointsResult) -> go.Figure:
    """Bars for each band's part of the average, and then for their sum, with 95% intervals."""
    n = result.study.sizes[-1]
    figure = theme.panels(*(f"{label.capitalize()}, n = {n:,}" for label in QUANTITIES.values()))
    table = result.table[result.table.n == n]
    shares = np.array(list(SHARES.values()))
    for name, style in theme.styles(result.study).items():
        for col, quantity in enumerate(QUANTITIES, start=1):
            rows = table[(table.predictor == name) & (table.quantity == quantity)]
            figure.add_bar(
                x=list(SHARES),
                y=shares * rows.value.to_numpy(),
                error_y={"array": shares * (rows.high - rows.value).to_numpy(), "color": theme.GREY},
                name=theme.plain(style.name),
                legendgroup=name,
                showlegend=col == 1,
                marker_color=style.colour,
                hovertemplate="%{x}: %{y:.2g}",
                **marks.axes(col),
            )
    figure.update_xaxes(title_text="test points, from central to remote", showgrid=False)
    figure.update_yaxes(exponentformat="none")
    return figure.update_yaxes(title_text="part of the average over all points", col=1)


def curves(result: RemotePointsResult) -> go.Figure:
    """The averages over all points against n, as in the paper's Figure 1, with 95% bands."""
    study = result.study
    figure = theme.panels(*(label.capitalize() for label in QUANTITIES.values()), height=380, gap=0.07)
    table = result.table[result.table.band == EVERYWHERE]
    for col, quantity in enumerate(QUANTITIES, start=1):
        for name, style in theme.styles(study).items():
            rows = table[(table.predictor == name) & (table.quantity == quantity)]
            marks.curve(figure, rows.n, rows, style, col)
        marks.pretraining_range(figure, study.sizes, study.predictors.values(), col)
        marks.size_axis(figure, study.sizes, col=col)
        marks.log_axis(figure, *_ERROR_RANGE, col)
    return figure


FIGURES = {"bands": bands, "curves": curves}
