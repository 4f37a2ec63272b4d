"""Coverage against n, and the intervals on one data set."""

from dataclasses import replace

import plotly.graph_objects as go

from pfnviz.errors import InputError
from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.stats.estimates import LEVEL
from pfnviz.studies.localizing.coverage import CONTROL, CoverageResult

_CONTROL = Style(CONTROL, theme.GREY, "diamond")
_HOLDS = Style("Holds the truth", theme.SKY)
_MISSES = Style("Misses the truth", theme.RED, "x")
_WIDTH_RANGE = (0.015, 0.3)
_COVERAGE_RANGE = (0.5, 1.01)  # it reaches lower if the data do
_MOST_INTERVALS = 80  # in one panel


def coverage(result: CoverageResult) -> go.Figure:
    """The share of intervals that hold the truth, beside the claimed and the actual size of the error."""
    study = result.study
    styles = theme.styles(study)
    figure = theme.panels("Intervals that hold the truth", "Claimed error (solid), actual error (dashed)", height=360)
    for name, style in (styles | {CONTROL: _CONTROL}).items():
        rows = result.table[result.table.predictor == name]
        marks.curve(figure, rows.n, rows, style, log=False)
    marks.theory(figure, [study.sizes[0] / 2, study.sizes[-1] * 2], [LEVEL, LEVEL], f"The promise, {LEVEL:.0%}")

    for name, style in styles.items():
        own = result.widths[result.widths.predictor == name]
        claimed = own[own.quantity == "claimed"]
        error = own[own.quantity == "error"]
        marks.curve(figure, claimed.n, claimed, replace(style, dash="solid"), col=2)
        actual_style = replace(style, name=f"{style.name}: actual error", dash="dash", symbol=f"{style.symbol}-open")
        marks.curve(figure, error.n, error, actual_style, col=2)

    lowest, highest = _COVERAGE_RANGE
    if result.table[["value", "low"]].min(axis=None) < lowest:
        lowest = -0.01
    figure.update_yaxes(range=[lowest, highest], tickformat=".0%", title_text="share of test points", col=1)
    marks.log_axis(figure, *_WIDTH_RANGE, col=2, title="root mean square")
    marks.size_axis(figure, study.sizes)
    return figure


def intervals(result: CoverageResult, n: int | None = None) -> go.Figure:
    """A panel for each predictor, with its intervals at the first test points. `n` is by default the largest size."""
    study = result.study
    if n is None:
        n = result.sizes[-1]
    if n not in result.sizes:
        raise InputError(f"n must be one of the sizes {result.sizes}, not {n!r}.")
    at_size = result.intervals[result.intervals.n == n]
    figure = theme.panels(*map(study.title, study.predictors), height=360, gap=0.03, shared_yaxes=True)
    for col, name in enumerate(study.predictors, start=1):
        rows = at_size[at_size.predictor == name].head(_MOST_INTERVALS)
        index, p0 = study.truth.profile(rows["index"].min(), rows["index"].max())
        marks.line(figure, index, p0, theme.TRUTH, col, width=1.5)
        for style, chosen in ((_HOLDS, rows[rows.covered]), (_MISSES, rows[~rows.covered])):
            bars = {
                "array": (chosen.high - chosen.p1).to_numpy(),
                "arrayminus": (chosen.p1 - chosen.low).to_numpy(),
                "color": style.colour,
                "thickness": 1.2,
                "width": 0,
            }
            marks.dots(figure, chosen["index"], chosen.p1, style, col, size=5, error_y=bars)
    figure.update_xaxes(title_text=study.truth.index_label)
    figure.update_yaxes(range=[-0.03, 1.03])
    return figure.update_yaxes(title_text="P(Y=1 | x)", col=1)


FIGURES = {"coverage": coverage, "intervals": intervals}
