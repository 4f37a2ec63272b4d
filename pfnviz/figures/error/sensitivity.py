"""The effect of one row against n, and McDiarmid's band beside the measured spread, and single growing data sets."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from pfnviz.arrays import Integers
from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.error.sensitivity import PowerLaw, SensitivityResult

_LABEL_ROOM = 0.28  # to the right of the curves, as a share of their width
_NOTE_ROOM = 0.15  # above the paths, as a share of their range
_PATHS = 20  # data sets that are drawn one by one


def sensitivity(result: SensitivityResult) -> go.Figure:
    """The sensitivity with its fitted power law on the left, and the spread with that law's band on the right."""
    study = result.study
    sizes = np.array(study.sizes)
    figure = theme.panels("Largest effect of one row", "Spread of the prediction, and its bound", height=420)
    for name, style in theme.styles(study).items():
        rows = result.table[result.table.predictor == name]
        marks.curve(figure, sizes, rows[rows.quantity == "sensitivity"], style, 1)
        marks.curve(figure, sizes, rows[rows.quantity == "spread"], style, 2, bands=False)
        if name in result.laws:
            _draw_law(figure, result.laws[name], sizes, style)
    marks.theory(figure, [np.nan], [np.nan], "Fitted power law, and its bound")  # for the legend alone
    marks.size_axis(figure, study.sizes, col=1, room=(sizes[-1] / sizes[0]) ** _LABEL_ROOM)
    marks.size_axis(figure, study.sizes, col=2)
    span = study.truth.scale.span
    marks.log_axis(figure, 1e-3 * span, 2 * span, col=1)
    marks.log_axis(figure, 0.01 * span, 100 * span, col=2)
    return figure


def _draw_law(figure: go.Figure, law: PowerLaw, sizes: Integers, style: Style) -> None:
    fitted = law.constant.value * sizes**-law.alpha.value
    dotted = replace(style, dash="dot")
    marks.line(figure, sizes, fitted, dotted, 1, width=2, meta="theory")
    marks.line(figure, sizes, law.band(sizes), dotted, 2, width=2, meta="theory")
    label = f"α = {law.alpha.value:z.2f}"
    marks.note(figure, label, 1, np.log10(fitted[-1]), yref="y", xanchor="right", font={"color": style.colour})


def paths(result: SensitivityResult) -> go.Figure:
    """The deviation q - E q along single growing data sets, with a panel for each predictor (Lemma 5.3)."""
    study = result.study
    styles = theme.styles(study)
    titles = [style.name for style in styles.values()]
    figure = theme.panels(*titles, height=320, gap=0.03, shared_yaxes=True)
    for col, (name, style) in enumerate(styles.items(), start=1):
        deviations = result.deviations(name)[:_PATHS]  # [paths, sizes]
        gaps = np.full((len(deviations), 1), np.nan)  # these part the paths within one series
        sizes = np.tile([*study.sizes, np.nan], len(deviations))
        marks.line(figure, sizes, np.hstack([deviations, gaps]).ravel(), style, col, width=1, opacity=0.7)
        settling = result.settling(name)
        if settling is not None and len(study.sizes) > 2:
            marks.note(figure, f"late over early deviation: {settling.value:.2f}", 0.99, 1, col, xanchor="right")
    marks.size_axis(figure, study.sizes)
    figure.update_layout(showlegend=False)
    figure.update_annotations(font_size=13)
    drawn = np.array([result.deviations(name)[:_PATHS] for name in styles])
    if span := np.ptp(drawn):
        figure.update_yaxes(range=[drawn.min() - 0.03 * span, drawn.max() + _NOTE_ROOM * span])
    return figure.update_yaxes(title_text="prediction minus its mean", col=1)


FIGURES = {"sensitivity": sensitivity, "paths": paths}
