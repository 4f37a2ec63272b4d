"""How predictions move when far labels change: against n, and on one data set."""

import plotly.graph_objects as go

from pfnviz.errors import InputError
from pfnviz.figures import handles, marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.error.locality import LARGEST_RADIUS, PICTURE_SIZES, LocalityResult

_PICTURE_RANGE = (-0.05, 1.25)  # the handles stand above the curves
_LEAST_TOP = 0.2  # of the axis of changes, which grows only if they exceed this


def change(result: LocalityResult) -> go.Figure:
    """The mean absolute change at the query, against n."""
    study = result.study
    figure = theme.panels("", height=270)
    for name, style in theme.styles(study).items():
        rows = result.table[result.table.predictor == name]
        marks.curve(figure, rows.n, rows, style, log=False)
    marks.theory(figure, [study.sizes[0], study.sizes[-1]], [0, 0], "Where a local predictor ends")
    marks.size_axis(figure, study.sizes)
    unit = study.truth.scale.unit
    top = max(_LEAST_TOP * unit, result.table.high.max())
    return figure.update_yaxes(title_text="mean absolute change", range=[-0.01 * unit, top])


def picture(result: LocalityResult) -> go.Figure:
    """Each predictor's curve before and after, on one data set. The labels in the shaded range are kept."""
    if not result.pictures:
        raise InputError("The picture needs a truth with d = 1.")
    study = result.study
    (query,) = study.query_point[0]
    radius = study.radius_at(study.n)
    styles = theme.styles(study)
    titles = [style.name for style in styles.values()]
    figure = theme.panels(*titles, height=340, gap=0.025)
    for col, (name, style) in enumerate(styles.items(), start=1):
        rows = result.curves[result.curves.predictor == name]
        marks.shade(figure, query - radius, query + radius, Style(""), col)
        marks.query_line(figure, query, col)
        marks.line(figure, rows.x1, rows.before, Style("Before", dash="dash"), col, width=2)
        marks.line(figure, rows.x1, rows.after, Style("After (in colour)", style.colour), col)
        _axes(figure, result, col)
        for side in (-1, 1):
            edge = handles.Handle(
                name="Radius",
                setting="radius",
                value=(study.radius,),
                low=0,
                high=LARGEST_RADIUS,
                col=col,
                origin=query,
                scale=side * study.shrinkage(study.n),
            )
            handles.add(figure, edge)
    handles.play(figure, study.n, PICTURE_SIZES)
    return figure.update_annotations(font_size=13)


def _axes(figure: go.Figure, result: LocalityResult, col: int) -> None:
    truth = result.study.truth
    if not truth.is_real:
        marks.probability_axes(figure, truth.reach, col, titled=col == 1, rails=False)
        figure.update_yaxes(range=_PICTURE_RANGE, col=col)
        return
    drawn = result.curves[["before", "after"]].to_numpy()
    low = min(truth.scale.low, drawn.min())
    high = max(truth.scale.high, drawn.max())
    ends = [low + share * (high - low) for share in _PICTURE_RANGE]
    figure.update_xaxes(title_text="x", range=[-truth.reach, truth.reach], col=col)
    figure.update_yaxes(title_text=truth.mean_label if col == 1 else None, showticklabels=col == 1, range=ends, col=col)


FIGURES = {"change": change, "picture": picture}
