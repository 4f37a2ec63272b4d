"""Runs of pre-training around theta*, with the sandwich's ellipse, and their error against m."""

import numpy as np
import plotly.graph_objects as go

from pfnviz.arrays import Floats
from pfnviz.figures import marks, theme
from pfnviz.figures.theme import Style
from pfnviz.studies.training.monte_carlo import MonteCarloResult

_RUNS = Style("Runs of pre-training", theme.BLUE)
_THEOREM = "Theorem B.1: the 95% ellipse, and the rate"
_MOST_DOTS = 2000
_RADIUS = np.sqrt(-2 * np.log(0.05))  # holds 95% of a standard normal in two dimensions
_ELLIPSE_POINTS = 121
_ROOM = 1.8  # a factor on the ellipse, which makes 4.4 standard deviations
_MARGIN = 1.05  # a factor on the farthest run


def scatter(result: MonteCarloResult) -> go.Figure:
    """The scaled errors of theta at the largest m, and their root mean square against m."""
    study = result.study
    m = study.sizes[-1]
    figure = theme.panels(
        f"Each run's error times √m, at m = {m:,}", "Typical error (root mean square)", height=410, gap=0.1
    )

    errors = result.scaled_errors(m)[:_MOST_DOTS]
    marks.dots(figure, errors[:, 0], errors[:, 1], _RUNS, size=4, opacity=0.5)
    ellipse = _ellipse(study.model.optimum.sandwich)
    marks.theory(figure, ellipse[0], ellipse[1], _THEOREM, colour=theme.RED)
    across, up = _reaches(errors, ellipse)
    figure.update_xaxes(title_text="intercept θ₁", range=[-across, across], col=1)
    figure.update_yaxes(title_text="slope θ₂", range=[-up, up], col=1)

    table = result.table
    marks.curve(figure, table.m, table, _RUNS, col=2)
    marks.theory(figure, table.m, table.sandwich, _THEOREM, col=2, colour=theme.RED)
    marks.size_axis(figure, study.sizes, col=2, title="data sets in pre-training, m")
    marks.log_axis(figure, 0.02, 0.4, col=2)
    return figure


def _reaches(errors: Floats, ellipse: Floats) -> Floats:
    """How far the two axes reach [2]. They hold still around the `ellipse`, unless one of the `errors` lies beyond."""
    around_ellipse = _ROOM * np.abs(ellipse).max(axis=1)
    return np.maximum(around_ellipse, _MARGIN * np.abs(errors).max(axis=0))


def _ellipse(covariance: Floats) -> Floats:
    """The outline [2, points] of the ellipse that holds 95% of N(0, covariance)."""
    angles = np.linspace(0, 2 * np.pi, _ELLIPSE_POINTS)
    circle = np.array([np.cos(angles), np.sin(angles)])
    stretch = _RADIUS * np.linalg.cholesky(covariance)
    return stretch @ circle


FIGURES = {"scatter": scatter}
