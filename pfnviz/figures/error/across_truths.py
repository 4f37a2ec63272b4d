"""Figure 1 with a row for each truth, and the single fits behind one of them."""

import plotly.graph_objects as go

from pfnviz.errors import one_of
from pfnviz.figures import marks, theme
from pfnviz.figures.error import bias_variance
from pfnviz.studies.error.across_truths import AcrossTruthsResult
from pfnviz.studies.error.bias_variance import BiasVarianceResult

_ROW_HEIGHT = 320  # pixels, with the gap to the next row
_ROW_GAP = 95  # for one row's axis and the next one's titles
_COLUMNS = ((0, 0.465), (0.535, 1))  # as shares of the width


def curves(result: AcrossTruthsResult) -> go.Figure:
    """Squared bias on the left and variance on the right, against n."""
    truths = result.by_truth
    titles = [f"{title}: {truth}" for truth, own in truths.items() for title in bias_variance.panel_titles(own)]
    figure = theme.panels(*titles, height=_ROW_HEIGHT * len(truths) + 60, gap=0)
    for row, own in enumerate(truths.values()):
        bias_variance.draw_curves(figure, own, first_col=2 * row + 1)
    _set_in_rows(figure, len(truths))
    return figure


def _set_in_rows(figure: go.Figure, rows: int) -> None:
    """Move the panels, which were drawn side by side, into rows of two. The first annotations are their titles."""
    height = rows * _ROW_HEIGHT - _ROW_GAP
    for panel in range(2 * rows):
        row, column = divmod(panel, 2)
        top = height - row * _ROW_HEIGHT
        bottom = top - _ROW_HEIGHT + _ROW_GAP
        xaxis, yaxis = marks.axes(panel + 1).values()
        figure.layout[xaxis.replace("x", "xaxis")].domain = _COLUMNS[column]
        figure.layout[yaxis.replace("y", "yaxis")].domain = (bottom / height, top / height)
        figure.layout.annotations[panel].update(x=sum(_COLUMNS[column]) / 2, y=top / height)


def fits(
    result: AcrossTruthsResult, *, truth: str | None = None, predictor: str | None = None, n: int | None = None
) -> go.Figure:
    """The single fits on one truth, by default the first."""
    return bias_variance.fits(_chosen(result, truth), predictor=predictor, n=n)


def points(
    result: AcrossTruthsResult, *, truth: str | None = None, predictor: str | None = None, n: int | None = None
) -> go.Figure:
    """The errors by point on one truth, by default the first."""
    return bias_variance.points(_chosen(result, truth), predictor=predictor, n=n)


def _chosen(result: AcrossTruthsResult, truth: str | None) -> BiasVarianceResult:
    name = next(iter(result.by_truth)) if truth is None else one_of("truth", truth, result.by_truth)
    return result.by_truth[name]


FIGURES = {"curves": curves, "fits": fits, "points": points}
