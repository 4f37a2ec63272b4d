"""A figure laid out anew for paper, at a given width.

Type keeps its size at every width. Panels that do not fit side by side stand below each other, long texts are
wrapped, and the figure grows as high as that needs. Lengths are in CSS pixels, of which an inch has 96.
"""

import itertools
import math
import re
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from pfnviz.errors import real_number
from pfnviz.figures import greyscale, theme
from pfnviz.figures.lettering import TYPE, width_of, wrapped
from pfnviz.stats import margins

PIXELS_PER_INCH = 96
DEFAULT_WIDTH = 6.5  # inches: the text of a page with one column
_NARROWEST = 2.5
_WIDEST = 20

_TITLE_TYPE = 11
_FAMILY = "Arial, Helvetica, 'Liberation Sans', sans-serif"
_LINE = 13
_LEGEND_LINE = 19
_LEGEND_SYMBOL = 46  # with the space on both sides
_TICK_LETTERS = 6  # as in 0.0001
_EDGE = 6
_RIGHT_EDGE = 12  # for half of the last tick's label
_COLOUR_BAR = 58
_LEAST_PANEL_WIDTH = 195  # with its axis
_LEAST_MAP_WIDTH = 125
_PANEL_HEIGHTS = (80, 210)  # the least and the most, without titles and axes
_PANEL_SHAPE = 0.62  # height over width
_FULL_HEIGHT = 8 * PIXELS_PER_INCH  # Panels become flatter so that the figure stays within this.
_MOST_NAMES = 10  # that fit along a horizontal axis
_LINE_SCALE = 0.55  # against the screen's
_MARKER_SCALE = 0.85
_SLANT = 40  # degrees, of names that do not fit side by side

_Part = dict[str, Any]  # of a Plotly figure


@dataclass
class _Panel:
    number: str  # as in the names of its axes, so "" for the first
    x: _Part
    y: _Part
    title: _Part | None
    notes: list[_Part]

    @property
    def is_map(self) -> bool:
        return "scaleanchor" in self.y


def check_width(inches: object) -> float:
    return real_number("width, in inches,", inches, _NARROWEST, _WIDEST)


def for_paper(figure: go.Figure, inches: float = DEFAULT_WIDTH) -> dict[str, Any]:
    """Return a copy of the figure, as a dictionary, that is `inches` wide and can be printed in grey."""
    width = round(check_width(inches) * PIXELS_PER_INCH)
    printed = figure.to_dict()
    data = printed["data"]
    layout = printed["layout"]
    greyscale.set_apart(printed)
    _set_type(layout)
    for series in data:
        _thin(series)

    rows = _rows_of_panels(layout)
    if len(rows[0]) == 1 and len(layout["xaxis"].get("ticktext", ())) > _MOST_NAMES:
        _turn(data, rows[0][0])
    _name_categories(data, layout)
    legend_height = _set_legend(data, layout, width)
    plus_minus = any("±" in note.get("text", "") for note in layout["annotations"])
    caption_height = _LINE if plus_minus else 0
    right = _COLOUR_BAR if "coloraxis" in layout else _RIGHT_EDGE
    lines = _lines_of_panels(rows, width - right)
    panel_width, panel_height = _arrange(layout, lines, width, right, legend_height + caption_height)
    for line in lines:
        for panel in line:
            _fit_notes(panel, greyscale.glyphs(printed), panel_width, panel_height)
            _thin_ticks(panel.x, panel_width)
    if plus_minus:
        place = {"x": 1, "y": 0, "xref": "paper", "yref": "paper", "xanchor": "right", "yanchor": "bottom"}
        below_axes = legend_height - layout["margin"]["b"]
        layout["annotations"].append({"text": margins.CAPTION, "showarrow": False, "yshift": below_axes, **place})
    return printed


def _set_type(layout: _Part) -> None:
    layout["font"] = {"family": _FAMILY, "size": TYPE, "color": theme.INK}
    layout["paper_bgcolor"] = "white"
    for note in layout.setdefault("annotations", []):
        note.setdefault("font", {})["size"] = TYPE
    for name, axis in layout.items():
        if re.fullmatch(r"[xy]axis\d*", name):
            axis["tickfont"] = {"size": TYPE}
            axis.setdefault("title", {}).update(font={"size": TYPE}, standoff=4)
            if axis.get("type") == "log":  # Exponents and the labels of minor ticks would be set in smaller type.
                axis["minorloglabels"] = "complete"
                axis.setdefault("tickformat", ",~g")


