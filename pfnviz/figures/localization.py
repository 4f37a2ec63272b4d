"""Plain and localized predictions over the truth, with the query's neighbours."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.localization import Surfaces, grid_axis

_INK = "#1b1e23"  # for marks on a probability map, which looks the same in both themes


def predictions(surfaces: Surfaces) -> go.Figure:
    models = list(surfaces.study.models.values())
    styles = dict(zip(surfaces.study.models, theme.styles([model.title for model in models], models), strict=True))
    return (_curves if surfaces.study.p0.d == 1 else _maps)(surfaces, styles)


def _curves(surfaces: Surfaces, styles: dict[str, Style]) -> go.Figure:
    figure, table, rows, query = theme.panels("", height=430), surfaces.table, surfaces.rows, surfaces.query
    near, kept = rows[rows.neighbour], styles["localized"]
    marks.shade(figure, near.x1.min(), near.x1.max(), kept)
    for subset, style in ((rows[~rows.neighbour], Style("Other rows")), (near, Style("Neighbours", kept.colour))):
        tick = {"symbol": "line-ns", "size": 11, "line": {"color": style.faded(0.6), "width": 1}}
        marks.dots(figure, subset.x1, subset.y * 1.14 - 0.07, style, marker=tick, hoverinfo="x", legendrank=2000)
    marks.line(figure, table.x1, table.p0, theme.TRUTH)
    for name, style in styles.items():
        marks.line(figure, table.x1, table[name], style)
        marks.dots(figure, query.x1, query[name], style, size=13, showlegend=False)
    figure.add_vline(query.x1[0], line={"color": theme.GREY, "width": 1}, annotation_text="query",
                     annotation_position="top")  # fmt: skip
    figure.update_xaxes(title_text="x", range=[table.x1.min(), table.x1.max()])
    figure.update_yaxes(
        title_text="P(Y=1 | x)", range=[-0.12, 1.12], tickvals=[-0.07, 0, 0.5, 1, 1.07],
        ticktext=["y = 0", "0", "0.5", "1", "y = 1"],
    )  # fmt: skip
    return figure.update_layout(margin_t=24)


def _maps(surfaces: Surfaces, styles: dict[str, Style]) -> go.Figure:
    titles = {"p0": "Truth, and the query's neighbours", "plain": styles["plain"].name}
    titles["localized"] = f"Localized, {surfaces.study.localized.rule_title}"
    figure = theme.panels(*titles.values(), height=360, gap=0.02)
    near, (query,) = surfaces.rows[surfaces.rows.neighbour], surfaces.study.point
    angle = np.linspace(0, 2 * np.pi, 121)
    circle = query[:, None] + near.distance.max() * np.array([np.cos(angle), np.sin(angle)])
    for col, (name, title) in enumerate(titles.items(), start=1):
        marks.probability_map(figure, grid_axis(surfaces.study.p0), surfaces.table[name], title, col)
        if name != "plain":
            edge = Style("Neighbourhood", _INK)
            marks.line(figure, circle[0], circle[1], edge, col, width=1.5, showlegend=False, hoverinfo="skip")
    for label, fill in enumerate(("white", _INK)):
        rows = near[near.y == label]
        dot = {"color": fill, "size": 5, "line": {"color": theme.GREY, "width": 1}}
        marks.dots(figure, rows.x1, rows.x2, Style(f"Neighbour with y = {label}"), marker=dot)
    star = {"symbol": "star", "size": 12, "color": "#f0e442", "line": {"color": _INK, "width": 1}}
    for col in (1, 2, 3):
        marks.dots(figure, query[:1], query[1:], Style("Query"), col, marker=star)
    return figure


FIGURES = {"predictions": predictions}
