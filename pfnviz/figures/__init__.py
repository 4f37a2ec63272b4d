"""A study's result in, a Plotly figure out.

This package mirrors `studies`: the figures of `studies/learners/trees.py` are in `figures/learners/trees.py`,
which lists them in `FIGURES`.
"""

from collections.abc import Callable
from importlib import import_module

import plotly.graph_objects as go

from pfnviz.studies.base import Study


def figures_of(study: Study) -> dict[str, Callable[..., go.Figure]]:
    """Return the functions that draw the study's figures, by name. The main figure comes first."""
    module = type(study).__module__.replace("pfnviz.studies.", "pfnviz.figures.")
    return import_module(module).FIGURES