def _thin(series: _Part) -> None:
    """Scale the series' lines, markers and labels to the smaller type."""
    for part, size, scale in (("line", "width", _LINE_SCALE), ("marker", "size", _MARKER_SCALE)):
        if isinstance(series.get(part, {}).get(size), int | float):
            series[part][size] *= scale
    for bars in ("error_x", "error_y"):
        if bars in series:
            series[bars].update(thickness=1, width=min(series[bars].get("width", 2), 2))
    if series.get("type") == "scatter" and "markers" in series.get("mode", ""):
        series["cliponaxis"] = False  # A marker on the panel's edge is drawn whole. Those beyond it stay hidden.
    if "textfont" in series:
        series["textfont"]["size"] = TYPE
        series["cliponaxis"] = False
    if series.get("textposition") == "bottom center":  # Labels in a row have twice the room if they take turns.
        series["textposition"] = [f"{('top', 'bottom')[index % 2]} center" for index in range(len(series["text"]))]


def _rows_of_panels(layout: _Part) -> list[list[_Panel]]:
    """The panels in reading order, in the rows that they have on the screen."""
    by_top: dict[float, list[_Panel]] = {}
    notes = layout["annotations"]
    for number in [name.removeprefix("xaxis") for name in layout if name.startswith("xaxis")]:
        x = layout[f"xaxis{number}"]
        y = layout[f"yaxis{number}"]
        title = next((note for note in notes if _stands_on(note, x, y)), None)
        own_notes = [note for note in notes if note.get("xref") in (f"x{number}", f"x{number} domain")]
        by_top.setdefault(y["domain"][1], []).append(_Panel(number, x, y, title, own_notes))
    return [sorted(by_top[top], key=lambda panel: panel.x["domain"]) for top in sorted(by_top, reverse=True)]


def _stands_on(note: _Part, x: _Part, y: _Part) -> bool:
    """Whether the note is the title of the panel with these axes."""
    if (note.get("xref"), note.get("yref")) != ("paper", "paper"):
        return False
    return x["domain"][0] <= note["x"] <= x["domain"][1] and math.isclose(note["y"], y["domain"][1], abs_tol=0.01)


def _turn(data: list[_Part], panel: _Panel) -> None:
    """Let the names on the horizontal axis run down the side instead."""
    x = dict(panel.x)
    y = dict(panel.y)
    panel.x.clear()
    panel.y.clear()
    panel.x.update(y, anchor="y", range=sorted(y["range"]))
    panel.y.update(x, anchor="x", range=x["range"][::-1], tickangle=0)
    for series in data:
        series["x"], series["y"] = series["y"], series["x"]


def _name_categories(data: list[_Part], layout: _Part) -> None:
    """Write the names that bars stand on into their axis, so that they get room."""
    for series in data:
        if series["type"] == "bar" and isinstance(series["x"], list | tuple) and isinstance(series["x"][0], str):
            axis = layout[series.get("xaxis", "x").replace("x", "xaxis")]
            axis.update(tickvals=series["x"], ticktext=series["x"])


