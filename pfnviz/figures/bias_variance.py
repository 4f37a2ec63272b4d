"""Figure 1, built up in three steps: single fits, error by point, and the curves."""

from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pfnviz.errors import InputError
from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.bias_variance import QUANTITIES, Errors
from pfnviz.studies.estimates import margin

_RANGE = (4e-4, 0.25)
_LABEL_GAP = 0.19  # in decades
_MAX_DOTS = 400  # test points drawn in a single fit


def _styles(errors: Errors) -> dict[str, Style]:
    models = errors.study.models
    return dict(zip(models, theme.styles(list(map(errors.title, models)), list(models.values())), strict=True))


def _cell(errors: Errors, predictor: str | None, n: int | None) -> tuple[str, int]:
    """By default, the first predictor at its largest size."""
    name = next(iter(errors.predictions))[0] if predictor is None else predictor
    size = max(errors.sizes(name), default=0) if n is None else n
    if (name, size) not in errors.predictions:
        raise InputError(f"There is no result for predictor {name!r} at n = {n}. See the result's table.")
    return name, size


def curves(errors: Errors) -> go.Figure:
    """Squared bias and variance against n, with 95% bands and the slopes fitted to the largest sizes."""
    figure, sizes = theme.panels("Squared bias", "Variance", height=380, gap=0.07), errors.study.ladder
    seen = max(predictor.pretrained_up_to or 0 for predictor in errors.study.models.values())
    for col, quantity in enumerate(("bias2", "variance"), start=1):
        labels = []
        for name, style in _styles(errors).items():
            rows = errors.table[errors.table.predictor == name]
            marks.log_curve(figure, rows.n, rows[quantity], margin(rows[f"{quantity}_se"], rows.datasets), style, col)
            if fit := errors.slope(name, quantity):
                labels.append((np.log10(rows[quantity].iloc[-1]), f"{fit.value:.2f} ± {fit.margin:.2f}", style))
        _label_slopes(figure, labels, sizes[-1], col)
        if seen >= sizes[0]:
            marks.shade(figure, sizes[0] / 1.25, seen, Style(""), col)
            marks.note(figure, f"sizes seen in pre-training, n ≤ {seen:,}", 0.01, 0.01, col, xanchor="left")
    _draw_theory(figure, errors)
    marks.size_axis(figure, sizes, room=max(1.5, (sizes[-1] / sizes[0]) ** 0.25))
    for col in (1, 2):
        marks.log_axis(figure, *_RANGE, col)
    if any(trace.meta == "upper bound" for trace in figure.data):
        marks.dots(figure, [np.nan], [np.nan], Style("Upper bound", symbol="triangle-down-open"), size=11, meta="guide")
    return figure


def _label_slopes(figure: go.Figure, labels: list[tuple[float, str, Style]], n: int, col: int) -> None:
    """Each slope beside the end of its curve, nudged apart."""
    xaxis, yaxis = marks.axes(col).values()
    place: dict[str, Any] = {"xref": xaxis, "yref": yaxis, "xanchor": "left", "xshift": 8}
    height = -np.inf
    for wanted, text, style in sorted(labels, key=lambda label: label[0]):
        height = max(wanted, height + _LABEL_GAP)
        marks.note(figure, text, np.log10(n), height, font={"color": style.colour, "size": 13}, **place)
    if labels:
        marks.note(figure, "slope", np.log10(n), height + _LABEL_GAP, **place)


def _draw_theory(figure: go.Figure, errors: Errors) -> None:
    """The rate 1/n, through the first predictor's last variance."""
    name, n = _cell(errors, None, None)
    (last,), sizes = errors.paired("variance", [(name, n)]), np.array(errors.sizes(name))
    if last.value > 0 and len(sizes) > 1:
        marks.line(figure, sizes, last.value * n / sizes, Style("Rate 1/n", dash="dot"), 2, width=1.5, meta="guide")


def fits(errors: Errors, *, predictor: str | None = None, n: int | None = None) -> go.Figure:
    """The predictions from the first few data sets, and their mean over all, against the truth."""
    name, n = _cell(errors, predictor, n)
    style, truth = _styles(errors)[name], errors.study.p0
    single = errors.single_fits(name, n).query(f"point < {_MAX_DOTS}")
    points = errors.by_point(name, n).iloc[:_MAX_DOTS].sort_values("index")
    figure = theme.panels("", height=195)
    marks.line(figure, *truth.profile(points["index"].min(), points["index"].max()), theme.TRUTH, width=2)
    few = replace(style, name=f"{single.dataset.nunique()} single fits")
    marks.dots(figure, single["index"], single.p1, few, size=4, opacity=0.35)
    mean = replace(style, name=f"Mean of {len(errors.predictions[name, n]):,}", symbol="diamond")
    marks.dots(figure, points["index"], points["mean"], mean, size=6)
    figure.update_xaxes(title_text=truth.index_label)
    return _beside(figure.update_yaxes(title_text="P(Y=1 | x)", range=[-0.05, 1.05], dtick=0.5))


def points(errors: Errors, *, predictor: str | None = None, n: int | None = None) -> go.Figure:
    """Squared bias and variance at each test point. The curves are the averages of these."""
    name, n = _cell(errors, predictor, n)
    style, rows, figure = _styles(errors)[name], errors.by_point(name, n), theme.panels("", height=195)
    for quantity, look in (("variance", Style("", symbol="circle-open")), ("bias2", style)):
        half_width = margin(rows[f"{quantity}_se"], len(errors.predictions[name, n]))
        bars = {"array": half_width, "color": look.faded(0.5), "width": 0, "thickness": 1}
        series = replace(look, name=QUANTITIES[quantity].capitalize())
        marks.dots(figure, rows["index"], rows[quantity], series, error_y=bars)
    figure.update_xaxes(title_text=errors.study.p0.index_label)
    return _beside(figure.update_yaxes(title_text="squared error", rangemode="tozero"))


def _beside(figure: go.Figure) -> go.Figure:
    """The legend above the plot, where a short figure has room for it."""
    return figure.update_layout(legend={"y": 1, "yanchor": "top"}, margin_t=26)


FIGURES = {"curves": curves, "fits": fits, "points": points}
