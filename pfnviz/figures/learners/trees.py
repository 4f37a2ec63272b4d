"""One tree against the ensemble, and the ensemble's weights."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.figures import handles, marks, theme
from pfnviz.figures.error.bias_variance import measured
from pfnviz.studies.learners.trees import MEMBER_SPLITS, TreesResult
from pfnviz.studies.wording import counted

_LIMIT = "The tree's exact limit"
_SPLIT_STEP = 0.05


def bias(result: TreesResult) -> go.Figure:
    """The mean predictions at the largest size, beside the squared bias against n."""
    study = result.study
    bias_variance = result.bias_variance
    n = study.sizes[-1]
    figure = theme.panels(f"Mean prediction at n = {n:,}", "Squared bias", height=400)
    x = study.points[:, 0]
    marks.line(figure, x, study.truth.p1(study.points), theme.TRUTH)
    for means, style in zip(result.mean_predictions, theme.styles(bias_variance.study).values(), strict=True):
        marks.line(figure, x, means, style, line_shape="hvh")
    reach = max(x.max(), *np.abs(result.tree.splits))
    _draw_splits(figure, result, reach)
    marks.probability_axes(figure, reach, rails=False)
    measured(figure, bias_variance, "bias2", 2)
    limit = result.limiting_bias2(result.tree)
    marks.theory(figure, [study.sizes[0], n], [limit, limit], _LIMIT, 2)
    if result.tree not in bias_variance.study.predictors.values():  # its splits have moved since it was measured
        measured_tree, _ = theme.styles(bias_variance.study).values()
        figure.update_traces(opacity=0.15, selector={"name": measured_tree.name})
    _, ensemble = theme.styles(bias_variance.study).values()  # its title lists every split of every tree
    return figure.update_traces(name=f"Ensemble of {len(MEMBER_SPLITS)} trees", selector={"name": ensemble.name})


def _draw_splits(figure: go.Figure, result: TreesResult, reach: float) -> None:
    """Draw the single tree's limit, and give each split a handle that stays between its neighbours."""
    splits = result.tree.splits
    edges = np.array([-reach, *splits, reach])
    heights = result.limit(result.tree, edges[1:])
    marks.theory(figure, np.repeat(edges, 2)[1:-1], np.repeat(heights, 2), _LIMIT)
    end = _SPLIT_STEP * (reach // _SPLIT_STEP)
    lows = [-end, *np.add(splits[:-1], _SPLIT_STEP)]
    highs = [*np.subtract(splits[1:], _SPLIT_STEP), end]
    for index, (split, low, high) in enumerate(zip(splits, lows, highs, strict=True)):
        handle = handles.Handle(
            name=f"Split {index + 1}",
            setting="split_at",
            index=index,
            value=(split,),
            low=min(split, round(low, 6)),
            high=max(split, round(high, 6)),
            step=_SPLIT_STEP,
        )
        handles.add(figure, handle)


def weights(result: TreesResult) -> go.Figure:
    """Each member's mean weight against n."""
    figure = theme.panels("", height=290)
    styles = theme.ordered([counted(splits, "split") for splits in MEMBER_SPLITS])
    for splits, style in zip(MEMBER_SPLITS, styles, strict=True):
        rows = result.weights[result.weights.splits == splits]
        marks.curve(figure, rows.n, rows, style, log=False)
    marks.size_axis(figure, result.study.sizes)
    return figure.update_yaxes(title_text="mean weight", range=[-0.04, 1.04])


FIGURES = {"bias": bias, "weights": weights}
