"""The three steps of the corrected predictor, side by side."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.localizing.correction import CorrectingResult

_HEIGHT = 340
_RESIDUAL = Style("Label minus prediction", theme.SLATE)
_CORRECTION = Style("The correction learned from these", theme.GREEN)


def steps(result: CorrectingResult) -> go.Figure:
    """The predictor's curve, its residuals with the correction, and the final curve. Without a correction, the last."""
    study = result.study
    table = result.table
    colours = theme.colours({"base": study.predictor, "corrected": study.corrected})
    base_style = Style(study.predictor.title, colours["base"])
    if result.is_corrected:
        figure = _first_two_steps(result, base_style)
        last = 3
    else:
        figure = theme.panels("Nothing is corrected", height=_HEIGHT)
        last = 1
    marks.line(figure, table.x1, table.p0, theme.TRUTH, last, width=1.5)
    marks.line(figure, table.x1, table.corrected, Style(study.corrected.title, colours["corrected"]), last)
    marks.probability_axes(figure, study.truth.reach, last, rails=False)
    return figure


def _first_two_steps(result: CorrectingResult, base_style: Style) -> go.Figure:
    table = result.table
    residuals = result.residuals
    reach = result.study.truth.reach
    figure = theme.panels(
        f"1. The curve from {len(result.steps['context']):,} rows",
        f"2. Residuals on the other {len(residuals):,}",
        "3. The corrected curve",
        height=_HEIGHT,
    )
    marks.line(figure, table.x1, table.p0, theme.TRUTH, width=1.5)
    marks.line(figure, table.x1, table.base, base_style)
    marks.probability_axes(figure, reach, rails=False)

    marks.dots(figure, residuals.x1, residuals.residual, _RESIDUAL, 2, size=4, opacity=0.6)
    marks.line(figure, table.x1, table.member - table.base, _CORRECTION, 2)
    figure.update_xaxes(title_text="x", range=[-reach, reach], col=2)
    return figure.update_yaxes(title_text="residual", range=[-1.05, 1.05], col=2)


FIGURES = {"steps": steps}
