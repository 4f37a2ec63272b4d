"""The marks that figures are drawn with.

Each function adds to a figure from `theme.panels`. `col` is the panel, counted from 1, and further `options` go to
Plotly. A trace's `meta` names its role, which `data.figure_data` exports. The roles "estimate" and "upper bound"
hold each point's low, high and value in their `customdata`.

No two entries of a legend share a colour. A series whose colour an earlier entry has is drawn in a shade of it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike, NDArray

from pfnviz.arrays import Floats
from pfnviz.figures import handles, legends, theme
from pfnviz.figures.theme import GREY, INK, PROBABILITY_SCALE, SLATE, TAN, Style, plain
from pfnviz.predictors.base import Predictor

ROWS = Style("Rows")
FINE_TICKS: dict[str, Any] = {"dtick": "D2", "minorloglabels": "complete", "exponentformat": "none"}  # short axes
RAIL = 0.08  # how far outside [0, 1] labels are drawn

_SIZE_MARGIN = 1.25  # the factor by which a size axis reaches past its sizes
_MOST_SIZE_TICKS = 9
_MOST_DECADE_TICKS = 8
_BOUND_SYMBOL = "triangle-down-open"
_GUIDE_RANK = 1500  # in the legend, after the measured series, which have Plotly's rank of 1000
_LAST_RANK = 2000


def axes(col: int) -> dict[str, str]:
    """Return Plotly's names for the panel's two axes."""
    suffix = "" if col == 1 else str(col)
    return {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}


def trace(figure: go.Figure, x: ArrayLike, y: ArrayLike, style: Style, col: int = 1, **options: Any) -> None:
    """Add a series, which enters the legend once however many panels show it."""
    name = plain(style.name)
    listed = any(other.name == name and other.showlegend for other in figure.data)
    defaults = {"name": name, "legendgroup": name, "showlegend": not listed, "hoverlabel": {"namelength": -1}}
    data = {"type": "scatter", "x": np.asarray(x), "y": np.asarray(y)}
    figure.add_trace(data | defaults | axes(col) | options)  # `add_scatter` would check every property twice


def _set_apart(figure: go.Figure, style: Style, *, showlegend: bool = True) -> Style:
    """Return the style in a colour that no earlier entry of the legend has. A series outside the legend keeps its."""
    entries = legends.colours(figure)
    names = list(entries)
    name = plain(style.name)
    if name not in names and not showlegend:
        return style
    earlier = names[: names.index(name)] if name in names else names
    return replace(style, colour=theme.unused(style.colour, {entries[other] for other in earlier}))


def line(
    figure: go.Figure, x: ArrayLike, y: ArrayLike, style: Style, col: int = 1, *, width: float = 2.5, **options: Any
) -> None:
    """Add a series as a line."""
    style = _set_apart(figure, style, showlegend=options.get("showlegend", True))
    look = {"color": style.colour, "dash": style.dash, "width": width}
    trace(figure, x, y, style, col, **({"mode": "lines", "line": look} | options))


def dots(
    figure: go.Figure, x: ArrayLike, y: ArrayLike, style: Style, col: int = 1, *, size: float = 6, **options: Any
) -> None:
    """Add a series as markers."""
    look = options.pop("marker", {"color": style.colour, "symbol": style.symbol, "size": size})
    if isinstance(look.get("color"), str):
        own_style = replace(style, colour=look["color"])
        look = look | {"color": _set_apart(figure, own_style, showlegend=options.get("showlegend", True)).colour}
    trace(figure, x, y, style, col, **({"mode": "markers", "marker": look} | options))


def band(figure: go.Figure, x: ArrayLike, low: ArrayLike, high: ArrayLike, style: Style, col: int = 1) -> None:
    """Shade the area between `low` and `high`."""
    outline_x = np.concatenate([x, np.flip(x)])
    outline_y = np.concatenate([low, np.flip(high)])
    look = {"mode": "lines", "fill": "toself", "fillcolor": style.faded(0.2), "line": {"width": 0}}
    trace(figure, outline_x, outline_y, style, col, showlegend=False, hoverinfo="skip", meta="interval", **look)


def banded_line(
    figure: go.Figure, x: ArrayLike, value: ArrayLike, low: ArrayLike, high: ArrayLike, style: Style, col: int = 1
) -> None:
    """Draw a plain line of estimates inside their band."""
    style = _set_apart(figure, style)
    band(figure, x, low, high, style, col)
    line(figure, x, value, style, col, meta="estimate", customdata=np.column_stack([low, high, value]))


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
    """Draw estimates with their band, or else with bars, from the columns value, low and high.

    For a `log` axis, an estimate whose interval reaches zero becomes an upper bound.
    """
    style = _set_apart(figure, style)
    x = np.asarray(x)
    value = rows["value"].to_numpy(float)
    low = rows["low"].to_numpy(float)
    high = rows["high"].to_numpy(float)
    numbers = np.column_stack([low, high, value])  # for the tooltip and the export
    floor = 0 if log else -np.inf
    shown = np.fmin(low, value) > floor  # these are drawn as estimates, and the others as bounds

    with_bar = shown
    if bands:
        _bands(figure, x, low, high, shown, style, col)
        left_is_shown = np.r_[False, shown[:-1]]
        right_is_shown = np.r_[shown[1:], False]
        with_bar = shown & ~left_is_shown & ~right_is_shown  # a lone point is too narrow for a band
    bars = {
        "array": np.where(with_bar, high - value, np.nan),
        "arrayminus": np.where(with_bar, value - low, np.nan),
        "color": style.colour,
    }
    line(
        figure,
        x,
        np.where(shown, value, np.nan),
        style,
        col,
        mode="lines+markers",
        marker={"symbol": style.symbol, "size": 7},
        error_y=bars if with_bar.any() else None,
        meta="estimate",
        customdata=numbers,
        hovertemplate="%{x}: %{y:.3g} (%{customdata[0]:.3g} to %{customdata[1]:.3g})",
    )

    bound = high - np.minimum(value, 0)  # the interval around a negative estimate is moved up to zero
    bounded = ~shown & (bound > 0)
    if bounded.any():
        _upper_bounds(figure, x[bounded], bound[bounded], numbers[bounded], style, col)


def _bands(
    figure: go.Figure, x: Floats, low: Floats, high: Floats, shown: NDArray[np.bool_], style: Style, col: int
) -> None:
    """Draw a band over each stretch of two or more shown points, if all of them have an interval."""
    changes = np.flatnonzero(np.diff(shown)) + 1
    for stretch in np.split(np.arange(len(x)), changes):
        if len(stretch) > 1 and shown[stretch[0]] and not np.isnan(low[stretch]).any():
            band(figure, x[stretch], low[stretch], high[stretch], style, col)


def _upper_bounds(figure: go.Figure, x: Floats, bounds: Floats, numbers: Floats, style: Style, col: int) -> None:
    """Draw triangles that point down. One entry in the legend explains those of all series."""
    dots(
        figure,
        x,
        bounds,
        Style(style.name, style.colour, _BOUND_SYMBOL),
        col,
        size=11,
        showlegend=False,
        meta="upper bound",
        customdata=numbers,
        hovertemplate="%{x}: at most %{y:.2g}",
    )
    entry = Style("Upper bound", SLATE, symbol=_BOUND_SYMBOL)
    if all(other.name != entry.name for other in figure.data):
        dots(figure, [np.nan], [np.nan], entry, size=11, legendrank=_LAST_RANK)


def theory(figure: go.Figure, x: ArrayLike, y: ArrayLike, name: str, col: int = 1, *, colour: str = TAN) -> None:
    """Draw what the theory says over a measurement. Every such line of one name is one legend entry."""
    line(figure, x, y, Style(name, colour, dash="dot"), col, width=2, meta="guide", legendrank=_GUIDE_RANK)


def rug(figure: go.Figure, x: ArrayLike, y: ArrayLike, style: Style = ROWS, col: int = 1, **options: Any) -> None:
    """Draw rows as ticks, the ones above a probability axis and the zeros below it.

    They are paler than their style, which leaves its colour to a curve.
    """
    style = _set_apart(figure, replace(style, colour=theme.lighter(style.colour)))
    tick = {"symbol": "line-ns", "size": 11, "line": {"color": style.colour, "width": 1}}
    defaults: dict[str, Any] = {"marker": tick, "hoverinfo": "x", "legendrank": _LAST_RANK, "meta": "row"}
    dots(figure, x, rail(y), style, col, **(defaults | options))


def rail(y: ArrayLike) -> Floats:
    """Return the height at which a label is drawn."""
    return np.where(y, 1 + RAIL, -RAIL)


def probability_axes(figure: go.Figure, reach: float, col: int = 1, *, titled: bool = True, rails: bool = True) -> None:
    """Set up the axes for P(Y=1 | x) against one feature. With `rails`, there is room for the labels."""
    ticks = {0: "0", 0.5: "0.5", 1: "1"}
    room = 0.05
    if rails:
        ticks |= {-RAIL: "y = 0", 1 + RAIL: "y = 1"}
        room += RAIL
    figure.update_xaxes(title_text="x", range=[-reach, reach], col=col)
    figure.update_yaxes(
        title_text="P(Y=1 | x)" if titled else None,
        range=[-room, 1 + room],
        showticklabels=titled,
        tickvals=list(ticks),
        ticktext=list(ticks.values()),
        col=col,
    )


def query_line(figure: go.Figure, x: float, col: int = 1) -> None:
    """Mark a query with one feature by a vertical line. On a page, the study's query can be dragged there."""
    handles.query(figure, col)
    vertical_line(figure, x, col)