def _set_legend(data: list[_Part], layout: _Part, width: int) -> int:
    """Set the legend in columns at the foot of the figure, and return its height."""
    for series in data:
        if "name" in series:
            series["name"] = wrapped(series["name"], width - _LEGEND_SYMBOL - 2 * _EDGE)
    names = [series["name"] for series in data if series.get("showlegend") is not False and series.get("name")]
    names = list(dict.fromkeys(names))
    if not names or layout.get("showlegend") is False:
        layout["showlegend"] = False
        return 0
    columns = max(1, int(width // (_LEGEND_SYMBOL + max(map(width_of, names)))))
    order = "reversed" if layout.get("legend", {}).get("traceorder") == "reversed" else "normal"
    layout["showlegend"] = True
    place = {"orientation": "h", "x": 0, "xref": "container", "y": 0, "yref": "container", "yanchor": "bottom"}
    layout["legend"] = {"font": {"size": TYPE}, "maxheight": 10_000, "traceorder": order, **place}
    extra_lines = sum(name.count("<br>") for name in names)
    return math.ceil(len(names) / columns) * _LEGEND_LINE + extra_lines * _LINE + 2 * _EDGE


def _lines_of_panels(rows: list[list[_Panel]], width: int) -> list[list[_Panel]]:
    """Break each row into lines of as many panels as fit, as evenly as possible."""
    longest = max(map(len, rows))
    only_maps = all(panel.is_map for row in rows for panel in row)
    fitting = max(1, width // (_LEAST_MAP_WIDTH if only_maps else _LEAST_PANEL_WIDTH))
    columns = math.ceil(longest / math.ceil(longest / fitting))
    lines = []
    for row in rows:
        for start in range(0, len(row), columns):
            first = row[start]
            if first.y.get("showticklabels") is False and row[0].y.get("showticklabels") is not False:
                first.y.update(showticklabels=True, title=dict(row[0].y["title"]))  # It borrowed the first panel's.
            lines.append(row[start : start + columns])
    return lines


def _arrange(layout: _Part, lines: list[list[_Panel]], width: int, right: int, foot: int) -> tuple[float, float]:
    """Place the panels above a `foot` that is left free, and set the figure's size. Return a panel's size."""
    panels = [panel for line in lines for panel in line]
    columns = max(map(len, lines))
    left = max(_axis_width(line[0].y) for line in lines)
    gap = _RIGHT_EDGE + max((_axis_width(panel.y) for line in lines for panel in line[1:]), default=0)
    inner_width = width - left - right
    panel_width = (inner_width - (columns - 1) * gap) / columns

    for panel in panels:
        _fit_horizontal_axis(panel.x, panel_width)
        if panel.title:
            panel.title["font"]["size"] = _TITLE_TYPE
            panel.title["text"] = wrapped(panel.title["text"], panel_width + _RIGHT_EDGE, _TITLE_TYPE)
    for line, next_line in itertools.pairwise(lines):
        for panel, below in zip(line, next_line, strict=False):
            if panel.x["title"].get("text") == below.x["title"].get("text"):
                panel.x["title"].pop("text", None)
    heads = [max(_EDGE + _height_of(panel.title) if panel.title else _LINE for panel in line) + _EDGE for line in lines]
    feet = [max(_axis_height(panel.x) for panel in line) for line in lines]
    feet[-1] += _EDGE
    panel_height = _panel_height(panels, panel_width, (_FULL_HEIGHT - sum(heads) - sum(feet) - foot) / len(lines))
    inner_height = len(lines) * panel_height + sum(heads[1:]) + sum(feet[:-1])

    top = inner_height
    for index, line in enumerate(lines):
        top -= heads[index] if index else 0
        for column, panel in enumerate(line):
            start = column * (panel_width + gap)
            panel.x["domain"] = [start / inner_width, min(1, (start + panel_width) / inner_width)]
            panel.y["domain"] = [max(0, (top - panel_height) / inner_height), top / inner_height]
            if panel.title:
                panel.title.update(x=sum(panel.x["domain"]) / 2, y=panel.y["domain"][1], xanchor="center", yshift=3)
        top -= panel_height + feet[index]
    if "coloraxis" in layout:
        bar = layout["coloraxis"].setdefault("colorbar", {})
        bar.update(len=panel_height / inner_height, y=1, yanchor="top", ypad=0, x=1, xpad=6, thickness=8)
        bar.setdefault("title", {})["font"] = {"size": TYPE}
    layout["margin"] = {"l": left, "r": right, "t": heads[0], "b": feet[-1] + foot}
    layout.update(width=width, height=math.ceil(heads[0] + inner_height + feet[-1] + foot))
    return panel_width, panel_height


def _panel_height(panels: list[_Panel], panel_width: float, room: float) -> float:
    """The height of every panel. It is at most `room`, unless that is too little to read them."""
    least, most = _PANEL_HEIGHTS
    wanted = min(most, _PANEL_SHAPE * panel_width)
    if any(panel.is_map for panel in panels):
        wanted = min(most, panel_width)
    names = max(len(panel.y.get("ticktext", ())) for panel in panels)
    titles = max(width_of(panel.y["title"].get("text", "")) for panel in panels)
    return max(least, min(wanted, room), names * _LINE, titles / 2)


def _axis_width(axis: _Part) -> float:
    """The room that a vertical axis needs. A long title takes two lines."""
    if axis.get("visible") is False:
        return _EDGE + _RIGHT_EDGE
    title = axis["title"]
    if title.get("text"):
        title["text"] = wrapped(title["text"], max(_PANEL_HEIGHTS[0] + 2 * _LINE, 0.7 * width_of(title["text"])))
    labels = axis.get("ticktext", ["0" * _TICK_LETTERS])
    ticks = 0 if axis.get("showticklabels") is False else max(width_of(str(label)) for label in labels)
    return _EDGE + ticks + _height_of(title)


def _axis_height(axis: _Part) -> float:
    """The room that a horizontal axis needs."""
    names = axis.get("ticktext", ["0"])
    ticks = _LINE * max(name.count("<br>") + 1 for name in names)
    slant = math.sin(math.radians(-axis["tickangle"])) * max(map(width_of, names))
    return _EDGE + ticks + slant + _height_of(axis["title"])


def _fit_horizontal_axis(axis: _Part, width: float) -> None:
    """Wrap the title and the names of the ticks. If a word is wider than a tick's share of the axis, they slant."""
    if axis["title"].get("text"):
        axis["title"]["text"] = wrapped(axis["title"]["text"], width + _RIGHT_EDGE)
    axis["tickangle"] = 0
    if "ticktext" in axis:
        names = list(map(str, axis["ticktext"]))
        share = width / len(names)
        words_fit = all(width_of(word) <= share for name in names for word in name.split())
        axis["ticktext"] = [wrapped(name, share) for name in names] if words_fit else names
        axis["tickangle"] = 0 if words_fit else -_SLANT


def _thin_ticks(axis: _Part, width: float) -> None:
    """Of the sizes on a log axis, keep the largest, and those before it whose labels have room."""
    if not _is_size_axis(axis):
        return
    pixels_per_decade = width / (axis["range"][1] - axis["range"][0])
    kept: list[float] = []
    for size in sorted(axis["tickvals"], reverse=True):
        if not kept or pixels_per_decade * math.log10(kept[-1] / size) >= width_of(f"{kept[-1]:,}  "):
            kept.append(size)
    axis["tickvals"] = kept[::-1]


def _is_size_axis(axis: _Part) -> bool:
    has_numbers = isinstance(axis.get("tickvals"), list | tuple) and "ticktext" not in axis
    return axis.get("type") == "log" and "range" in axis and has_numbers


def _fit_notes(panel: _Panel, glyphs: dict[str, str], width: float, height: float) -> None:
    """Wrap the panel's notes, and print them dark. Labels at the ends of curves get room, and the curve's marker."""
    labels = []
    for note in panel.notes:
        colour = note["font"].get("color", "")
        if colour.startswith("#"):
            note["font"]["color"] = theme.darker(colour)
        note["text"] = wrapped(note["text"], width)
        note.setdefault("align", note.get("xanchor", "center"))
        if note["xref"].endswith("domain") and note["x"] == 1 and note.get("yref") == f"y{panel.number}":
            note["text"] = f"{glyphs.get(colour, '')} {note['text']}".strip()
            labels.append(note)
    if labels and "range" in panel.x and "range" in panel.y:
        _make_room(panel, labels, width, height)


def _make_room(panel: _Panel, labels: list[_Part], width: float, height: float) -> None:
    """Stretch the horizontal axis until the labels stand right of its last tick, and move them a line apart."""
    if _is_size_axis(panel.x):
        start = panel.x["range"][0]
        share = min(0.5, (2 * _EDGE + max(width_of(label["text"]) for label in labels)) / width)
        panel.x["range"] = [start, start + (math.log10(max(panel.x["tickvals"])) - start) / (1 - share)]

    bottom, top = panel.y["range"]
    line = (top - bottom) * (TYPE + 1) / height
    labels.sort(key=lambda label: label["y"])
    floor = bottom + line / 2
    for label in labels:
        label["y"] = max(label["y"], floor)
        floor = label["y"] + line
    ceiling = max(top - line / 2, bottom + (len(labels) - 0.5) * line)
    panel.y["range"] = [bottom, ceiling + line / 2]
    for label in reversed(labels):
        label["y"] = min(label["y"], ceiling)
        ceiling = label["y"] - line


def _height_of(part: _Part) -> int:
    return (part["text"].count("<br>") + 1) * _LINE if part.get("text") else 0
