"""The window's loss at each size, and its best bandwidth against n."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.stats import estimates
from pfnviz.studies.training.size_prior import SizePriorResult

_LARGEST_REGRET = 0.1  # the top of the first panel, in nats


def optima(result: SizePriorResult) -> go.Figure:
    """The regret against the bandwidth, and the best bandwidth against n. Both mark what pre-training picks."""
    study = result.study
    figure = theme.panels("Log loss above the best, by size", "The best radius for each size", height=410, gap=0.1)
    _draw_regrets(figure, result)
    marks.curve(figure, result.table.n, result.table, Style("Best radius", theme.PURPLE), col=2)

    pretrained = result.pretrained_bandwidth.value
    name = f"Pre-trained on sizes up to {study.max_size:,}"
    end_sizes = [study.sizes[0], study.sizes[-1]]
    marks.theory(figure, [pretrained] * 2, [0, _LARGEST_REGRET], name)
    marks.theory(figure, end_sizes, [pretrained] * 2, name, col=2)

    figure.update_xaxes(
        type="log", title_text="radius θ of the window", range=np.log10([0.03, 6]), col=1, **marks.FINE_TICKS
    )
    figure.update_yaxes(title_text="nats", range=[-0.003, _LARGEST_REGRET], col=1)
    marks.size_axis(figure, study.sizes, col=2)
    marks.log_axis(figure, 0.05, 3, col=2)
    return figure


def _draw_regrets(figure: go.Figure, result: SizePriorResult) -> None:
    """One curve for each size, with its 95% band."""
    sizes = result.study.sizes
    losses = result.losses
    styles = theme.ordered([f"n = {n:,}" for n in sizes])
    for n, style in zip(sizes, styles, strict=True):
        rows = losses[losses.n == n]
        margin = estimates.margin(rows.se, result.datasets)
        marks.banded_line(figure, rows.bandwidth, rows.regret, rows.regret - margin, rows.regret + margin, style)


FIGURES = {"optima": optima}