def vertical_line(figure: go.Figure, x: float, col: int = 1) -> None:
    """Draw a thin line across the panel."""
    xaxis, yaxis = axes(col).values()
    look = {"color": GREY, "width": 1}
    figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, xref=xaxis, yref=f"{yaxis} domain", line=look)


def label_dots(figure: go.Figure, rows: pd.DataFrame, name: str, col: int = 1) -> None:
    """Draw rows with two features on a probability map."""
    for label, fill in enumerate(("#ffffff", "#000000")):
        chosen = rows[rows.y == label]
        dot = {"color": fill, "size": 5, "line": {"color": GREY, "width": 1}}
        dots(figure, chosen.x1, chosen.x2, Style(f"{name} with y = {label}"), col, marker=dot)


def query_star(figure: go.Figure, point: Floats, col: int = 1) -> None:
    """Mark a query with two features. On a page, the study's query can be dragged there."""
    handles.query(figure, col)
    star = {"symbol": "star", "size": 12, "color": "#f0e442", "line": {"color": INK, "width": 1}}
    dots(figure, point[:1], point[1:], Style("Query"), col, marker=star)


def pretraining_range(figure: go.Figure, sizes: Sequence[int], predictors: Iterable[Predictor], col: int) -> None:
    """Shade the sizes that the predictors saw in pre-training, as far as they are on the axis."""
    largest_seen = {predictor.pretrained_up_to or 0 for predictor in predictors}
    ends = sorted(end for end in largest_seen if end >= sizes[0])
    for end in ends:
        shade(figure, sizes[0] / _SIZE_MARGIN, end, Style(""), col)
    if ends:
        listed = " or ".join(f"{end:,}" for end in ends)
        note(figure, f"sizes seen in pre-training, n ≤ {listed}", 0.01, 0.01, col, xanchor="left")


