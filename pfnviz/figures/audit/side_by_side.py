"""Several audited predictors in the figures of a single audit."""

from pfnviz.figures.audit.audit import FIGURES

__all__ = ["FIGURES"]
