"""Plain, localized and focused predictions over the truth, and the rows that each looks at."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.arrays import Floats
from pfnviz.figures import handles, marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.grids import square_grid
from pfnviz.studies.localizing.localization import PICTURE_SIZES, LocalizationResult

_FINEST_SIDE = 257  # points along each side of the truth's map, if the predictions' grid cannot show it
_CIRCLE_POINTS = 121
_VEIL_SIDE = 161  # points along each side of the veil over what lies outside a neighbourhood
_VEIL_SCALE = [[0, Style("", theme.INK).faded(0.72)], [1, Style("", theme.INK).faded(0)]]
_ARROW_SHARE = 0.5  # the strongest direction's length, as a share of the map's reach


def predictions(result: LocalizationResult) -> go.Figure:
    """Curves for a truth with one feature, and maps for a truth with two."""
    figure = _curves(result) if result.study.truth.d == 1 else _maps(result)
    handles.play(figure, result.study.n, PICTURE_SIZES)
    return figure


def _styles(result: LocalizationResult) -> dict[str, Style]:
    predictors = result.study.predictors
    return {name: Style(predictors[name].title, colour) for name, colour in theme.colours(predictors).items()}


def _curves(result: LocalizationResult) -> go.Figure:
    table = result.table
    at_query = result.query
    neighbours = result.rows[result.rows.neighbour]
    other_rows = result.rows[~result.rows.neighbour]
    styles = _styles(result)

    figure = theme.panels("", height=430)
    marks.shade(figure, neighbours.x1.min(), neighbours.x1.max(), styles["localized"])
    marks.rug(figure, other_rows.x1, other_rows.y, Style("Other rows"))
    marks.rug(figure, neighbours.x1, neighbours.y, Style("The query's neighbours", styles["localized"].colour))
    marks.line(figure, table.x1, table.p0, theme.TRUTH)
    for name, style in styles.items():
        marks.line(figure, table.x1, table[name], style)
        marks.dots(figure, at_query.x1, at_query[name], style, size=13, showlegend=False)
    marks.query_line(figure, at_query.x1[0])
    marks.note(figure, "query", at_query.x1[0], 1, xref="x", yanchor="bottom")
    marks.probability_axes(figure, result.study.truth.reach)
    return figure.update_layout(margin_t=24)


def _maps(result: LocalizationResult) -> go.Figure:
    study = result.study
    (query,) = study.query_point
    neighbours = result.rows[result.rows.neighbour]
    edge_x1, edge_x2 = _circle(query, radius=neighbours.distance.max())
    edge_style = Style("Neighbourhood", theme.INK)
    titles = {
        "p0": "Truth, and the neighbours",
        "plain": study.predictor.title,
        "localized": f"Localized, {study.localized.rule_title}",
        "focused": "Focused",
    }

    figure = theme.panels(*titles.values(), height=330, gap=0.02)
    for col, (column, title) in enumerate(titles.items(), start=1):
        _draw_map(figure, result, column, title, col)
        if column in ("p0", "localized"):
            marks.line(figure, edge_x1, edge_x2, edge_style, col, width=1.5, showlegend=False, hoverinfo="skip")
    marks.label_dots(figure, neighbours, "Neighbour")
    for col in range(1, len(titles) + 1):
        marks.query_star(figure, query, col)
    return figure


def neighbourhoods(result: LocalizationResult, *, movable: bool = True) -> go.Figure:
    """Where the localized and the focused predictor look for the query, and the directions that the latter learned.

    Unless it is `movable`, a page gives the query no handle.
    """
    figure = _shares_on_a_line(result) if result.study.truth.d == 1 else _spotlights(result)
    if not movable:
        figure.layout.meta = None
    return figure


def _shares(result: LocalizationResult, x: Floats) -> dict[str, Floats]:
    """How much a row at each of x [n, d] counts for the answer at the query, from 0 to 1, by the predictor's name."""
    radius = result.rows.distance[result.rows.neighbour].max()
    is_in_ball = np.linalg.norm(x - result.study.query_point, axis=1) <= radius
    return {"localized": is_in_ball.astype(float), "focused": result.focused_share(x)}