def probability_map(figure: go.Figure, axis: ArrayLike, p1: ArrayLike, name: str, col: int = 1) -> None:
    """Draw P(Y=1) on a square grid, whose first feature changes fastest."""
    axis = np.asarray(axis)
    figure.add_heatmap(
        x=axis,
        y=axis,
        z=np.reshape(p1, (len(axis), len(axis))),
        name=plain(name),
        coloraxis="coloraxis",
        hovertemplate="%{x:.2f}, %{y:.2f}: %{z:.2f}",
        **axes(col),
    )
    bar = {"title": {"text": "P(Y=1 | x)", "side": "right"}, "thickness": 12}
    figure.update_layout(coloraxis={"colorscale": PROBABILITY_SCALE, "cmin": 0, "cmax": 1, "colorbar": bar})
    reach = [axis[0], axis[-1]]
    common = {"range": reach, "constrain": "domain", "showgrid": False, "col": col}
    figure.update_xaxes(title_text="x₁", **common)
    labels = {"title_text": "x₂"} if col == 1 else {"showticklabels": False}
    figure.update_yaxes(scaleanchor=axes(col)["xaxis"], constraintoward="top", **labels, **common)


def shades(figure: go.Figure, a: ArrayLike, b: ArrayLike, values: ArrayLike, name: str, col: int) -> None:
    """Draw a function of two parameters on a grid, whose first changes fastest. Darker blue is more."""
    scale = [[0, "rgba(31,131,196,0)"], [1, "rgba(31,131,196,1)"]]
    z = np.reshape(values, (np.size(b), np.size(a))).astype(np.float32)
    figure.add_heatmap(x=a, y=b, z=z, name=name, colorscale=scale, zmin=0, showscale=False, **axes(col))
    figure.update_xaxes(title_text="a", showgrid=False, col=col)
    figure.update_yaxes(title_text="b" if col == 1 else None, showticklabels=col == 1, showgrid=False, col=col)


