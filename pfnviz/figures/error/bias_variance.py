"""Figure 1, built up in three steps: single fits, error by point, and the curves."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from pfnviz.errors import InputError
from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.stats import estimates
from pfnviz.studies.averaging.base import QUANTITIES
from pfnviz.studies.base import Cell
from pfnviz.studies.error.bias_variance import BiasVarianceResult

_ERROR_RANGE = (4e-4, 0.25)
_LABEL_GAP = 0.07  # between two slopes' labels, as a share of the axis
_LABEL_ROOM = 0.43  # to the right of the curves, as a share of their width
_LEAST_LABEL_ROOM = 1.5  # as a factor of the largest size
_MAX_DOTS = 400  # test points drawn in a single fit


class _SlopeLabel(NamedTuple):
    height: float  # the log10 of the curve's last value
    text: str
    colour: str


def curves(result: BiasVarianceResult) -> go.Figure:
    """Squared bias and variance against n, as in the paper's Figure 1."""
    figure = theme.panels(*panel_titles(result), height=380, gap=0.07)
    draw_curves(figure, result, first_col=1)
    return figure


def panel_titles(result: BiasVarianceResult) -> tuple[str, str]:
    where = " at the shared points" if result.study.has_shared_points else ""
    return f"Squared bias{where}", f"Variance{where}"


def draw_curves(figure: go.Figure, result: BiasVarianceResult, first_col: int) -> None:
    """Draw the squared bias in that panel, and the variance in the next."""
    measured(figure, result, "bias2", first_col)
    measured(figure, result, "variance", first_col + 1)
    _draw_rate(figure, result, first_col + 1)


def fits(result: BiasVarianceResult, *, predictor: str | None = None, n: int | None = None) -> go.Figure:
    """The predictions from the first few data sets, and their mean over all, against the truth.

    The mean is drawn as the truth plus the mean error. In a group of fresh points the truth varies, and the plain
    mean would leave its curve even without any bias.
    """
    name, n = _chosen_cell(result, predictor, n)
    truth = result.study.truth
    single_fits = result.single_fits(name, n).query(f"point < {_MAX_DOTS}")
    by_point = result.by_point(name, n)
    means = by_point.iloc[:: math.ceil(len(by_point) / _MAX_DOTS)].sort_values("index")
    heights = truth.link(means["index"].to_numpy()) + means["mean"] - means.p0
    drawn = np.concatenate([single_fits["index"], means["index"]])

    style = _style_of_run(result, name)
    single_style = replace(style, name=f"{single_fits.dataset.nunique()} single fits")
    mean_style = replace(style, name=f"Mean of {len(result.predictions[name, n]):,}", symbol="diamond")

    figure = theme.panels("", height=280)
    index, p0 = truth.profile(drawn.min(), drawn.max())
    marks.line(figure, index, p0, theme.TRUTH, width=2)
    marks.dots(figure, single_fits["index"], single_fits.p1, single_style, size=4, opacity=0.35)
    marks.dots(figure, means["index"], heights if truth.is_real else heights.clip(0, 1), mean_style, size=6)
    figure.update_xaxes(title_text=truth.index_label)
    figure.update_yaxes(title_text=truth.mean_label)
    if not truth.is_real:
        figure.update_yaxes(range=[-0.05, 1.05], dtick=0.5)
    return figure


def points(result: BiasVarianceResult, *, predictor: str | None = None, n: int | None = None) -> go.Figure:
    """Squared bias and variance at each test point, or in each group of them. The curves are the averages of these."""
    name, n = _chosen_cell(result, predictor, n)
    rows = result.by_point(name, n)
    units = len(
        result.averaging.mean(np.zeros(len(result.predictions[name, n]))).replicates
    )  # data sets, or pairs of them
    styles = {"variance": Style("", symbol="circle-open"), "bias2": _style_of_run(result, name)}

    figure = theme.panels("", height=280)
    for quantity, style in styles.items():
        margins = estimates.margin(rows[f"{quantity}_se"], units)
        bars = {"array": margins, "color": style.faded(0.5), "width": 0, "thickness": 1}
        named_style = replace(style, name=QUANTITIES[quantity].capitalize())
        marks.dots(figure, rows["index"], rows[quantity], named_style, error_y=bars)
    figure.update_xaxes(title_text=result.study.truth.index_label)
    figure.update_yaxes(title_text="squared error", rangemode="tozero")
    return figure