def _shares_on_a_line(result: LocalizationResult) -> go.Figure:
    study = result.study
    figure = theme.panels("", height=300)
    for name, shares in _shares(result, study.points).items():
        marks.line(figure, study.points[:, 0], shares, _styles(result)[name])
    marks.query_line(figure, study.query_point[0, 0])
    figure.update_xaxes(title_text="x", range=[-study.truth.reach, study.truth.reach])
    return figure.update_yaxes(title_text="how much a row at x counts", range=[-0.05, 1.05])


def _spotlights(result: LocalizationResult) -> go.Figure:
    """The truth twice, darkened outside each predictor's neighbourhood."""
    study = result.study
    (query,) = study.query_point
    axis = np.linspace(-study.truth.reach, study.truth.reach, _VEIL_SIDE)
    ball_title = f"Localized: a ball of {result.rows.neighbour.sum():,} rows"

    figure = theme.panels(ball_title, _focused_title(result), height=420, gap=0.03)
    for col, (name, shares) in enumerate(_shares(result, square_grid(study.truth, _VEIL_SIDE)).items(), start=1):
        _draw_map(figure, result, "p0", "Truth", col)
        _draw_veil(figure, axis, shares, f"Percent that a row counts, {name}", col)
    _draw_directions(figure, result, col=2)
    for col in (1, 2):
        marks.query_star(figure, query, col)
    return figure


def _focused_title(result: LocalizationResult) -> str:
    if result.local_weight is None:
        return "Focused: still learning"
    if result.balls is None:
        return "Focused: no direction, so all rows"
    if result.local_weight == 0:
        return "Focused: this patch did not help, so all rows are used"
    rows = f"{result.rows.focused_share.sum():,.0f} rows"
    shape = "a band" if len(result.balls.directions) == 1 else "a patch"
    return f"Focused: {shape} of {rows}, for {result.local_weight:.0%} of the answer"


def _draw_map(figure: go.Figure, result: LocalizationResult, column: str, name: str, col: int) -> None:
    """Draw a column of the result's table. The truth is drawn more finely if that grid cannot show it."""
    study = result.study
    side = study.side
    p1 = result.table[column].to_numpy()
    if column == "p0" and side < study.side_needed:
        side = _FINEST_SIDE
        p1 = study.truth.p1(square_grid(study.truth, side))
    axis = np.linspace(-study.truth.reach, study.truth.reach, side)
    marks.probability_map(figure, axis, p1.astype(np.float32), name, col)
    figure.data[-1].zsmooth = "best"


def _draw_veil(figure: go.Figure, axis: Floats, shares: Floats, name: str, col: int) -> None:
    """Darken a map where the `shares` are small. Whole percentages keep the figure small while the query moves."""
    if np.isnan(shares).any():
        return
    figure.add_heatmap(
        x=axis,
        y=axis,
        z=(100 * shares).round().astype(np.uint8).reshape(len(axis), len(axis)),
        name=name,
        colorscale=_VEIL_SCALE,
        zmin=0,
        zmax=100,
        zsmooth="best",
        showscale=False,
        hovertemplate="A row here counts %{z}%<extra></extra>",
        **marks.axes(col),
    )


def _draw_directions(figure: go.Figure, result: LocalizationResult, col: int) -> None:
    """Draw a double arrow through the query for each direction. Its length is the root of the direction's strength."""
    if result.balls is None:
        return
    directions = result.balls.directions
    (query,) = result.study.query_point
    style = Style("Learned direction", theme.GREEN)
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 14, 0, 14], "color": style.colour}
    for vector, strength in zip(directions.vectors.T, directions.strengths, strict=True):
        length = _ARROW_SHARE * result.study.truth.reach * np.sqrt(strength)
        step = length * vector / np.linalg.norm(vector)
        x1, x2 = np.transpose([query, query + step, query, query - step])
        marks.line(figure, x1, x2, style, col, width=3, mode="lines+markers", marker=heads, hoverinfo="skip")


def _circle(centre: Floats, radius: float) -> Floats:
    """Points [2, m] around `centre` [2]."""
    angles = np.linspace(0, 2 * np.pi, _CIRCLE_POINTS)
    return centre[:, None] + radius * np.array([np.cos(angles), np.sin(angles)])


FIGURES = {"predictions": predictions, "neighbourhoods": neighbourhoods}
