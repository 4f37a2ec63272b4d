"""A network in training, over its PPD."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.figures.training.approximation import draw_ppd_and_rows
from pfnviz.studies.training.training import LiveTrainingResult

_NOW = Style("This network now", theme.BLUE)
_EARLIER = Style("Earlier in training")
_EARLIER_SNAPSHOTS = (0, 1, 3, 8)  # those that stay in the picture as thin lines


def learning(result: LiveTrainingResult) -> go.Figure:
    """The network's predictions now and earlier, and its divergence from the PPD against the steps."""
    study = result.study
    figure = theme.panels(f"After {result.steps[-1]:,} steps", "Log loss above that of Bayes", height=410)

    *earlier, latest = [picture for _, picture in result.curves.groupby("step")]
    draw_ppd_and_rows(figure, latest, result.rows, theme.style(study.ppd))
    for snapshot, picture in enumerate(earlier):
        if snapshot in _EARLIER_SNAPSHOTS:
            marks.line(figure, picture.x1, picture.p1, _EARLIER, width=1, opacity=0.6)
    marks.line(figure, latest.x1, latest.p1, _NOW)

    marks.curve(figure, result.table.step, result.table, _NOW, col=2)
    marks.theory(figure, [0, study.steps], [result.guessing.value] * 2, "Always guessing 1/2", col=2)
    step_range = np.array([-0.03, 1.03]) * study.steps
    figure.update_xaxes(title_text="steps of training", range=step_range, col=2)
    marks.log_axis(figure, 1e-3, 0.5, col=2)
    return figure


FIGURES = {"learning": learning}