def measured(figure: go.Figure, result: BiasVarianceResult, quantity: str, col: int) -> None:
    """Draw one quantity against n for every predictor, with 95% bands and the slopes fitted to the largest sizes."""
    study = result.study
    labels = []
    for name, style in theme.styles(study).items():
        sizes = result.sizes(name)
        rows = estimates.table([(n, result.average(quantity, name, n)) for n in sizes], "n")
        marks.curve(figure, sizes, rows, style, col)
        slope = result.slope(name, quantity)
        if slope is not None and study.sizes[-1] in sizes:  # a label needs a curve that reaches the panel's edge
            text = f"{slope.value:z.2f} ± {slope.margin:.2f}"
            labels.append(_SlopeLabel(np.log10(rows.value.iloc[-1]), text, style.colour))
    marks.pretraining_range(figure, study.sizes, study.predictors.values(), col)
    room = max(_LEAST_LABEL_ROOM, (study.sizes[-1] / study.sizes[0]) ** _LABEL_ROOM)
    marks.size_axis(figure, study.sizes, room=room, col=col)
    low, high = np.multiply(_ERROR_RANGE, study.truth.scale.unit**2)
    marks.log_axis(figure, low, high, col)
    _label_slopes(figure, labels, col)


def _chosen_cell(result: BiasVarianceResult, predictor: str | None, n: int | None) -> Cell:
    """The run and the size that a figure's options name. The name of a set of training runs stands for its first.

    By default it is the first predictor at its largest size.
    """
    name = result.names[0] if predictor is None else predictor
    run = next(iter(result.study.runs.runs_of(name))) if name in result.names else name
    largest_size = max((size for other, size in result.predictions if other == run), default=0)
    cell = Cell(run, largest_size if n is None else n)
    if cell not in result.predictions:
        raise InputError(f"There is no result for predictor {name!r} at n = {n}. See the result's table.")
    return cell


def _style_of_run(result: BiasVarianceResult, run: str) -> Style:
    styles = theme.styles(result.study)
    return next(style for name, style in styles.items() if run in result.study.runs.runs_of(name))


def _label_slopes(figure: go.Figure, labels: list[_SlopeLabel], col: int) -> None:
    """Write each slope at the height of its curve's end, nudged apart.

    The labels end at the panel's edge, so that no digit is cut off.
    """
    yaxis = marks.axes(col)["yaxis"]
    axis_range = figure.layout[yaxis.replace("y", "yaxis")].range
    gap = _LABEL_GAP * np.ptp(axis_range)
    place: dict[str, Any] = {"yref": yaxis, "xanchor": "right"}
    height = -np.inf
    for label in sorted(labels, key=lambda label: label.height):
        height = max(label.height, height + gap)
        marks.note(figure, label.text, 1, height, col, font={"color": label.colour, "size": 13}, **place)
    if labels:
        marks.note(figure, "slope", 1, height + gap, col, **place)


def _draw_rate(figure: go.Figure, result: BiasVarianceResult, col: int) -> None:
    """Draw the rate 1/n through the first predictor's last variance."""
    name = result.names[0]
    n = result.sizes(name)[-1]
    last_variance = result.average("variance", name, n).value
    sizes = np.array(result.sizes(name))
    if last_variance > 0 and len(sizes) > 1:
        marks.theory(figure, sizes, last_variance * n / sizes, "Rate 1/n", col)


FIGURES = {"curves": curves, "fits": fits, "points": points}
