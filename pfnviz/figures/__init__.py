"""Outcome in, Plotly figure out. Each study has a module of the same name, which lists its `FIGURES`."""

from collections.abc import Callable
from importlib import import_module

import plotly.graph_objects as go

from pfnviz.studies import STUDIES
from pfnviz.studies.base import Study


def figures_of(study: Study) -> dict[str, Callable[..., go.Figure]]:
    """The study's figures by name; the main one first."""
    return import_module(f"pfnviz.figures.{STUDIES.name(study)}").FIGURES
