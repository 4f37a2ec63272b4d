"""Learning curves on a table, the paired gain from localizing, and calibration."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import ndtri

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.stats import estimates
from pfnviz.studies.evaluation.corrected_method import CORRECTED
from pfnviz.studies.evaluation.focused_method import FOCUSED
from pfnviz.studies.evaluation.methods import BOOSTING, LOCALIZED, LOGISTIC, NEIGHBOURS, PLAIN, RANDOM
from pfnviz.studies.evaluation.result import EvaluationResult
from pfnviz.studies.evaluation.scores import Score

_STYLES = {
    PLAIN: Style("Plain", theme.BLUE, "circle"),
    LOCALIZED: Style("Localized", theme.GREEN, "square", "dash"),
    FOCUSED: Style("Focused", theme.RED, "triangle-up"),
    CORRECTED: Style("Corrected", theme.MAGENTA, "triangle-down"),
    RANDOM: Style("Random context", theme.GREY, "x", "dot"),
    NEIGHBOURS: Style("Neighbours", theme.OLIVE, "diamond"),
    LOGISTIC: Style("Logistic regression", theme.PURPLE, "cross"),
    BOOSTING: Style("Gradient boosting", theme.ORANGE, "star"),
}
_SHIFTS = np.geomspace(0.95, 1.05, len(_STYLES))  # factors on n, so that the methods' bars stand side by side
_SIZE_TITLE = "training rows, n"
_MIN_BIN_COUNT = 10  # predictions in a bin that is drawn
_PROBABILITY_RANGE = (-0.03, 1.03)


def curves(result: EvaluationResult) -> go.Figure:
    """Each method's log loss against n, and its difference from the plain network's."""
    figure = theme.panels("Log loss", "Log loss minus the plain network's, paired", height=380)
    _draw_measure(figure, result, "log_loss", panel=1)
    _draw_measure(figure, result, "log_loss", panel=2, minus_plain=True)
    marks.size_axis(figure, result.study.sizes, title=_SIZE_TITLE)
    return figure


def others(result: EvaluationResult) -> go.Figure:
    """The Brier score, the AUC and the time against n."""
    figure = theme.panels("Brier score", "AUC", "Seconds for one fold, tuning included", height=340, gap=0.06)
    _draw_measure(figure, result, "brier", panel=1)
    _draw_measure(figure, result, "auc", panel=2)
    _draw_seconds(figure, result, panel=3)
    marks.size_axis(figure, result.study.sizes, title=_SIZE_TITLE)
    return figure


def calibration(result: EvaluationResult) -> go.Figure:
    """The observed share of a class against its predicted probability.

    Bins with few predictions are left out. A bar is Wilson's 95% interval for the share, in which copies of a row
    count once.
    """
    figure = theme.panels("", height=380)
    marks.theory(figure, [0, 1], [0, 1], "Calibrated")
    bins = result.calibration.query(f"effective_count >= {_MIN_BIN_COUNT}")
    for method, style in _STYLES.items():
        if method not in result.methods:
            continue
        rows = bins[bins.predictor == method]
        below, above = _wilson_bars(rows.observed, rows.effective_count)
        marks.line(
            figure,
            rows.predicted,
            rows.observed,
            style,
            1,
            width=1.5,
            mode="lines+markers",
            marker_symbol=style.symbol,
            error_y={"array": above, "arrayminus": below, "width": 0, "thickness": 1},
        )
    figure.update_xaxes(title_text="predicted probability", range=_PROBABILITY_RANGE)
    figure.update_yaxes(title_text="observed share", range=_PROBABILITY_RANGE)
    return figure


def _wilson_bars(share: pd.Series, count: pd.Series) -> tuple[pd.Series, pd.Series]:
    """How far the interval reaches below and above each share. It is not empty at a share of 0 or 1."""
    added = ndtri((1 + estimates.LEVEL) / 2) ** 2
    centre = (share * count + added / 2) / (count + added)
    half_width = np.sqrt(added * (count * share * (1 - share) + added / 4)) / (count + added)
    return share - (centre - half_width), (centre + half_width) - share


def _draw_measure(
    figure: go.Figure, result: EvaluationResult, measure: str, *, panel: int, minus_plain: bool = False
) -> None:
    for method, shift in zip(_STYLES, _SHIFTS, strict=True):
        sizes = [n for n in result.by_size if Score(method, n, measure) in result.scores]
        if not sizes:
            continue
        if minus_plain:
            values = [result.gap(method, PLAIN, n, measure) for n in sizes]
        else:
            values = [result.scores[Score(method, n, measure)] for n in sizes]
        rows = estimates.table((value,) for value in values)
        marks.curve(figure, shift * np.array(sizes), rows, _STYLES[method], panel, log=False, bands=False)


def _draw_seconds(figure: go.Figure, result: EvaluationResult, *, panel: int) -> None:
    for method, rows in result.table.groupby("predictor", sort=False):
        style = _STYLES[method]
        marks.line(
            figure,
            rows.n,
            rows.seconds,
            style,
            panel,
            mode="lines+markers",
            marker_symbol=style.symbol,
            error_y={"array": rows.seconds_margin, "width": 0},
        )
    marks.log_axis(figure, 0.01, 1, panel)


FIGURES = {"curves": curves, "others": others, "calibration": calibration}
