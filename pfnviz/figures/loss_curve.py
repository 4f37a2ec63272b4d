"""The loss of a pre-training run against its steps."""

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.loss_curve import LossCurveResult

_MOST_DOTS = 2000
_HELD_OUT = Style("On fixed held-out draws", theme.ORANGE, "diamond")


def loss(result: LossCurveResult) -> go.Figure:
    """Single steps as dots, their running mean as a line, the loss of guessing, and that on the held-out draws.

    If the posterior is known, a second panel has the gap to Bayes on those draws.
    """
    table = result.table
    shown = table.iloc[:: max(1, len(table) // _MOST_DOTS)]
    figure = theme.panels("Loss", "Gap to Bayes", gap=0.1) if "gap" in result.held_out else theme.panels("")
    marks.dots(figure, shown.step, shown.loss, Style("Single steps", theme.SKY), size=4, opacity=0.4)
    marks.line(figure, shown.step, shown.mean_loss, Style(f"Mean of the last {result.window:,} steps", theme.BLUE))
    marks.theory(figure, [0, result.study.steps], [result.study.guessing] * 2, "Guessing")
    for col, name in enumerate(("loss", "gap"), start=1):
        if name in result.held_out:
            rows = result.held_out.rename(columns={name: "value", f"{name}_low": "low", f"{name}_high": "high"})
            marks.curve(figure, rows.step, rows, _HELD_OUT, col, log=False)
    figure.update_xaxes(title_text="step")
    figure.update_yaxes(title_text="loss above that of Bayes", rangemode="tozero", col=2)
    return figure.update_yaxes(title_text="log loss on new data sets", col=1)


FIGURES = {"loss": loss}
