"""What a figure's legend shows."""

import plotly.graph_objects as go


def colours(figure: go.Figure) -> dict[str, str]:
    """Return the colour of each entry by its name, in the order drawn. An entry in several colours is left out."""
    entries: dict[str, str] = {}
    for series in figure.data:
        if series.type not in ("scatter", "bar") or series.showlegend is False or not series.name:
            continue
        has_line = series.type == "scatter" and "lines" in (series.mode or "lines")
        colour = series.line.color if has_line else series.marker.color
        if colour is None:
            colour = series.marker.line.color
        if isinstance(colour, str):
            entries.setdefault(series.name, colour)
    return entries
