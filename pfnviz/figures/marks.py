"""The marks that figures are drawn with. `col` is the panel, counted from 1."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from pfnviz.arrays import Floats
from pfnviz.figures.theme import GREY, INK, PROBABILITY_SCALE, Style, plain
from pfnviz.predictors.base import Predictor

ROWS = Style("Rows")
FINE_TICKS: dict[str, Any] = {"dtick": "D2", "minorloglabels": "complete"}  # for a short log axis
RAIL = 0.08  # how far outside [0, 1] labels are drawn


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


def curve(
    figure: go.Figure,
    x: ArrayLike,
    rows: pd.DataFrame,
    style: Style,
    col: int = 1,
    *,
    log: bool = True,
    bands: bool = True,
) -> None:
    """Estimates with their band, or else with bars, from the columns value, low and high.

    For a `log` axis, an estimate whose interval reaches zero becomes an upper bound.
    """
    x, (value, low, high) = np.asarray(x), rows[["value", "low", "high"]].to_numpy(float).T
    clear = np.fmin(low, value) > (0 if log else -np.inf)
    for run in np.split(np.arange(len(x)), np.flatnonzero(np.diff(clear)) + 1):
        if bands and len(run) > 1 and clear[run[0]] and not np.isnan(low[run]).any():
            band(figure, x[run], low[run], high[run], style, col)
    banded = bands & (np.r_[False, clear[:-1]] | np.r_[clear[1:], False])  # a lone point is too narrow for one
    alone = np.where(clear & ~banded, 1, np.nan)
    bars = {"array": alone * (high - value), "arrayminus": alone * (value - low), "color": style.colour}
    line(
        figure, x, np.where(clear, value, np.nan), style, col,
        mode="lines+markers", marker={"symbol": style.symbol, "size": 7}, error_y=bars if 1 in alone else None,
        customdata=np.c_[low, high], hovertemplate="%{x}: %{y:.3g} (%{customdata[0]:.3g} to %{customdata[1]:.3g})",
    )  # fmt: skip
    bound = high - np.minimum(value, 0)
    if (bounded := ~clear & (bound > 0)).any():
        dots(
            figure, x[bounded], bound[bounded], Style(style.name, style.colour, "triangle-down-open"), col,
            size=11, showlegend=False, meta="upper bound", hovertemplate="%{x}: at most %{y:.2g}",
        )  # fmt: skip
        if all(other.name != "Upper bound" for other in figure.data):
            dots(
                figure, [np.nan], [np.nan], Style("Upper bound", symbol="triangle-down-open"), size=11, legendrank=2000
            )


def theory(figure: go.Figure, x: ArrayLike, y: ArrayLike, name: str, col: int = 1, *, colour: str = GREY) -> None:
    """What the theory says, to draw over a measurement. Every such line of one name is one legend entry."""
    line(figure, x, y, Style(name, colour, dash="dot"), col, width=2, meta="guide", legendrank=1500)


def rug(figure: go.Figure, x: ArrayLike, y: ArrayLike, style: Style = ROWS, col: int = 1, **options: Any) -> None:
    """Rows as ticks, the ones above a probability axis and the zeros below it."""
    tick = {"symbol": "line-ns", "size": 11, "line": {"color": style.faded(0.7), "width": 1}}
    defaults: dict[str, Any] = {"marker": tick, "hoverinfo": "x", "legendrank": 2000, "meta": "row"}
    dots(figure, x, rail(y), style, col, **(defaults | options))


def rail(y: ArrayLike) -> Floats:
    """The height at which a label is drawn."""
    return np.where(y, 1 + RAIL, -RAIL)


def probability_axes(figure: go.Figure, reach: float, col: int = 1, *, titled: bool = True, rails: bool = True) -> None:
    """P(Y=1 | x) against one feature, with room for the labels."""
    ticks = {0: "0", 0.5: "0.5", 1: "1"} | ({-RAIL: "y = 0", 1 + RAIL: "y = 1"} if rails else {})
    room = RAIL * rails + 0.05
    figure.update_xaxes(title_text="x", range=[-reach, reach], col=col)
    figure.update_yaxes(
        title_text="P(Y=1 | x)" if titled else None, range=[-room, 1 + room], showticklabels=titled,
        tickvals=list(ticks), ticktext=list(ticks.values()), col=col,
    )  # fmt: skip


def query_line(figure: go.Figure, x: float, col: int = 1) -> None:
    xaxis, yaxis = axes(col).values()
    look = {"color": GREY, "width": 1}
    figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, xref=xaxis, yref=f"{yaxis} domain", line=look)


def label_dots(figure: go.Figure, rows: pd.DataFrame, name: str, col: int = 1) -> None:
    """Rows with two features, for drawing on a probability map."""
    for label, fill in enumerate(("white", INK)):
        chosen, dot = rows[rows.y == label], {"color": fill, "size": 5, "line": {"color": GREY, "width": 1}}
        dots(figure, chosen.x1, chosen.x2, Style(f"{name} with y = {label}"), col, marker=dot)


def query_star(figure: go.Figure, point: Floats, col: int = 1) -> None:
    star = {"symbol": "star", "size": 12, "color": "#f0e442", "line": {"color": INK, "width": 1}}
    dots(figure, point[:1], point[1:], Style("Query"), col, marker=star)


def pretraining_range(figure: go.Figure, sizes: Sequence[int], predictors: Iterable[Predictor], col: int) -> None:
    ends = sorted({end for predictor in predictors if (end := predictor.pretrained_up_to or 0) >= sizes[0]})
    for end in ends:
        shade(figure, sizes[0] / 1.25, end, Style(""), col)
    if ends:
        listed = " or ".join(f"{end:,}" for end in ends)
        note(figure, f"sizes seen in pre-training, n ≤ {listed}", 0.01, 0.01, col, xanchor="left")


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


def shades(figure: go.Figure, a: ArrayLike, b: ArrayLike, values: ArrayLike, name: str, col: int) -> None:
    """A function of two parameters on a grid, whose first changes fastest. Darker blue is more."""
    scale = [[0, "rgba(31,131,196,0)"], [1, "rgba(31,131,196,1)"]]
    z = np.reshape(values, (np.size(b), np.size(a))).astype(np.float32)
    figure.add_heatmap(x=a, y=b, z=z, name=name, colorscale=scale, zmin=0, showscale=False, **axes(col))
    figure.update_xaxes(title_text="a", showgrid=False, col=col)
    figure.update_yaxes(title_text="b" if col == 1 else None, showticklabels=col == 1, showgrid=False, col=col)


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


def size_axis(
    figure: go.Figure,
    sizes: Sequence[int],
    *,
    room: float = 1.25,
    col: int | None = None,
    title: str = "rows in the data set, n",
) -> None:
    """A log axis for n, with a tick at each size, and `room` (a factor) to the right for labels."""
    ticks = {"tickvals": list(sizes), "tickformat": ",d"} if len(sizes) <= 9 else {}
    reach = np.log10([min(sizes) / 1.25, max(sizes) * room])
    figure.update_xaxes(type="log", range=reach, title_text=title, col=col, **ticks)


def log_axis(figure: go.Figure, low: float, high: float, col: int, title: str | None = None) -> None:
    """A vertical log axis from `low` to `high`. It holds still, growing by decades only if the data leave it."""
    drawn = [t.y for t in figure.data if t.yaxis == axes(col)["yaxis"] and t.meta not in ("interval", "guide")]
    values = np.concatenate([np.asarray(y, dtype=float) for y in drawn] + [np.array([low, high])])
    logs = np.log10(values[values > 0])
    bottom, top = np.log10([low, high])
    reach = [bottom - np.ceil(bottom - logs.min()), top + np.ceil(logs.max() - top)]
    ticks: dict[str, Any] = {"dtick": 1 if reach[1] - reach[0] < 8 else None, "exponentformat": "power"}
    if reach[1] - reach[0] < 2:
        ticks = FINE_TICKS
    figure.update_yaxes(type="log", range=reach, title_text=title, col=col, **ticks)
