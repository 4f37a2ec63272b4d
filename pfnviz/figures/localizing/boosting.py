"""The errors of boosting and bagging against the number of passes."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.stats import estimates
from pfnviz.studies.averaging.base import QUANTITIES
from pfnviz.studies.localizing.boosting import ALONE, BAGGING, BASELINE, BOOSTING, BoostingResult, Method

_ERROR_RANGE = (5e-4, 0.03)
_PANELS = ("mse", "bias2", "variance")
_SYMBOLS = {BAGGING: "square", BOOSTING: "circle"}


def errors(result: BoostingResult) -> go.Figure:
    """A panel for each quantity. Both curves start from one context, whose level is drawn across the panel."""
    study = result.study
    passes = [1, *study.pass_counts]
    figure = theme.panels(*(QUANTITIES[quantity].capitalize() for quantity in _PANELS), height=360, gap=0.07)
    for col, quantity in enumerate(_PANELS, start=1):
        for name, symbol in _SYMBOLS.items():
            methods = [BASELINE, *(Method(name, count) for count in study.pass_counts)]
            rows = estimates.table([(method.passes, result.errors[method][quantity]) for method in methods], "passes")
            style = Style(name, theme.colour(study.methods[methods[-1]]), symbol)
            marks.curve(figure, passes, rows, style, col)
        alone = result.errors[BASELINE][quantity]
        if np.fmin(alone.low, alone.value) > 0:
            marks.theory(figure, [1, study.passes], [alone.value, alone.value], ALONE, col)
        marks.log_axis(figure, *_ERROR_RANGE, col)
    marks.size_axis(figure, passes, title=f"passes of {study.size:,} rows")
    return figure


FIGURES = {"errors": errors}
