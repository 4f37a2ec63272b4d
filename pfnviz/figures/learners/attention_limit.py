"""The one-layer network against n, and its limit for several numbers of heads."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.learners.attention_limit import AttentionLimitResult
from pfnviz.studies.wording import counted
from pfnviz.truths import integrals


def output(result: AttentionLimitResult) -> go.Figure:
    """The output against its limit on the left, and the effect of one row against its bound on the right."""
    table = result.table
    (style,) = theme.styles(result.study.sensitivity).values()
    figure = theme.panels("Output at the query", "Largest effect of one row", height=400)

    marks.band(figure, table.n, table.lower, table.upper, style)
    marks.curve(figure, table.n, table, style, log=False)
    marks.line(figure, table.n, table.p0, theme.TRUTH)
    marks.theory(figure, table.n, table.limit, "Theorem 6.3's limit", colour=theme.BLUE)

    changes = result.sensitivities.table
    marks.curve(figure, table.n, changes[changes.quantity == "sensitivity"], style, col=2)
    if result.bound:
        marks.line(figure, table.n, result.bound / table.n, Style("The bound L / n", theme.RED, dash="dot"), col=2)
        marks.theory(figure, table.n, np.ones(len(table)), "1, the most that is possible", col=2)

    marks.size_axis(figure, result.study.sizes)
    marks.log_axis(figure, 1e-4, 1, col=2)
    return figure.update_yaxes(title_text="P(Y=1)", range=[-0.03, 1.03], col=1)


def weights(result: AttentionLimitResult) -> go.Figure:
    """Each head's largest weight and effective sample size, against n."""
    study = result.study
    sizes = np.array(study.sizes)
    styles = theme.ordered([f"Head {head + 1}" for head in range(study.network.heads)])
    panel_of = {"largest": 1, "effective": 2}
    figure = theme.panels("Largest weight", "Effective sample size", height=340)
    for (head, quantity), rows in result.weights.groupby(["head", "quantity"]):
        marks.curve(figure, sizes, rows, styles[head - 1], panel_of[quantity])
    marks.theory(figure, sizes, 1 / sizes, "Equal weights")
    for vector in study.tilt_vectors:
        effective_sizes = sizes * integrals.effective_share(study.truth, vector)
        marks.theory(figure, sizes, effective_sizes, "Each head's limit", col=2, colour=theme.RED)
    marks.size_axis(figure, study.sizes)
    marks.log_axis(figure, 1e-4, 1, col=1)
    marks.log_axis(figure, 1, 1e4, col=2)
    return figure


def relevance(result: AttentionLimitResult) -> go.Figure:
    """Each head's share of the heads' sum, and the effect of its attention on the output, against n."""
    study = result.study
    styles = theme.ordered([f"Head {head + 1}" for head in range(study.network.heads)])
    panel_of = {"share": 1, "effect": 2}
    figure = theme.panels("Share of the heads' sum", "Effect of its attention on the output", height=340)
    for (head, quantity), rows in result.relevance.groupby(["head", "quantity"]):
        marks.curve(figure, rows.n, rows, styles[head - 1], panel_of[quantity], log=False)
        marks.theory(figure, rows.n, rows["limit"], "Each head's limit", panel_of[quantity])
    marks.size_axis(figure, study.relevance_sizes)
    figure.update_yaxes(rangemode="tozero")
    figure.update_yaxes(title_text="share", tickformat=".0%", col=1)
    return figure.update_yaxes(title_text="mean absolute change", col=2)


def heads(result: AttentionLimitResult) -> go.Figure:
    """The plain and the localized limit over the truth, for each number of heads."""
    study = result.study
    head_counts = list(study.networks_by_heads)
    ordered_styles = theme.ordered([counted(count, "head") for count in head_counts])
    styles = dict(zip(head_counts, ordered_styles, strict=True))
    point_indices = study.truth.index(study.points)
    index, p0 = study.truth.profile(point_indices.min(), point_indices.max())

    figure = theme.panels("The limit", "The limit after localizing", height=340)
    for col, column in enumerate(("limit", "localized"), start=1):
        marks.line(figure, index, p0, theme.TRUTH, col)
        for head_count, rows in result.limits.groupby("heads"):
            marks.dots(figure, rows["index"], rows[column], styles[head_count], col, size=5)
    figure.update_xaxes(title_text=study.truth.index_label)
    figure.update_yaxes(range=[-0.05, 1.05])
    return figure.update_yaxes(title_text="P(Y=1 | x)", col=1)


FIGURES = {"output": output, "weights": weights, "relevance": relevance, "heads": heads}
