"""Rivals' log loss above the PPD's."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.studies.bayes.optimality import OptimalityResult


def excess(result: OptimalityResult) -> go.Figure:
    """Each rival's excess log loss against n, over the champion's line at zero."""
    study = result.study
    table = result.table
    figure = theme.panels("", height=420)
    for name, style in theme.styles(study).items():
        rows = table[table.predictor == name]
        marks.curve(figure, rows.n, rows, style, log=False)

    end_sizes = [study.sizes[0], study.sizes[-1]]
    floor_name = "Bayes: the theorem's floor" if study.champion_is_bayes else study.champion.title
    marks.theory(figure, end_sizes, [0, 0], floor_name, colour=theme.colour(study.champion))

    # The vertical axis holds still unless an interval leaves it.
    bottom = min(-0.01, table.low.min())
    top = max(0.15, table.high.max())
    marks.size_axis(figure, study.sizes)
    figure.update_yaxes(title_text="excess log loss, in nats", range=[bottom, top])
    return figure


FIGURES = {"excess": excess}
