"""The numbers that a figure draws, as a tidy table."""

import html

import numpy as np
import pandas as pd
import plotly.graph_objects as go


def figure_data(figure: go.Figure) -> pd.DataFrame:
    """One row per drawn point: panel (from 1), series, role, x, y, and z for a map."""
    frames = []
    for trace in (trace for trace in figure.data if trace.meta != "control"):
        values = {"x": trace.x, "y": trace.y}
        if trace.type in ("heatmap", "contour"):
            values = dict(zip("xyz", map(np.ravel, (*np.meshgrid(trace.x, trace.y), trace.z)), strict=True))
        elif trace.meta == "row":  # drawn a little outside [0, 1]
            values["y"] = np.round(trace.y) + 0.0
        series = {
            "panel": int(trace.xaxis[1:] or 1),
            "series": html.unescape(trace.name),
            "role": trace.meta or "value",
        }
        frames.append(pd.DataFrame(series | values).dropna())
    return pd.concat(frames, ignore_index=True)
