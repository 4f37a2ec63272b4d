"""A figure's series, set apart by more than colour, for a page that is printed in grey.

The functions change a figure's dictionary in place.
"""

from collections.abc import Sequence
from typing import Any

Series = dict[str, Any]

_DASHES = (
    "solid",
    "5px,2px",
    "1.5px,1.5px",
    "6px,2px,1.5px,2px",
    "10px,3px",
    "6px,2px,1px,2px,1px,2px",
    "3px,4px",
    "12px,2px,3px,2px",
    "1px,4px",
    "3px,1px,3px,5px",
    "1px,1.5px,1px,6px",
    "16px,2px",
    "8px,6px",
    "2px,7px",
)
_NAMED_DASHES = {"dash": _DASHES[1], "dot": _DASHES[2], "dashdot": _DASHES[3], "longdash": _DASHES[4]}
_GLYPHS = {  # Each symbol, as a text writes it. A triangle that points down is kept for upper bounds.
    "circle": "●",
    "square-open": "□",
    "triangle-up": "▲",
    "diamond-open": "◇",
    "square": "■",
    "circle-open": "○",
    "diamond": "◆",
    "triangle-up-open": "△",
    "cross": "✚",
    "x": "✖",
    "star": "★",
    "triangle-left": "◀",
    "triangle-right": "▶",
    "star-open": "☆",
}
_PATTERNS = ("", "/", ".", "x", "\\", "-", "|", "+")
_TICKS = ("line-ns", "x-thin", "cross-thin")  # for rows along an axis

# On the screen both ends of the scale are dark, and in grey 0 would look like 1.
_RISING_SCALE = [[0, "#3f2a75"], [0.25, "#7f5f9e"], [0.5, "#c48f96"], [0.75, "#f7bd7c"], [1, "#fff3cf"]]


def set_apart(figure: dict[str, Any]) -> None:
    """Give the entries of the legend different markers, dashes or patterns, and let maps run from dark to light."""
    data = figure["data"]
    for series in data:
        if _draws(series, "lines"):
            line = series.setdefault("line", {})
            dash = line.get("dash", "solid")
            line["dash"] = _NAMED_DASHES.get(dash, dash)
        if _draws(series, "markers"):
            series.setdefault("marker", {}).setdefault("symbol", "circle")
        if series["type"] == "bar":
            series.setdefault("marker", {}).setdefault("pattern", {}).setdefault("shape", "")
    if "coloraxis" in figure["layout"]:
        figure["layout"]["coloraxis"]["colorscale"] = _RISING_SCALE
    if figure["layout"].get("showlegend") is False:
        return

    entries = [series for series in data if series.get("name") and series.get("showlegend") is not False]
    marked = [series for series in entries if _draws(series, "markers")]
    unmarked = [series for series in entries if not _draws(series, "markers")]
    _vary(data, marked, "marker.symbol", tuple(_GLYPHS))
    _vary(data, marked, "marker.symbol", _TICKS)
    _vary(data, [series for series in unmarked if _draws(series, "lines")], "line.dash", _DASHES)
    _vary(data, [series for series in entries if series["type"] == "bar"], "marker.pattern.shape", _PATTERNS)


def glyphs(figure: dict[str, Any]) -> dict[str, str]:
    """For each colour of a curve with markers, its marker as a character. A label in that colour can begin with it."""
    curves = [series for series in figure["data"] if _draws(series, "lines") and _draws(series, "markers")]
    curves = [series for series in curves if series.get("showlegend") is not False]  # The legend shows their marker.
    return {series["line"].get("color"): _GLYPHS.get(series["marker"]["symbol"], "") for series in curves}


def _draws(series: Series, part: str) -> bool:
    return series["type"] == "scatter" and part in series.get("mode", "lines")


def _vary(data: list[Series], entries: list[Series], path: str, choices: Sequence[str]) -> None:
    """Change the property at `path` of each entry that shares it with an earlier one, in all panels."""
    *parents, key = path.split(".")

    def holder(series: Series) -> dict[str, Any]:
        for parent in parents:
            series = series.get(parent, {})
        return series

    looks = {entry["name"]: holder(entry)[key] for entry in entries if holder(entry)[key] in choices}
    free = [choice for choice in choices if choice not in looks.values()]
    seen = set()
    for name, look in looks.items():
        if look in seen and free:
            new_look = free.pop(0)
            for series in data:
                if series.get("name") == name and holder(series).get(key) == look:
                    holder(series)[key] = new_look
        seen.add(look)
