"""The marks that figures are drawn with. `col` is the panel, counted from 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from pfnviz.figures.theme import GREY, PROBABILITY_SCALE, Style, plain


def axes(col: int) -> dict[str, str]:
    suffix = "" if col == 1 else str(col)
    return {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}


def trace(figure: go.Figure, x: ArrayLike, y: ArrayLike, style: Style, col: int = 1, **options: Any) -> None:
    """A series, which enters the legend once however many panels show it."""
    name = plain(style.name)
    listed = any(other.name == name and other.showlegend for other in figure.data)
    defaults = {"name": name, "legendgroup": name, "showlegend": not listed, "hoverlabel": {"namelength": -1}}
    figure.add_scatter(x=np.asarray(x), y=np.asarray(y), **(defaults | axes(col) | options))


def line(
    figure: go.Figure, x: ArrayLike, y: ArrayLike, style: Style, col: int = 1, *, width: float = 2.5, **options: Any
) -> None:
    look = {"color": style.colour, "dash": style.dash, "width": width}
    trace(figure, x, y, style, col, **({"mode": "lines", "line": look} | options))


def dots(
    figure: go.Figure, x: ArrayLike, y: ArrayLike, style: Style, col: int = 1, *, size: float = 6, **options: Any
) -> None:
    look = {"color": style.colour, "symbol": style.symbol, "size": size}
    trace(figure, x, y, style, col, **({"mode": "markers", "marker": look} | options))


def band(figure: go.Figure, x: ArrayLike, low: ArrayLike, high: ArrayLike, style: Style, col: int = 1) -> None:
    around, edge = np.concatenate([x, np.flip(x)]), np.concatenate([low, np.flip(high)])
    look = {"mode": "lines", "fill": "toself", "fillcolor": style.faded(0.2), "line": {"width": 0}}
    trace(figure, around, edge, style, col, showlegend=False, hoverinfo="skip", meta="interval", **look)


def log_curve(figure: go.Figure, x: ArrayLike, value: ArrayLike, margin: ArrayLike, style: Style, col: int = 1) -> None:
    """Estimates with their band, for a log axis. One whose interval reaches zero becomes an upper bound."""
    x, value, margin = np.asarray(x), np.asarray(value), np.asarray(margin)
    clear = value - margin > 0
    for run in np.split(np.arange(len(x)), np.flatnonzero(np.diff(clear)) + 1):
        if len(run) > 1 and clear[run[0]]:
            band(figure, x[run], (value - margin)[run], (value + margin)[run], style, col)
    alone = clear & ~np.r_[False, clear[:-1]] & ~np.r_[clear[1:], False]  # too narrow for a band
    line(
        figure, x, np.where(clear, value, np.nan), style, col,
        mode="lines+markers", marker={"symbol": style.symbol, "size": 7}, customdata=margin,
        error_y={"array": np.where(alone, margin, np.nan), "visible": bool(alone.any()), "color": style.colour},
        hovertemplate="%{x}: %{y:.3g} ± %{customdata:.2g}",
    )  # fmt: skip
    bound = np.maximum(value, 0) + margin
    if (bounded := ~clear & (bound > 0)).any():
        dots(
            figure, x[bounded], bound[bounded], Style(style.name, style.colour, "triangle-down-open"), col,
            size=11, showlegend=False, meta="upper bound", hovertemplate="%{x}: at most %{y:.2g}",
        )  # fmt: skip


def probability_map(figure: go.Figure, axis: ArrayLike, p1: ArrayLike, name: str, col: int = 1) -> None:
    """P(Y=1) on a square grid, whose first feature changes fastest."""
    axis = np.asarray(axis)
    figure.add_heatmap(
        x=axis, y=axis, z=np.reshape(p1, (len(axis), len(axis))), name=plain(name), coloraxis="coloraxis",
        hovertemplate="%{x:.2f}, %{y:.2f}: %{z:.2f}", **axes(col),
    )  # fmt: skip
    bar = {"title": {"text": "P(Y=1 | x)", "side": "right"}, "thickness": 12}
    figure.update_layout(coloraxis={"colorscale": PROBABILITY_SCALE, "cmin": 0, "cmax": 1, "colorbar": bar})
    reach = [axis[0], axis[-1]]
    common = {"range": reach, "constrain": "domain", "showgrid": False, "col": col}
    figure.update_xaxes(title_text="x₁", **common)
    labels = {"title_text": "x₂"} if col == 1 else {"showticklabels": False}
    figure.update_yaxes(scaleanchor=axes(col)["xaxis"], constraintoward="top", **labels, **common)


def note(figure: go.Figure, text: str, x: float, y: float, col: int = 1, **options: Any) -> None:
    """Text at a place given as fractions of the panel."""
    xaxis, yaxis = axes(col).values()
    defaults = {"showarrow": False, "font": {"color": GREY, "size": 12}, "xref": f"{xaxis} domain"}
    figure.add_annotation(text=plain(text), x=x, y=y, **(defaults | {"yref": f"{yaxis} domain"} | options))


def shade(figure: go.Figure, left: float, right: float, style: Style, col: int = 1) -> None:
    """A range of the horizontal axis, marked behind the data."""
    xaxis, yaxis = axes(col).values()
    figure.add_shape(
        type="rect", x0=left, x1=right, y0=0, y1=1, xref=xaxis, yref=f"{yaxis} domain",
        fillcolor=style.faded(0.11), line_width=0, layer="below",
    )  # fmt: skip


def size_axis(figure: go.Figure, sizes: Sequence[int], *, room: float = 1.25, col: int | None = None) -> None:
    """A log axis for n, with a tick at each size, and `room` (a factor) to the right for labels."""
    ticks = {"tickvals": list(sizes), "tickformat": ",d"} if len(sizes) <= 9 else {}
    reach = np.log10([min(sizes) / 1.25, max(sizes) * room])
    figure.update_xaxes(type="log", range=reach, title_text="rows in the data set, n", col=col, **ticks)


def log_axis(figure: go.Figure, low: float, high: float, col: int, title: str | None = None) -> None:
    """A vertical log axis from `low` to `high`. It holds still, growing by decades only if the data leave it."""
    drawn = [t.y for t in figure.data if t.yaxis == axes(col)["yaxis"] and t.meta not in ("interval", "guide")]
    values = np.concatenate([np.asarray(y, dtype=float) for y in drawn] + [np.array([low, high])])
    logs = np.log10(values[values > 0])
    bottom, top = np.log10([low, high])
    reach = [bottom - np.ceil(bottom - logs.min()), top + np.ceil(logs.max() - top)]
    ticks = {"dtick": 1 if reach[1] - reach[0] < 8 else None, "exponentformat": "power"}
    figure.update_yaxes(type="log", range=reach, title_text=title, col=col, **ticks)