def note(figure: go.Figure, text: str, x: float, y: float, col: int = 1, **options: Any) -> None:
    """Write text at a place given as fractions of the panel."""
    xaxis, yaxis = axes(col).values()
    defaults = {
        "showarrow": False,
        "font": {"color": GREY, "size": 12},
        "xref": f"{xaxis} domain",
        "yref": f"{yaxis} domain",
    }
    figure.add_annotation(text=plain(text), x=x, y=y, **(defaults | options))


def shade(figure: go.Figure, left: float, right: float, style: Style, col: int = 1) -> None:
    """Mark a range of the horizontal axis behind the data."""
    xaxis, yaxis = axes(col).values()
    figure.add_shape(
        type="rect",
        x0=left,
        x1=right,
        y0=0,
        y1=1,
        xref=xaxis,
        yref=f"{yaxis} domain",
        fillcolor=style.faded(0.11),
        line_width=0,
        layer="below",
    )


def size_axis(
    figure: go.Figure,
    sizes: Sequence[int],
    *,
    room: float = _SIZE_MARGIN,
    col: int | None = None,
    title: str = "rows in the data set, n",
) -> None:
    """Set up a log axis for n, with a tick at each size, and `room` (a factor) to the right for labels."""
    ticks = {"tickvals": list(sizes), "tickformat": ",d"} if len(sizes) <= _MOST_SIZE_TICKS else {}
    reach = np.log10([min(sizes) / _SIZE_MARGIN, max(sizes) * room])
    figure.update_xaxes(type="log", range=reach, title_text=title, col=col, **ticks)


def log_axis(figure: go.Figure, low: float, high: float, col: int, title: str | None = None) -> None:
    """Set up a vertical log axis from `low` to `high`. It holds still, and grows by decades if the data leave it."""
    values = np.concatenate([*_drawn_values(figure, col), np.array([low, high])])
    logs = np.log10(values[values > 0])
    bottom, top = np.log10([low, high])
    bottom -= np.ceil(bottom - logs.min())
    top += np.ceil(logs.max() - top)
    ticks = _log_ticks(decades=top - bottom)
    figure.update_yaxes(type="log", range=[bottom, top], title_text=title, col=col, **ticks)


def _drawn_values(figure: go.Figure, col: int) -> list[Floats]:
    """Return the heights of each series in the panel, without the bands and the theory's lines."""
    yaxis = axes(col)["yaxis"]
    in_panel = [series for series in figure.data if series.yaxis == yaxis]
    return [np.asarray(series.y, dtype=float) for series in in_panel if series.meta not in ("interval", "guide")]


def _log_ticks(decades: float) -> dict[str, Any]:
    if decades < 2:
        return FINE_TICKS
    return {"dtick": 1 if decades < _MOST_DECADE_TICKS else None, "exponentformat": "power"}
