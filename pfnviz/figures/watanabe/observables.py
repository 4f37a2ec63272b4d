"""One data set: its posterior, its α-predictive and its generating functions."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pfnviz.bayes.family import is_discrete
from pfnviz.figures import handles, marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.watanabe.observables import SIZES, ObservablesStudyResult

_LEAST_SPAN = 1e-9  # of a vertical axis
_KNOB = Style("Your α", theme.PURPLE, "triangle-up")
LOSS_STYLES = {
    "G": Style("Generalization G", theme.BLUE),
    "T": Style("Training T", theme.ORANGE, "square"),
    "C": Style("Leave-one-out C", theme.GREEN, "diamond"),
    "W": Style("WAIC W", theme.PINK, "x", "dash"),
}


class _Dot(NamedTuple):
    """Where a loss is marked on the generating functions."""

    col: int
    alpha: int
    size: int = 13


_LOSS_DOTS = {
    "T": _Dot(col=1, alpha=1),
    "C": _Dot(col=1, alpha=-1),
    "W": _Dot(col=1, alpha=-1, size=9),  # it lies on top of C
    "G": _Dot(col=2, alpha=1),
}


def generating(result: ObservablesStudyResult) -> go.Figure:
    """𝒯 and 𝒢, divided by -α. That makes the losses heights, and shows a bend that the bare curves hide."""
    figure = theme.panels("On the rows: −𝒯(α) / α", "Under the truth: −𝒢(α) / α", height=320)
    table = result.generating
    alpha = result.study.alpha
    for col, function in enumerate(("T", "G"), start=1):
        rows = table[(table.function == function) & np.isfinite(table.value)]
        marks.line(figure, rows.alpha, _as_loss(rows, "value"), Style("Exact", theme.SKY), col, width=6, opacity=0.6)
        marks.theory(figure, rows.alpha, _as_loss(rows, "expansion"), "Second-order expansion", col, colour=theme.RED)
        losses = [result.values[quantity] for quantity, dot in _LOSS_DOTS.items() if dot.col == col]
        rail = _leave_room_below(figure, [*_as_loss(rows, "value"), *_as_loss(rows, "expansion"), *losses], col)
        if alpha <= 1:
            marks.vertical_line(figure, alpha, col)
            handle = handles.Handle(
                name="α", setting="alpha", value=(alpha,), low=-1, high=1, step=0.1, col=col, rail=rail
            )
            handles.add(figure, handle)
            marks.dots(figure, [alpha], [rail], _KNOB, col, size=15, meta="control", hoverinfo="skip")
    for quantity, dot in _LOSS_DOTS.items():
        marks.dots(figure, [dot.alpha], [result.values[quantity]], LOSS_STYLES[quantity], dot.col, size=dot.size)
    figure.update_xaxes(title_text="α", range=[-1.15, 1.15], dtick=0.5)
    return figure.update_yaxes(title_text="nats per row", col=1)


def _leave_room_below(figure: go.Figure, heights: list[float], col: int) -> float:
    """Keep a strip below all the `heights` free, and return its middle. There the handle hides nothing."""
    drawn = np.array(heights)[np.isfinite(heights)]
    span = max(np.ptp(drawn), _LEAST_SPAN)
    figure.update_yaxes(range=[drawn.min() - 0.32 * span, drawn.max() + 0.1 * span], col=col)
    return float(drawn.min() - 0.22 * span)


def _as_loss(rows: pd.DataFrame, column: str) -> pd.Series:
    """The column divided by -α. At α = 0 it is the limit, which is minus the slope."""
    quotient = -rows[column] / rows.alpha
    return quotient.where(rows.alpha != 0, -rows.slope)


def posterior(result: ObservablesStudyResult) -> go.Figure:
    """The posterior as rows arrive: curves for one parameter, and a map at each size for two."""
    stages = {f"n = {n:,}": rows for n, rows in result.posterior.groupby("n")}
    has_one_parameter = result.study.family.parameter_count == 1
    titles = [""] if has_one_parameter else list(stages)
    figure = theme.panels(*titles, height=260, gap=0.05)
    if not 0.8 < result.drawn_mass < 1.25:
        marks.note(figure, "This grid misses part of the posterior. The numbers do not use it.", 0, 1, xanchor="left")

    if not has_one_parameter:
        for col, (name, rows) in enumerate(stages.items(), start=1):
            marks.shades(figure, rows.a.unique(), rows.b.unique(), rows.density, name, col)
        return figure

    for style, rows in zip(theme.ordered(list(stages)), stages.values(), strict=True):
        marks.line(figure, rows.w, rows.density, style, fill="tozeroy", fillcolor=style.faded(0.12))
    inner = result.posterior.query("w.min() < w < w.max()")  # a Beta density may be infinite at an end
    figure.update_xaxes(title_text="w")
    return figure.update_yaxes(title_text="density", range=[0, 1.1 * inner.density.max()])


def predictive(result: ObservablesStudyResult) -> go.Figure:
    """The α-predictive, beside the Bayes predictive and the truth."""
    figure = theme.panels("", height=260)
    table = result.predictive
    laws = result.study.family.laws
    discrete = is_discrete(laws[0])
    styles = {
        "truth": theme.TRUTH,
        "bayes": Style("α = 1, Bayes", theme.SKY, "square"),
        "alpha": Style(f"α = {result.study.alpha:g}".replace("-", "−"), theme.RED, "diamond"),
    }
    for column, style in styles.items():
        broad = column == "bayes"  # so that it shows beneath the α-predictive
        if discrete:
            marks.dots(figure, table.x1, table[column], style, size=14 if broad else 8)
        else:
            marks.line(figure, table.x1, table[column], style, width=6 if broad else 2)
    handles.play(figure, result.study.n, SIZES)
    figure.update_xaxes(title_text="x" if len(laws) == 1 else "x₁, with x₂ at its median")
    return figure.update_yaxes(title_text="probability" if discrete else "density", rangemode="tozero")


FIGURES = {"generating": generating, "posterior": posterior, "predictive": predictive}
