"""The PPD on its way to p*."""

from dataclasses import replace

import plotly.graph_objects as go

from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.bayes.convergence import Convergence, ConvergenceResult


def convergence(result: ConvergenceResult) -> go.Figure:
    """The predictions from one data set of the middle size, and their distance to p* against n."""
    study = result.study
    middle_size = study.sizes[len(study.sizes) // 2]
    curves = result.curves
    pictures = curves[curves.n == middle_size]
    distances = result.table[result.table.target == "p*"]

    figure = theme.panels(f"One data set of {middle_size:,} rows", "Mean squared distance to p*", height=420)
    for name, style in _styles(study).items():
        picture = pictures[pictures.predictor == name]
        marks.line(figure, picture.x1, picture.p1, style)
        rows = distances[distances.predictor == name]
        marks.curve(figure, rows.n, rows, style, col=2)

    first_name = next(iter(study.predictors))
    targets = pictures[pictures.predictor == first_name]  # every predictor's rows repeat p0 and p*
    marks.line(figure, targets.x1, targets.p0, theme.TRUTH)
    marks.theory(figure, targets.x1, targets.p_star, "The best curve that the prior allows, p*")
    if not result.truth_is_in_support:
        end_sizes = [study.sizes[0], study.sizes[-1]]
        marks.theory(figure, end_sizes, [result.floor] * 2, "Distance from p* to the truth", col=2, colour=theme.SLATE)

    marks.probability_axes(figure, study.truth.reach, rails=False)
    marks.size_axis(figure, study.sizes, col=2)
    marks.log_axis(figure, 3e-5, 1, col=2)
    return figure


def _styles(study: Convergence) -> dict[str, Style]:
    styles = theme.styles(study)
    if not study.has_two_priors:
        return styles
    numbered = zip(("First", "Second"), styles.items(), strict=True)
    return {name: replace(style, name=f"{place}: {style.name}") for place, (name, style) in numbered}


FIGURES = {"convergence": convergence}
